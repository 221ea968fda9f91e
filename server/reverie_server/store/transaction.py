"""Every statement that changes one tenant's rows. Each change takes the next position in the log."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import BindParameter, Connection, Table, bindparam, delete, insert, select, update

from reverie_server.domain import clock
from reverie_server.domain.memory import ERASED, Memory
from reverie_server.store import codec
from reverie_server.store.reader import Reader
from reverie_server.store.schema import (
    changes,
    contents,
    feedback,
    memories,
    project_aliases,
    projects,
    requests,
    revisions,
    sessions,
    tenants,
    terms,
    vectors,
)

# What a row of the log is about.
MEMORY, VECTORS, PROJECT, MERGE, TOKEN, TENANT = "memory", "vectors", "project", "merge", "token", "tenant"
FEEDBACK = "feedback"

_RETRY_WINDOW = 7 * clock.DAY
_TENANT: BindParameter[int] = bindparam("tenant")
_INSERTS = {table: insert(table) for table in changes.metadata.tables.values()}
_ADVANCE = update(tenants).where(tenants.c.id == _TENANT)
_REVISE = update(memories).where(memories.c.tenant_id == _TENANT, memories.c.key == bindparam("memory_key"))
_SESSION = (
    sessions.c.tenant_id == _TENANT,
    sessions.c.project_id == bindparam("of_project"),
    sessions.c.name == bindparam("of_name"),
)
_NEXT_POSITION = select(sessions.c.next_position).where(*_SESSION)
_MOVE_POSITION = update(sessions).where(*_SESSION)
_REQUEST = select(*requests.c["fingerprint", "outcomes"]).where(
    requests.c.tenant_id == _TENANT, requests.c.digest == bindparam("digest")
)
_AMONG: BindParameter[Any] = bindparam("values", expanding=True)
_CONTENT_KEYS = select(revisions.c.content_key).where(
    revisions.c.tenant_id == _TENANT, revisions.c.memory_key.in_(_AMONG)
)
_BLOBS = {
    table: select(table).where(table.c.tenant_id == _TENANT, table.c.content_key.in_(_AMONG))
    for table in (contents, terms, vectors, feedback)
}
_OVERWRITE = {table: update(table).where(table.c.id == bindparam("row")) for table in _BLOBS}
_EXPIRE = delete(requests).where(requests.c.tenant_id == _TENANT, requests.c.time < bindparam("before"))


class Transaction(Reader):
    """Memories and their blobs are buffered, so that a batch costs one statement for each table."""

    def __init__(self, connection: Connection, tenant: int, actor: str, position: int) -> None:
        super().__init__(connection, tenant)
        self.position = position
        self.time = clock.now()
        self._actor = actor
        self._change_set = position + 1
        self._buffered: dict[Table, list[dict[str, Any]]] = defaultdict(list)
        self._revised: list[dict[str, Any]] = []
        self._positions: dict[tuple[str, str], int] = {}
        self._blanked: list[int] = []
        self._links: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._saved: dict[int, Memory] = {}

    def memories(self, keys: Collection[int]) -> dict[int, Memory]:
        """With what this transaction has saved, which is still in the buffers."""
        saved = {key: self._saved[key] for key in keys if key in self._saved}
        return super().memories([key for key in keys if key not in saved]) | saved

    def memory(self, memory_id: str) -> Memory | None:
        memory = super().memory(memory_id)
        return memory and self._saved.get(memory.key, memory)

    def linked_to(self, memory: Memory, column: str) -> list[Memory]:
        stored = {each.key for each in super().linked_to(memory, column)}
        found = self.memories(stored | self._links[column, memory.id]).values()
        return [each for each in found if getattr(each, column) == memory.id]

    def save(self, memory: Memory, action: str, new_terms: tuple[str, bytes] | None = None) -> None:
        """Stores the next revision, and fills in the memory's keys. `new_terms` comes with new content."""
        is_new = memory.revision == 0
        position = self.log(MEMORY, action, memory.id, self.position + 1 if is_new else memory.key)
        memory.revision += 1
        memory.update_time = self.time
        if new_terms:
            memory.content_key = position
            self._add(contents, content_key=position, **codec.sealed(codec.pack_content(memory.content)))
            self._add(terms, content_key=position, stamp=new_terms[0], **codec.sealed(new_terms[1]))
        revised = {
            "revision": memory.revision,
            "content_key": memory.content_key,
            "kind": memory.kind,
            "state": memory.state,
            "importance": memory.importance,
            "event_time": clock.micros(memory.time),
            "event_offset": clock.offset(memory.time),
            "sensitivity": memory.sensitivity,
            "protected": memory.protected,
            "valid_to": memory.valid_to,
            "superseded_by": memory.superseded_by or None,
        }
        unversioned = {
            "author": memory.author,
            "origin": memory.origin,
            "state_time": memory.state_time,
            "edits": memory.edits or None,
            "edits_revision": memory.edits_revision,
            "holds": " ".join(memory.holds),
        }
        if is_new:
            memory.key, memory.create_time = position, self.time
            memory.position = self._take_position(memory.project_id, memory.session)
            source_id = memory.content.source_id
            self._add(
                memories,
                **revised,
                **unversioned,
                **{name: getattr(memory, name) for name in _FIXED},
                source_digest=codec.digest(source_id) if source_id else None,
            )
        else:
            self._revised.append(revised | unversioned | {"memory_key": memory.key, "update_time": self.time})
        self._add(revisions, memory_key=memory.key, change_set=self._change_set, action=action, **revised)
        self._saved[memory.key] = memory
        for column in ("superseded_by", "edits"):
            if other := getattr(memory, column):
                self._links[column, other].add(memory.key)

    def blank(self, memory: Memory) -> None:
        """Overwrites every revision's text, terms and vectors, and the questions voted on, at the commit."""
        self._blanked.append(memory.key)
        self.log(FEEDBACK, key=memory.key)

    def name_source(self, memory: Memory, source_id: str) -> None:
        self._update(memories, memories.c.key == memory.key, source_digest=codec.digest(source_id))

    def add_vote(self, memory: Memory, query: str, useful: bool) -> None:
        self.log(FEEDBACK, "vote", memory.id, memory.key)
        self._add(
            feedback,
            content_key=memory.key,
            **codec.sealed(json.dumps([query, useful], ensure_ascii=False).encode()),
        )

    def put_terms(self, stamp: str, by_content: Mapping[int, bytes]) -> None:
        self._replace(terms, stamp, by_content)

    def put_vectors(self, space: str, made: Mapping[int, tuple[int, bytes]]) -> None:
        """`made` maps a memory's key to the content key that was embedded, and its vectors."""
        self._replace(vectors, space, dict(made.values()))
        for key in made:
            self.log(VECTORS, key=key)

    def live_content_keys(self, keys: Collection[int]) -> dict[int, int]:
        query = select(*memories.c["key", "content_key"]).where(
            memories.c.tenant_id == self.tenant, memories.c.key.in_(keys), memories.c.state != ERASED
        )
        return {row.key: row.content_key for row in self.connection.execute(query)}

    def set_multilingual(self) -> None:
        self.log(TENANT)
        self.connection.execute(_ADVANCE, {"tenant": self.tenant, "multilingual": True})

    def add_project(self, project_id: str, name: str) -> None:
        self.log(PROJECT, "create", project_id)
        self._insert(projects, id=project_id, name=name)

    def rename_project(self, project_id: str, name: str) -> None:
        self.log(PROJECT, "rename", project_id)
        self._update(projects, projects.c.id == project_id, name=name)

    def set_project_sensitivity(self, project_id: str, sensitivity: int) -> None:
        self.log(PROJECT, "classify", project_id)
        self._update(projects, projects.c.id == project_id, sensitivity=sensitivity)

    def point_aliases(self, project_id: str, aliases: Collection[str]) -> None:
        self.drop_aliases(aliases)
        for alias in aliases:
            self._insert(project_aliases, alias=alias, project_id=project_id)

    def drop_aliases(self, aliases: Collection[str]) -> None:
        self.log(PROJECT)
        self._delete(project_aliases, project_aliases.c.alias.in_(aliases))

    def session_names(self, project_id: str) -> set[str]:
        query = select(sessions.c.name).where(
            sessions.c.tenant_id == self.tenant, sessions.c.project_id == project_id
        )
        return set(self.connection.scalars(query))

    def merge_project(self, source: str, target: str, renamed: Mapping[str, str]) -> None:
        """`renamed` has a new name for each session that both projects have, and one for "".

        That one receives the sessionless memories whose source ids the target also uses.
        """
        self.log(MERGE, "merge", source)
        other = memories.alias()
        taken = select(other.c.source_digest).where(
            other.c.tenant_id == self.tenant, other.c.project_id == target, other.c.session == ""
        )
        for old, new in renamed.items():
            moving = (memories.c.project_id == source) & (memories.c.session == old)
            self._update(
                memories, moving if old else moving & memories.c.source_digest.in_(taken), session=new
            )
            self._update(sessions, (sessions.c.project_id == source) & (sessions.c.name == old), name=new)
        for table in (sessions, memories, project_aliases):
            self._update(table, table.c.project_id == source, project_id=target)
        self._delete(projects, projects.c.id == source)

    def earlier_request(self, request_id: str) -> tuple[str, Any] | None:
        """The fingerprint and outcomes that were recorded under this id."""
        rows = self._rows(_REQUEST, digest=codec.digest(request_id))
        return (rows[0].fingerprint, json.loads(rows[0].outcomes)) if rows else None

    def record_request(self, request_id: str, fingerprint: str, outcomes: Any) -> None:
        self.connection.execute(_EXPIRE, {"tenant": self.tenant, "before": self.time - _RETRY_WINDOW})
        digest = codec.digest(request_id)
        self._add(
            requests, digest=digest, fingerprint=fingerprint, outcomes=json.dumps(outcomes), time=self.time
        )

    def finish(self) -> None:
        self._flush()
        content_keys = {key for (key,) in self._each(_CONTENT_KEYS, self._blanked)}
        for table in _BLOBS:
            self._zero(table, content_keys)
        scope = {"tenant": self.tenant}
        for (project_id, name), position in self._positions.items():
            session = {"of_project": project_id, "of_name": name, "next_position": position}
            self.connection.execute(_MOVE_POSITION, scope | session)
        if self.position >= self._change_set:
            self.connection.execute(_ADVANCE, scope | {"position": self.position})

    def log(self, subject: str, action: str = "", target: str = "", key: int = 0) -> int:
        """With an `action`, the row is part of the audit log."""
        self.position += 1
        when = {"position": self.position, "change_set": self._change_set, "time": self.time}
        self._add(changes, subject=subject, key=key, actor=self._actor, action=action, target=target, **when)
        return self.position

    def _flush(self) -> None:
        for table, rows in self._buffered.items():
            self.connection.execute(_INSERTS[table], rows)
        if self._revised:
            self.connection.execute(_REVISE, [row | {"tenant": self.tenant} for row in self._revised])

    def _take_position(self, project_id: str, session: str) -> int:
        if not session:
            return 0
        position = self._positions.get((project_id, session))
        if position is None:
            rows = self._rows(_NEXT_POSITION, of_project=project_id, of_name=session)
            position = rows[0].next_position if rows else 0
            if not rows:
                self._add(sessions, project_id=project_id, name=session, next_position=0)
        self._positions[project_id, session] = position + 1
        return position

    def _replace(self, table: Table, stamp: str, by_content: Mapping[int, bytes]) -> None:
        self._zero(table, by_content, stamp if table is vectors else None)
        for content_key, data in by_content.items():
            self._add(table, content_key=content_key, stamp=stamp, **codec.sealed(data))

    def _zero(self, table: Table, content_keys: Collection[int], only_stamp: str | None = None) -> None:
        """Keeps each row's length, and so its place. Without its stamp, no query finds the row again."""
        blanks = []
        for row in self._each(_BLOBS[table], content_keys):
            blank: dict[str, Any] = {"row": row.id, "data": bytes(len(row.data))}
            if "stamp" in table.c:
                blank["stamp"] = "-" * len(row.stamp.encode())
            if only_stamp is None or row.stamp == only_stamp:
                blanks.append(blank)
        if blanks:
            self.connection.execute(_OVERWRITE[table], blanks)

    def _add(self, table: Table, **values: Any) -> None:
        self._buffered[table].append(values | {"tenant_id": self.tenant})

    def _insert(self, table: Table, **values: Any) -> None:
        self.connection.execute(_INSERTS[table], values | {"tenant_id": self.tenant})

    def _update(self, table: Table, condition: Any, **values: Any) -> None:
        self.connection.execute(
            update(table).where(table.c.tenant_id == self.tenant, condition).values(values)
        )

    def _delete(self, table: Table, condition: Any) -> None:
        self.connection.execute(delete(table).where(table.c.tenant_id == self.tenant, condition))


_FIXED = ("key", "id", "project_id", "session", "position", "create_time", "update_time")
