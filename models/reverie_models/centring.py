"""Removing the direction that all of a model's vectors share.

Unrelated texts have a cosine near 0.8 in some models and near 0 in others. After centring it is
near 0 in all, so that one set of ranking weights and thresholds can serve them.
"""

import itertools
import tempfile
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from reverie_models.interface import Encoder, Side, Vectors
from reverie_models.windows import unit

_SIDES: tuple[Side, Side] = ("query", "passage")


class Centres(NamedTuple):
    """The mean vectors of the built-in questions and passages, and how their cosines spread once centred."""

    means: Vectors
    spread: float

    def save(self, file: IO[bytes] | Path) -> None:
        np.savez(file, centres=self.means, spread=self.spread)

    @staticmethod
    def load(file: Path) -> "Centres":
        with np.load(file) as archive:
            return Centres(np.asarray(archive["centres"], np.float32), float(archive["spread"]))


class CentredEmbedder:
    def __init__(self, encoder: Encoder, centres: Centres) -> None:
        self.encoder = encoder
        self.space = encoder.space
        self.dimensions = encoder.dimensions
        self.batch_size = encoder.batch_size
        self.spread = centres.spread
        self._centres = dict(zip(_SIDES, centres.means, strict=True))

    def embed_query(self, text: str) -> Vectors:
        return self._embed([text], "query").reshape(self.dimensions)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        return self._embed(texts, "passage")

    def _embed(self, texts: Sequence[str], side: Side) -> Vectors:
        return unit(self.encoder.encode(texts, side) - self._centres[side])


def measure_centres(encoder: Encoder) -> Centres:
    queries, passages = (encoder.encode(_sample(side), side) for side in _SIDES)
    means = np.array([queries.mean(axis=0), passages.mean(axis=0)], np.float32)
    cosines = unit(queries - means[0]) @ unit(passages - means[1]).T
    # From the median, since a few of the pairs happen to be related.
    return Centres(means, max(float(np.median(abs(cosines))) * 1.4826, 0.01))


def cached_centres(encoder: Encoder, file: Path) -> Centres:
    """Centres for a back end that has no compiled folder. The archive's CRC reveals damage."""
    try:
        return Centres.load(file)
    except Exception:  # missing or damaged; NumPy and zipfile raise many types for the latter
        centres = measure_centres(encoder)
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as partial:
        centres.save(partial)
    Path(partial.name).replace(file)
    return centres


def measure_chance_logit(score: Callable[[str, str], float]) -> float:
    """The logit that a tenth of unrelated pairs exceed."""
    pairs = zip(itertools.cycle(_sample("query")), reversed(_sample("passage")))
    return float(np.quantile([score(*pair) for pair in pairs], 0.9))


def _sample(side: Side) -> list[str]:
    return files("reverie_models").joinpath(f"sample/{side}.txt").read_text(encoding="utf-8").splitlines()
