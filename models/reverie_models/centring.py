"""Removing the direction that all of a model's vectors share.

Unrelated texts have a cosine near 0.8 in some models and near 0 in others. After centring it is
near 0 in all, so that one set of ranking weights and thresholds can serve them.
"""

import tempfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np

from reverie_models.interface import Encoder, Side, Vectors
from reverie_models.windows import unit

_SIDES: tuple[Side, Side] = ("query", "passage")


class CentredEmbedder:
    def __init__(self, encoder: Encoder, centres: Vectors) -> None:
        self.encoder = encoder
        self.space = encoder.space
        self.dimensions = encoder.dimensions
        self.batch_size = encoder.batch_size
        self._centres = dict(zip(_SIDES, centres, strict=True))

    def embed_query(self, text: str) -> Vectors:
        return self._embed([text], "query").reshape(self.dimensions)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        return self._embed(texts, "passage")

    def _embed(self, texts: Sequence[str], side: Side) -> Vectors:
        return unit(self.encoder.encode(texts, side) - self._centres[side])


def measure_centres(encoder: Encoder) -> Vectors:
    """The mean vectors of the built-in questions and passages."""
    return np.array([encoder.encode(_sample(side), side).mean(axis=0) for side in _SIDES], np.float32)


def cached_centres(encoder: Encoder, file: Path) -> Vectors:
    """Centres for a back end that has no compiled folder. The archive's CRC reveals damage."""
    try:
        with np.load(file) as archive:
            return np.asarray(archive["centres"], np.float32)
    except Exception:  # missing or damaged; NumPy and zipfile raise many types for the latter
        centres = measure_centres(encoder)
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as partial:
        np.savez(partial, centres=centres)
    Path(partial.name).replace(file)
    return centres


def _sample(side: Side) -> list[str]:
    return files("reverie_models").joinpath(f"sample/{side}.txt").read_text(encoding="utf-8").splitlines()
