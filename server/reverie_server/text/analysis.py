"""Everything that the index needs from a memory's text, packed for storage."""

import struct
from collections import Counter
from datetime import datetime
from typing import NamedTuple

import numpy as np

from reverie_server.domain import clock
from reverie_server.domain.memory import Content
from reverie_server.text import chunks, dates, terms
from reverie_server.text.terms import Terms
from reverie_server.text.traits import Trait, substance, traits

# Stored terms carry this stamp, and are made again when it changes. Raise the first number with any
# change to terms, dates or the layout below.
ANALYSER = f"1.{chunks.VERSION}/{terms.STEMMER_VERSION}"

CHUNK = np.dtype([("start", "<i4"), ("end", "<i4"), ("words", "<i4"), ("postings", "<i4")])
POSTING = np.dtype([("term", "<i8"), ("count", "u1")])
_HEADER = struct.Struct("<HIHBqq")
_DATED_CHARACTERS = 4000


class Analysis(NamedTuple):
    """`named` is a period that the text names, counted from the memory's own time, or zeros."""

    traits: int
    substance: int
    named: tuple[int, int]
    speaker: str
    chunks: bytes
    postings: bytes

    def pack(self) -> bytes:
        speaker = self.speaker.encode()
        header = _HEADER.pack(len(speaker), len(self.chunks), self.traits, self.substance, *self.named)
        return header + speaker + self.chunks + self.postings

    @staticmethod
    def unpack(data: bytes) -> "Analysis":
        speaker_size, chunks_size, traits, substance, start, end = _HEADER.unpack_from(data)
        first = _HEADER.size + speaker_size
        speaker, split = data[_HEADER.size : first].decode(), first + chunks_size
        return Analysis(traits, substance, (start, end), speaker, data[first:split], data[split:])


def analyse(content: Content, time: datetime) -> Analysis:
    text = content.text
    heading = Terms("\n".join((content.title, *content.tags)))
    speaker = Terms(content.speaker).words
    vocabulary = set(heading.words)
    rows = []
    postings: list[tuple[int, int]] = []
    for start, end in chunks.spans(text):
        found = Terms(text[start:end])
        vocabulary.update(found.words)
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
    return Analysis(
        traits(text) + Trait.NAMES_A_TIME.value * any(named),
        min(substance(vocabulary), 255),
        named,
        terms.fold(content.speaker),
        np.array(rows, CHUNK).tobytes(),
        np.array(postings, POSTING).tobytes(),
    )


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
