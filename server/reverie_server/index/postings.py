"""Which chunks hold which terms."""

from typing import NamedTuple

import numpy as np

from reverie_server.index.arrays import Array, ranges

# A segment is merged into the one before it once it is this share of its size.
_GROWTH = 8


class Matches(NamedTuple):
    """One element for each posting found: its place among the terms asked for, its chunk, its count."""

    term: Array
    chunk: Array
    count: Array  # type: ignore[assignment]


class _Segment:
    """Immutable postings, sorted by term."""

    def __init__(self, terms: Array, chunks: Array, counts: Array) -> None:
        order = terms.argsort(kind="stable")
        terms = terms[order]
        starts = np.flatnonzero(np.concatenate(([True], terms[1:] != terms[:-1])))
        self.terms = terms[starts]
        self.starts: Array = np.append(starts, len(terms)).astype(
            np.int32 if len(terms) < 2**31 else np.int64
        )
        self.chunks = chunks[order]
        self.counts = counts[order]

    def columns(self) -> tuple[Array, Array, Array]:
        return self.terms.repeat(np.diff(self.starts)), self.chunks, self.counts

    def find(self, terms: Array) -> Matches:
        places = self.terms.searchsorted(terms)
        np.minimum(places, len(self.terms) - 1, out=places)
        starts = self.starts[places]
        sizes = (self.starts[places + 1] - starts) * (self.terms[places] == terms)
        found = ranges(starts, sizes)
        return Matches(np.arange(len(terms)).repeat(sizes), self.chunks[found], self.counts[found])


class Postings:
    """A large segment and a few ever smaller ones, so that an addition costs little. Nothing is removed:
    readers mask out the chunks that are gone."""

    def __init__(self) -> None:
        self._segments: list[_Segment] = []

    def add(self, terms: Array, chunks: Array, counts: Array) -> None:
        parts = [(terms, chunks.astype(np.int32), counts)]
        size = len(terms)
        while self._segments and size * _GROWTH >= len(self._segments[-1].chunks):
            size += len(self._segments[-1].chunks)
            parts.insert(0, self._segments.pop().columns())
        if size:
            self._segments.append(_Segment(*(np.concatenate(column) for column in zip(*parts, strict=True))))

    def find(self, terms: Array) -> Matches:
        found = [segment.find(terms) for segment in self._segments]
        if not found:
            return Matches(*np.zeros((3, 0), np.int64))
        term, chunk, count = found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
        return Matches(term, chunk.astype(np.intp), count)
