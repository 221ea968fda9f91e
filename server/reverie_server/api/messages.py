"""Translates between the proto's messages and the domain's types."""

import zoneinfo
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from typing import Protocol

import tzlocal
from google.protobuf.message import Message

from reverie.v1 import memory_pb2 as pb
from reverie_base.cleaning import clean
from reverie_base.times import parse_time
from reverie_server.domain import clock, limits
from reverie_server.domain.access import Filter, MemoryRef, ProjectRef
from reverie_server.domain.errors import InvalidInputError, one_of, quoted
from reverie_server.domain.memory import ACTIVE, KINDS, Content, Memory
from reverie_server.write.checks import label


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


def read_filter(wanted: pb.Filter, project_id: str | None, tz: str, state: str = ACTIVE) -> Filter:
    if not wanted.ByteSize():
        return Filter(project_id, state)
    for name in ("kinds", "tags", "metadata"):
        limits.check_length(name, len(getattr(wanted, name)), limits.LABELS, "entries")
    start, end = (time(name, getattr(wanted, name), tz) for name in ("start_time", "end_time"))
    if start and end and end < start:
        raise InvalidInputError("end_time is before start_time")
    return Filter(
        project_id,
        state,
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
    created = clock.moment(memory.create_time).isoformat()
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
        time=memory.time.isoformat(),
        create_time=created,
        update_time=created if memory.revision == 1 else clock.moment(memory.update_time).isoformat(),
        source_id=content.source_id,
        metadata=content.metadata,
        state=memory.state,
        author=memory.author,
        origin=memory.origin,
        etag=memory.etag,
    )


def bounded(request: Message, field: str, default: int, high: int = limits.BATCH) -> int:
    """An optional count, from 1 up."""
    value = getattr(request, field) if request.HasField(field) else default
    limits.check_range(field, value, 1, high)
    return int(value)
