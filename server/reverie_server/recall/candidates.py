"""Gathers the memories worth scoring, from every channel."""

from typing import NamedTuple

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.vectors import Vectors
from reverie_server.index.view import View
from reverie_server.recall.lexical import Lexical
from reverie_server.recall.when import When

DEPTH = 50
_WITH_NEIGHBOURS = 10
_RECENT = 12
# A long memory can fill a channel with its own chunks, so more are asked for until enough memories show.
_CHUNK_FACTORS = (2, 16, 256)


class Semantic(NamedTuple):
    """The query's vector, and the index to look for it in.

    The vector is divided by the model's spread, so that a "cosine" of 3 is as unlikely under every model.
    """

    vectors: Vectors
    query: Array


def by_words(view: View, lexical: Lexical, depth: int) -> dict[str, Array]:
    """Each channel's rows, best first."""
    channels = {"bm25": _strongest(view, lexical.bm25, depth)}
    if lexical.keyword is not None:
        exact_first = lexical.keyword + lexical.bm25 * (lexical.keyword > 0) / 8
        channels["keyword"] = _strongest(view, exact_first, depth // 2)
    return channels


def by_meaning_and_time(
    view: View, lexical: Lexical, semantic: Semantic | None, when: When | None, depth: int
) -> dict[str, Array]:
    channels = {}
    if semantic:
        channels["vector"] = _nearest(view, semantic, view.vector_bitmap, depth)
        channels["recent"] = view.newest_first[:_RECENT]
    if when:
        channels["time"] = _of_periods(view, lexical, semantic, when, depth)
    return channels


def by_context(view: View, channels: dict[str, Array]) -> Array:
    """The turns around each channel's best."""
    leaders = np.concatenate([rows[:_WITH_NEIGHBOURS] for name, rows in channels.items() if name != "recent"])
    around: Array = view.neighbours[leaders]
    return around.ravel()


def _strongest(view: View, scores: Array, depth: int) -> Array:
    matched = (scores > 0).nonzero()[0]
    for factor in _CHUNK_FACTORS:
        rows = _rows_of(view, matched[best(scores[matched], depth * factor)])
        if len(rows) >= depth or len(matched) <= depth * factor:
            break
    return rows[:depth]


def _nearest(view: View, semantic: Semantic, bitmap: Array, depth: int) -> Array:
    for factor in _CHUNK_FACTORS:
        chunks, _ = semantic.vectors.search(semantic.query, depth * factor, bitmap)
        rows = _rows_of(view, chunks)
        if len(rows) >= depth // 2 or len(chunks) < depth * factor:
            break
    return rows[:depth]


def _rows_of(view: View, chunks: Array) -> Array:
    return np.fromiter(dict.fromkeys(view.chunks.row[chunks].tolist()), np.intp)


def _of_periods(view: View, lexical: Lexical, semantic: Semantic | None, when: When, depth: int) -> Array:
    """What happened in the periods or speaks of them; if that is much, what matches the query best."""
    within = when.within | (when.about > 0)
    members = within.nonzero()[0]
    if len(members) <= depth:
        return members
    chunk_mask = within[view.chunks.row]
    found = _strongest(view, lexical.bm25 * chunk_mask, depth)
    if semantic:
        bitmap = np.packbits(chunk_mask, bitorder="little") & view.vector_bitmap
        return np.concatenate((found, _nearest(view, semantic, bitmap, depth // 2)))
    return found if len(found) else members[-depth:]
