"""Finds the cards that a new one may repeat or contradict, in the same time however many there are."""

import itertools
from collections.abc import Iterable

import numpy as np

from reverie_server.store.reader import Reader
from reverie_server.text.analysis import ANALYSER, MARK, Analysis, marks

_NEWEST = 40
_AT_ONCE = 500


class Catalogue:
    """Cards' keys by their marks. It is only a hint: nothing is removed, and callers check what they fetch.

    It stays out of the database, where an index of hashes could not be erased.
    """

    def __init__(self, reader: Reader) -> None:
        self._keys: dict[int, list[int]] = {}
        entries = reader.card_entries(ANALYSER)
        while batch := list(itertools.islice(entries, _AT_ONCE)):
            unanalysed = reader.memories([entry.key for entry in batch if not entry.terms])
            for entry in batch:
                if entry.terms:
                    found = marks_of(Analysis.unpack(entry.terms))
                elif memory := unanalysed.get(entry.key):
                    found = marks(memory.content, memory.kind)
                else:
                    continue
                self.add(entry.project_id, entry.sensitivity, entry.key, found)

    def add(self, project_id: str, sensitivity: int, key: int, its_marks: Iterable[int]) -> None:
        for mark in its_marks:
            keys = self._keys.setdefault(hash((project_id, sensitivity, mark)), [])
            if key not in keys[-_NEWEST:]:
                keys.append(key)

    def find(self, project_id: str, clearance: int, any_of: Iterable[int]) -> set[int]:
        """The first and the newest under each mark. Cards above the clearance take nobody's place."""
        found: set[int] = set()
        for mark, sensitivity in itertools.product(any_of, range(clearance + 1)):
            keys = self._keys.get(hash((project_id, sensitivity, mark)), [])
            found.update(keys[:_NEWEST], keys[-_NEWEST:])
        return found


def marks_of(analysis: Analysis) -> set[int]:
    return set(np.frombuffer(analysis.marks, MARK).tolist())
