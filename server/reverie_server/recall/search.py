"""The part of a recall that reads the index: candidates, features and fusion."""

from dataclasses import dataclass, field

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.tenant import TenantIndex
from reverie_server.index.view import NEIGHBOUR_STEPS, View
from reverie_server.recall import candidates, periods
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.features import Described, Features, describe
from reverie_server.recall.lexical import Lexical
from reverie_server.recall.query import Query
from reverie_server.recall.weights import Weights


@dataclass(slots=True)
class Found:
    """One memory, as the index knew it."""

    key: int
    content_key: int
    span: tuple[int, int]
    previous_key: int


@dataclass(slots=True)
class Ranking:
    """The best candidates, in order. Holds nothing of the index, so its lock can be let go."""

    query: Query
    store_size: int
    found: list[Found] = field(default_factory=list)
    scores: Array = field(default_factory=lambda: np.zeros(0))
    channels: list[list[str]] = field(default_factory=list)
    features: Features = field(default_factory=dict)
    """Of every candidate; `places` picks out the ranked ones."""
    places: Array = field(default_factory=lambda: np.zeros(0, np.intp))

    def feature(self, name: str) -> Array:
        values = self.features[name]
        return values[self.places] if isinstance(values, np.ndarray) else np.full(len(self.places), values)


class Search:
    """Starts with the words, which need not wait for the query's vector."""

    def __init__(self, query: Query, index: TenantIndex, view: View, limit: int) -> None:
        self.query = query
        self.view = view
        self.lexical = Lexical(query, index.postings, view)
        self.periods = periods.spans(query, view)
        self._depth = max(candidates.DEPTH, limit)
        self.channels = candidates.by_words(view, self.lexical, self._depth)

    def describe(self, semantic: Semantic | None) -> Described:
        self.channels |= candidates.by_meaning_and_time(
            self.view, self.lexical, semantic, self.periods, self._depth
        )
        self.channels["context"] = candidates.by_context(self.view, self.channels)
        proposed = np.concatenate(list(self.channels.values()))
        return describe(self.query, self.view, self.lexical, semantic, self.periods, proposed)

    def rank(self, described: Described, fusion: Weights, count: int, *, explain: bool = False) -> Ranking:
        ranking = Ranking(self.query, len(self.view.members), features=described.features)
        rows = described.scope.candidates
        if not len(rows):
            return ranking
        scores = fusion.score(described.features, len(rows), self.query.length)
        # The caller's project wins a tie with a global memory.
        scores += 1e-3 * (self.view.rows.project[rows] != 0)
        ranking.places = order = best(scores, count)
        ranking.scores = scores[order]
        ranking.found = self._found(rows[order], described.scope.best_chunks(order, described.chunk_scores))
        if explain:
            proposers = {name: set(members.tolist()) for name, members in self.channels.items()}
            ranking.channels = [
                [name for name in proposers if row in proposers[name]] for row in rows[order].tolist()
            ]
        return ranking

    def _found(self, rows: Array, chunks: Array) -> list[Found]:
        view = self.view
        spans = zip(view.chunks.start[chunks].tolist(), view.chunks.end[chunks].tolist(), strict=True)
        previous = view.rows.key[view.neighbours[rows, NEIGHBOUR_STEPS.index(-1)]]
        keys, content_keys = view.rows.key[rows].tolist(), view.rows.content_key[rows].tolist()
        return list(map(Found, keys, content_keys, spans, previous.tolist()))
