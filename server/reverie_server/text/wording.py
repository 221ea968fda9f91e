"""Compares the wording of two cards: a repeat, a restatement, or a contradiction.

Without a model, any word that is not listed here may be a name. So every rule errs toward "two facts".
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from reverie_server.text import statements, terms

_TOKEN = re.compile(
    rf"[{terms.UNSPACED}]|n't|(?:--?(?=\w)(?<![\w-]-))?(?:(?!n't)[^\W{terms.UNSPACED}])+"
    rf"(?:(?:[./:-]|(?<=\d),(?=\d))[^\W{terms.UNSPACED}]+)*|[^\s.,;:!'\"“”()`。、—–-]"
)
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
    generally basically simply definitely 的 了 是 啊 呀 吧 哦 嗯 就 都 也 请 很
""")
_NEGATION = _set("not no never n't avoid forbidden prohibited disallowed 不 别 勿 没 禁")
# These say whether a thing is done, and not what the thing is.
_STANCE = _NEGATION | _set("""
    always must should shall can may will need needs have has to it fine ok okay allowed safe ever longer
    anymore any more we you i 要 止 可 以 能 许 准 允 必 须 应 该 得 再 严
""")
_RELATION = _set("to from for in on at by with of over than before after into as 从 到 给 比 把 被")
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "repo repository", "db database", "config configuration", "docs documentation", "app application",
            "folder directory dir", "each every", "stored kept", "prod production", "env environment",
            "begin start", "prefer favour favor",
        ),
    )
    for word in group
}  # fmt: skip
_LONGEST = 4000
_SENTENCES = 12
_RULE_WORDS = range(2, 9)
_MORE_WORDS = 6


def tokens(text: str) -> list[str]:
    """Words, numbers and signs, without differences of case, width or punctuation."""
    return _TOKEN.findall(terms.fold(text).replace("’", "'"))


def is_repeat(first: str, second: str) -> bool:
    return first == second or (
        len(first) <= _LONGEST and (found := tokens(first)) == tokens(second) and bool(found)
    )


def is_restatement(first: str, second: str) -> bool:
    """The same telling words in the same relations, though a phrase may move from one end to the other."""
    if max(len(first), len(second)) > _LONGEST:
        return False
    ones, others = _telling(first), _telling(second)
    if not ones or sorted(ones) != sorted(others) or _renames(first, second):
        return False
    if ones == others:
        return True
    # Only a phrase such as "on Fridays" or "for billing" can move.
    opening = {ones[0], others[0]} & _RELATION
    is_rotation = f" {' '.join(ones)} " in f" {' '.join(others * 2)} "
    return bool(opening) and is_rotation and _relations(ones) == _relations(others)


def sentences(text: str) -> list[str]:
    parts = _SENTENCE.split(text[:_LONGEST])
    return [part for part in parts if part.strip()][:_SENTENCES]


def contradicts(old: str, new: str, speakers: tuple[str, str] = ("", ""), *, as_rule: bool = False) -> bool:
    """Of two sentences. A rule is also contradicted by a sentence that says more: "push to main when…"."""
    if "?" in old + new or "？" in old + new:
        return False
    (ones, denied, was), (others, denies, now) = _claim(old, speakers[0]), _claim(new, speakers[1])
    if len(ones) >= 2 and denied != denies:
        within = (
            len(ones) in _RULE_WORDS and set(ones) <= set(others) and len(others) <= len(ones) + _MORE_WORDS
        )
        if (ones == others and speakers[0] == speakers[1]) or (as_rule and within):
            return True
    if not was.slot or (was.slot, was.subject) != (now.slot, now.subject):
        return False
    if was.negated or now.negated:
        return was.negated != now.negated and was.values == now.values
    # "Postgres" and "Postgres Pro" may be one thing, and two changed numbers may be two: host 2, port 81.
    gone, come = set(was.values) - set(now.values), set(now.values) - set(was.values)
    differs = bool(gone and come) and not (was.is_typed and len(gone) > 1)
    return differs and ((was.is_exclusive and now.is_exclusive) or bool(statements.CHANGES.search(new)))


def overturns(old: str, new: str, speakers: tuple[str, str]) -> bool:
    """Of two sentences: whether the new one contradicts the old and leaves nothing else of it."""
    return contradicts(old, new, speakers) and statements.beyond_the_statement(
        old
    ) <= statements.subject_words(new)


def marks(text: str, speaker: str) -> set[int]:
    """Hashes, of which two texts share one if either repeats, restates or contradicts the other."""
    found = {terms.digest("whole", *sorted(_telling(text))) if len(text) <= _LONGEST else terms.digest(text)}
    for sentence in sentences(text):
        words, _, stated = _claim(sentence, speaker)
        if len(words) >= 2:
            found.add(terms.digest("matter", *words))
        found.add(stated.slot)
    return found - {0}


def rule_marks(text: str) -> set[int]:
    """For a rule, hashes of which `word_marks` has one if its text may contradict the rule."""
    matters = map(matter, sentences(text))
    return {terms.digest("rule", max(words, key=len)) for words in matters if len(words) in _RULE_WORDS}


def word_marks(text: str) -> set[int]:
    return {
        terms.digest("rule", word) for word in {word for each in sentences(text) for word in matter(each)}
    }


def quotes(text: str, turn: str) -> bool:
    """Whether the text is whole sentences of the turn. Part of one could turn its meaning round."""
    wanted = _telling(text)
    said = [_telling(sentence) for sentence in _SENTENCE.split(turn[: 4 * _LONGEST])]
    return bool(wanted) and any(wanted in _runs(said[first:], len(wanted)) for first in range(len(said)))


def _runs(said: list[tuple[str, ...]], length: int) -> Iterator[tuple[str, ...]]:
    run: tuple[str, ...] = ()
    for sentence in said:
        run += sentence
        yield run
        if len(run) >= length:
            return


@lru_cache(maxsize=256)
def _telling(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    # "Plan A" is no article.
    text = re.sub(r"(?<=\w )A\b", "A_", _LEAD_IN.sub("", text))
    text = _CONTRACTION.sub(
        lambda found: f"{'will' if found[0][0] in 'wW' else found[1]} not" if found[1] else "", text
    )
    plain = ("not" if token == "n't" else _singular(token) for token in tokens(text) if token not in _SLIGHT)
    return tuple(_SYNONYMS.get(token, token) for token in plain)


def _singular(token: str) -> str:
    is_plural = token.isalpha() and len(token) > 3 and token[-1] == "s" and token[-2] != "s"
    return token[:-1] if is_plural and token not in _STANCE and token != "https" else token


def matter(sentence: str) -> tuple[str, ...]:
    """What is spoken of, whether it is affirmed or denied."""
    return tuple(token for token in _telling(sentence) if token not in _STANCE)


@lru_cache(maxsize=512)
def _claim(sentence: str, speaker: str) -> tuple[tuple[str, ...], bool, statements.Statement]:
    """Its matter, whether it denies that, and the value it states. Each is compared with many others."""
    is_negated = sum(token in _NEGATION for token in _telling(sentence)) % 2 == 1
    return matter(sentence), is_negated, statements.statement(sentence, speaker)


def _relations(words: tuple[str, ...]) -> set[tuple[str, str]]:
    return {pair for pair in pairwise(words) if pair[0] in _RELATION}


def _renames(first: str, second: str) -> bool:
    """Whether a capitalised word differs, as Adam does from Adams, though the two pass for one word."""
    ones, others = set(tokens(first)), set(tokens(second))
    capitalised = {word.lower() for word in re.findall(r"\b[A-Z]\w+", f"{first} {second}")}
    plurals = {word for word in ones ^ others if word.endswith("s") and word[:-1] in ones ^ others}
    return any({word, word[:-1]} <= capitalised and not word.endswith("days") for word in plurals)
