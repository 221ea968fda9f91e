"""Traits of a text that bear on whether it answers anything."""

import re
from enum import IntFlag

from reverie_server.text import language, statements
from reverie_server.text.english import BASE_FORMS, SMALL_TALK
from reverie_server.text.terms import Terms


class Trait(IntFlag):
    ASKS = 1
    ENDS_ASKING = 2
    FIRST_PERSON = 4
    ADDRESSES = 8
    """Says "you" more often than "I"."""
    REPORTS = 16
    """Says what the speaker did."""
    HAS_NUMBER = 32
    HAS_NAME = 64
    NAMES_A_TIME = 128
    FOREIGN = 256
    CHANGES = 512
    """Says that something is no longer as it was."""
    HAS_WEEKDAY = 1024


_PAST = rf"(?:[a-z]+ed|{'|'.join(BASE_FORMS)}|had|did|was|been)"
_ME = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b|我")
_YOU = re.compile(r"\b[Yy]our?\b|你|您")
_PATTERNS = {
    Trait.ASKS: re.compile(r"[?？]"),
    Trait.ENDS_ASKING: re.compile(r"[?？][^.!?。！？]{0,200}$"),
    Trait.REPORTS: re.compile(
        rf"\b(?:I|[Ww]e)(?:['’]ve| have)? (?:[a-z]+ly |just |also |even )?{_PAST}\b|已经?|刚"
    ),
    Trait.CHANGES: statements.CHANGES,
    Trait.HAS_WEEKDAY: statements.WEEKDAY,
    Trait.HAS_NUMBER: re.compile(r"\d"),
    Trait.HAS_NAME: re.compile(r"[a-z] [A-Z][a-z]|[\"“《`]"),
}
_SMALL_TALK = frozenset(Terms(SMALL_TALK).words)
_SAMPLE = 4000


def traits(text: str) -> int:
    """All but NAMES_A_TIME, which needs the memory's own time."""
    text = text if len(text) <= _SAMPLE else text[: _SAMPLE // 2] + text[-_SAMPLE // 2 :]
    found = sum(trait.value for trait, pattern in _PATTERNS.items() if pattern.search(text))
    me, you = len(_ME.findall(text)), len(_YOU.findall(text))
    found += Trait.FIRST_PERSON.value * (me > 0) + Trait.ADDRESSES.value * (you > me)
    return found + Trait.FOREIGN.value * language.is_foreign(text)


def substance(words: set[int]) -> int:
    """How many different words say more than a greeting or a pleasantry does."""
    return len(words - _SMALL_TALK)
