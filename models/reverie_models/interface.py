"""What callers see of a model, whichever back end runs it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"
Role = Literal["embedder", "reranker"]
Side = Literal["query", "passage"]
Progress = Callable[[int, int], None]
"""Receives the bytes done and the bytes in all of a download."""


class ModelError(Exception):
    """An expected failure. Its text is one line that says what to do."""


def describe(error: BaseException) -> str:
    """A library's error on one line, to quote in a ModelError."""
    return " ".join(str(error).split()).rstrip(".") or type(error).__name__


class Encoder(Protocol):
    """A back end's own vectors, before centring."""

    space: str
    dimensions: int
    batch_size: int

    def encode(self, texts: Sequence[str], side: Side) -> Vectors:
        """One unit row for each of one or more texts."""


class Embedder(Protocol):
    """Turns text into centred unit vectors. Safe to call from several threads."""

    space: str
    """Starts with the model's name, and differs whenever vectors are not comparable."""
    dimensions: int
    batch_size: int
    """How many passages the back end likes at once."""
    spread: float
    """The standard deviation of the cosine between a query and an unrelated passage."""

    def embed_query(self, text: str) -> Vectors:
        """One vector. Only the start of a long query is read."""

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """One row for each text, however long."""


class Reranker(Protocol):
    """Judges how well a passage answers a query. Safe to call from several threads."""

    name: str
    chance_logit: float
    """What an unrelated pair seldom scores above. Models differ widely in this."""

    def score(self, query: str, passage: str) -> float:
        """The model's raw logit; higher is better."""
