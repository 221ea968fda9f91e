"""Translates between the proto's messages and the domain's types."""

import zoneinfo
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from typing import Any, Protocol

import tzlocal
from google.protobuf.message import Message

from reverie.v1 import memory_pb2 as pb
from reverie_base.cleaning import clean
from reverie_base.times import parse_time
from reverie_server.domain import clock, limits
from reverie_server.domain.access import Filter, MemoryRef, ProjectRef
from reverie_server.domain.errors import InvalidInputError, one_of, quoted
from reverie_server.domain.memory import KINDS, SENSITIVITIES, TURN, Content, Draft, Memory
from reverie_server.write.checks import label

_CONTENT_FIELDS = ("text", "title", "tags", "speaker", "metadata")
_EDITABLE = (*_CONTENT_FIELDS, "kind", "importance", "time", "sensitivity", "protected")
_BRIEF_CHARACTERS = 500


class NamesProject(Protocol):
    @property
    def project(self) -> str: ...
    @property
    def workspace(self) -> pb.Workspace: ...


@lru_cache(maxsize=64)
def zone(name: str) -> tzinfo:
    """The named zone, or the service's own."""
    if not name:
        return tzlocal.get_localzone()
    try:
        return zoneinfo.ZoneInfo(_zone_names()[name.strip().lower()])
    except KeyError:
        raise InvalidInputError(
            f"unknown tz {quoted(name)}; use an IANA name such as Asia/Shanghai"
        ) from None


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in zoneinfo.available_timezones()}


def time(field: str, text: str, tz: str) -> datetime | None:
    if not text:
        return None
    limits.check_length(field, len(text), 100)
    try:
        moment = parse_time(text)
    except ValueError as error:
        raise InvalidInputError(f"{field}: {error}") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone(tz))


def now(text: str, tz: str) -> datetime:
    """The caller's present, on the caller's clock."""
    moment = time("now", text, tz)
    return moment if moment and not tz else (moment or datetime.now(UTC)).astimezone(zone(tz))


def project_ref(request: NamesProject) -> ProjectRef:
    return ProjectRef(request.project, request.workspace.name, tuple(request.workspace.keys))


def memory_ref(ref: pb.MemoryRef) -> MemoryRef:
    return MemoryRef(ref.id, ref.source_id, ref.session, project_ref(ref))


def content(source: pb.RememberRequest | pb.Turn | pb.Memory, source_id: str) -> Content:
    return Content(
        source.text, source.title, tuple(source.tags), dict(source.metadata), source.speaker, source_id
    )


def sensitivity(field: str, name: str) -> int | None:
    return SENSITIVITIES.index(one_of(field, name, SENSITIVITIES)) if name else None


def edit(new: pb.Memory, paths: Sequence[str], tz: str) -> Callable[[Draft], Draft]:
    """What a field mask does to a draft."""
    fields = [one_of("field in update_mask", path, _EDITABLE) for path in paths]
    for name in {"time", "sensitivity"}.intersection(fields):
        if not getattr(new, name):
            raise InvalidInputError(f"{name} is empty")
    words = content(new, "")
    values: dict[str, Any] = {"kind": new.kind, "importance": new.importance, "protected": new.protected}
    values["time"] = time("time", new.time, tz) if "time" in fields else None
    values["sensitivity"] = sensitivity("sensitivity", new.sensitivity) if "sensitivity" in fields else None

    def apply(draft: Draft) -> Draft:
        reworded = replace(
            draft.content, **{name: getattr(words, name) for name in fields if name not in values}
        )
        return replace(draft, content=reworded, **{name: values[name] for name in fields if name in values})

    return apply


def require_mask(paths: Sequence[str]) -> None:
    if not paths:
        raise InvalidInputError(f"update_mask is empty; name any of: {', '.join(_EDITABLE)}")


def read_filter(wanted: pb.Filter, scope: Filter, tz: str) -> Filter:
    if not wanted.ByteSize():
        return scope
    for name in ("kinds", "tags", "metadata"):
        limits.check_length(name, len(getattr(wanted, name)), limits.LABELS, "entries")
    start, end = (time(name, getattr(wanted, name), tz) for name in ("start_time", "end_time"))
    if start and end and end < start:
        raise InvalidInputError("end_time is before start_time")
    return replace(
        scope,
        kinds=tuple(one_of("kind", kind, KINDS) for kind in wanted.kinds),
        tags=tuple(label("a tag", tag) for tag in wanted.tags),
        metadata=tuple(sorted((clean(key), clean(value)) for key, value in wanted.metadata.items())),
        author=label("author", wanted.author),
        speaker=label("speaker", wanted.speaker),
        session=label("session", wanted.session, limits.ID_CHARACTERS),
        start=clock.micros(start) if start else None,
        end=clock.micros(end) if end else None,
    )


def memory_message(memory: Memory) -> pb.Memory:
    content = memory.content
    created, happened = iso(memory.create_time), memory.time.isoformat()
    return pb.Memory(
        id=memory.id,
        text=content.text,
        title=content.title,
        kind=memory.kind,
        tags=content.tags,
        importance=memory.importance,
        project=memory.project,
        project_id=memory.project_id,
        session=memory.session,
        speaker=content.speaker,
        position=memory.position,
        time=happened,
        create_time=created,
        update_time=created if memory.revision == 1 else iso(memory.update_time),
        source_id=content.source_id,
        metadata=content.metadata,
        state=memory.state,
        author=memory.author,
        origin=memory.origin,
        etag=memory.etag,
        sensitivity=SENSITIVITIES[memory.sensitivity],
        protected=memory.protected,
        valid_from=happened if memory.kind != TURN else "",
        valid_to=iso(memory.valid_to),
        superseded_by=memory.superseded_by,
        edits=memory.edits,
    )


def brief(memory: Memory) -> pb.Memory:
    """For a reply that holds many."""
    message = memory_message(replace(memory, content=replace(memory.content, metadata={})))
    message.text = memory.content.text[:_BRIEF_CHARACTERS]
    return message


def iso(moment: int | None) -> str:
    return "" if moment is None else clock.moment(moment).isoformat()


def page_number(token: str) -> int | None:
    if token and not (token.isascii() and token.isdecimal() and len(token) < 19):
        raise InvalidInputError("page_token is not one that this method gave")
    return int(token) if token else None


def bounded(request: Message, field: str, default: int, high: int = limits.BATCH) -> int:
    """An optional count, from 1 up."""
    value = getattr(request, field) if request.HasField(field) else default
    limits.check_range(field, value, 1, high)
    return int(value)
