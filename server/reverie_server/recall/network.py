"""The small fitted models that score candidates. `python -m bench.fit` writes their file."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from reverie_server.index.arrays import Array

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Network:
    """A linear model, plus one hidden layer for what depends on the query's type."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.names: list[str] = weights["features"]
        self._linear, self._hidden, self._hidden_bias, self._output = (
            np.array(weights[part], np.float32) for part in ("linear", "hidden", "hidden_bias", "output")
        )
        self._hidden = self._hidden.reshape(-1, len(self.names))
        self._bias = float(weights["bias"])

    def __call__(self, features: Mapping[str, Array | float], count: int) -> Array:
        return self._score(table(features, self.names, count))

    def contributions(self, features: Mapping[str, Array | float], count: int) -> dict[str, Array]:
        """For each sort of evidence, how far each score falls if that evidence is only average."""
        values = table(features, self.names, count)
        whole = self._score(values)
        sorts = np.array([name.partition("_")[0] for name in self.names])
        average = values.mean(axis=1, keepdims=True)
        return {
            str(sort): whole - self._score(np.where((sorts == sort)[:, None], average, values))
            for sort in dict.fromkeys(sorts)
            if sort != "query"
        }

    def _score(self, values: Array) -> Array:
        hidden = np.maximum(self._hidden @ values + self._hidden_bias[:, None], 0)
        scores: Array = self._linear @ values + self._output @ hidden + self._bias
        return scores


def table(features: Mapping[str, Array | float], names: list[str], count: int) -> Array:
    """A row for each feature and a column for each candidate."""
    values = np.empty((len(names), count), np.float32)
    for row, name in enumerate(names):
        values[row] = features[name]
    return values


@cache
def shipped() -> dict[str, Network]:
    return {name: Network(weights) for name, weights in json.loads(WEIGHTS_FILE.read_bytes()).items()}
