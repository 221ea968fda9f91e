"""The memories that one read may see, and statistics that count only those."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from reverie_server.domain.memory import KINDS, TURN
from reverie_server.index.arrays import Array, Numbering, best
from reverie_server.index.columns import Chunks, Named, Rows
from reverie_server.text.traits import Trait

NEIGHBOUR_STEPS = (-2, -1, 1, 2)


class Columns(Protocol):
    rows: Rows
    chunks: Chunks
    named: Named
    names: Numbering
    speakers: Numbering


class Sessions(NamedTuple):
    """One element for each session: its group, the times of its first and last turns, and the last one."""

    group: Array
    start: Array
    end: Array
    last_row: Array


class View:
    """Valid until the index next changes."""

    def __init__(self, index: Columns, mask: Array) -> None:
        self.rows, self.chunks, self.named = index.rows, index.chunks, index.named
        self.names, self._speakers = index.names, index.speakers
        self.mask = mask
        self.members = mask.nonzero()[0]

    @cached_property
    def chunk_mask(self) -> Array:
        return self.mask[self.chunks.row]

    @cached_property
    def chunk_count(self) -> int:
        return int(np.count_nonzero(self.chunk_mask))

    @cached_property
    def chunk_words(self) -> float:
        """The mean length of a chunk."""
        return max(float(self.group_words.sum()) / max(self.chunk_count, 1), 1.0)

    @cached_property
    def group_words(self) -> Array:
        return np.bincount(self.rows.group[self.members], self.rows.words[self.members], 1)

    @cached_property
    def mean_group_words(self) -> float:
        return max(float(self.group_words.sum()) / max(int(np.count_nonzero(self.group_words)), 1), 1.0)

    @cached_property
    def in_conversation(self) -> Array:
        turns: Array = self.mask & (self.rows.kind == KINDS.index(TURN)) & (self.rows.session != 0)
        return turns

    @cached_property
    def turns(self) -> Array:
        """Session by session, in the order spoken."""
        return self._by_group(self.in_conversation.nonzero()[0])

    @cached_property
    def sessions(self) -> Sessions:
        return self._sessions(self.turns)

    @cached_property
    def days(self) -> Sessions:
        """The memories outside any conversation, by project and day."""
        return self._sessions(self._by_group((self.mask & ~self.in_conversation).nonzero()[0]))

    @cached_property
    def neighbours(self) -> Array:
        """For each row, the visible turns at NEIGHBOUR_STEPS from it in its session, or 0."""
        rows, turns = self.rows, self.turns
        groups = rows.group[turns]
        table = np.zeros((rows.size, len(NEIGHBOUR_STEPS)), np.int32)
        for step in (1, 2):
            together = groups[step:] == groups[:-step]
            table[turns[step:], NEIGHBOUR_STEPS.index(-step)] = turns[:-step] * together
            table[turns[:-step], NEIGHBOUR_STEPS.index(step)] = turns[step:] * together
        return table

    @cached_property
    def main_speakers(self) -> tuple[str, ...]:
        """The folded names of those who speak a fair share of the turns."""
        counts = np.bincount(self.rows.speaker[self.members], minlength=1)[1:]
        return tuple(self._speakers.value(number + 1) for number in (counts * 10 > counts.sum()).nonzero()[0])

    @cached_property
    def newest_first(self) -> Array:
        return self.members[self.rows.time[self.members].argsort(kind="stable")[::-1]]

    @cached_property
    def changes(self) -> Array:
        """The members that tell of a change, newest first."""
        return self.newest_first[self.rows.traits[self.newest_first] & Trait.CHANGES.value > 0]

    @cached_property
    def times(self) -> Array:
        """The members' event times, in order."""
        return self.rows.time[self.newest_first[::-1]]

    @cached_property
    def unembedded(self) -> Array:
        return self.members[~self.rows.embedded[self.members]]

    @cached_property
    def vector_bitmap(self) -> Array:
        return np.packbits(self.chunk_mask & self.rows.embedded[self.chunks.row], bitorder="little")

    def speaker_numbers(self, names: Collection[str]) -> Array:
        """For each speaker's number, whether it has one of these names."""
        chosen = np.zeros(len(self._speakers), np.bool_)
        chosen[[self._speakers[name] for name in names if name in self._speakers]] = True
        return chosen

    def forget_vectors(self) -> None:
        self.__dict__.pop("unembedded", None)
        self.__dict__.pop("vector_bitmap", None)

    def newest(self, count: int, before: tuple[int, int] | None = None) -> Array:
        """Rows by falling event time and key, from just after the given time and key."""
        rows = self.members
        times, keys = self.rows.time[rows], self.rows.key[rows]
        if before:
            older = (times < before[0]) | ((times == before[0]) & (keys < before[1]))
            rows, times, keys = rows[older], times[older], keys[older]
        by_key = keys.argsort(kind="stable")
        return rows[by_key[best(times[by_key], count)]]

    def keys_around(self, row: int, count: int) -> tuple[list[int], list[int]]:
        """The keys of up to `count` turns before a row, and after it, in the order spoken."""
        sides: list[list[int]] = []
        for step in (-1, 1):
            column, side = self.neighbours[:, NEIGHBOUR_STEPS.index(step)], [row]
            while len(side) <= count and column[side[-1]]:
                side.append(int(column[side[-1]]))
            sides.append(self.rows.key[side[1:]].tolist()[::step])
        return sides[0], sides[1]

    def _by_group(self, members: Array) -> Array:
        rows = self.rows
        ordered: Array = members[
            np.lexsort((rows.position[members], rows.time[members], rows.group[members]))
        ]
        return ordered

    def _sessions(self, ordered: Array) -> Sessions:
        groups = self.rows.group[ordered]
        first, last = (ordered[np.diff(groups, **{side: -1}) != 0] for side in ("prepend", "append"))
        return Sessions(self.rows.group[first], self.rows.time[first], self.rows.time[last], last)
