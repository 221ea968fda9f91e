"""What happened: a memory's revisions, and the audit log."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import select

from reverie_server.domain import clock
from reverie_server.domain.memory import ERASED, Content, Memory, Revision
from reverie_server.store import codec
from reverie_server.store.reader import Reader
from reverie_server.store.schema import changes, contents, memories, revisions

_COPIED = ("content_key", "kind", "state", "importance", "sensitivity", "protected", "valid_to")


class Event(NamedTuple):
    position: int
    time: int
    actor: str
    action: str
    subject: str
    target: str


def revisions_of(reader: Reader, memory: Memory, newest: int | None = None) -> Iterator[Revision]:
    """From revision `newest` backwards, as far as an erasure: a source id can be used again after one."""
    tenant = revisions.c.tenant_id
    query = (
        select(revisions, changes.c.actor, changes.c.time)
        .join(changes, (changes.c.tenant_id == tenant) & (changes.c.position == revisions.c.change_set))
        .where(tenant == reader.tenant, revisions.c.memory_key == memory.key)
        .order_by(revisions.c.revision.desc())
    )
    for row in reader.connection.execute(query).all():
        if row.state == ERASED:
            return
        if newest is not None and row.revision > newest:
            continue
        blob = select(*contents.c["data", "checksum"]).where(
            contents.c.tenant_id == reader.tenant, contents.c.content_key == row.content_key
        )
        then = replace(
            memory,
            **{name: getattr(row, name) for name in _COPIED},
            content=codec.unpack_content(*(reader.connection.execute(blob).first() or (b"", 1))),
            time=clock.moment(row.event_time, row.event_offset),
            superseded_by=row.superseded_by or "",
            revision=row.revision,
            update_time=row.time,
            state_time=row.time,
        )
        yield Revision(row.revision, row.time, row.actor, row.action, then)


def events(reader: Reader, count: int, *, before: int | None, actor: str, target: str) -> list[Event]:
    """Newest first."""
    query = select(*changes.c[Event._fields]).where(
        changes.c.tenant_id == reader.tenant, changes.c.action != ""
    )
    if before is not None:
        query = query.where(changes.c.position < before)
    if actor:
        query = query.where(changes.c.actor == actor)
    if target:
        query = query.where(changes.c.target == target)
    rows = reader.connection.execute(query.order_by(changes.c.position.desc()).limit(count))
    return [Event(*row) for row in rows]


def earlier_words(reader: Reader, clearance: int) -> Iterator[tuple[int, Content]]:
    """What memories once said and no longer do, each after its memory's key."""
    tenant = revisions.c.tenant_id
    query = (
        select(revisions.c.memory_key, contents.c.data, contents.c.checksum)
        .join(memories, (memories.c.tenant_id == tenant) & (memories.c.key == revisions.c.memory_key))
        .join(
            contents, (contents.c.tenant_id == tenant) & (contents.c.content_key == revisions.c.content_key)
        )
        .where(tenant == reader.tenant, revisions.c.sensitivity <= clearance)
        .where(revisions.c.content_key != memories.c.content_key)
    )
    for key, data, checksum in reader.connection.execute(query):
        if codec.intact(data, checksum):
            yield key, codec.unpack_content(data, checksum)
