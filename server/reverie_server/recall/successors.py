"""A second pass, seeded by the best matches, for later memories that replace what they say.

A wrong link would put an unrelated memory first and call the right one outdated, and most facts never
change. So likeness only picks a few finalists, and their words must then show the same subject.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.postings import Postings
from reverie_server.index.view import NEIGHBOUR_STEPS, View
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.lexical import Lexical
from reverie_server.recall.query import Query
from reverie_server.text import quantities, statements
from reverie_server.text.persons import ROLES
from reverie_server.text.quantities import Quantity
from reverie_server.text.terms import Terms
from reverie_server.text.traits import Trait

Texts = Callable[[Sequence[int]], list[str]]
"""Reads the texts of memories by their keys."""

_RECENT = 300
_MATCHED = 30
_FINALISTS = 4
_READ_PAIRS = 4
_SAMPLE = 24
_READ_CHARACTERS = 640
# Similarities are in standard deviations of unrelated texts' cosines. A shared speaker adds about this much.
_SAME_SPEAKER = 1.5
_ALIKE = 3.0
_ANSWERS = 4.5
# The least share of the question's words that another answer holds.
_FEWEST_WORDS = 0.38
_SHORT_WORDS = 10


class _Finalist(NamedTuple):
    seed: int
    row: int
    alike: float
    asked: float
    seed_asked: float


class Successors:
    def __init__(
        self, query: Query, view: View, postings: Postings, lexical: Lexical, semantic: Semantic | None
    ) -> None:
        self._query, self._view, self._postings = query, view, postings
        self._lexical, self._semantic = lexical, semantic
        self._roles = view.speaker_numbers(("", *ROLES))

    def of(self, seeds: Array, read: Texts) -> dict[tuple[int, int], bool]:
        """Pairs of rows, a seed and a later memory on its subject, and whether that surely replaces it."""
        view, columns = self._view, self._view.rows
        # What a person tells at length is a story, which stays true whatever changes later.
        is_plain = (columns.words[seeds] <= _SHORT_WORDS) | (columns.slot[seeds] != 0)
        has_amount = columns.quantities[seeds] & self._query.quantity > 0
        seeds = seeds[self._roles[columns.speaker[seeds]] | is_plain | has_amount]
        if not len(seeds):
            return {}
        finalists = [pair for pair in self._finalists(self._answering(seeds)) if self._is_worth_reading(pair)]
        finalists = sorted(finalists, key=lambda pair: -pair.alike - pair.asked - pair.seed_asked)[
            :_READ_PAIRS
        ]
        if not finalists:
            return {}
        rows = list(
            {row for each in finalists for row in (each.seed, each.row, self._before(each.row))} - {0}
        )
        texts = {0: ""} | {
            row: text[:_READ_CHARACTERS]
            for row, text in zip(rows, read(view.rows.key[rows].tolist()), strict=True)
        }
        asked = self._query.subject.words
        return {
            (pair.seed, pair.row): sure
            for pair in finalists
            if (sure := self._replaces(pair, texts)) or self._returns_to_it(pair)
            if not statements.differ_in_subject(texts[pair.seed], texts[pair.row], asked)
        }

    def _is_worth_reading(self, pair: _Finalist) -> bool:
        rows = self._view.rows
        # Among people, who speak of change all the time, a faint likeness is no lead.
        is_faint_lead = pair.asked >= 1 and self._roles[rows.speaker[pair.row]]
        if rows.traits[pair.row] & Trait.CHANGES.value and (pair.alike >= _ALIKE - 0.5 or is_faint_lead):
            return True
        has_amounts = rows.quantities[pair.seed] & self._query.quantity and rows.quantities[pair.row]
        return bool(has_amounts and self._answers_too(pair)) or self._returns_to_it(pair)

    def _returns_to_it(self, pair: _Finalist) -> bool:
        """A later word on the same matter of work. People's lives gain facts without losing any."""
        rows, roles = self._view.rows, self._roles
        lacks_amount = rows.quantities[pair.seed] & self._query.quantity and not rows.quantities[pair.row]
        is_work = roles[rows.speaker[[pair.seed, pair.row]]].all() and self._query.word_count >= 2
        return bool(is_work and not lacks_amount and self._answers_too(pair, nearly_as_well=True))

    def _answering(self, seeds: Array) -> Array:
        """What does not answer the question cannot be its outdated answer."""
        rows = self._view.rows
        coverage = self._lexical.coverage[seeds]
        answers = coverage >= np.clip(0.7 * coverage.max(), 0.25, 0.5)
        if self._semantic:
            answers |= self._asked(seeds) >= _ANSWERS
        # A matching question stands for its reply.
        replies = self._view.neighbours[seeds, NEIGHBOUR_STEPS.index(1)]
        stating = np.where(rows.traits[seeds] & Trait.ONLY_ASKS.value, replies, seeds)
        return np.unique(stating[answers & (stating > 0)])

    def _finalists(self, seeds: Array) -> list[_Finalist]:
        view, rows = self._view, self._view.rows
        if not len(seeds):
            return []
        matched = (self._lexical.coverage >= _FEWEST_WORDS).nonzero()[0]
        matched = matched[best(self._lexical.coverage[matched], _MATCHED)]
        pool = np.concatenate(
            (view.changes[:_RECENT], matched[rows.traits[matched] & Trait.CHANGES.value == 0])
        )
        pool = pool[rows.time[pool] >= rows.time[seeds].min()]
        possible = self._possible(seeds, pool)
        if not possible.any():
            return []
        # Entry [i, j] is about seed i and memory j of the pool.
        alike, asked = self._likeness(seeds, pool)
        possible &= alike >= 1
        return [
            _Finalist(seed, int(pool[place]), float(own[place]), float(asked[place]), seed_asked)
            for seed, seed_asked, marks, own in zip(
                seeds.tolist(), self._asked(seeds).tolist(), possible, alike, strict=True
            )
            for place in marks.nonzero()[0][best((own + asked)[marks], _FINALISTS)]
        ]

    def _possible(self, seeds: Array, pool: Array) -> Array:
        """A turn does not outdate the ones that led up to it, nor one person's life another's."""
        view, rows = self._view, self._view.rows
        times, speakers = rows.time[pool], rows.speaker[pool]
        later = (times > rows.time[seeds, None]) | (
            (times == rows.time[seeds, None]) & (pool > seeds[:, None])
        )
        apart = (rows.group[pool] != rows.group[seeds, None]) | ~view.in_conversation[pool]
        is_person = ~self._roles
        personal = is_person[speakers] & (rows.traits[pool] & Trait.FIRST_PERSON.value > 0)
        of_another = personal & is_person[rows.speaker[seeds, None]] & (speakers != rows.speaker[seeds, None])
        return np.asarray(later & apart & ~of_another & (rows.traits[pool] & Trait.ONLY_ASKS.value == 0))

    def _likeness(self, seeds: Array, pool: Array) -> tuple[Array, Array]:
        """To each seed, beyond what chance gives, and to the question."""
        view, rows, semantic = self._view, self._view.rows, self._semantic
        if semantic is None:
            coverage = self._lexical.coverage
            return _ALIKE * (coverage[pool] >= 0.7 * coverage[seeds, None]), self._asked(pool)
        seed_vectors, vectors = (semantic.vectors.of(rows.first_chunk[each]) for each in (seeds, pool))
        seed_vectors *= np.linalg.norm(semantic.query)
        speakers = rows.speaker[pool]
        unearned = _SAME_SPEAKER * ((speakers == rows.speaker[seeds, None]) & (speakers != 0))
        if len(view.members) > _SAMPLE:
            # In some stores and languages everything sounds alike.
            sample = semantic.vectors.of(rows.first_chunk[view.members[:: len(view.members) // _SAMPLE]])
            median = np.sort(seed_vectors @ sample.T)[:, [len(sample) // 2]]
            unearned = np.maximum(unearned, median - 1.5)
        # The larger the pool, the likelier that one is alike by chance.
        return seed_vectors @ vectors.T - unearned - 0.3 * math.log(len(pool)), vectors @ semantic.query

    def _asked(self, rows: Array) -> Array:
        """How well each matches the question: by meaning, or failing that by words."""
        if self._semantic is None:
            return self._lexical.coverage[rows]
        return self._semantic.vectors.of(self._view.rows.first_chunk[rows]) @ self._semantic.query

    def _answers_too(self, pair: _Finalist, *, nearly_as_well: bool = False) -> bool:
        old, new = self._lexical.coverage[[pair.seed, pair.row]].tolist()
        words, meaning, alike = (0.65, 0.8, _ALIKE + 0.3) if nearly_as_well else (0.4, 0.55, _ALIKE)
        is_plain = not self._view.in_conversation[pair.seed] and not self._view.in_conversation[pair.row]
        # Cards are worded with care, so one that lacks a word of the question is about something else.
        words = max(words, 0.7 * is_plain)
        return (
            new >= max(words * old, _FEWEST_WORDS)
            and pair.asked >= meaning * pair.seed_asked
            and pair.alike >= alike
        )

    def _replaces(self, pair: _Finalist, texts: dict[int, str]) -> bool:
        rows, coverage = self._view.rows, self._lexical.coverage
        old, new, lead_in = texts[pair.seed], texts[pair.row], texts[self._before(pair.row)]
        old_values = quantities.held(old) if rows.quantities[pair.seed] else {}
        new_values = {}
        if rows.quantities[pair.row]:
            new_values = quantities.held(statements.change_clause(new)) or quantities.held(new)
        sorts = {sort for sort in old_values if sort & self._query.quantity}
        if not self._query.quantity and len(old_values) == 1 and rows.words[pair.seed] <= _SHORT_WORDS:
            sorts = set(old_values)
        differs = self._query.quantity and any(
            quantities.differ(old_values, new_values, sort) for sort in sorts
        )
        if differs and self._answers_too(pair):
            return not statements.differ_in_name(old, new) or bool(self._view.in_conversation[pair.row])
        revalues = any(
            sort in new_values and quantities.differ(old_values, new_values, sort) for sort in sorts
        )
        if not rows.traits[pair.row] & Trait.CHANGES.value:
            return False
        if (
            differs
            and coverage[pair.row] > 0
            and pair.alike >= _ALIKE - 0.3
            and pair.asked >= 0.55 * pair.seed_asked
        ):
            return True
        if sorts and self._query.quantity and not revalues and Quantity.COUNT not in new_values:
            return False

        if coverage[pair.row] >= 0.65 * coverage[pair.seed] > 0 and pair.alike >= _ALIKE - 0.5:
            return True
        changed = statements.changed_words(new) if pair.alike >= _ALIKE - 0.5 else set()
        if changed and changed <= statements.subject_words(old) and pair.alike >= _ALIKE:
            return bool(revalues or (not sorts and (rows.slot[pair.seed] or pair.asked >= 2.5)))
        if self._semantic is None:
            return False
        if not changed and rows.slot[pair.seed] and rows.words[pair.row] <= _SHORT_WORDS:
            # "We now ship on Thursdays" and "I moved to Berlin" name nothing of what they replace.
            bare = (
                not (old_values or new_values or self._view.in_conversation[pair.row]) and pair.asked >= 1.5
            )
            if pair.alike >= _ALIKE - 0.5 and (bare or (revalues and Quantity.WEEKDAY in sorts)):
                return True
        if not sorts:
            return pair.asked >= 1 and self._gives_up_its_name(old, new, lead_in)
        if revalues and any(quantities.former(new) & old_values[sort] for sort in sorts):
            return pair.asked >= 1
        return revalues and self._measures_the_same(pair, sorts, old, f"{lead_in}\n{new}")

    def _gives_up_its_name(self, old: str, new: str, lead_in: str) -> bool:
        """As in "drop SendGrid", or "Heroku is too expensive" just before the move."""
        named = statements.names(old)
        named = named and named & (statements.names(lead_in) | statements.names(new))
        if not new.isascii():
            named |= statements.dropped(new) & set(Terms(old).pairs)
        return self._any_rare(named - set(self._lexical.terms.tolist()))

    def _measures_the_same(self, pair: _Finalist, sorts: set[Quantity], old: str, exchange: str) -> bool:
        shared = statements.subject_words(old) & statements.subject_words(exchange)
        # Durations and counts are everywhere, so they prove less than a size or a time of day.
        telling = self._lexical.coverage[pair.row] > 0 or not sorts <= {Quantity.DURATION, Quantity.COUNT}
        if telling and pair.alike >= _ALIKE + 1 and pair.asked >= 3.5:
            return True
        if pair.alike >= _ALIKE:
            return pair.asked >= 2.5 and self._any_rare(shared)
        return telling and pair.asked >= 2 and self._any_rare(shared & self._query.subject.words)

    def _before(self, row: int) -> int:
        return int(self._view.neighbours[row, NEIGHBOUR_STEPS.index(-1)])

    def _any_rare(self, words: set[int]) -> bool:
        if not words:
            return False
        term, chunk, _ = self._postings.find(np.array(list(words), np.int64))
        holders = np.bincount(term[self._view.chunk_mask[chunk]])
        return bool(((holders > 0) & (holders <= 5 + self._view.chunk_count // 100)).any())
