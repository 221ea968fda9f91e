"""The way into the database: a reader or a transaction for one tenant."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import insert, select

from reverie_server.domain.principal import Principal
from reverie_server.store import tokens
from reverie_server.store.database import Database
from reverie_server.store.reader import Reader
from reverie_server.store.schema import tenants
from reverie_server.store.transaction import Transaction

PERSONAL_TENANT = 1


class Store:
    def __init__(self, path: Path, key: str | None = None) -> None:
        self.database = Database(path, key)
        self.on_commit: list[Callable[[], None]] = []
        self._writing = threading.Lock()
        with self.database.read() as connection:
            # This process is the only writer, so it always knows where each log ends.
            self._positions: dict[int, int] = {
                row.id: row.position for row in connection.execute(select(tenants))
            }
        if not self._positions:
            self.add_tenant("personal")

    def add_tenant(self, name: str) -> int:
        with self._writing:
            tenant = max(self._positions, default=0) + 1
            row = {
                "id": tenant,
                "name": name,
                "position": 0,
                "multilingual": False,
                "epoch": secrets.token_hex(8),
            }
            with self.database.write() as connection:
                connection.execute(insert(tenants), row)
            self._positions[tenant] = 0
        return tenant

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
        with self.database.read() as connection:
            return tokens.with_digest(connection, token_digest)
