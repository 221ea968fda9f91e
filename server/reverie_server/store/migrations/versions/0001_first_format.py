"""The first format."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TYPES: dict[str, Any] = {"": sa.BigInteger, "int": sa.Integer, "text": sa.Text, "bytes": sa.LargeBinary}
_TYPES["bool"] = sa.Boolean
_BLOB = "tenant_id content_key {}data:bytes checksum"

# Table: (primary key, other columns). A column is name[:type], a 64-bit integer by default; ? allows NULL.
_TABLES = {
    "tenants": ("id", "name:text position epoch:text multilingual:bool"),
    "tokens": ("tenant_id key", "digest:text role:text name:text create_time ?revoke_time"),
    "projects": ("tenant_id id:text", "name:text"),
    "project_aliases": ("tenant_id alias:text", "project_id:text"),
    "sessions": ("tenant_id project_id:text name:text", "next_position"),
    "memories": (
        "tenant_id key",
        "id:text project_id:text session:text position ?source_digest:text kind:text state:text "
        "importance:int author:text origin:text event_time event_offset:int create_time update_time "
        "revision:int content_key",
    ),
    "revisions": (
        "tenant_id memory_key revision:int",
        "change_set content_key kind:text state:text importance:int event_time event_offset:int",
    ),
    "contents": ("", _BLOB.format("")),
    "terms": ("", _BLOB.format("stamp:text ")),
    "vectors": ("", _BLOB.format("stamp:text ")),
    "feedback": ("", _BLOB.format("")),
    "changes": ("tenant_id position", "change_set subject:text key actor:text time"),
    "requests": ("tenant_id digest:text", "fingerprint:text outcomes:text time"),
}


def _column(spec: str, **options: Any) -> sa.Column[Any]:
    name, _, kind = spec.lstrip("?").partition(":")
    return sa.Column(name, _TYPES[kind], nullable=spec.startswith("?"), **options)


def upgrade() -> None:
    for table, (key, others) in _TABLES.items():
        keys = [_column(spec, primary_key=True, autoincrement=False) for spec in key.split()]
        rowid = sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)
        op.create_table(table, *(keys or [rowid]), *map(_column, others.split()))
        if not keys:
            op.create_index(f"{table}_by_content", table, ["tenant_id", "content_key"])
    op.create_index("tokens_by_digest", "tokens", ["digest"], unique=True)
    op.create_index("memories_by_id", "memories", ["tenant_id", "id"], unique=True)
    op.create_index(
        "memories_by_source", "memories", ["tenant_id", "source_digest", "project_id", "session"], unique=True
    )
    op.create_index("requests_by_time", "requests", ["tenant_id", "time"])
