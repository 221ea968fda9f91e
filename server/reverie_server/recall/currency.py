"""Finds statements about the same thing among the hits, and decides which one the question wants."""

import math
from dataclasses import dataclass

import numpy as np

from reverie_server.domain import clock
from reverie_server.index.arrays import Array, best
from reverie_server.index.view import View
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.features import Described
from reverie_server.recall.query import Query
from reverie_server.recall.when import When
from reverie_server.text.asking import Tense
from reverie_server.text.persons import ROLES
from reverie_server.text.traits import Trait

_LEADING = 4
_WITHIN = 16
_RECENT_CHANGES = 300
# A long query is about many things, and no one change answers it.
_LONG = 0.5
# In standard deviations of unrelated texts' cosines.
_ALIKE = 6.0
_ALIKE_ALONE = 3.0


@dataclass(frozen=True, slots=True)
class History:
    """Candidates that state one thing, oldest first. Those before `current` are outdated."""

    members: list[int]
    current: int
    wanted: int


def successors(query: Query, view: View, semantic: Semantic | None, channels: dict[str, Array]) -> Array:
    """A second pass, seeded by the best matches: a later statement may share no word with the question."""
    rows = view.rows
    seeds: Array = np.concatenate([channels[name][:2] for name in ("bm25", "vector") if name in channels])
    seeds = seeds[rows.slot[seeds] != 0]
    if not len(seeds) or query.length >= _LONG:
        return seeds[:0]
    same_slot = view.newest_first[np.isin(rows.slot[view.newest_first], rows.slot[seeds])][:_WITHIN]
    changes = view.changes[:_RECENT_CHANGES]
    if semantic is None or not len(changes):
        return same_slot
    alike = semantic.vectors.of(rows.first_chunk[changes]) @ semantic.vectors.of(rows.first_chunk[seeds]).T
    return np.concatenate((same_slot, changes[best(alike.max(axis=1), _LEADING)]))


def histories(
    query: Query,
    view: View,
    when: When | None,
    semantic: Semantic | None,
    described: Described,
    order: Array,
    proposed: Array,
) -> list[History]:
    """`order` ranks the candidates, and `proposed` came from `successors`."""
    head = order[:_WITHIN]
    if len(proposed):
        rest = order[_WITHIN:]
        head = np.concatenate((head, rest[np.isin(described.scope.candidates[rest], proposed)]))
    rows = described.scope.candidates[head]
    slots = view.rows.slot[rows]
    changes = (view.rows.traits[rows] & Trait.CHANGES.value > 0) & (query.length < _LONG)
    if not (slots[:_LEADING].any() or changes.any()):
        return []
    times = view.rows.time[rows]
    # Entry [i, j] is about i being replaced by j.
    later = (times > times[:, None]) | ((times == times[:, None]) & (rows > rows[:, None]))
    values = view.rows.value[rows]
    replaces = (slots == slots[:, None]) & (slots != 0) & (values != values[:, None])
    if changes.any():
        replaces |= changes & _same_matter(view, semantic, described, head, rows)
    # A question that names a value or an identifier is about the statement that holds it.
    exact = np.asarray(described.features["keyword_exact"])[head]
    replaces &= later & (exact == exact[:, None])

    found: list[History] = []
    taken: set[int] = set()
    linked = replaces | replaces.T
    for leader in linked[:_LEADING].any(axis=1).nonzero()[0].tolist():
        members = [each for each in (leader, *linked[leader].nonzero()[0].tolist()) if each not in taken]
        if leader not in taken and len(members) > 1:
            members.sort(key=lambda each: (times[each], rows[each]))
            taken.update(members)
            found.append(_history(query, when, head[members].tolist(), times[members]))
    return found


def _same_matter(
    view: View, semantic: Semantic | None, described: Described, head: Array, rows: Array
) -> Array:
    """Whether j, which tells of a change, is about what i says and what the question asks."""
    features, columns = described.features, view.rows
    traits, speakers, groups = columns.traits[rows], columns.speaker[rows], columns.group[rows]
    # A turn does not outdate the ones that led up to it, nor one person's life another's.
    possible = (groups != groups[:, None]) | ~view.in_conversation[rows]
    person = (speakers != 0) & ~view.speaker_numbers(ROLES)[speakers]
    possible &= (speakers == speakers[:, None]) | ~(
        person & person[:, None] & (traits & Trait.FIRST_PERSON.value > 0)
    )

    coverage = np.asarray(features["bm25_coverage"])[head]
    as_apt = (coverage >= coverage[:, None]) & (coverage[:, None] >= 0.5)
    changed = columns.changed[rows]
    names_it = (changed != 0) & (changed & ~columns.vocabulary[rows][:, None] == 0)
    if semantic is None:
        return np.asarray(possible & names_it & as_apt)

    vectors = semantic.vectors.of(described.scope.best_chunks(head, described.chunk_scores))
    alike = vectors @ vectors.T * np.linalg.norm(semantic.query)
    asked = np.asarray(features["vector_similarity"])[head]
    # The more changes there are, the likelier that one is alike by chance.
    by_chance = _ALIKE_ALONE + 0.45 * math.log(len(view.changes))
    weekday = traits & Trait.HAS_WEEKDAY.value > 0
    is_statement = (columns.slot[rows] != 0)[:, None]
    unnamed = (changed == 0) & is_statement & (weekday == weekday[:, None]) & (weekday | (asked >= 1))
    return np.asarray(possible & ((names_it | unnamed) & (alike >= by_chance) | as_apt & (alike >= _ALIKE)))


def _history(query: Query, when: When | None, members: list[int], times: Array) -> History:
    def true_at(moment: int) -> int:
        return max(int(times.searchsorted(moment, "right")) - 1, 0)

    # A statement dated in the future has replaced nothing yet.
    current = true_at(clock.micros(query.as_of or query.now) + 60 * clock.SECOND)
    wanted = {Tense.PRESENT: current, Tense.FORMER: max(current - 1, 0), Tense.ORIGINAL: 0}[query.tense]
    if when and when.spans:
        start, end = min(when.spans)[0], max(end for _, end in when.spans)
        wanted = true_at(start if query.tense is Tense.FORMER else end - 1)
    return History(members, current, wanted)
