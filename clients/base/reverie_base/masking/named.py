"""Secrets known by a name beside them, such as `DB_PASSWORD`, "the API key" or 密码."""

import re
from collections.abc import Iterator

from reverie_base.masking import assignments, idioms, literals, names, prose
from reverie_base.masking.patterns import HIDDEN, Span, compiled
from reverie_base.masking.values import looks_random

_NAME = rf"({names.STEM})(?:(?<![^a-z])[\wñ-]*+)?"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_LOGIN_MARKS = ("login", "log in", "logged in", "sign in", "cred", "账", "登录", "admin /", "root /")
_LONGEST_NAME = 80
# No rule reads farther than this from a name.
_FARTHEST = 1000


def find(text: str, lower: str, *, is_repeat: bool) -> Iterator[Span]:
    masked_to = 0
    for match in _names_near_masks(lower) if is_repeat else compiled(_NAME).finditer(lower):
        if match.start() < masked_to or len(match[0]) > _LONGEST_NAME:
            continue
        start, end = match.span()
        meaning = names.CHINESE.get(match[0])
        if not meaning:
            before = lower[max(0, start - _LONGEST_NAME) : start]
            outside = before.rstrip(_NAME_CHARACTERS)
            start -= len(before) - len(outside)
            word_before = outside[:-1].rpartition(" ")[2] if outside.endswith(" ") else ""
            meaning = names.meaning(text[start:end].replace("ñ", "n"), word_before)
        if not meaning or _is_within_base64(text, match.start()):
            continue
        sort, need = meaning
        # The name's next mention takes over from there, so that no stretch is read many times.
        again = lower.find(match[1], end, end + prose.REACH)
        limit = again + 1 if again >= 0 else end + prose.REACH
        literal = (
            assignments.value_after(text, start, end, need)
            or prose.value_after(text, start, end, limit, need)
            or idioms.token_nearby(text, end, limit)
            or idioms.value_before(text, start, need)
        )
        if literal:
            start, masked_to = literals.whole(text, literal)
            yield start, masked_to, sort
            if match[0] == "codes":
                for code_start, masked_to, _ in idioms.listed_after(text, literal[1]):
                    yield code_start, masked_to, sort
            if successor := idioms.successor(text, masked_to):
                yield *literals.whole(text, successor), sort
    if ("/" in lower or ":" in lower) and any(mark in lower for mark in _LOGIN_MARKS):
        yield from ((start, end, "password") for start, end, _ in idioms.logins(text))
    if ("password" in lower and "app" in lower) or "专用密码" in lower:
        yield from ((start, end, "password") for start, end, _ in idioms.app_passwords(text))
    if " phrase" in lower or "mnemonic" in lower or "助记词" in lower:
        yield from ((start, end, "seed phrase") for start, end, _ in idioms.seed_phrases(text))


def _names_near_masks(lower: str) -> Iterator[re.Match[str]]:
    """The names that a further pass could judge differently."""
    position = 0
    while (first := lower.find(HIDDEN, position)) >= 0:
        last = first
        while (further := lower.rfind(HIDDEN, last + 1, last + 3 * _FARTHEST)) >= 0:
            last = further
        position = last + _FARTHEST
        yield from compiled(_NAME).finditer(lower, max(0, first - _FARTHEST), position)


def _is_within_base64(text: str, position: int) -> bool:
    """Encoded data spells "pw" or "key" by chance."""
    around = text[max(0, position - 16) : position + 1], text[position : position + 16]
    if not any(side.replace("+", "a").replace("/", "a").isalnum() for side in around):
        return False
    run = compiled(r"[A-Za-z\d+/]{32,}").search(text, max(0, position - 31), position + 32)
    return bool(run and run.start() <= position < run.end() and looks_random(run[0]))


def sort_of_field(name: str, value: str) -> str | None:
    """The sort of secret that a field is as a whole, if it is one."""
    name = name.strip()[-_LONGEST_NAME:]
    chinese = (meaning for word, meaning in names.CHINESE.items() if name.lower().endswith(word))
    meaning = next(chinese, None) or names.meaning(name)
    return meaning[0] if meaning and assignments.is_secret(value, meaning[1], name) else None
