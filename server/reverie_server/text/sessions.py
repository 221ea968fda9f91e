"""Finds references to sessions: "last time", "our first chat", "three sessions ago", 上次."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from reverie_server.text.numbers import CARDINAL, COUNT, HAN_NUMBER, ORDINAL, is_rough, number


@dataclass(frozen=True, slots=True)
class SessionMention:
    """The sessions from `first` to `last`, both included. The oldest is 1, the newest -1, the caller's 0."""

    first: int
    last: int
    start: int
    end: int


_NOUN = "(?:session|chat|conversation|convo|discussion)"
# "The last session token" is no reference, so only the end of a phrase may follow.
_ENDS = (
    r"(?=$|[^\w -]| (?:-|(?:we|i|you|about|on|in|of|at|and|or|but|that|when|where|what|which|with|"
    r"was|were|is|"
    r"did|do|to|for|please|again|together|today|yesterday|last|this|the|cover)\b))"
)
_TALKED = "(?:talked|spoke|chatted|met|worked|were|left|discussed)"
_OWNER = "(?:(?:our|the|my) )?(?:very )?"
_TO = " ?(?:to|through|thru|and|[-–]) ?"
_HAN_NOUN = "(?:聊天|对话|会话|讨论|交流|聊)"


def _back(count: str) -> tuple[int, int]:
    return (-number(count) - 2, -2) if is_rough(count) else (-number(count), -number(count))


def _span(first: str, last: str | None = None) -> tuple[int, int]:
    return number(first), number(last or first)


_Rule = Callable[..., tuple[int, int]]
_ENGLISH: list[tuple[str, _Rule]] = [
    (rf"not {_OWNER}last (?:time|{_NOUN}),? but the (?:one|time) before(?: that| it)?", lambda: (-2, -2)),
    (rf"{_OWNER}(?:time|one|{_NOUN}) before (?:the )?last(?: one| time)?", lambda: (-2, -2)),
    (rf"{_OWNER}({ORDINAL})[- ](?:to[- ])?last (?:time|{_NOUN})", _back),
    (rf"({COUNT}) (?:{_NOUN}s?|times) (?:ago|back)", _back),
    (rf"{_OWNER}(?:last|past|previous) ({COUNT}) {_NOUN}s", lambda count: (-number(count), -1)),
    (rf"{_OWNER}first ({COUNT}) {_NOUN}s", lambda count: (1, number(count))),
    (rf"{_OWNER}({ORDINAL})(?:{_TO}{_OWNER}({ORDINAL}))? {_NOUN}s?{_ENDS}", _span),
    (rf"{_NOUN}s (?:number )?({CARDINAL}){_TO}({CARDINAL})", _span),
    (rf"(?:in|during|from) {_NOUN} (?:number |#)?({CARDINAL}){_ENDS}", _span),
    (rf"{_OWNER}(?:last|previous|prior|latest|most recent) {_NOUN}{_ENDS}", lambda: (-1, -1)),
    (rf"the first time we {_TALKED}", lambda: (1, 1)),
    # "The last time I flew" is about flying.
    (
        rf"(?<!when was )the (?:last|previous) time(?: (?:we|you and i) {_TALKED}|(?=$|[^\w ]))",
        lambda: (-1, -1),
    ),
    (
        r"(?<!the )last time(?! (?:he|she|they|it|zone|stamp|slot|series|step|column|field)\b|-)",
        lambda: (-1, -1),
    ),
    (
        r"where (?:did |had )?(?:we|i|you) (?:left off|leave off|stop(?:ped)?|get to)|where were we",
        lambda: (-1, -1),
    ),
    (rf"(?:earlier )?(?:in |during )(?:this|the current) {_NOUN}{_ENDS}", lambda: (0, 0)),
]
_CHINESE: list[tuple[str, _Rule]] = [
    (rf"上上一?[次回](?:的?{_HAN_NOUN})?", lambda: (-2, -2)),
    (r"(?<![线晚早马以网])上一?[次回](?![复滚归调数序])|前一[次回]", lambda: (-1, -1)),
    (rf"(?:(?:最近|最后)一次|上一?个)的?{_HAN_NOUN}", lambda: (-1, -1)),
    (rf"第({HAN_NUMBER})次?(?:[到至]第?({HAN_NUMBER}))?[次个]的?{_HAN_NOUN}", _span),
    (rf"(?:最开始|最早|最初|头)的?[那一]{{1,2}}[次回]的?{_HAN_NOUN}", lambda: (1, 1)),
    (rf"倒数第({HAN_NUMBER})[次个]的?{_HAN_NOUN}?", _back),
    (rf"({HAN_NUMBER})[次个]{_HAN_NOUN}[以之]?前", _back),
    (rf"(?:最近|过去|前|上)({HAN_NUMBER})次的?{_HAN_NOUN}", lambda count: (-number(count), -1)),
    (rf"[这本]次的?{_HAN_NOUN}", lambda: (0, 0)),
]
_RULES = [(re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE | re.ASCII), rule) for pattern, rule in _ENGLISH]
_RULES += [(re.compile(pattern), rule) for pattern, rule in _CHINESE]
_CUE = re.compile(rf"{_NOUN}|time|where|before|[次回个]")


def mention(text: str) -> SessionMention | None:
    """The first reference in the text."""
    if not _CUE.search(text.lower()):
        return None
    matches = [(match, rule) for pattern, rule in _RULES if (match := pattern.search(text))]
    if not matches:
        return None
    match, rule = min(matches, key=lambda pair: (pair[0].start(), -pair[0].end()))
    return SessionMention(*rule(*match.groups()), *match.span())
