"""The tables as they are now. A change here needs a migration; a test compares the two.

Keys are positions in the tenant's change log, and times are microseconds since 1970.

Only `contents`, `terms`, `vectors` and `feedback` hold words or anything made from them. Rows are appended in
rowid order, and erased by writing zeros of the same length: SQLite then never moves a row, which is how
stale copies would be left in its pages.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text, text

REVISION = "0002"

metadata = MetaData()


def _key(name: str, kind: Any = BigInteger) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any = BigInteger) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _defaulted(name: str, kind: Any, default: str) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def _sparse_index(column: str) -> Index:
    present = text(f"{column} IS NOT NULL")
    return Index(f"memories_by_{column}", "tenant_id", column, sqlite_where=present, postgresql_where=present)


def _standing() -> list[Column[Any]]:
    """What a memory and each of its revisions say of who may see it, and of what replaced it."""
    return [
        _defaulted("sensitivity", Integer, "1"),
        _defaulted("protected", Boolean, "0"),
        Column("valid_to", BigInteger),
        Column("superseded_by", Text),
    ]


def _appended(name: str, *columns: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        _required("tenant_id"),
        _required("content_key"),
        *columns,
        _required("data", LargeBinary),
        _required("checksum"),
        Index(f"{name}_by_content", "tenant_id", "content_key"),
    )


tenants = Table(
    "tenants",
    metadata,
    _key("id"),
    _required("name", Text),
    _required("position"),
    _required("epoch", Text),
    _required("multilingual", Boolean),
)

tokens = Table(
    "tokens",
    metadata,
    _key("tenant_id"),
    _key("key"),
    _required("digest", Text),
    _required("role", Text),
    _required("name", Text),
    _required("create_time"),
    Column("revoke_time", BigInteger),
    Column("expire_time", BigInteger),
    _defaulted("parent", BigInteger, "0"),
    # JSON: operations, clearance, projects and kinds. Empty for the home's own two.
    _defaulted("bounds", Text, ""),
    Index("tokens_by_digest", "digest", unique=True),
)

projects = Table(
    "projects",
    metadata,
    _key("tenant_id"),
    _key("id", Text),
    _required("name", Text),
    _defaulted("sensitivity", Integer, "1"),
)

# "name:<folded name>" for present and earlier names, "id:<id>" for merged projects, and workspace keys.
project_aliases = Table(
    "project_aliases",
    metadata,
    _key("tenant_id"),
    _key("alias", Text),
    _required("project_id", Text),
)

sessions = Table(
    "sessions",
    metadata,
    _key("tenant_id"),
    _key("project_id", Text),
    _key("name", Text),
    _required("next_position"),
)

memories = Table(
    "memories",
    metadata,
    _key("tenant_id"),
    _key("key"),
    _required("id", Text),
    _required("project_id", Text),
    _required("session", Text),
    _required("position"),
    Column("source_digest", Text),
    _required("kind", Text),
    _required("state", Text),
    _required("importance", Integer),
    _required("author", Text),
    _required("origin", Text),
    _required("event_time"),
    _required("event_offset", Integer),
    _required("create_time"),
    _required("update_time"),
    _required("revision", Integer),
    _required("content_key"),
    *_standing(),
    _defaulted("state_time", BigInteger, "0"),
    Column("edits", Text),
    _defaulted("edits_revision", Integer, "0"),
    _defaulted("holds", Text, ""),
    Index("memories_by_id", "tenant_id", "id", unique=True),
    # Not unique: a clash with a memory above the writer's clearance would give that memory away.
    Index("memories_by_source", "tenant_id", "source_digest", "project_id", "session"),
    _sparse_index("superseded_by"),
    _sparse_index("edits"),
)

revisions = Table(
    "revisions",
    metadata,
    _key("tenant_id"),
    _key("memory_key"),
    _key("revision", Integer),
    _required("change_set"),
    _required("content_key"),
    _required("kind", Text),
    _required("state", Text),
    _required("importance", Integer),
    _required("event_time"),
    _required("event_offset", Integer),
    *_standing(),
    _defaulted("action", Text, ""),
)

contents = _appended("contents")
terms = _appended("terms", _required("stamp", Text))
vectors = _appended("vectors", _required("stamp", Text))
# A question, and whether the memory was useful for it. `content_key` is the memory's own key.
feedback = _appended("feedback")

# `subject` is memory, vectors, feedback, project, merge, token or tenant.
# A change set is named by its first position. Rows with an `action` are the audit log, and `target` is an id.
changes = Table(
    "changes",
    metadata,
    _key("tenant_id"),
    _key("position"),
    _required("change_set"),
    _required("subject", Text),
    _required("key"),
    _required("actor", Text),
    _required("time"),
    _defaulted("action", Text, ""),
    _defaulted("target", Text, ""),
)

requests = Table(
    "requests",
    metadata,
    _key("tenant_id"),
    _key("digest", Text),
    _required("fingerprint", Text),
    _required("outcomes", Text),
    _required("time"),
    Index("requests_by_time", "tenant_id", "time"),
)
