"""Tells when one sentence contradicts another. In doubt it does not: two hosts are two facts."""

import re
from functools import lru_cache
from typing import NamedTuple

from reverie_server.text import quantities, rivals, statements, terms, wording
from reverie_server.text.statements import Statement

Speakers = tuple[str, str]

_NEGATION = frozenset("not no never avoid forbidden prohibited disallowed 不 别 勿 没 禁".split())  # noqa: SIM905
# These say whether a thing is done, and not what the thing is.
_STANCE = _NEGATION | frozenset(
    """
    always must should shall can may will need needs have has to it fine ok okay allowed safe ever longer
    anymore any more we you i 要 止 可 以 能 许 准 允 必 须 应 该 得 再 严 我 们
    """.split()  # noqa: SIM905
)
_SWAP = re.compile(
    r"(\S+?),? (?:not|over|instead of|rather than|而不是) (\S+?)(?=[.,;]?(?:\s|$))", re.IGNORECASE
)
_LABEL = re.compile(r"^[\s*_#>-]*([^:：*]{3,40}?)\**[:：]\**(?:\s+|(?<=：))(?=\S+(?: \S+)?$)")
_RULE = re.compile(r"\W*(?:never|always|do not|don['’]t|禁止|不要|严禁|必须)", re.IGNORECASE)
_HAN_RIVAL = re.compile("|".join(word for word in (*rivals.ALWAYS, *rivals.AS_VALUES) if not word.isascii()))
_ENDING = re.compile(r"(?:(?<=[a-z]{3})(?:(?<=(.))\1)?ing|(?<=[a-z]{2}[^s])s)$")
_RULE_WORDS = range(2, 9)
_MORE_WORDS = 6


class _Claim(NamedTuple):
    matter: tuple[str, ...]
    is_denial: bool
    frame: tuple[str, ...]
    """The matter, with each rival word's family in its place."""
    stated: Statement
    choices: frozenset[str]
    """The words that can have a rival as a value."""


def contradicts(old: str, new: str, speakers: Speakers = ("", ""), *, as_rule: bool = False) -> bool:
    """A rule is also contradicted by a sentence that says more: "push to main when…"."""
    if "?" in old + new or "？" in old + new:
        return False
    was, now = _claim(old, speakers[0]), _claim(new, speakers[1])
    if len(was.matter) >= 2 and speakers[0] == speakers[1] and was.frame == now.frame:
        differences = sum(one != other for one, other in zip(was.matter, now.matter, strict=True))
        if (differences, was.is_denial != now.is_denial) == (0, True):
            return True
        if differences == 1 and not (was.is_denial or now.is_denial):
            return True
    if sorted(was.matter) == sorted(now.matter) and _is_swap(old, new):
        return True
    says_more = set(was.matter) <= set(now.matter) and len(now.matter) <= len(was.matter) + _MORE_WORDS
    if as_rule and says_more and len(was.matter) in _RULE_WORDS and was.is_denial != now.is_denial:
        return True
    return _revalues(was, now, tells_of_change=bool(statements.CHANGES.search(new)))


def overturns(old: str, new: str, speakers: Speakers) -> bool:
    """Whether the new sentence contradicts the old, and leaves nothing else of it."""
    if not contradicts(old, new, speakers):
        return False
    return statements.beyond_the_statement(old) <= statements.subject_words(new)


def is_rule(sentence: str) -> bool:
    return bool(_RULE.match(sentence))


def marks(text: str, speaker: str, *, all_rules: bool) -> set[int]:
    """Hashes, of which two texts share one if either repeats, restates or contradicts the other.

    For a rule that the other text says more than, that one's `word_marks` are needed.
    """
    whole = sorted(wording.telling(text)) if len(text) <= wording.LONGEST else [text]
    found = {terms.digest("whole", *whole)}
    for sentence in wording.sentences(text):
        claim = _claim(sentence, speaker)
        found.add(claim.stated.slot)
        if len(claim.matter) >= 2:
            found.add(terms.digest("frame", *sorted(claim.frame)))
        if len(claim.matter) in _RULE_WORDS and (all_rules or is_rule(sentence)):
            found.add(terms.digest("rule", max(claim.matter, key=len)))
    return found - {0}


def word_marks(text: str, speaker: str) -> set[int]:
    words = {word for sentence in wording.sentences(text) for word in _claim(sentence, speaker).matter}
    return {terms.digest("rule", word) for word in words}


def matter(sentence: str) -> tuple[str, ...]:
    """What is spoken of, whether it is affirmed or denied."""
    spaced = _HAN_RIVAL.sub(lambda word: f" _{word[0].encode().hex()} ", sentence)
    words = (token for token in wording.telling(spaced) if token not in _STANCE)
    return tuple(_plain(part) for word in words for part in _parts(word))


def _parts(word: str) -> list[str]:
    return (
        word.split("-")
        if word.replace("-", "").isalpha() and word not in rivals.ALWAYS and word[0] != "-"
        else [word]
    )


def _plain(word: str) -> str:
    if re.fullmatch(r"_(?:[\da-f]{6})+", word):
        return bytes.fromhex(word[1:]).decode(errors="replace")
    if word in ("enabled", "disabled", "included", "excluded"):
        return word[:-1]
    return (
        word
        if word in rivals.ALWAYS or word in rivals.AS_VALUES or not word.isalpha()
        else _ENDING.sub("", word)
    )


@lru_cache(maxsize=512)
def _claim(sentence: str, speaker: str) -> _Claim:
    """Cached, since each is compared with many others."""
    words = matter(sentence)
    is_denial = sum(token in _NEGATION for token in wording.telling(sentence)) % 2 == 1
    stated = statements.statement(quantities.respelt(_LABEL.sub(r"\1 is ", sentence)), speaker)
    # "On" is a value only at the end.
    frame = (
        word if word == "on" and place < len(words) else rivals.ALWAYS.get(word, word)
        for place, word in enumerate(words, 1)
    )
    return _Claim(words, is_denial, tuple(frame), stated, frozenset(rivals.AS_VALUES.keys() & words))


def _is_swap(old: str, new: str) -> bool:
    """As in "pnpm, not npm" and "npm, not pnpm"."""
    one, other = _SWAP.search(old.lower()), _SWAP.search(new.lower())
    return bool(one and other and one[1] != one[2] and one.groups() == other.groups()[::-1])


def _revalues(old: _Claim, new: _Claim, *, tells_of_change: bool) -> bool:
    was, now = old.stated, new.stated
    if not was.slot or (was.slot, was.subject) != (now.slot, now.subject):
        return False
    if was.negated or now.negated:
        return was.negated != now.negated and was.values == now.values
    # "Postgres" and "Postgres Pro" may be one thing, and two changed numbers may be two: host 2, port 81.
    gone, come = set(was.values) - set(now.values), set(now.values) - set(was.values)
    if not (gone and come) or (was.is_typed and len(gone) > 1):
        return False
    families = [
        {rivals.AS_VALUES[word] for word in each}
        for each in (old.choices - new.choices, new.choices - old.choices)
    ]
    are_rivals = bool(families[0] & families[1]) and was.has_purpose
    return tells_of_change or are_rivals or (was.is_exclusive and now.is_exclusive)
