"""Reads a question: its terms, exact phrases and identifiers, and the times it names."""

import re
from collections import Counter
from datetime import datetime
from enum import IntEnum

import numpy as np

from reverie_server.text import dates, terms
from reverie_server.text.terms import Terms

_QUOTED = re.compile(r"[\"“「《`]([^\"“”「」《》`\n]{1,200})[\"”」》`]")
_ASKS_WHEN = re.compile(
    r"\b(?:when|how long|what (?:time|date|day|year|month))\b|什么时候|哪一?天|何时|多久", re.I
)
_ASKS_NUMBER = re.compile(r"\bhow (?:many|much|old|often)\b|多少|几[个次点]", re.I)
# Dates further in than this belong to pasted text, not to the question.
_DATED_CHARACTERS = 600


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
        self.asks_number = bool(_ASKS_NUMBER.search(text))

        topic = text
        for mention in reversed(self.dates):
            topic = f"{topic[: mention.start]} {topic[mention.end :]}"
        found = Terms(topic)
        date_words = [word for each in self.dates for word in Terms(text[each.start : each.end]).words]
        if not found.words and not date_words:
            found = Terms(topic, keep_stop_words=True)
        phrases = [Terms(phrase) for phrase in _QUOTED.findall(topic)]
        words = Counter(found.words)
        self.word_count = len(words)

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
