"""What the finders share."""

import re
from functools import cache

Span = tuple[int, int, str]  # start, end, sort

# Stands in for text that is already masked.
HIDDEN = "\x1a"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    # In ASCII mode a Chinese character ends a word, as a space does.
    return re.compile(pattern, re.ASCII)


def lowered(text: str) -> str:
    """Lower case at the same offsets: "İ" alone would grow."""
    return text.replace("İ", "i").lower()


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())
