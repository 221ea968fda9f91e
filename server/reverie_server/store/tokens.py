"""The rows of tokens. Only a token's hash is stored."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from reverie_server.domain.principal import Principal
from reverie_server.store.reader import Reader
from reverie_server.store.schema import tokens
from reverie_server.store.transaction import TOKEN, Transaction

_SETS = ("operations", "projects", "kinds")


def with_digest(connection: Connection, digest: str) -> Principal | None:
    row = connection.execute(select(tokens).where(tokens.c.digest == digest)).first()
    return _principal(row) if row else None


def of_tenant(reader: Reader) -> list[Principal]:
    """Oldest first, so that each comes after its issuer."""
    query = select(tokens).where(tokens.c.tenant_id == reader.tenant).order_by(tokens.c.key)
    return [_principal(row) for row in reader.connection.execute(query)]


def add(transaction: Transaction, digest: str, token: Principal) -> Principal:
    token = replace(token, key=transaction.log(TOKEN, "issue", token.name), create_time=transaction.time)
    bounds = {name: getattr(token, name) for name in (*_SETS, "clearance")}
    columns = {
        name: getattr(token, name) for name in ("key", "role", "name", "create_time", "expire_time", "parent")
    }
    transaction.connection.execute(
        insert(tokens).values(
            **columns,
            tenant_id=token.tenant,
            digest=digest,
            bounds=json.dumps(bounds, default=sorted) if token.parent else "",
        )
    )
    return token


def revoke(transaction: Transaction, revoked: Iterable[Principal]) -> None:
    for token in revoked:
        transaction.log(TOKEN, "revoke", token.name)
        this = (tokens.c.tenant_id == transaction.tenant, tokens.c.key == token.key)
        transaction.connection.execute(update(tokens).where(*this).values(revoke_time=transaction.time))


def _principal(row: Row[*tuple[Any, ...]]) -> Principal:
    bounds: dict[str, Any] = {
        name: frozenset(value) if isinstance(value, list) else value
        for name, value in json.loads(row.bounds or "{}").items()
    }
    columns = ("name", "key", "parent", "create_time", "expire_time", "revoke_time")
    return replace(
        Principal.built_in(row.tenant_id, row.role),
        **bounds,
        **{name: getattr(row, name) for name in columns},
    )
