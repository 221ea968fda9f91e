"""What the finders share."""

import re
import string
from collections.abc import Iterator
from functools import cache

Span = tuple[int, int, str]  # start, end, sort

# Stands in for text that is already masked.
HIDDEN = "\x1a"
_IN_TOKENS = (string.ascii_letters + string.digits + "_.:+/=~-").encode()
_RUNS = bytes(byte in _IN_TOKENS for byte in range(256))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    # In ASCII mode a Chinese character ends a word, as a space does.
    return re.compile(pattern, re.ASCII)


def long_runs(text: str, length: int) -> Iterator[tuple[int, int]]:
    """Where at least so many of a token's characters stand in a row. Many times faster than a pattern."""
    # Encoding turns other alphabets into "?", so a real one is swapped first.
    shape = text.replace("?", "=").encode("ascii", "replace").translate(_RUNS) + b"\0"
    end = 0
    while (start := shape.find(b"\1" * length, end)) >= 0:
        end = shape.index(0, start)
        yield start, end


def lowered(text: str) -> str:
    """Lower case at the same offsets: "İ" alone would grow."""
    return text.replace("İ", "i").lower()


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())
