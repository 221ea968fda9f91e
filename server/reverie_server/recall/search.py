"""The part of a recall that reads the index: candidates, features and fusion."""

from dataclasses import dataclass

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.tenant import TenantIndex
from reverie_server.index.view import NEIGHBOUR_STEPS, View
from reverie_server.recall import candidates, periods
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.features import Described, Features, describe
from reverie_server.recall.lexical import Lexical
from reverie_server.recall.network import Network
from reverie_server.recall.query import Query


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

    found: list[Found]
    scores: Array
    features: Features
    store_size: int
    channels: list[list[str]]
    contributions: dict[str, Array]


class Search:
    """Starts with the words, which need not wait for the query's vector."""

    def __init__(self, query: Query, index: TenantIndex, view: View) -> None:
        self.query = query
        self.view = view
        self.lexical = Lexical(query, index.postings, view)
        self.periods = periods.spans(query, view)
        self.channels: dict[str, Array] = {}

    def describe(self, semantic: Semantic | None, limit: int) -> Described:
        self.channels = candidates.gather(self.view, self.lexical, semantic, self.periods, limit)
        proposed = np.concatenate(list(self.channels.values()))
        return describe(self.query, self.view, self.lexical, semantic, self.periods, proposed)

    def rank(self, described: Described, fusion: Network, count: int, *, explain: bool = False) -> Ranking:
        size = len(self.view.members)
        if not len(described.rows):
            return Ranking([], np.zeros(0), {}, size, [], {})
        scores = fusion(described.features, len(described.rows))
        # The caller's project wins a tie with a global memory.
        scores += 1e-3 * (self.view.rows.project[described.rows] != 0)
        order = best(scores, count)
        features: Features = {
            name: values[order] if isinstance(values, np.ndarray) else values
            for name, values in described.features.items()
        }
        ranking = Ranking(self._found(described, order), scores[order], features, size, [], {})
        if explain:
            proposers = {name: set(rows.tolist()) for name, rows in self.channels.items()}
            rows = described.rows[order].tolist()
            ranking.channels = [
                [name for name, members in proposers.items() if row in members] for row in rows
            ]
            parts = fusion.contributions(described.features, len(described.rows))
            ranking.contributions = {name: values[order] for name, values in parts.items()}
        return ranking

    def _found(self, described: Described, order: Array) -> list[Found]:
        view = self.view
        rows = described.rows[order]
        chunks = described.best_chunks(order)
        spans = zip(view.chunks.start[chunks].tolist(), view.chunks.end[chunks].tolist(), strict=True)
        previous = view.rows.key[view.neighbours[rows, NEIGHBOUR_STEPS.index(-1)]]
        keys, content_keys = view.rows.key[rows].tolist(), view.rows.content_key[rows].tolist()
        return list(map(Found, keys, content_keys, spans, previous.tolist()))
