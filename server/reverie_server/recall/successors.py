"""A second pass, seeded by the best matches, for later memories that tell of a change to what they say.

Such a memory may share no word with the question: "we now ship on Thursdays". A wrong link would put an
unrelated memory first, so each rule asks for two kinds of evidence.
"""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.postings import Postings
from reverie_server.index.view import View
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.lexical import Lexical
from reverie_server.text.persons import ROLES
from reverie_server.text.terms import UNSPACED, Terms
from reverie_server.text.traits import Trait

Texts = Callable[[Sequence[int]], list[str]]
"""Reads the texts of memories by their keys."""

_RECENT_CHANGES = 300
_EACH = 3
_SAMPLE = 24
_UNSPACED = re.compile(f"[{UNSPACED}]+")
_READ_CHARACTERS = 640
# Similarities are in standard deviations of unrelated texts' cosines. A shared speaker adds about this much.
_SAME_SPEAKER = 1.5
_ALIKE = 3.0
_SHORT_WORDS = 10


def find(
    view: View, postings: Postings, lexical: Lexical, semantic: Semantic | None, seeds: Array, texts: Texts
) -> list[tuple[int, int]]:
    """Pairs of rows: a seed, and a memory that seems to replace it."""
    rows = view.rows
    changes = view.changes[:_RECENT_CHANGES]
    changes = changes[rows.time[changes] >= rows.time[seeds].min()]
    possible = _possible(view, seeds, changes)
    if not possible.any():
        return []
    # In what follows, entry [i, j] is about seed i and change j.
    changed = rows.changed[changes]
    names_it = (changed != 0) & (changed & ~rows.vocabulary[seeds, None] == 0)
    is_statement = rows.slot[seeds, None] != 0
    own_match, seed_match = (lexical.bm25[rows.first_chunk[each]] for each in (changes, seeds))
    as_apt = (own_match >= 0.7 * seed_match[:, None]) & (own_match > 0)
    if semantic is None:
        return _pairs(
            seeds, changes, possible & names_it & as_apt, np.broadcast_to(own_match, possible.shape)
        )

    seed_vectors, vectors = (semantic.vectors.of(rows.first_chunk[each]) for each in (seeds, changes))
    speakers = rows.speaker[changes]
    alike = seed_vectors @ vectors.T * np.linalg.norm(semantic.query)
    unearned = _SAME_SPEAKER * ((speakers == rows.speaker[seeds, None]) & (speakers != 0))
    if len(view.members) > _SAMPLE:
        # In some stores and languages everything sounds alike.
        sample = semantic.vectors.of(rows.first_chunk[view.members[:: len(view.members) // _SAMPLE]])
        usual = np.median(seed_vectors @ sample.T, axis=1, keepdims=True) * np.linalg.norm(semantic.query)
        unearned = np.maximum(unearned, usual - 1.5)
    # The more changes there are, the likelier that one is alike by chance.
    alike -= unearned + 0.3 * math.log(len(changes))
    possible &= alike >= _ALIKE - 0.5
    if not possible.any():
        return []
    asked, seed_asked = vectors @ semantic.query, seed_vectors @ semantic.query
    weekday, seed_weekday = (rows.traits[each] & Trait.HAS_WEEKDAY.value > 0 for each in (changes, seeds))

    # "We now ship on Thursdays" and "I moved to Berlin" name nothing of what they replace.
    unnamed = is_statement & (changed == 0) & (rows.words[changes] <= _SHORT_WORDS)
    unnamed &= (weekday == seed_weekday[:, None]) & (weekday | (asked >= 1.5))
    answers_too = (asked >= 0.6 * seed_asked[:, None]) & (asked >= 3.5)
    # "The production database moved" is not about the staging database, however alike they sound.
    is_plain = is_statement | ~view.in_conversation[seeds, None]
    names_another = is_plain & ~names_it & (changed != 0) & (np.bitwise_count(changed) <= 3) & ~as_apt
    # In conversation the wording is looser, and repeating the old value makes up for it.
    possible &= ~names_another | (
        view.in_conversation[changes] & (changed & rows.vocabulary[seeds, None] == 0)
    )
    linked = (names_it | unnamed | answers_too) & (alike >= _ALIKE) & ~names_another
    if (unsure := (possible & ~linked & (asked >= 1)).any(axis=1)).any():
        linked[unsure] |= _echoes(view, postings, lexical, seeds[unsure], changes, texts) & (asked >= 1)
    return _pairs(seeds, changes, possible & linked, alike + asked)


def _possible(view: View, seeds: Array, changes: Array) -> Array:
    """A turn does not outdate the ones that led up to it, nor one person's life another's."""
    rows = view.rows
    times, speakers = rows.time[changes], rows.speaker[changes]
    later = (times > rows.time[seeds, None]) | (
        (times == rows.time[seeds, None]) & (changes > seeds[:, None])
    )
    apart = (rows.group[changes] != rows.group[seeds, None]) | ~view.in_conversation[changes]
    is_person = ~view.speaker_numbers(("", *ROLES))
    personal = is_person[speakers] & (rows.traits[changes] & Trait.FIRST_PERSON.value > 0)
    of_another = personal & is_person[rows.speaker[seeds, None]] & (speakers != rows.speaker[seeds, None])
    return np.asarray(later & apart & ~of_another)


def _echoes(
    view: View, postings: Postings, lexical: Lexical, seeds: Array, changes: Array, texts: Texts
) -> Array:
    """Whether a change, or the turn before it, repeats a rare word that the seed adds to the question."""
    echoes = np.zeros((len(seeds), len(changes)), np.bool_)
    rare = 5 + view.chunk_count // 100
    previous = view.neighbours[changes, 1]
    for place, text in enumerate(texts(view.rows.key[seeds].tolist())):
        text = text[:_READ_CHARACTERS]
        # Two Chinese characters meet by chance, so it takes three.
        words = {
            *Terms(_UNSPACED.sub(" ", text)).words,
            *(each for run in _UNSPACED.findall(text) for each in Terms(run).pairs),
        }
        term, chunk, _ = postings.find(np.array(list(words.difference(lexical.terms.tolist())), np.int64))
        term, chunk = term[view.chunk_mask[chunk]], chunk[view.chunk_mask[chunk]]
        shared = np.bincount(
            view.chunks.row[chunk[np.bincount(term)[term] <= rare]], minlength=view.rows.size
        )
        echoes[place] = shared[changes] + shared[previous] > 0
    return echoes


def _pairs(seeds: Array, changes: Array, linked: Array, strength: Array) -> list[tuple[int, int]]:
    return [
        (seed, change)
        for seed, marks, scores in zip(seeds.tolist(), linked, strength, strict=True)
        for change in changes[marks][best(scores[marks], _EACH)].tolist()
    ]
