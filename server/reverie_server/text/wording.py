"""Compares the wording of two cards: is one a repeat of the other, or a restatement?

Without a model, any word that is not listed here may be a name. So every rule errs toward "two facts".
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from reverie_server.text import quantities, terms

_LETTERS = rf"(?:(?!n't)[^\W{terms.UNSPACED}])+"
# A flag or a path keeps what it starts with, and "no, …" is no negation.
_TOKEN = re.compile(
    rf"(?:\b[Nn]o|不),|[{terms.UNSPACED}]|n't|(?:(?<![A-Za-z\d.])(?:--?|[.~]*/|\.))?{_LETTERS}"
    rf"(?:(?:[./:-]|(?<=\d),(?=\d)){_LETTERS})*|[^\s.,;:!'\"“”()`。、—–-]"
)
_CASE_MATTERS = re.compile(r"-\w{1,3}|[\d.]*[KMGT]i?[bB]")
_CONTRACTION = re.compile(r"\b(can|won|shan)(?:not|'t)\b|'(?:s|re|m|ve)\b", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"^\W*(?:(?:please |just )?(?:remember|note|keep in mind)(?: that|[:,])|(?:fyi"
    r"|btw|reminder|by the way)[:, ]"
    r"|请?记住[,:]?|(?:注意|提醒)[,:])",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?<=[.!?;])\s+|[。！？；\n]+")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SLIGHT = _set("""
    a an the this that our their its is are am be do does please really just also very actually currently now
    generally basically simply definitely get gets 的 了 是 啊 呀 吧 哦 嗯 就 都 也 请 很
""")
_RELATION = _set("to from for in on at by with of over than before after into as 从 到 给 比 把 被")
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "repo repository", "db database", "config configuration", "docs documentation", "app application",
            "folder directory dir", "each every", "stored kept", "prod production", "env environment",
            "begin start", "prefer prefers favour favor", "use uses", "postgres postgresql", "kubernetes k8s",
        ),
    )
    for word in group
}  # fmt: skip
LONGEST = 4000
_SENTENCES = 12


def tokens(text: str) -> list[str]:
    """Words, numbers and signs, without differences of case, width or punctuation."""
    found = _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("’", "'").replace("N'T", "n't"))
    return [token if _CASE_MATTERS.fullmatch(token) else token.casefold() for token in found]


def is_repeat(first: str, second: str) -> bool:
    return first == second or (
        len(first) <= LONGEST and (found := tokens(first)) == tokens(second) and bool(found)
    )


def is_restatement(first: str, second: str) -> bool:
    """The same telling words in the same relations, though a phrase may move from one end to the other."""
    if max(len(first), len(second)) > LONGEST:
        return False
    ones, others = telling(first), telling(second)
    if not ones or sorted(ones) != sorted(others):
        return False
    if ones == others:
        return True
    # Only a phrase such as "on Fridays" or "for billing" can move.
    opening = {ones[0], others[0]} & _RELATION
    is_rotation = f" {' '.join(ones)} " in f" {' '.join(others * 2)} "
    return bool(opening) and is_rotation and _relations(ones) == _relations(others)


def sentences(text: str) -> list[str]:
    parts = _SENTENCE.split(text[:LONGEST])
    return [part for part in parts if part.strip()][:_SENTENCES]


def quotes(text: str, turn: str) -> bool:
    """Whether the text is whole sentences of the turn. Part of one could turn its meaning round."""
    wanted = telling(text)
    said = [telling(sentence) for sentence in _SENTENCE.split(turn[: 4 * LONGEST])]
    return bool(wanted) and any(wanted in _runs(said[first:], len(wanted)) for first in range(len(said)))


def _runs(said: list[tuple[str, ...]], length: int) -> Iterator[tuple[str, ...]]:
    run: tuple[str, ...] = ()
    for sentence in said:
        run += sentence
        yield run
        if len(run) >= length:
            return


@lru_cache(maxsize=256)
def telling(text: str) -> tuple[str, ...]:
    """The tokens that carry meaning, each in one spelling. Plurals stay: `/user` is not `/users`."""
    text = quantities.respelt(unicodedata.normalize("NFKC", text).replace("’", "'"))
    # "Plan A" is no article.
    text = re.sub(r"(?<=\w )A\b", "A_", _LEAD_IN.sub("", text))
    text = _CONTRACTION.sub(
        lambda found: f"{'will' if found[0][0] in 'wW' else found[1]} not" if found[1] else "", text
    )
    plain = ("not" if token == "n't" else token for token in tokens(text) if token not in _SLIGHT)
    return tuple(_SYNONYMS.get(token, token) for token in plain)


def _relations(words: tuple[str, ...]) -> set[tuple[str, str]]:
    return {pair for pair in pairwise(words) if pair[0] in _RELATION}
