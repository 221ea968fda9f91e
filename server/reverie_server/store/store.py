"""The way into the database: a reader or a transaction for one tenant."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import insert, select

from reverie_server.domain.access import Principal
from reverie_server.store.database import Database
from reverie_server.store.reader import Reader
from reverie_server.store.schema import tenants, tokens
from reverie_server.store.transaction import Transaction

PERSONAL_TENANT = 1


class Store:
    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self.on_commit: list[Callable[[], None]] = []
        self._writing = threading.Lock()
        with self.database.write() as connection:
            # This process is the only writer, so it always knows where each log ends.
            self._positions: dict[int, int] = {
                row.id: row.position for row in connection.execute(select(tenants))
            }
            if not self._positions:
                first = {"id": PERSONAL_TENANT, "name": "personal", "position": 0, "multilingual": False}
                connection.execute(insert(tenants), first | {"epoch": secrets.token_hex(8)})
                self._positions[PERSONAL_TENANT] = 0

    def tenants(self) -> list[int]:
        return list(self._positions)

    def position(self, tenant: int) -> int:
        """The end of the tenant's change log: no acknowledged write is beyond it."""
        return self._positions[tenant]

    @contextmanager
    def read(self, tenant: int, *, snapshot: bool = False) -> Iterator[Reader]:
        with self.database.read(snapshot=snapshot) as connection:
            yield Reader(connection, tenant)

    @contextmanager
    def write(self, tenant: int, actor: str) -> Iterator[Transaction]:
        with self._writing:
            with self.database.write() as connection:
                transaction = Transaction(connection, tenant, actor, self._positions[tenant])
                yield transaction
                transaction.finish()
            self._positions[tenant] = transaction.position
        for listener in self.on_commit:
            listener()

    def principal(self, token_digest: str) -> Principal | None:
        live = select(tokens).where(tokens.c.digest == token_digest, tokens.c.revoke_time.is_(None))
        with self.database.read() as connection:
            row = connection.execute(live).first()
        return Principal(row.tenant_id, row.role, row.name) if row else None
