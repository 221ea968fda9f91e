"""Everything that the index needs from a memory's text, packed for storage."""

import re
import struct
from collections import Counter
from datetime import datetime
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from reverie_server.domain import clock
from reverie_server.domain.memory import Content
from reverie_server.text import chunks, dates, language, terms
from reverie_server.text.terms import Terms

# Stored terms carry this stamp, and are made again when it changes. Raise the first number with any
# change to terms, dates or the layout below.
ANALYSER = f"1.{chunks.VERSION}/{terms.STEMMER_VERSION}"

CHUNK = np.dtype([("start", "<i4"), ("end", "<i4"), ("words", "<i4"), ("postings", "<i4")])
POSTING = np.dtype([("term", "<i8"), ("count", "u1")])
_HEADER = struct.Struct("<IIqq")
_DATED_CHARACTERS = 4000


class Trait(IntFlag):
    ASKS = 1
    ENDS_ASKING = 2
    FIRST_PERSON = 4
    NAMES_A_TIME = 8
    HAS_NUMBER = 16
    HAS_NAME = 32
    BY_ASSISTANT = 64
    FOREIGN = 128


_TRAITS = {
    Trait.ASKS: re.compile(r"[?？]"),
    Trait.ENDS_ASKING: re.compile(r"[?？][^.!?。！？]{0,200}$"),
    Trait.FIRST_PERSON: re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b|我"),
    Trait.HAS_NUMBER: re.compile(r"\d"),
    Trait.HAS_NAME: re.compile(r"[a-z] [A-Z][a-z]|[\"“《`]"),
}
_ASSISTANTS = frozenset(("assistant", "ai", "bot", "model", "claude", "chatgpt", "codex", "助手"))


class Analysis(NamedTuple):
    """`named` is the first period that the text names, counted from the memory's own time, or zeros."""

    traits: int
    named: tuple[int, int]
    chunks: bytes
    postings: bytes

    def pack(self) -> bytes:
        return _HEADER.pack(len(self.chunks), self.traits, *self.named) + self.chunks + self.postings

    @staticmethod
    def unpack(data: bytes) -> "Analysis":
        size, traits, start, end = _HEADER.unpack_from(data)
        split = _HEADER.size + size
        return Analysis(traits, (start, end), data[_HEADER.size : split], data[split:])


def analyse(content: Content, time: datetime) -> Analysis:
    text = content.text
    heading = Terms("\n".join((content.title, *content.tags)))
    speaker = Terms(content.speaker).words
    rows = []
    postings: list[tuple[int, int]] = []
    for start, end in chunks.spans(text):
        found = Terms(text[start:end])
        if not found.words:
            found = Terms(text[start:end], keep_stop_words=True)
        words = found.words + speaker
        others = found.pairs + found.exact
        if start == 0:
            words += heading.words
            others += heading.pairs + heading.exact + _facets(content, heading.words, speaker)
        counts = Counter(words + others)
        postings += [(term, min(count, 255)) for term, count in counts.items()]
        rows.append((start, end, len(words), len(counts)))

    named = _named_period(text, time)
    traits = sum(trait.value for trait, pattern in _TRAITS.items() if pattern.search(text))
    traits += Trait.NAMES_A_TIME * any(named) + Trait.BY_ASSISTANT * (content.speaker.lower() in _ASSISTANTS)
    traits += Trait.FOREIGN * language.is_foreign(text)
    return Analysis(traits, named, np.array(rows, CHUNK).tobytes(), np.array(postings, POSTING).tobytes())


def passages(content: Content) -> list[str]:
    """What the embedder reads: one text for each chunk."""
    return [
        chunks.passage(content.text[start:end], content.title, content.speaker)
        for start, end in chunks.spans(content.text)
    ]


def _facets(content: Content, heading: list[int], speaker: list[int]) -> list[int]:
    return [
        *map(terms.label, heading),
        *map(terms.speaker_word, speaker),
        *map(terms.tag_facet, content.tags),
        *(terms.metadata_facet(key, value) for key, value in content.metadata.items()),
        *([terms.speaker_facet(content.speaker)] if content.speaker else []),
    ]


def _named_period(text: str, time: datetime) -> tuple[int, int]:
    found = dates.mentions(text[:_DATED_CHARACTERS], time.replace(tzinfo=None), looks_back=False)
    if not found:
        return 0, 0
    # "Today" adds nothing to the memory's own time, so another day is worth more.
    elsewhere = [
        each for each in found if not each.period.start <= time.replace(tzinfo=None) < each.period.end
    ]
    period = (elsewhere or found)[0].period
    start, end = (clock.micros(edge.replace(tzinfo=time.tzinfo)) for edge in (period.start, period.end))
    return start, end
