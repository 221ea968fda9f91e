"""Replaces the secrets in a text with `[masked <sort>]`.

Hooks import this, so it needs only the standard library and compiles a pattern when a text first calls
for it. Time is linear in the text: a pattern either consumes what it scans or scans a bounded stretch.
"""

from collections.abc import Iterator

from reverie_base.masking import kubernetes, logins, named, private_keys, protocols, tables, unnamed, vendors
from reverie_base.masking.patterns import HIDDEN, Span, compiled, lowered

__all__ = ["mask", "mask_field"]

_MARKER = r"\[masked [A-Za-z0-9 ]{1,40}\]"
# Masking one secret can bring another within reach of its name. The limit keeps the time linear.
_MOST_PASSES = 6


def mask(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without its secrets, and the distinct sorts of secret that it held."""
    sorts: list[str] = []
    for number in range(_MOST_PASSES):
        spans = _merged(_find(text, is_repeat=number > 0))
        if not spans:
            break
        text = _replaced(text, spans)
        sorts += (sort for _, _, sort in spans)
    return text, tuple(dict.fromkeys(sorts))


def mask_field(name: str, value: str) -> tuple[str, tuple[str, ...]]:
    """Masks a metadata value, whose name may be the only sign that it is a secret."""
    masked, sorts = mask(value)
    if "[masked " not in masked and (sort := named.sort_of_field(name, value.strip())):
        return f"[masked {sort}]", (sort,)
    if name.lower().endswith(("authorization", "cookie")):
        header = "Cookie: " if name.lower().endswith("cookie") else "Authorization: "
        masked, more = mask(header + masked)
        return masked.removeprefix(header), tuple(dict.fromkeys(sorts + more))
    return masked, sorts


def _find(text: str, *, is_repeat: bool) -> Iterator[Span]:
    """Spans from the finder that names sorts most exactly to the one that names them least."""
    if "[masked " in text:
        # A marker's own words, such as "password", must not count as context.
        text = compiled(_MARKER).sub(lambda marker: HIDDEN * len(marker[0]), text)
    lower = lowered(text)
    yield from private_keys.find(text, lower)
    yield from vendors.find(text)
    yield from protocols.find(text, lower)
    yield from named.find(text, lower, is_repeat=is_repeat)
    yield from tables.find(text, lower)
    yield from kubernetes.find(text)
    yield from logins.find(text, lower)
    yield from unnamed.find(text)


def _merged(spans: Iterator[Span]) -> list[Span]:
    """Joins overlapping spans under the sort of the one that was found first."""
    groups: list[tuple[int, int, tuple[int, str]]] = []
    for start, end, label in sorted((start, end, (n, sort)) for n, (start, end, sort) in enumerate(spans)):
        if groups and start < groups[-1][1]:
            earlier_start, earlier_end, earlier_label = groups[-1]
            groups[-1] = earlier_start, max(end, earlier_end), min(label, earlier_label)
        else:
            groups.append((start, end, label))
    return [(start, end, sort) for start, end, (_, sort) in groups]


def _replaced(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, sort in spans:
        pieces += text[position:start], f"[masked {sort}]"
        position = end
    return "".join(pieces) + text[position:]
