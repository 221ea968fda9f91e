"""Describes each candidate: by itself, by the turns around it, by its session, and in time.

A feature's name starts with the sort of evidence that it is, which `--explain` reports.
"""

from dataclasses import dataclass

import numpy as np

from reverie_server.domain import clock
from reverie_server.index.arrays import Array, best, ranges
from reverie_server.index.view import NEIGHBOUR_STEPS, View
from reverie_server.recall import periods as timeline
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.lexical import Lexical, saturated
from reverie_server.recall.periods import Span
from reverie_server.recall.query import Query, Sort
from reverie_server.text.analysis import Trait

Features = dict[str, Array | float]

_SIDES = ("before_2", "before_1", "after_1", "after_2")
_PREVIOUS = NEIGHBOUR_STEPS.index(-1)
_TRAITS = [trait for trait in Trait if trait is not Trait.FOREIGN]
_TRAIT_BITS = np.array([[int(trait)] for trait in _TRAITS], np.uint8)
_TRAIT_NAMES = [f"trait_{str(trait.name).lower()}" for trait in _TRAITS]
_TINY = 1e-9


@dataclass(slots=True)
class Described:
    """The candidates, and what is known of each."""

    rows: Array
    features: Features
    chunk_scores: Array
    """How well each chunk of `Scope.chunks` matches, for choosing snippets."""
    scope: "Scope"

    def best_chunks(self, candidates: Array) -> Array:
        slots = self.scope.own[candidates]
        places, counts = self.scope.offsets[slots], self.scope.counts[slots]
        for each in (counts > 1).nonzero()[0]:
            places[each] += self.chunk_scores[places[each] : places[each] + counts[each]].argmax()
        chunks: Array = self.scope.chunks[places]
        return chunks


class Scope:
    """The candidates and their neighbours, numbered by slot. Slot 0 is the missing neighbour."""

    def __init__(self, view: View, proposed: Array) -> None:
        marks = np.zeros(view.rows.size, np.bool_)
        marks[proposed] = True
        marks[0] = False
        self.candidates = marks.nonzero()[0]
        neighbours = view.neighbours[self.candidates]
        marks[neighbours] = marks[0] = True
        self.rows = marks.nonzero()[0]
        self.slot_of = np.zeros(view.rows.size, np.intp)
        self.slot_of[self.rows] = np.arange(len(self.rows))
        self.own = self.slot_of[self.candidates]
        self.around = self.slot_of[neighbours.T]
        """A row for each of NEIGHBOUR_STEPS."""
        self.alone = ~self.around.any(axis=0)

        self.counts = view.rows.chunks[self.rows]
        self.offsets = self.counts.cumsum() - self.counts
        self.chunks = ranges(view.rows.first_chunk[self.rows], self.counts)
        self.groups, group_slots = np.unique(view.rows.group[self.rows], return_inverse=True)
        self.group = group_slots[self.own]

    def best_by_row(self, by_chunk: Array) -> Array:
        return by_chunk if len(by_chunk) == len(self.rows) else np.maximum.reduceat(by_chunk, self.offsets)

    def beside(self, values: Array, name: str) -> Features:
        """The neighbours' values. A card has none, and stands in for them itself."""
        return dict(zip((f"{name}_{side}" for side in _SIDES), self.surrounding(values), strict=True))

    def surrounding(self, values: Array) -> Array:
        return np.where(self.alone, values[self.own] * 0.5, values[self.around])


def describe(
    query: Query,
    view: View,
    lexical: Lexical,
    semantic: Semantic | None,
    periods: list[Span],
    proposed: Array,
) -> Described:
    scope = Scope(view, proposed)
    if not len(scope.candidates):
        return Described(scope.candidates, {}, np.zeros(0), scope)
    bm25 = lexical.bm25[scope.chunks]
    chunk_scores = bm25 / (bm25.max() + _TINY)
    by_row = scope.best_by_row(chunk_scores)
    features = _of_words(query, view, lexical, scope, by_row)
    features["bm25_score"] = by_row[scope.own] * bm25.max()
    if lexical.keyword is not None:
        chunk_scores = chunk_scores + lexical.keyword[scope.chunks] / (lexical.asked[Sort.EXACT] + 10)
    if semantic:
        vectors = semantic.vectors.of(scope.chunks)
        cosines = vectors @ semantic.query
        features |= _of_vectors(view, scope, vectors, cosines, by_row)
        chunk_scores = chunk_scores + 2 * cosines
    features |= _of_time(query, view, scope.candidates, periods)
    features |= _of_traits(query, view, scope)
    return Described(scope.candidates, features, chunk_scores, scope)


def _of_words(query: Query, view: View, lexical: Lexical, scope: Scope, bm25: Array) -> Features:
    counts = lexical.table(scope.slot_of[lexical.row], len(scope.rows))
    own = counts[scope.own]
    around = counts[scope.around]
    window = own + around.sum(axis=0)
    words = view.rows.words[scope.rows]
    window_words = words[scope.own] + words[scope.around].sum(axis=0)

    group_slots = np.zeros(len(view.group_words), np.intp)
    group_slots[scope.groups] = np.arange(len(scope.groups))
    groups = lexical.table(group_slots[view.rows.group[lexical.row]], len(scope.groups))
    group_length = view.group_words[scope.groups] / view.mean_group_words
    group_bm25 = saturated(groups, group_length[:, None]) @ lexical.word_weights
    window_bm25 = saturated(window, (window_words / (5 * view.chunk_words))[:, None]) @ lexical.word_weights

    # The share of the query's weight that a text holds, among the terms that the store knows.
    shares = lexical.weights / (lexical.known + _TINY)
    word_shares = shares[:, Sort.WORD]
    held = (own > 0) @ shares
    known = lexical.known / (lexical.asked + _TINY)
    names_speaker = float(lexical.known[Sort.SPEAKER] > 0)
    return {
        "bm25_own": bm25[scope.own],
        "bm25_coverage": held[:, Sort.WORD],
        "bm25_rarest": ((own > 0) * word_shares).max(axis=1, initial=0)
        / (word_shares.max(initial=0) + _TINY),
        "bm25_pairs": held[:, Sort.PAIR] * np.sqrt(known[Sort.PAIR]),
        "keyword_exact": held[:, Sort.EXACT] * known[Sort.EXACT],
        "keyword_weight": held[:, Sort.EXACT]
        * min(1, lexical.known[Sort.EXACT] / (lexical.asked[0] + _TINY)),
        "keyword_label": held[:, Sort.LABEL] * min(1, lexical.known[Sort.LABEL] / (lexical.asked[0] + _TINY)),
        "speaker_named": held[:, Sort.SPEAKER],
        "speaker_other": names_speaker * ((held[:, Sort.SPEAKER] == 0) & ~scope.alone),
        "time_words": held[:, Sort.DATE_WORD] * known[Sort.DATE_WORD],
        **scope.beside(bm25, "context_bm25"),
        "context_bm25_window": window_bm25 / (window_bm25.max() + _TINY),
        "context_bm25_session": (group_bm25 / (group_bm25.max() + _TINY))[scope.group],
        "context_coverage_previous": (own + around[_PREVIOUS] > 0) @ word_shares,
        "context_coverage_window": (window > 0) @ word_shares,
        "context_coverage_session": ((groups > 0) @ word_shares)[scope.group],
        "context_pairs_window": (window > 0) @ shares[:, Sort.PAIR] * np.sqrt(known[Sort.PAIR]),
        "query_words": np.log1p(min(query.word_count, 100)),
        "query_known": known[Sort.WORD],
    }


def _of_vectors(view: View, scope: Scope, vectors: Array, cosines: Array, bm25: Array) -> Features:
    cosine = scope.best_by_row(cosines)
    embedded = view.rows.embedded[scope.rows]
    if len(view.unembedded) and embedded.any():
        # A memory that awaits its vector gets the cosine that stands at its BM25 rank.
        ranked = np.sort(cosine[embedded])[::-1]
        rank = np.minimum(len(bm25) - np.sort(bm25).searchsorted(bm25, "right"), len(ranked) - 1)
        cosine = np.where(embedded, cosine, ranked[rank] * (bm25 > 0))
    top = float(cosine[scope.own].max())
    relative = np.maximum(cosine, 0) / max(top, 0.1)
    own = relative[scope.own]

    # What the best few say is often a better query than the question.
    leaders = scope.own[best(own + bm25[scope.own], 4)]
    theme = vectors[scope.offsets[leaders]].mean(axis=0)
    likeness = scope.best_by_row(vectors @ theme)
    group_best = np.zeros(len(scope.groups))
    np.maximum.at(group_best, scope.group, own)
    group_mass = np.bincount(scope.group, own**4, len(scope.groups))
    return {
        "vector_cosine": cosine[scope.own],
        "vector_own": own,
        "vector_gap": cosine[scope.own] - top,
        "vector_theme": np.where(embedded, likeness, cosine)[scope.own],
        **scope.beside(relative, "context_vector"),
        "context_vector_session": group_best[scope.group],
        "context_vector_mass": (group_mass / (group_mass.max() + _TINY))[scope.group],
    }


def _of_time(query: Query, view: View, rows: Array, periods: list[Span]) -> Features:
    times = view.rows.time[rows]
    now = clock.micros(query.now)
    # A future date earns no recency. A minute's grace covers clocks that disagree.
    past = times <= now + 60 * clock.SECOND
    days = np.maximum(now - times, 0) / clock.DAY
    newer = view.times.searchsorted(now, "right") - view.times.searchsorted(times, "right")
    features: Features = {
        "recency_day": past / (1 + days),
        "recency_month": past / (1 + days / 30),
        "recency_rank": past / (1 + np.maximum(newer, 0) / 20),
        "query_dated": float(bool(periods)),
        **dict.fromkeys(("time_within", "time_narrow", "time_after", "time_before", "time_named"), 0.0),
    }
    if periods:
        away = timeline.distance(times, periods)
        share = (1 + sum(timeline.count_within(view, span) for span in periods)) / (1 + len(view.members))
        slack = 2 + min(end - start for start, end in periods) / clock.DAY / 6
        near = 1 / (1 + abs(away) / slack)
        features |= {
            "time_within": away == 0,
            "time_narrow": (away == 0) * min(max(-np.log(share), 0), 4),
            "time_after": (away > 0) * near,
            "time_before": (away < 0) * near,
            "time_named": timeline.overlap(view.rows.named_start[rows], view.rows.named_end[rows], periods),
        }
    return features


def _of_traits(query: Query, view: View, scope: Scope) -> Features:
    traits = view.rows.traits[scope.rows]
    own = traits[scope.own]
    return {
        **dict(zip(_TRAIT_NAMES, (own & _TRAIT_BITS) > 0, strict=True)),
        "trait_length": np.log1p(np.minimum(view.rows.words[scope.candidates] / view.chunk_words, 6)),
        "trait_card": scope.alone,
        "trait_answers": traits[scope.around[_PREVIOUS]] & Trait.ENDS_ASKING.value > 0,
        "trait_opens": (scope.around[0] == 0) & ~scope.alone,
        "trait_closes": (scope.around[-1] == 0) & ~scope.alone,
        "trait_says_when": (own & Trait.NAMES_A_TIME.value > 0) * query.asks_when,
        "trait_says_number": (own & Trait.HAS_NUMBER.value > 0) * query.asks_number,
        "query_asks_when": float(query.asks_when),
    }
