"""The candidates of one recall, and the turns around them."""

import numpy as np

from reverie_server.index.arrays import Array, ranges
from reverie_server.index.view import View


class Scope:
    """Numbers the candidates and their neighbours by slot. Slot 0 is the missing neighbour."""

    def __init__(self, view: View, proposed: Array) -> None:
        marks = np.zeros(view.rows.size, np.bool_)
        marks[proposed] = True
        marks[0] = False
        self.candidates = marks.nonzero()[0]
        neighbours = view.neighbours[self.candidates].T.astype(np.intp)
        marks[neighbours] = marks[0] = True
        self.rows = marks.nonzero()[0]
        self.slot_of = np.zeros(view.rows.size, np.intp)
        self.slot_of[self.rows] = np.arange(len(self.rows))
        self.own = self.slot_of[self.candidates]
        self.around = self.slot_of[neighbours]
        """A row for each of NEIGHBOUR_STEPS."""

        self.counts = view.rows.chunks[self.rows]
        self.offsets = self.counts.cumsum() - self.counts
        self.chunks = ranges(view.rows.first_chunk[self.rows], self.counts)

        groups = view.rows.group[self.candidates]
        present = np.zeros(len(view.group_words), np.bool_)
        present[groups] = present[0] = True
        self.groups = present.nonzero()[0]
        self.group_slot_of = present.cumsum() * present - present
        self.group = self.group_slot_of[groups]

    def best_by_row(self, by_chunk: Array) -> Array:
        return by_chunk if len(by_chunk) == len(self.rows) else np.maximum.reduceat(by_chunk, self.offsets)

    def best_chunks(self, candidates: Array, by_chunk: Array) -> Array:
        slots = self.own[candidates]
        places, counts = self.offsets[slots], self.counts[slots]
        for each in (counts > 1).nonzero()[0]:
            places[each] += by_chunk[places[each] : places[each] + counts[each]].argmax()
        chunks: Array = self.chunks[places]
        return chunks
