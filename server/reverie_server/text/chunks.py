"""Cuts text into spans that a model can read whole. The rule needs no model."""

import re

# Stored vectors are stamped with this: change it with the rule, or with `passage`.
VERSION = 1

# Measured in UTF-8 bytes, which follow tokens across scripts far better than characters do.
_MOST_BYTES = 640
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"\n|[.!?][\"')\]]*\s|[。！？]", r"[;:,]\s|[；：，、]", r"\s", r"[^\w]")
]


def spans(text: str) -> list[tuple[int, int]]:
    """Character spans that cover the text, each ending at the strongest break in its second half."""
    found: list[tuple[int, int]] = []
    start = 0
    while True:
        room = len(text[start : start + _MOST_BYTES].encode()[:_MOST_BYTES].decode(errors="ignore"))
        left = len(text) - start
        if left <= room:
            return [*found, (start, len(text))]
        # Share the last two spans out, so that the final one is no stub.
        end = _break(text, start + room // 2, start + min(room, max(left * 2 // 3, room // 2 + 1)))
        found.append((start, end))
        start = end


def _break(text: str, low: int, high: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, low, high)]:
            return ends[-1]
    return high


def passage(piece: str, title: str, speaker: str) -> str:
    """A chunk as the models read it."""
    heading = f"{title[:120]}\n" if title else ""
    return f"{heading}{speaker}: {piece.strip()}" if speaker else heading + piece.strip()
