"""The word-embedding table, which stays on disk: it is most of a multilingual model."""

import mmap
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reverie_models.interface import ModelError, Vectors

_ROWS_AT_ONCE = 4096


def _record(dimensions: int) -> np.dtype[np.void]:
    return np.dtype([("scale", "<f4", (1,)), ("values", "i1", (dimensions,))])


def write_word_table(file: Path, table: Vectors) -> None:
    with file.open("wb") as stream:
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = table[start : start + _ROWS_AT_ONCE]
            records = np.empty(len(rows), _record(table.shape[1]))
            records["scale"] = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12) / 127
            records["values"] = np.rint(rows / records["scale"])
            stream.write(records.tobytes())


class WordTable:
    def __init__(self, file: Path, dimensions: int) -> None:
        self._file = file
        with file.open("rb") as stream:
            self._map = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        self._records = np.frombuffer(self._map, _record(dimensions))

    def look_up(self, tokens: Sequence[int]) -> Vectors:
        if self._map.size() < len(self._map):  # reading past the end would kill the process
            raise ModelError(f"{self._file} was truncated while in use; load the model again to repair it.")
        records = self._records.take(tokens)
        if sys.platform != "win32":
            # Each row read maps its neighbours too, and soon the whole table would count as resident.
            self._map.madvise(mmap.MADV_DONTNEED)
        return np.asarray(records["values"] * records["scale"], np.float32)
