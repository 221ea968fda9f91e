"""The fitted linear models that score candidates. `python -m bench.fit` writes their file."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from reverie_server.index.arrays import Array

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Named = Mapping[str, Array | float]


class Weights:
    """Each feature has a weight for short queries (`length` 0) and one for long ones (1)."""

    def __init__(self, by_name: Mapping[str, Sequence[float]]) -> None:
        self.names = list(by_name)
        self._short, self._long = np.array(list(by_name.values()), np.float32).T

    def score(self, features: Named, count: int, length: float) -> Array:
        return self._at(length) @ table(features, self.names, count)

    def contributions(self, features: Named, count: int, length: float) -> dict[str, Array]:
        """The score, split by the first word of the features' names."""
        parts: dict[str, Array] = {}
        for name, part in zip(
            self.names, self._at(length)[:, None] * table(features, self.names, count), strict=True
        ):
            sort = name.partition("_")[0]
            parts[sort] = parts.get(sort, 0) + part
        return parts

    def _at(self, length: float) -> Array:
        weights: Array = self._short + (self._long - self._short) * length
        return weights


def table(features: Named, names: Sequence[str], count: int) -> Array:
    """A row for each feature and a column for each candidate."""
    values = np.empty((len(names), count), np.float32)
    for row, name in enumerate(names):
        values[row] = features[name]
    return values


@cache
def shipped() -> dict[str, Weights]:
    return {name: Weights(by_name) for name, by_name in json.loads(WEIGHTS_FILE.read_bytes()).items()}


def fusion(*, with_vectors: bool) -> Weights:
    return shipped()["fusion_vectors" if with_vectors else "fusion"]
