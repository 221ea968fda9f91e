"""The part of a recall that reads the index: candidates, features and fusion."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.tenant import TenantIndex
from reverie_server.index.view import NEIGHBOUR_STEPS, View
from reverie_server.recall import candidates, overview, successors
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.currency import History, before_successor, histories, restatements
from reverie_server.recall.features import Described, Features, describe
from reverie_server.recall.lexical import Lexical
from reverie_server.recall.query import Query
from reverie_server.recall.weights import Weights
from reverie_server.recall.when import Reading, When
from reverie_server.text.terms import Terms, single_characters
from reverie_server.text.traits import Trait

# The shapes of question.
TOPIC, TOPIC_AND_TIME, PERIOD, VAGUE = "topic", "topic_and_time", "period", "vague"
CHECKED = 3
"""How many of the first hits speak for the whole answer."""
# What one vote on the same question adds to a fused score.
_VOTE = 4.0
_DESCRIBING_WORDS = 2
# Enough to outweigh the match with the successor's own name.
_EARLIER = 7.0


@dataclass(slots=True)
class Found:
    """One memory, as the index knew it."""

    key: int
    content_key: int
    span: tuple[int, int]
    previous_key: int
    gist: int
    superseded_by: int = 0
    yields_to: int = 0
    """The key of the statement about the same thing that the question wants, and which goes first."""


@dataclass(slots=True)
class Ranking:
    """The best candidates, in order. Holds nothing of the index, so its lock can be let go."""

    query: Query
    haystack: int
    """How many chunks had a chance to match by accident."""
    shape: str
    readings: list[Reading]
    pointed_at: list[int] = field(default_factory=list)
    """The places of the first hits that the question surely means."""
    found: list[Found] = field(default_factory=list)
    scores: Array = field(default_factory=lambda: np.zeros(0))
    channels: list[list[str]] = field(default_factory=list)
    features: Features = field(default_factory=dict)
    """Of every candidate; `places` picks out the ranked ones. Empty when only the time selected."""
    places: Array = field(default_factory=lambda: np.zeros(0, np.intp))

    def feature(self, name: str) -> Array:
        values = self.features[name]
        return values[self.places] if isinstance(values, np.ndarray) else np.full(len(self.places), values)


class Search:
    """Starts with the words, which need not wait for the query's vector."""

    def __init__(
        self, query: Query, index: TenantIndex, view: View, limit: int, texts: successors.Texts
    ) -> None:
        self.query, self.view = query, view
        self._index, self._limit, self._texts = index, limit, texts
        self._replacements: dict[tuple[int, int], bool] = {}
        self._depth = max(candidates.DEPTH, limit)
        self.shape = TOPIC
        self.when: When | None = None
        self._speakers: list[str] = []
        if query.names_a_time:
            # "What did Ana say on Friday?" has no topic either.
            names = {name: set(Terms(name).words) for name in view.main_speakers}
            self._speakers = [name for name, words in names.items() if words & query.subject.words]
            alone = not query.subject.words.difference(*names.values())
            self.shape = TOPIC_AND_TIME if not alone else VAGUE if query.subject.points else PERIOD
            self.when = When(query, view, alone=alone)
            describes = not alone and query.subject.points and query.subject.size <= _DESCRIBING_WORDS
            if describes and not (self._naming_it & self.when.within).any():
                # "That mess from last time": the words describe the matter, and are not its own.
                self.shape, self.when = VAGUE, When(query, view, alone=True)
        self.lexical = Lexical(query, index.postings, view)
        self.channels = candidates.by_words(view, self.lexical, self._depth)
        self._votes = {index.row_of.get(key, 0): vote for key, vote in index.votes.on(query.text).items()}
        if liked := [row for row, vote in self._votes.items() if vote > 0 and view.mask[row]]:
            self.channels["feedback"] = np.array(liked)

    @property
    def has_topic(self) -> bool:
        return self.shape in (TOPIC, TOPIC_AND_TIME)

    @cached_property
    def _naming_it(self) -> Array:
        """The rows that hold a third of the question's subject, in words that are not everywhere."""
        view, words = self.view, self.query.subject.words - single_characters(self.query.text)
        term, chunk, _ = self._index.postings.find(np.array(list(words), np.int64))
        term, chunk = term[view.chunk_mask[chunk]], chunk[view.chunk_mask[chunk]]
        telling = np.bincount(term)[term] <= 10 + view.chunk_count // 20
        return np.bincount(view.chunks.row[chunk[telling]], minlength=view.rows.size) * 3 >= max(
            self.query.subject.size, 1
        )

    def _pointed_at(self, leaders: Array) -> list[int]:
        """Someone who says when, or "that…", knows that it is there; few of their words then suffice."""
        if self.query.length > 0 or not (self.when or self.query.refers_back):
            return []
        named = self._naming_it[leaders] | self._naming_it[self.view.neighbours[leaders]].any(axis=1)
        if self.when and self.when.spans:
            named &= self.when.within[leaders]
        elif not self.query.refers_back:
            return []
        return [int(place) for place in named.nonzero()[0]]

    def _named_across_languages(self, leaders: Array) -> list[int]:
        """In "Redis 用来做什么", asked of English memories, the name is all there is to go by."""
        text = self.query.text
        names = set(Terms(text.encode("ascii", "replace").decode()).words)
        if (
            text.isascii()
            or self.query.length > 0
            or not any(map(str.isalpha, text.encode("ascii", "ignore").decode()))
        ):
            return []
        chunk = self._index.postings.find(np.array(list(names), np.int64)).chunk
        holds_all = np.bincount(self.view.chunks.row[chunk], minlength=self.view.rows.size)[leaders] >= max(
            len(names), 1
        )
        is_english = self.view.rows.traits[leaders] & Trait.FOREIGN.value == 0
        return [int(place) for place in (holds_all & is_english).nonzero()[0]]

    def use_the_wait(self) -> None:
        """Works out what the later stages would, while the query's vector is being made."""
        if self.query.asks_for_a_state:
            _ = self.lexical.coverage
        if self.query.length == 0 and (self.when or self.query.refers_back):
            _ = self._naming_it

    def describe(self, semantic: Semantic | None) -> Described:
        when = self.when if self.when and self.when.spans else None
        self.channels |= candidates.by_meaning_and_time(self.view, self.lexical, semantic, when, self._depth)
        self.channels["context"] = candidates.by_context(self.view, self.channels)
        self._replacements = self._find_replacements(semantic)
        self.channels["successor"] = np.array([row for pair in self._replacements for row in pair], np.intp)
        proposed = np.concatenate(list(self.channels.values()))
        return describe(self.query, self.view, self.lexical, semantic, when, proposed)

    def rank(
        self, semantic: Semantic | None, fusion: Weights, count: int, *, explain: bool = False
    ) -> Ranking:
        described = self.describe(semantic)
        ranking = self._ranking()
        rows = described.scope.candidates
        if not len(rows):
            return ranking
        ranking.features = described.features
        scores = fusion.score(described.features, len(rows), self.query.length)
        # The caller's project wins a tie with a global memory.
        scores += 1e-3 * (self.view.rows.project[rows] != 0)
        if self._votes:
            ranking.features["feedback"] = _VOTE * np.array(
                [self._votes.get(row, 0) for row in rows.tolist()]
            )
            scores += ranking.features["feedback"]
        if (earlier := before_successor(self.query, self.view, self._index.postings, rows)) is not None:
            ranking.features["earlier"] = _EARLIER * earlier
            scores += ranking.features["earlier"]
        self._let_answers_lead(rows, scores, described.features)
        order = best(scores, len(rows))
        told = self._histories(rows, order, described) if self._replacements else []
        ranked = rows[order].tolist()
        count = max([count, *(ranked.index(row) + 1 for history in told for row in history.members)])
        ranking.places = order = order[:count]
        ranking.scores = scores[order]
        if self.when and self.when.within[rows[order[:CHECKED]]].any():
            ranking.haystack = int(self.view.rows.chunks[self.when.within].sum())
        ranking.pointed_at = self._pointed_at(rows[order[:CHECKED]])
        if semantic is None and not ranking.pointed_at:
            ranking.pointed_at = self._named_across_languages(rows[order[:CHECKED]])
        ranking.found = self._found(rows[order], described.scope.best_chunks(order, described.chunk_scores))

        if told:
            self._mark(dict(zip(ranked, ranking.found, strict=False)), told)
        if explain:
            proposers = {name: set(members.tolist()) for name, members in self.channels.items()}
            ranking.channels = [
                [name for name in proposers if row in proposers[name]] for row in rows[order].tolist()
            ]
        return ranking

    def survey(self) -> Ranking:
        """For a question without a topic: the period in order, or what is most telling in it."""
        assert self.when
        view, ranking = self.view, self._ranking()
        members = self.when.within
        if self.query.subject.asks_what_happened:
            told = self.when.about > 0.99
            if self.when.spans and not self.query.subject.asks_of_plans:
                told &= view.rows.time >= min(self.when.spans)[0]
            members = members | told
        if self._speakers:
            members = members & view.speaker_numbers(self._speakers)[view.rows.speaker]
        rows = members.nonzero()[0]
        scores = np.zeros(len(rows))
        if len(rows) > (self._limit if self.shape == PERIOD else 0):
            hint = np.zeros(view.rows.size)
            if self.query.subject.hints and not self._speakers:
                hint = np.maximum.reduceat(self.lexical.bm25, view.rows.first_chunk)
                hint = hint / max(hint[rows].max(), 1e-9)
            rows, scores = overview.most_telling(
                view, self._index.vectors, rows, hint, spread=self.shape == PERIOD
            )
        if self.shape == PERIOD:
            rows = overview.in_order(view, rows[: self._limit])
            scores = np.zeros(len(rows))
        rows, ranking.scores = rows[: 2 * self._limit], scores[: 2 * self._limit]
        ranking.found = self._found(rows, view.rows.first_chunk[rows])
        ranking.channels = [["time"]] * len(rows)
        return ranking

    def _let_answers_lead(self, rows: Array, scores: Array, features: Features) -> None:
        """Someone who asks what was asked before wants the reply, unless they look for its exact words."""
        view = self.view
        features["answer"] = lift = np.zeros(len(rows))
        for place in best(scores, CHECKED).tolist():
            if view.rows.traits[rows[place]] & Trait.ONLY_ASKS.value:
                exact = np.asarray(features["keyword_exact"] * (features["raw_exact_share"] == 1))
                reply = (rows == view.neighbours[rows[place], NEIGHBOUR_STEPS.index(1)]).nonzero()[0]
                reply = reply[(exact[reply] >= exact[place]) & (view.rows.substance[rows[reply]] > 1)]
                lift[reply] = np.maximum(scores[place] + 0.01 - scores[reply], 0)
        scores += lift

    def _find_replacements(self, semantic: Semantic | None) -> dict[tuple[int, int], bool]:
        leaders = [row for name in ("bm25", "vector") for row in self.channels.get(name, ())[:2]]
        seeds = np.array(list(dict.fromkeys(leaders)), np.intp)
        pairs = dict.fromkeys(restatements(self.view, seeds), True)
        if len(seeds) and self.query.asks_for_a_state:
            later = successors.Successors(self.query, self.view, self._index.postings, self.lexical, semantic)
            pairs = later.of(seeds, self._texts) | pairs
        return pairs

    def _histories(self, rows: Array, order: Array, described: Described) -> list[History]:
        # A question that names a value or an identifier is about the statement that holds it.
        exact, coverage = (
            dict(zip(rows.tolist(), np.asarray(described.features[name]).tolist(), strict=True))
            for name in ("keyword_exact", "bm25_coverage")
        )
        changes, slots = self.view.rows.traits & Trait.CHANGES.value, self.view.rows.slot
        pairs = {
            (older, newer)
            for older, newer in self._replacements
            if exact[older] == exact[newer]
            and (
                slots[older] != slots[newer]
                or not slots[newer]
                or changes[newer]
                or coverage[newer] >= 0.8 * coverage[older]
            )
        }
        return histories(self.query, self.view, self.when, rows[order].tolist(), pairs)

    def _mark(self, found: dict[int, Found], told: list[History]) -> None:
        view = self.view
        for history in told:
            # The talk around a statement gives way with it.
            behind = {view.rows.group[row] for row in history.members if view.in_conversation[row]}
            behind.discard(view.rows.group[history.wanted])
            for row, each in found.items():
                if row in history.members or (view.rows.group[row] in behind and not each.yields_to):
                    each.yields_to = found[history.wanted].key
            for row, current in history.outdated.items():
                sure = [each for each in history.members if self._replacements.get((row, each))]
                if sure:
                    is_doubtful = self._replacements.get((row, current)) is False
                    found[row].superseded_by = found[sure[0] if is_doubtful else current].key

    def _ranking(self) -> Ranking:
        readings = self.when.readings if self.when else []
        return Ranking(self.query, self.view.chunk_count, self.shape if readings else TOPIC, readings)

    def _found(self, rows: Array, chunks: Array) -> list[Found]:
        view = self.view
        spans = zip(view.chunks.start[chunks].tolist(), view.chunks.end[chunks].tolist(), strict=True)
        previous = view.rows.key[view.neighbours[rows, NEIGHBOUR_STEPS.index(-1)]]
        keys, content_keys = view.rows.key[rows].tolist(), view.rows.content_key[rows].tolist()
        return list(map(Found, keys, content_keys, spans, previous.tolist(), view.rows.gist[rows].tolist()))
