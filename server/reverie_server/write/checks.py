"""Checks, cleans and analyses a draft before anything is stored."""

from dataclasses import dataclass, replace
from datetime import datetime

from reverie_base.cleaning import clean
from reverie_base.masking import mask
from reverie_server.domain import limits
from reverie_server.domain.errors import InvalidInputError, one_of
from reverie_server.domain.memory import KINDS, Content, Draft
from reverie_server.text.analysis import Analysis, analyse
from reverie_server.text.terms import fold
from reverie_server.write.policy import Rules, masked


@dataclass(frozen=True, slots=True)
class Prepared:
    """A draft that has been through the policy gate. If that `refused` it, the reasons say why."""

    draft: Draft
    reasons: tuple[str, ...]
    time: datetime
    analysis: Analysis
    refused: bool = False


def prepare(draft: Draft, now: datetime, rules: Rules) -> Prepared:
    draft, reasons = _checked(draft)
    refusals = rules.refusals(draft)
    content, maskings = masked(draft.content)
    time = draft.time or now
    analysis = analyse(content, time, draft.kind)
    return Prepared(
        replace(draft, content=content), refusals or reasons + maskings, time, analysis, bool(refusals)
    )


def is_blank(text: str) -> bool:
    return not clean(text).strip().strip("\ufeff\u200b")


def _checked(draft: Draft) -> tuple[Draft, tuple[str, ...]]:
    """The draft as it will be stored, and what was done to it."""
    content = draft.content
    limits.check_size("text", content.text, limits.TEXT_BYTES)
    if is_blank(content.text):
        raise InvalidInputError("text is empty")
    limits.check_range("importance", draft.importance, 1, 5)
    limits.check_length("tags", len(content.tags), limits.LABELS, "entries")
    limits.check_length("metadata", len(content.metadata), limits.LABELS, "entries")
    limits.check_size("metadata", "".join(map("".join, content.metadata.items())), limits.METADATA_BYTES)

    tags: dict[str, str] = {}
    for tag in content.tags:
        if tag := label("a tag", tag):
            tags.setdefault(fold(tag), tag)
    cleaned = Content(
        text=clean(content.text),
        title=label("title", content.title, limits.TITLE_CHARACTERS),
        tags=tuple(tags.values()),
        metadata={clean(key): clean(value) for key, value in sorted(content.metadata.items())},
        speaker=label("speaker", content.speaker),
        source_id=identifier("source_id", content.source_id, limits.ID_CHARACTERS),
    )
    session = identifier("session", draft.session, limits.ID_CHARACTERS)
    reasons = ("removed NUL characters",) if cleaned.text != content.text else ()
    return replace(draft, content=cleaned, kind=one_of("kind", draft.kind, KINDS), session=session), reasons


def label(field: str, value: str, limit: int = limits.LABEL_CHARACTERS) -> str:
    limits.check_length(field, len(value), limit)
    return clean(value).strip()


def identifier(field: str, value: str, limit: int = limits.LABEL_CHARACTERS) -> str:
    """A label that things are looked up by, so that masking it could make two of them one."""
    value = label(field, value, limit)
    if sorts := mask(value)[1]:
        raise InvalidInputError(f"{field} holds a secret ({sorts[0]}); use another")
    return value
