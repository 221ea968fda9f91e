"""Every query that reads one tenant's rows."""

import itertools
import json
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Row,
    Select,
    Table,
    and_,
    bindparam,
    select,
)

from reverie_server.domain import clock
from reverie_server.domain.access import Project
from reverie_server.domain.memory import ACTIVE, ERASED, INTERNAL, TRASHED, TURN, Memory
from reverie_server.store import codec
from reverie_server.store.schema import (
    changes,
    contents,
    feedback,
    memories,
    project_aliases,
    projects,
    tenants,
    terms,
    vectors,
)

_TENANT: BindParameter[int] = bindparam("tenant")
_VALUES: BindParameter[Any] = bindparam("values", expanding=True)
_AT_ONCE = 500
_FEW = 32


def _of_live_revision(table: Table) -> ColumnElement[bool]:
    return and_(table.c.tenant_id == memories.c.tenant_id, table.c.content_key == memories.c.content_key)


_MEMORIES = (
    select(
        *memories.c["key", "id", "content_key"],
        *contents.c["data", "checksum"],
        *memories.c["kind", "state", "importance", "project_id"],
        projects.c.name,
        *memories.c["session", "position", "event_time", "event_offset"],
        *memories.c["create_time", "update_time", "author", "origin", "revision"],
        *memories.c["sensitivity", "protected", "state_time", "valid_to", "superseded_by"],
        *memories.c["edits", "edits_revision", "holds"],
    )
    .select_from(memories)
    .join(contents, _of_live_revision(contents))
    .outerjoin(projects, and_(projects.c.tenant_id == _TENANT, projects.c.id == memories.c.project_id))
    .where(memories.c.tenant_id == _TENANT)
)
_BY_KEY = _MEMORIES.where(memories.c.key.in_(_VALUES))
_BY_ID = _MEMORIES.where(memories.c.id == bindparam("id"))
_BY_SOURCE = _MEMORIES.add_columns(memories.c.source_digest).where(
    memories.c.source_digest.in_(_VALUES), memories.c.project_id == bindparam("project_id")
)
_LINKED = {
    column: select(memories.c.key).where(
        memories.c.tenant_id == _TENANT, memories.c[column] == bindparam("id")
    )
    for column in ("superseded_by", "edits")
}
_KEPT = and_(memories.c.tenant_id == _TENANT, memories.c.state != ERASED)
_STAMP: BindParameter[str] = bindparam("stamp")
_ENTRIES = (
    select(
        *memories.c["key", "content_key", "project_id", "session", "position", "kind", "state", "author"],
        *memories.c["event_time", "event_offset", "sensitivity"],
        *terms.c["data", "checksum"],
    )
    .select_from(memories)
    .outerjoin(terms, and_(_of_live_revision(terms), terms.c.stamp == _STAMP))
    .where(_KEPT)
    .order_by(memories.c.key)
)
_CARD_ENTRIES = _ENTRIES.where(memories.c.kind != TURN)
_ENTRIES_BY_KEY = _ENTRIES.where(memories.c.key.in_(_VALUES))
_VECTORS = (
    select(memories.c.key, *vectors.c["data", "checksum"])
    .select_from(memories)
    .join(vectors, and_(_of_live_revision(vectors), vectors.c.stamp == _STAMP))
    .where(_KEPT)
)
_VECTORS_BY_KEY = _VECTORS.where(memories.c.key.in_(_VALUES))
_VOTES = (
    select(*feedback.c["content_key", "data", "checksum"])
    .where(feedback.c.tenant_id == _TENANT)
    .order_by(feedback.c.id)
)
_VOTES_BY_KEY = _VOTES.where(feedback.c.content_key.in_(_VALUES))
_CHANGES = select(*changes.c["position", "subject", "key"]).where(
    changes.c.tenant_id == _TENANT, changes.c.position > bindparam("after")
)
_ALIASES = select(*project_aliases.c["alias", "project_id"]).where(project_aliases.c.tenant_id == _TENANT)
_NAMED_ALIASES = _ALIASES.where(project_aliases.c.alias.in_(_VALUES))
_PROJECT_ALIASES = _ALIASES.where(project_aliases.c.project_id == bindparam("project_id"))
_PROJECTS = select(*projects.c["id", "name", "sensitivity"]).where(projects.c.tenant_id == _TENANT)
_PROJECT = _PROJECTS.where(projects.c.id == bindparam("project_id"))


@cache
def _by_few_keys(count: int) -> Select[*tuple[Any, ...]]:
    """An expanding parameter has its SQL written anew on each call, which a recall would feel."""
    return _MEMORIES.where(memories.c.key.in_([bindparam(f"key{n}") for n in range(count)]))


class Entry(NamedTuple):
    """A memory as the index takes it. `terms` is None when they are missing, outdated or damaged."""

    key: int
    content_key: int
    project_id: str
    session: str
    position: int
    kind: str
    state: str
    author: str
    time: int
    offset: int
    sensitivity: int
    terms: bytes | None


class Reader:
    def __init__(self, connection: Connection, tenant: int) -> None:
        self.connection = connection
        self.tenant = tenant

    def memories(self, keys: Collection[int]) -> dict[int, Memory]:
        if 0 < len(keys) <= _FEW:
            rows = self._rows(_by_few_keys(len(keys)), **{f"key{n}": key for n, key in enumerate(keys)})
            return {row[0]: _memory(row) for row in rows}
        return {row[0]: _memory(row) for row in self._each(_BY_KEY, keys)}

    def memory(self, memory_id: str) -> Memory | None:
        return next(map(_memory, self._rows(_BY_ID, id=memory_id)), None)

    def from_sources(self, project_id: str, source_ids: Collection[str]) -> list[tuple[str, Memory]]:
        """The project's memories that have these source ids, each after its id, which erasing blanks."""
        wanted = {codec.digest(source_id): source_id for source_id in source_ids}
        rows = self._each(_BY_SOURCE, wanted, project_id=project_id)
        return [(wanted[row.source_digest], _memory(row)) for row in rows]

    def linked_to(self, memory: Memory, column: str) -> list[Memory]:
        """The memories whose `superseded_by`, or whose `edits`, is this one."""
        keys = [key for (key,) in self._rows(_LINKED[column], id=memory.id)]
        return list(self.memories(keys).values())

    def keys_in_session(self, project_id: str, session: str) -> list[int]:
        within = (_KEPT, memories.c.project_id == project_id, memories.c.session == session)
        return [key for (key,) in self._rows(select(memories.c.key).where(*within).order_by(memories.c.key))]

    def latest_turns(self, count: int, clearance: int) -> list[Memory]:
        turns = _MEMORIES.where(
            memories.c.kind == TURN, memories.c.state == ACTIVE, memories.c.sensitivity <= clearance
        )
        return [_memory(row) for row in self._rows(turns.order_by(memories.c.key.desc()).limit(count))]

    def expired(self, trashed_before: int, turns_before: int, count: int) -> list[int]:
        """Keys of what entered the trash, and of unprotected turns that were stored, before these times."""
        in_trash = (memories.c.state == TRASHED) & (memories.c.state_time < trashed_before)
        old_turn = (memories.c.kind == TURN) & (memories.c.create_time < turns_before) & ~memories.c.protected
        return [
            key
            for (key,) in self._rows(select(memories.c.key).where(_KEPT, in_trash | old_turn).limit(count))
        ]

    def entries(self, analyser: str, keys: Collection[int] | None = None) -> Iterator[Entry]:
        return map(_entry, self._all_or(_ENTRIES, _ENTRIES_BY_KEY, keys, analyser))

    def card_entries(self, analyser: str) -> Iterator[Entry]:
        return map(_entry, self._all_or(_CARD_ENTRIES, _CARD_ENTRIES, None, analyser))

    def vectors(self, space: str, keys: Collection[int] | None = None) -> Iterator[tuple[int, bytes]]:
        """The intact vectors of live revisions, by memory key."""
        for key, data, checksum in self._all_or(_VECTORS, _VECTORS_BY_KEY, keys, space):
            if codec.intact(data, checksum):
                yield key, data

    def votes(self, keys: Collection[int] | None = None) -> Iterator[tuple[int, str, bool]]:
        """Memory key, query and whether it was useful; each memory's in the order cast."""
        for key, data, checksum in self._all_or(_VOTES, _VOTES_BY_KEY, keys, ""):
            if codec.intact(data, checksum):
                query, useful = json.loads(data)
                yield key, query, useful

    def changes(self, after: int) -> Sequence[Row[int, str, int]]:
        return self._rows(_CHANGES, after=after)

    def log_end(self) -> int:
        return int(self._rows(select(tenants.c.position).where(tenants.c.id == _TENANT))[0][0])

    def is_multilingual(self) -> bool:
        return bool(self._rows(select(tenants.c.multilingual).where(tenants.c.id == _TENANT))[0][0])

    def aliased(self, aliases: Collection[str]) -> dict[str, str]:
        """The project id behind each of these aliases that exists."""
        return {row.alias: row.project_id for row in self._each(_NAMED_ALIASES, aliases)}

    def aliases(self, project_id: str) -> list[str]:
        return [alias for alias, _ in self._rows(_PROJECT_ALIASES, project_id=project_id)]

    def project(self, project_id: str) -> Project:
        """Without its aliases and size. The global memories count as a project with no name."""
        rows = self._rows(_PROJECT, project_id=project_id) if project_id else ()
        return Project(
            project_id, rows[0].name if rows else "", sensitivity=rows[0].sensitivity if rows else INTERNAL
        )

    def projects(self) -> list[Project]:
        """Without their sizes."""
        aliases: dict[str, list[str]] = {}
        for alias, project_id in self._rows(_ALIASES):
            aliases.setdefault(project_id, []).append(alias)
        return [
            Project(project_id, name, tuple(aliases[project_id]), sensitivity=sensitivity)
            for project_id, name, sensitivity in self._rows(_PROJECTS)
        ]

    def _rows(self, query: Select[*tuple[Any, ...]], **values: Any) -> Sequence[Row[*tuple[Any, ...]]]:
        return self.connection.execute(query, {"tenant": self.tenant, **values}).all()

    def _each(
        self, query: Select[*tuple[Any, ...]], among: Collection[Any], **values: Any
    ) -> Iterator[Row[*tuple[Any, ...]]]:
        remaining = iter(among)
        while batch := list(itertools.islice(remaining, _AT_ONCE)):
            yield from self._rows(query, values=batch, **values)

    def _all_or(
        self,
        every: Select[*tuple[Any, ...]],
        some: Select[*tuple[Any, ...]],
        keys: Collection[int] | None,
        stamp: str,
    ) -> Iterator[Row[*tuple[Any, ...]]]:
        if keys is not None:
            return self._each(some, keys, stamp=stamp)
        return iter(self.connection.execute(every, {"tenant": self.tenant, "stamp": stamp}))


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    *columns, data, checksum = row
    return Entry._make((*columns, data if codec.intact(data, checksum) else None))


def _memory(row: Row[*tuple[Any, ...]]) -> Memory:
    key, memory_id, content_key, data, checksum, kind, state, importance, project_id, project = row[:10]
    session, position, time, offset, created, updated, author, origin, revision = row[10:19]
    sensitivity, protected, state_time, valid_to, superseded_by, edits, edits_revision, holds = row[19:27]
    return Memory(
        key, memory_id, content_key, codec.unpack_content(data, checksum), kind, state, importance,
        project_id, project or "", session, position, clock.moment(time, offset), created, updated,
        author, origin, revision, sensitivity, protected, state_time, valid_to,
        superseded_by or "", edits or "", edits_revision, tuple(holds.split()),
    )  # fmt: skip
