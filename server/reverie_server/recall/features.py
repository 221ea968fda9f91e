"""Describes each candidate: by itself, by the turns around it, by its session, and in time.

A feature's name starts with the sort of evidence that it is, which `--explain` reports. Traits aside,
more of a feature never lowers a score: the fitting holds those weights at zero or above.
"""

from dataclasses import dataclass

import numpy as np

from reverie_server.domain import clock
from reverie_server.index.arrays import Array, best
from reverie_server.index.view import NEIGHBOUR_STEPS, View
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.lexical import Lexical, saturated
from reverie_server.recall.query import Query, Sort
from reverie_server.recall.scope import Scope
from reverie_server.recall.when import When
from reverie_server.text.traits import Trait

Features = dict[str, Array | float]

_SIDES = ("before_2", "before_1", "after_1", "after_2")
_PREVIOUS = NEIGHBOUR_STEPS.index(-1)
_TRAITS = (
    Trait.ENDS_ASKING,
    Trait.ONLY_ASKS,
    Trait.ADDRESSES,
    Trait.REPORTS,
    Trait.HAS_NUMBER,
    Trait.HAS_NAME,
    Trait.NAMES_A_TIME,
)
_TRAIT_BITS = np.array([[trait.value] for trait in _TRAITS], np.uint16)
_TRAIT_NAMES = [f"trait_{str(trait.name).lower()}" for trait in _TRAITS]
_LEADERS = 12
_TINY = 1e-9


@dataclass(slots=True)
class Described:
    """`chunk_scores` says how well each of the scope's chunks matches, for choosing snippets."""

    scope: Scope
    features: Features
    chunk_scores: Array


def describe(
    query: Query,
    view: View,
    lexical: Lexical,
    semantic: Semantic | None,
    when: When | None,
    proposed: Array,
) -> Described:
    scope = Scope(view, proposed)
    if not len(scope.candidates):
        return Described(scope, {}, np.zeros(0))
    traits = view.rows.traits[scope.rows]
    answers = traits[scope.around[_PREVIOUS]] & Trait.ENDS_ASKING.value > 0

    chunk_scores = lexical.bm25[scope.chunks]
    top = chunk_scores.max() + _TINY
    chunk_scores = chunk_scores / top
    bm25 = scope.best_by_row(chunk_scores)
    own_bm25 = strength = bm25[scope.own]
    features = _of_words(query, view, lexical, scope) | _beside(scope, "context_bm25", bm25, answers)
    features |= {"bm25_own": own_bm25, "raw_bm25": own_bm25 * top}
    if lexical.keyword is not None:
        chunk_scores = chunk_scores + lexical.keyword[scope.chunks] / (lexical.asked[Sort.EXACT] + 10)
    if semantic:
        cosines = semantic.vectors.of(scope.chunks) @ semantic.query
        cosine = _by_row(view, scope, cosines, bm25)
        relative = np.maximum(cosine, 0) / max(cosine.max(), 1.5)
        features |= _of_vectors(scope, cosine, relative) | _beside(scope, "context_vector", relative, answers)
        strength = strength + relative[scope.own]
        chunk_scores = chunk_scores + cosines / 8

    times = view.rows.time[scope.candidates]
    features |= _of_age(query, view, times, strength) | _of_periods(view, scope.candidates, when, own_bm25)
    features |= _of_traits(query, view, scope, traits[scope.own], answers)
    return Described(scope, features | _of_cards(scope, features, strength), chunk_scores)


def _of_cards(scope: Scope, features: Features, strength: Array) -> Features:
    """A card has no neighbours, and must not lose for that: if it matches, it gets a turn's usual context."""
    alone = np.asarray(~scope.around.any(axis=0))
    if not 0 < np.count_nonzero(alone) < len(alone):
        return {"context_card": 0.0}
    names = [name for name in features if name.startswith("context_")]
    context = np.array([features[name] for name in names])
    match = alone * _relative(strength)
    usual = context @ (~alone / np.count_nonzero(~alone))
    imputed: Features = dict(
        zip(names, np.maximum(context, usual[:, None] * np.minimum(2 * match, 1)), strict=True)
    )
    return imputed | {"context_card": match**2}


def _beside(scope: Scope, name: str, values: Array, answers: Array) -> Features:
    """The neighbours' values. A question that matches points at the turn that answers it."""
    around = values[scope.around]
    features: Features = {f"{name}_{side}": row for side, row in zip(_SIDES, around, strict=True)}
    return features | {f"{name}_asked": around[_PREVIOUS] * answers}


def _relative(scores: Array) -> Array:
    scaled: Array = scores / (scores.max() + _TINY)
    return scaled


def _of_words(query: Query, view: View, lexical: Lexical, scope: Scope) -> Features:
    counts = lexical.table(scope.slot_of[lexical.row], len(scope.rows))
    own = counts[scope.own]
    before = counts[scope.around[0]] + counts[scope.around[1]]
    window = own + before + counts[scope.around[2]] + counts[scope.around[3]]
    # A missing neighbour counts as a turn of usual length that does not match.
    lengths = view.rows.words[scope.rows] / view.chunk_words
    lengths[0] = 1
    window_length = (lengths[scope.own] + lengths[scope.around].sum(axis=0)) / 5
    groups = lexical.table(scope.group_slot_of[view.rows.group[lexical.row]], len(scope.groups))
    group_length = view.group_words[scope.groups] / view.mean_group_words

    # The share of the query's weight that a text holds, among the terms that the store knows.
    shares = lexical.weights / (lexical.known + _TINY)
    word_shares = shares[:, Sort.WORD].copy()
    present = np.minimum(own, 1)
    held, held_near = (present @ shares).T, (np.minimum(window, 1) @ shares).T
    known = lexical.known / (lexical.asked + _TINY)
    against_words = np.minimum(lexical.known / (lexical.asked[Sort.WORD] + _TINY), 1)
    introduced = present * (before == 0)
    is_word = word_shares > 0
    return {
        "bm25_coverage": held[Sort.WORD],
        "bm25_complete": (held[Sort.WORD] * known[Sort.WORD]) ** 4,
        "bm25_count": present @ (is_word / max(is_word.sum(), 1)),
        "bm25_rare": _relative(present @ word_shares**2),
        "bm25_introduces": introduced @ word_shares,
        "bm25_pairs": held[Sort.PAIR] * known[Sort.PAIR] ** 0.5,
        "keyword_exact": held[Sort.EXACT] * known[Sort.EXACT],
        "keyword_weight": held[Sort.EXACT] * against_words[Sort.EXACT],
        "keyword_label": held[Sort.LABEL] * against_words[Sort.LABEL],
        **_of_speakers(query, view, scope, held[Sort.SPEAKER], bool(lexical.known[Sort.SPEAKER])),
        "context_bm25_window": _relative(saturated(window, window_length[:, None]) @ lexical.word_weights),
        "context_bm25_session": _relative(saturated(groups, group_length[:, None]) @ lexical.word_weights)[
            scope.group
        ],
        "context_coverage_window": held_near[Sort.WORD],
        "context_coverage_session": (np.minimum(groups, 1) @ word_shares)[scope.group],
        "context_pairs_window": held_near[Sort.PAIR] * known[Sort.PAIR] ** 0.5,
        "raw_exact_share": min(lexical.asked[Sort.EXACT] / (lexical.asked[Sort.WORD] + _TINY) * 2, 1),
        "raw_known": known[Sort.WORD],
    }


def _of_speakers(query: Query, view: View, scope: Scope, named: Array, names_one: bool) -> Features:
    """A question may name its speaker, or say "I" or "you" to an assistant. A card is nobody else's."""
    speakers = view.rows.speaker[scope.candidates]
    if names_one:
        return {"speaker_named": named, "speaker_possible": (named > 0) | (speakers == 0)}
    ruled_out = view.speaker_numbers(query.not_said_by)
    return {"speaker_named": 0.0, "speaker_possible": ~ruled_out[speakers]}


def _by_row(view: View, scope: Scope, cosines: Array, bm25: Array) -> Array:
    """Each row's best cosine. A memory that awaits its vector gets the one that stands at its BM25 rank."""
    cosine = scope.best_by_row(cosines)
    if len(view.unembedded) and (embedded := view.rows.embedded[scope.rows]).any():
        ranked = np.sort(cosine[embedded])[::-1]
        rank = np.minimum(len(bm25) - np.sort(bm25).searchsorted(bm25, "right"), len(ranked) - 1)
        return np.where(embedded, cosine, ranked[rank] * (bm25 > 0))
    return cosine


def _of_vectors(scope: Scope, cosine: Array, relative: Array) -> Features:
    own = cosine[scope.own]
    spread = own - own.mean()
    group_best = np.zeros(len(scope.groups), relative.dtype)
    np.maximum.at(group_best, scope.group, relative[scope.own])
    return {
        "vector_similarity": own,
        # Stores differ in how alike their memories are.
        "vector_standard": spread / ((spread @ spread / len(own)) ** 0.5 + 0.15),
        "context_vector_session": group_best[scope.group],
    }


def _of_age(query: Query, view: View, times: Array, strength: Array) -> Features:
    now = clock.micros(query.as_of or query.now)
    days = (now - times) / clock.DAY
    # A future date earns no recency. A minute's grace covers clocks that disagree.
    past = days > -1 / 1440
    newer = view.times.searchsorted(now, "right") - view.times.searchsorted(times, "right")

    # What belongs to the answer was often written near the best matches.
    leaders = best(strength, _LEADERS)
    weights = np.exp(3 * strength[leaders])
    weights /= weights.sum()
    later = days[leaders, None] - days
    apart = abs(later)
    apart[np.arange(len(leaders)), leaders] = np.inf
    return {
        "recency_month": past / (1 + abs(days) / 30),
        "recency_rank": past / (1 + abs(newer) / 20),
        "recency_among_matches": past * (weights @ (later >= 0)) ** 4,
        "context_hours": np.sqrt(weights @ (1 / (1 + apart * 12))),
        "context_weeks": weights @ (1 / (1 + apart / 14)),
    }


def _of_periods(view: View, rows: Array, when: When | None, bm25: Array) -> Features:
    if when is None:
        return dict.fromkeys(
            ("time_within", "time_narrow", "time_after", "time_near", "time_named", "time_bm25"), 0.0
        )
    away = when.distance(rows)
    within = away == 0
    share = (1 + np.count_nonzero(when.within)) / (1 + len(view.members))
    slack = 2 + min(end - start for start, end in when.spans) / clock.DAY / 6
    near = 1 / (1 + abs(away) / slack)
    return {
        "time_within": within,
        "time_narrow": within * min(max(-np.log(share), 0), 4),
        "time_near": near,
        # People report things after they happen, seldom before.
        "time_after": (away >= 0) * near,
        "time_named": when.about[rows],
        "time_bm25": near * bm25,
    }


def _of_traits(query: Query, view: View, scope: Scope, traits: Array, answers: Array) -> Features:
    flags = dict(zip(_TRAIT_NAMES, (traits & _TRAIT_BITS) > 0, strict=True))
    has_before, has_after = scope.around[0] > 0, scope.around[-1] > 0
    return {
        **flags,
        "raw_small_talk": view.rows.substance[scope.candidates] == 0,
        "raw_foreign": traits & Trait.FOREIGN.value > 0,
        "trait_length": np.log1p(np.minimum(view.rows.words[scope.candidates] / view.chunk_words, 3)),
        "trait_substance": np.log1p(np.minimum(view.rows.substance[scope.candidates], 40), dtype=np.float32),
        "trait_answers": answers,
        "trait_opens": has_after > has_before,
        "trait_closes": has_before > has_after,
        "trait_says_amount": view.rows.quantities[scope.candidates] & query.quantity > 0,
        "trait_says_when": flags["trait_names_a_time"] if query.asks_when else 0.0,
    }
