"""Secrets known by a name beside them, such as `DB_PASSWORD`, "the API key" or 密码."""

from collections.abc import Iterator

from reverie_base.masking import assignments, idioms, literals, names, prose
from reverie_base.masking.patterns import Span, compiled
from reverie_base.masking.values import looks_random

_NAME = rf"({names.STEM})(?:(?<![^a-z])[\wñ-]*+)?"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_LONGEST_NAME = 80


def find(text: str, lower: str) -> Iterator[Span]:
    masked_to = 0
    for match in compiled(_NAME).finditer(lower):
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
            if successor := idioms.successor(text, masked_to):
                yield *literals.whole(text, successor), sort
    if any(
        mark in lower
        for mark in ("login", "log in", "logged in", "sign in", "cred", "账", "登录", "admin /", "root /")
    ):
        yield from ((start, end, "password") for start, end, _ in idioms.logins(text))
    if " phrase" in lower or "mnemonic" in lower or "助记词" in lower:
        yield from ((start, end, "seed phrase") for start, end, _ in idioms.seed_phrases(text))


def _is_within_base64(text: str, position: int) -> bool:
    """Encoded data spells "pw" or "key" by chance."""
    run = compiled(r"[A-Za-z\d+/]{32,}").search(text, max(0, position - 31), position + 32)
    return bool(run and run.start() <= position < run.end() and looks_random(run[0]))


def sort_of_field(name: str, value: str) -> str | None:
    """The sort of secret that a field is as a whole, if it is one."""
    name = name.strip()[-_LONGEST_NAME:]
    chinese = (meaning for word, meaning in names.CHINESE.items() if name.lower().endswith(word))
    meaning = next(chinese, None) or names.meaning(name)
    return meaning[0] if meaning and assignments.is_secret(value, meaning[1], name) else None
