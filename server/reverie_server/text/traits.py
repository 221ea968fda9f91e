"""Traits of a text that bear on whether it answers anything."""

import re
from enum import IntFlag

from reverie_server.text import language, statements
from reverie_server.text.english import BASE_FORMS, SMALL_TALK
from reverie_server.text.terms import NO_HAN_STOP, Terms, single_characters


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
    ONLY_ASKS = 1024
    """One short question, which states nothing."""
    NAMES_THE_FORMER = 2048
    """Says what a change was from."""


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
    Trait.NAMES_THE_FORMER: re.compile(
        r"\bfrom \S+(?: \S+){0,3} to\b|\binstead of\b|\breplac\w+ .{1,40} with\b"
        r"|[从由].{1,20}[改换迁切调缩]|取代",
        re.IGNORECASE,
    ),
    Trait.HAS_NUMBER: re.compile(r"\d"),
    Trait.HAS_NAME: re.compile(r"[a-z] [A-Z][a-z]|[\"“《`]"),
}
# People often leave the question mark out when they type to an agent.
_ONLY_A_QUESTION = re.compile(
    r"\s*(?:(?:and|so|ok|okay|hey|but|also),? )?(?:[^.!?。！？\n]{1,120}[?？]+"
    r"|(?:wh(?:at|ich|y|o|ere|en)(?:'s| \w+)??|how(?: \w+)?) ?"
    r"(?:(?<='s )|is|are|was|were|do|does|did|can|should|about)"
    r"\b[^.!?,:\n]{1,100}|(?:is|are|does|did|do (?:we|you|i)|should|can we)\b[^.!?,:\n]{1,100}"
    r"|[^.!?。！？，,\n]{0,30}(?:[吗呢]|(?:啥|什么|多少|多久|哪|怎么|几点|(?P<verb>\w)[不没](?P=verb))[^.!?。！？，,\n]{0,8}))\s*",
    re.IGNORECASE,
)
_SMALL_TALK = frozenset(Terms(SMALL_TALK).words)
_HAN_SMALL_TALK = re.compile(
    "[你您]好|(?:早上|上午|中午|下午|晚上)好|[早晚]安|再见|拜拜|(?:回头|明天|下次)[见聊]|[谢多感]谢|辛苦|不客气|没问题|"
    "可以|收到|明白|知道|继续|开始|今天|需要|帮忙|先这样|随时|怎么样|关心|不错|[挺很太]?[好棒]|[嗯哈呀啦哦嘞行]"
)
_SAMPLE = 4000


def traits(text: str) -> int:
    """All but NAMES_A_TIME, which needs the memory's own time."""
    text = text if len(text) <= _SAMPLE else text[: _SAMPLE // 2] + text[-_SAMPLE // 2 :]
    found = sum(trait.value for trait, pattern in _PATTERNS.items() if pattern.search(text))
    if len(text) < 160 and _ONLY_A_QUESTION.fullmatch(text):
        found = (found | Trait.ASKS | Trait.ENDS_ASKING | Trait.ONLY_ASKS).value
    me, you = len(_ME.findall(text)), len(_YOU.findall(text))
    found += Trait.FIRST_PERSON.value * (me > 0) + Trait.ADDRESSES.value * (you > me)
    return found + Trait.FOREIGN.value * language.is_foreign(text)


def substance(text: str, words: set[int]) -> int:
    """How many different words say more than a greeting or a pleasantry does. `words` are the text's."""
    if not text.isascii():
        rest = _HAN_SMALL_TALK.sub(" ", text[:_SAMPLE]).translate(NO_HAN_STOP)
        words = set(Terms(rest).words) - single_characters(rest)
    return len(words - _SMALL_TALK)
