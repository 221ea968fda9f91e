"""Reads a question: its terms, exact phrases and identifiers, and the times it names."""

import math
import re
from collections import Counter
from datetime import datetime
from enum import IntEnum
from functools import lru_cache

import numpy as np

from reverie_server.text import dates, terms
from reverie_server.text.terms import Terms

_QUOTED = re.compile(r"[\"“「《`]([^\"“”「」《》`\n]{1,200})[\"”」》`]")
_ASKS_WHEN = re.compile(
    r"\b(?:when|how long|what (?:time|date|day|year|month))\b|什么时候|哪一?天|何时|多久", re.I
)
_SHORT, _LONG = 7, 20
# Dates further in than this belong to pasted text, not to the question.
_DATED_CHARACTERS = 600


_USERS = ("user", "human")
_ASSISTANTS = ("assistant", "ai", "bot", "model", "agent")
_ROLES = (*_USERS, *_ASSISTANTS, "system", "tool")
_ME = re.compile(r"\b(?:I|[Mm]y)\b|我(?!们)")
_US = re.compile(r"\b(?:we|our|us)\b|[我咱]们|\b(?:do|can|should) I\b", re.IGNORECASE)
_YOU = re.compile(
    r"\byou (?:[a-z]+ed|said|told|gave|wrote|made|found)\b|\bdid you\b|\byour\b|你(?:[说提建给写]|之前|上次)",
    re.I,
)
_UNSPACED = re.compile(f"[{terms.UNSPACED}]")


def _ruled_out(text: str) -> tuple[str, ...]:
    """The roles that cannot have said what is asked for: "what did I say" against "what did you say"."""
    if _YOU.search(text):
        return _USERS
    return _ASSISTANTS if _ME.search(text) and not _US.search(text) else ()


def in_first_person(text: str, speakers: tuple[str, ...]) -> str:
    """The question as its subject would put it. People say "I", so their own name finds what others said."""
    pattern = _names(speakers)
    if pattern is None:
        return text
    return pattern.sub(
        lambda name: "我" if not name[0].isascii() and not name[0].istitle() else "my" if name[1] else "I",
        text,
    )


@lru_cache(maxsize=64)
def _names(speakers: tuple[str, ...]) -> re.Pattern[str] | None:
    names = {name for speaker in speakers if speaker not in _ROLES for name in (speaker, speaker.split()[0])}
    options = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if len(name) > 1)
    return re.compile(rf"(?<![a-z])(?:{options})(['’]s)?(?![a-z])", re.IGNORECASE) if options else None


class Sort(IntEnum):
    WORD = 0
    DATE_WORD = 1
    PAIR = 2
    EXACT = 3
    LABEL = 4
    SPEAKER = 5


class Query:
    """`terms`, `sorts` and `repeats` run in parallel, with the words first."""

    def __init__(self, text: str, now: datetime) -> None:
        self.text = text
        self.now = now
        self.dates = dates.mentions(text[:_DATED_CHARACTERS], now.replace(tzinfo=None), looks_back=True)
        self.asks_when = bool(_ASKS_WHEN.search(text))
        self.not_said_by = _ruled_out(text)

        topic = text
        for mention in reversed(self.dates):
            topic = f"{topic[: mention.start]} {topic[mention.end :]}"
        found = Terms(topic)
        date_words = [word for each in self.dates for word in Terms(text[each.start : each.end]).words]
        if not found.words and not date_words:
            found = Terms(topic, keep_stop_words=True)
        phrases = [Terms(phrase) for phrase in _QUOTED.findall(topic)]
        words = Counter(found.words)
        # A Chinese word makes about four terms.
        unspaced = 0 if topic.isascii() else len(_UNSPACED.findall(topic))
        self.word_count = max(len(words) - 1.3 * unspaced, unspaced / 2.5)
        self.length = min(max(math.log(max(self.word_count, 1) / _SHORT) / math.log(_LONG / _SHORT), 0), 1)
        """From 0 for a question of a few words to 1 for a paragraph."""

        by_sort = {
            Sort.WORD: words,
            Sort.DATE_WORD: [word for word in date_words if word not in words],
            Sort.PAIR: found.pairs,
            Sort.EXACT: found.exact + [term for phrase in phrases for term in phrase.pairs or phrase.words],
            Sort.LABEL: map(terms.label, words),
            Sort.SPEAKER: map(terms.speaker_word, words),
        }
        listed = [(term, sort) for sort, members in by_sort.items() for term in dict.fromkeys(members)]
        self.terms, self.sorts = np.array(listed, np.int64).reshape(-1, 2).T.copy()
        self.repeats = np.ones(len(listed))
        self.repeats[: len(words)] = list(words.values())
