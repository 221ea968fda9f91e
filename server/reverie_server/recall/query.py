"""Reads a question: its terms, exact phrases and identifiers, and the times it names."""

import math
import re
import unicodedata
from collections import Counter
from datetime import datetime
from enum import IntEnum

import numpy as np

from reverie_server.text import asking, dates, persons, quantities, sessions, terms
from reverie_server.text.sessions import SessionMention
from reverie_server.text.terms import Terms

_QUOTED = re.compile(r"[\"“「《`]([^\"“”「」《》`\n]{1,200})[\"”」》`]")
_UNSPACED = re.compile(f"[{terms.UNSPACED}]")
_SHORT, _LONG = 7, 20
# Times and wording further in than this belong to pasted text, not to the question.
_READ_CHARACTERS = 600


class Sort(IntEnum):
    WORD = 0
    MINOR = 1
    """Adds to BM25, but its absence says nothing: a word of a date, or one Han character of a word."""
    PAIR = 2
    EXACT = 3
    LABEL = 4
    SPEAKER = 5


class Query:
    """`terms`, `sorts` and `repeats` run in parallel, with the words first. `session` is the caller's own."""

    def __init__(self, text: str, now: datetime, session: str = "", as_of: datetime | None = None) -> None:
        self.text = text = unicodedata.normalize("NFKC", text)
        self.now, self.session, self.as_of = now, session, as_of
        # What is in quotes is looked for, not obeyed.
        head = _QUOTED.sub(lambda phrase: "_" * len(phrase[0]), text[:_READ_CHARACTERS])
        self.dates = dates.mentions(head, now.replace(tzinfo=None), looks_back=True)
        self.sessions = sessions.mention(head)
        self.asks_when = asking.asks_when(head)
        self.quantity = quantities.asked(head)
        self.not_said_by = persons.ruled_out(head)

        topic = text
        named: list[dates.Mention | SessionMention] = [*self.dates, *filter(None, [self.sessions])]
        for mention in named:
            topic = topic[: mention.start] + " " * (mention.end - mention.start) + topic[mention.end :]
        if self.dates:
            topic = asking.TIME_OF_DAY.sub(" ", topic)
        self.subject = subject = asking.Subject(topic)
        phrases = [Terms(phrase) for phrase in _QUOTED.findall(topic)]
        subject.words.update(word for phrase in phrases for word in phrase.words)
        if not (self.dates or self.sessions or subject.words) and subject.recalls_us:
            self.sessions = SessionMention(-1, -1, 0, 0)
            subject.points = True
        if self.sessions and text[self.sessions.start :].lower().startswith("where"):
            subject.points = True  # "Where did we leave off?"
        self.refers_back = subject.refers_back
        self.tense = asking.tense(topic[:_READ_CHARACTERS])
        self.successor = (
            asking.successor(topic[:_READ_CHARACTERS]) if self.tense is asking.Tense.FORMER else ""
        )

        found = subject.terms
        if self.names_a_time and not subject.words:
            found = Terms(subject.hints)
        elif not found.words:
            found = Terms(topic) if Terms(topic).words else Terms(topic, leave_out=None)
        words = Counter(found.words)
        # A Chinese word makes about four terms.
        unspaced = 0 if topic.isascii() else len(_UNSPACED.findall(subject.text))
        self.word_count = max(len(words) - 1.3 * unspaced, unspaced / 2.5)
        self.length = min(max(math.log(max(self.word_count, 1) / _SHORT) / math.log(_LONG / _SHORT), 0), 1)
        """From 0 for a question of a few words to 1 for a paragraph."""

        # A long query is about many things, and no one change answers it.
        self.asks_for_a_state = self.length < 0.5 and not asking.asks_for_an_event(topic[:_READ_CHARACTERS])

        minor = [word for each in self.dates for word in Terms(text[each.start : each.end]).words]
        if unspaced:
            singles = terms.single_characters(subject.text)
            minor += [word for word in words if word in singles]
            words = Counter({word: count for word, count in words.items() if word not in singles})
        by_sort = {
            Sort.WORD: words,
            Sort.MINOR: [word for word in minor if word not in words],
            Sort.PAIR: found.pairs,
            Sort.EXACT: found.exact + [term for phrase in phrases for term in phrase.pairs or phrase.words],
            Sort.LABEL: map(terms.label, words),
            Sort.SPEAKER: map(terms.speaker_word, words),
        }
        listed = [(term, sort) for sort, members in by_sort.items() for term in dict.fromkeys(members)]
        self.terms, self.sorts = np.array(listed, np.int64).reshape(-1, 2).T.copy()
        self.repeats = np.ones(len(listed))
        self.repeats[: len(words)] = list(words.values())

    @property
    def names_a_time(self) -> bool:
        return bool(self.dates or self.sessions)
