"""Everything that the index needs from a memory's text, packed for storage."""

import itertools
import struct
from collections import Counter
from datetime import datetime
from typing import NamedTuple

import numpy as np

from reverie_server.domain import clock
from reverie_server.domain.memory import CONSTRAINT, TURN, Content
from reverie_server.text import chunks, claims, dates, likeness, quantities, statements, terms, wording
from reverie_server.text.terms import Terms
from reverie_server.text.traits import Trait, substance, traits

# Stored terms carry this stamp, and are made again when it changes. Raise the first number with any
# change to terms, dates or the layout below.
ANALYSER = f"8.{chunks.VERSION}/{terms.STEMMER_VERSION}"

CHUNK = np.dtype([("start", "<i4"), ("end", "<i4"), ("words", "<i4"), ("postings", "<i4")])
POSTING = np.dtype([("term", "<i8"), ("count", "u1")])
PERIOD = np.dtype([("start", "<i8"), ("end", "<i8")])
MARK = np.dtype("<i8")
_HEADER = struct.Struct("<HBBqqqHHHI")
_MOST_PERIODS = 12
_DATED_CHARACTERS = 4000


class Analysis(NamedTuple):
    """`slot` and `value` come from `statements`. `named` holds the periods that the text names, counted
    from the memory's own time. It, `chunks` and `postings` are arrays of PERIOD, CHUNK and POSTING.
    `marks` are a card's hashes for the gates, as MARK."""

    traits: int
    substance: int
    quantities: int
    slot: int
    value: int
    gist: int
    speaker: str
    named: bytes
    marks: bytes
    chunks: bytes
    postings: bytes

    def pack(self) -> bytes:
        parts = (self.speaker.encode(), self.named, self.marks, self.chunks)
        return b"".join((_HEADER.pack(*self[:6], *map(len, parts)), *parts, self.postings))

    @staticmethod
    def unpack(data: bytes) -> "Analysis":
        header = _HEADER.unpack_from(data)
        edges = [*itertools.accumulate(header[6:], initial=_HEADER.size), len(data)]
        speaker, *arrays = (data[start:end] for start, end in itertools.pairwise(edges))
        return Analysis._make((*header[:6], speaker.decode(), *arrays))


def analyse(content: Content, time: datetime, kind: str) -> Analysis:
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
            found = Terms(text[start:end], leave_out=None)
        words = found.words + speaker
        others = found.pairs + found.exact
        if start == 0:
            words += heading.words
            others += heading.pairs + heading.exact + _facets(content, heading.words, speaker)
        counts = Counter(words + others)
        postings += [(term, min(count, 255)) for term, count in counts.items()]
        rows.append((start, end, len(words), len(counts)))

    named = _named_periods(text, time)
    stated = statements.statement(text, content.speaker)
    return Analysis(
        traits(text) + Trait.NAMES_A_TIME.value * bool(named),
        min(substance(text, vocabulary), 255),
        sum(quantities.held(text[:_DATED_CHARACTERS])),
        stated.slot,
        stated.value,
        likeness.gist(content),
        terms.fold(content.speaker),
        np.array(named, PERIOD).tobytes(),
        np.array(sorted(marks(content, kind)), MARK).tobytes(),
        np.array(rows, CHUNK).tobytes(),
        np.array(postings, POSTING).tobytes(),
    )


def marks(content: Content, kind: str) -> set[int]:
    if kind == TURN:
        return set()
    found = claims.marks(content.text, content.speaker, all_rules=kind == CONSTRAINT)
    if content.title:
        found.add(terms.digest("title", kind, *wording.tokens(content.title)))
    return found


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


def _named_periods(text: str, time: datetime) -> list[tuple[int, ...]]:
    found = dates.mentions(text[:_DATED_CHARACTERS], time.replace(tzinfo=None), looks_back=False)
    periods = list(dict.fromkeys((each.period.start, each.period.end) for each in found))[:_MOST_PERIODS]
    return [tuple(clock.micros(edge.replace(tzinfo=time.tzinfo)) for edge in edges) for edges in periods]
