"""NumPy helpers that the index and recall share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


class Growing:
    """Equal-length columns that take appends in amortised constant time. Subclasses declare them."""

    def __init__(self, **types: Any) -> None:
        self.size = 0
        self._buffers = {name: np.zeros(0, kind) for name, kind in types.items()}
        self.__dict__.update(self._buffers)

    def append(self, count: int, **values: ArrayLike) -> None:
        end = self.size + count
        for name, buffer in self._buffers.items():
            if end > len(buffer):
                buffer = self._buffers[name] = np.resize(buffer, end + end // 4 + 64)
            buffer[self.size : end] = values[name]
            setattr(self, name, buffer[:end])
        self.size = end


class Numbering(dict[Any, int]):
    """Gives each new value the next number."""

    def __init__(self, first: object) -> None:
        super().__init__({first: 0})
        self._values: list[Any] = [first]

    def value(self, number: int) -> Any:
        return self._values[number]

    def __missing__(self, value: object) -> int:
        self._values.append(value)
        self[value] = len(self)
        return len(self) - 1


def ranges(starts: Array, counts: Array) -> Array:
    """`arange(start, start + count)` for each pair, end to end."""
    ends = counts.cumsum()
    shifts: Array = (starts - ends + counts).repeat(counts)
    return shifts + np.arange(len(shifts))


def best(scores: Array, count: int) -> Array:
    """The positions of the highest scores, best first. Of equal scores, the later position wins."""
    if len(scores) > count:
        floor = np.partition(scores, -count)[-count]
        kept: Array = (scores >= floor).nonzero()[0]
        return kept[scores[kept].argsort(kind="stable")[: -count - 1 : -1]]
    return scores.argsort(kind="stable")[::-1]
