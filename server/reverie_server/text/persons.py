"""Whom a question is about, and so who can have said its answer."""

import re
from functools import lru_cache

_USERS = ("user", "human")
_ASSISTANTS = ("assistant", "ai", "bot", "model", "agent")
ROLES = (*_USERS, *_ASSISTANTS, "system", "tool")
_ME = re.compile(r"\b(?:I|[Mm]y)\b|我(?!们)")
_US = re.compile(r"\b(?:we|our|us)\b|[我咱]们|\b(?:do|can|should) I\b", re.IGNORECASE)
_YOU = re.compile(
    r"\byou (?:[a-z]+ed|said|told|gave|wrote|made|found)\b|\bdid you\b|\byour\b|你(?:[说提建给写]|之前|上次)",
    re.I,
)


def ruled_out(text: str) -> tuple[str, ...]:
    """The roles that cannot have said what is asked for: "what did I say" against "what did you say"."""
    if _YOU.search(text):
        return _USERS
    return _ASSISTANTS if _ME.search(text) and not _US.search(text) else ()


def in_first_person(text: str, speakers: tuple[str, ...]) -> str:
    """The question as its subject would put it. People say "I", so their own name finds what others said."""
    pattern = _names(speakers)
    if pattern is None:
        return text
    return pattern.sub(
        lambda name: "我" if not name[0].isascii() and not name[0].istitle() else "my" if name[1] else "I",
        text,
    )


@lru_cache(maxsize=64)
def _names(speakers: tuple[str, ...]) -> re.Pattern[str] | None:
    names = {name for speaker in speakers if speaker not in ROLES for name in (speaker, speaker.split()[0])}
    options = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if len(name) > 1)
    return re.compile(rf"(?<![a-z])(?:{options})(['’]s)?(?![a-z])", re.IGNORECASE) if options else None
