"""Sensitivity, protection, supersession, review, bounded tokens and the audit log."""

import time
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_SENSITIVITY = ("sensitivity", sa.Integer, "1")
_STANDING = [
    _SENSITIVITY,
    ("protected", sa.Boolean, "0"),
    ("valid_to", sa.BigInteger, None),
    ("superseded_by", sa.Text, None),
]
# Name, type and default; a column without a default allows NULL.
_COLUMNS: dict[str, list[Any]] = {
    "tokens": [("expire_time", sa.BigInteger, None), ("parent", sa.BigInteger, "0"), ("bounds", sa.Text, "")],
    "projects": [_SENSITIVITY],
    "memories": [
        *_STANDING,
        ("state_time", sa.BigInteger, "0"),
        ("edits", sa.Text, None),
        ("edits_revision", sa.Integer, "0"),
        ("holds", sa.Text, ""),
    ],
    "revisions": [*_STANDING, ("action", sa.Text, "")],
    "changes": [("action", sa.Text, ""), ("target", sa.Text, "")],
}


def upgrade() -> None:
    for table, columns in _COLUMNS.items():
        for name, kind, default in columns:
            op.add_column(table, sa.Column(name, kind, nullable=default is None, server_default=default))
    op.drop_index("memories_by_source", "memories")
    op.create_index("memories_by_source", "memories", ["tenant_id", "source_digest", "project_id", "session"])
    for column in ("superseded_by", "edits"):
        present = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"memories_by_{column}",
            "memories",
            ["tenant_id", column],
            sqlite_where=present,
            postgresql_where=present,
        )

    # What is in the trash was promised no end, so its days start now.
    started = "UPDATE memories SET state_time = CASE state WHEN 'trashed' THEN :now ELSE create_time END"
    op.execute(sa.text(started).bindparams(now=time.time_ns() // 1000))
    op.execute(
        "UPDATE revisions SET action = CASE WHEN revision = 1 THEN 'create' WHEN"
        " state = 'trashed' THEN 'delete' "
        "WHEN state = 'erased' THEN 'erase' ELSE 'edit' END"
    )
    op.execute(
        "UPDATE changes SET "
        "target = (SELECT id FROM memories WHERE tenant_id = changes.tenant_id AND key = changes.key), "
        "action = (SELECT max(action) FROM revisions WHERE tenant_id = changes.tenant_id "
        "AND memory_key = changes.key AND change_set = changes.change_set) WHERE subject = 'memory'"
    )
