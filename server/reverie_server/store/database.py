"""The embedded database: connections, migration, and what only SQLite needs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, QueuePool, create_engine, inspect
from sqlalchemy.exc import DBAPIError
from sqlcipher3 import dbapi2

from reverie_server.domain.errors import (
    ReverieError,
    StorageFullError,
    StoreDamagedError,
    UnavailableError,
    WrongStateError,
)
from reverie_server.store import cipher, schema

_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "journal_size_limit = 8388608")
_IDLE_READERS = 4


class Database:
    """One connection writes and checkpoints; any number read."""

    def __init__(self, path: Path, key: str | None = None) -> None:
        self._path = path
        self._key = cipher.raw_key(key, cipher.salt_of(path)) if key else None
        self.is_encrypted = bool(key)
        self._writing = threading.RLock()
        self._engine = self._open_engine()
        self._readers: list[Connection] = []
        path.touch(mode=0o600)
        if self._key:
            cipher.verify(path, self._key)
        with _explained():
            self._writer = self._engine.connect()
            for pragma in _PRAGMAS:
                self._writer.exec_driver_sql(f"PRAGMA {pragma}")
        self._migrate()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends."""
        with self._writing, _explained():
            try:
                self._writer.exec_driver_sql("BEGIN IMMEDIATE")
                yield self._writer
                self._writer.commit()
            except BaseException:
                self._writer.rollback()
                # SQLAlchemy forgets a transaction whose commit failed, though SQLite may not have.
                self._writer.connection.rollback()
                raise

    @contextmanager
    def read(self, *, snapshot: bool = False) -> Iterator[Connection]:
        """With `snapshot`, every statement sees the same commit."""
        with _explained():
            try:
                # Reusing a connection skips the pool's bookkeeping, a tenth of a recall's time.
                connection = self._readers.pop()
            except IndexError:
                connection = self._engine.connect()
            try:
                if snapshot:
                    connection.exec_driver_sql("BEGIN")
                yield connection
            finally:
                if snapshot:
                    connection.rollback()
                if len(self._readers) < _IDLE_READERS:
                    self._readers.append(connection)
                else:
                    connection.close()

    def flush_journal(self) -> None:
        """Empties the write-ahead log, where overwritten bytes live on. Waits for readers."""
        busy, _, _ = self._alone("PRAGMA wal_checkpoint(TRUNCATE)")[0]
        if busy:
            raise UnavailableError("a long read kept erased text in the journal; erase again to finish")

    def compact(self) -> None:
        self._alone("VACUUM")
        self.flush_journal()

    def damage(self) -> list[str]:
        return [line for (line,) in self._alone("PRAGMA integrity_check(20)") if line != "ok"]

    def close(self) -> None:
        with self._writing:
            for connection in (*self._readers, self._writer):
                connection.close()
            self._engine.dispose()

    def _alone(self, statement: str) -> list[Any]:
        """Runs what SQLite refuses inside a transaction."""
        with self._writing, _explained():
            result = self._writer.exec_driver_sql(statement)
            return list(result) if result.returns_rows else []

    def _open_engine(self) -> Engine:
        # Parameters are users' text, and would otherwise reach the log with any SQL error.
        return create_engine(
            "sqlite://",
            module=dbapi2,
            creator=lambda: cipher.connect(self._path, self._key),
            poolclass=QueuePool,
            max_overflow=-1,
            hide_parameters=True,
        )

    def _migrate(self) -> None:
        with self.write() as connection:
            found = None
            if inspect(connection).has_table("alembic_version"):
                found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
            if found == schema.REVISION:
                return
            if found and found > schema.REVISION:
                raise WrongStateError(
                    f"the store has format {found}, from a newer Reverie; upgrade to open it"
                )
            # Alembic costs memory and start-up time, and is seldom needed.
            from alembic import command, config

            settings = config.Config(attributes={"connection": connection})
            folder = Path(__file__).with_name("migrations")
            settings.set_main_option("script_location", str(folder).replace("%", "%%"))
            command.upgrade(settings, "head")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        if explanation := _explanation(str(error.orig)):
            raise explanation from error
        raise


def _explanation(message: str) -> ReverieError | None:
    if "disk is full" in message:
        return StorageFullError("the disk is full, so nothing was changed; free some space and try again")
    if "I/O error" in message or "unable to open" in message or "readonly" in message:
        return StorageFullError(f"nothing was changed ({message}); check the disk's space, quota and access")
    if "malformed" in message or "not a database" in message:
        return StoreDamagedError(f"the database file is damaged ({message}); run `reverie check`")
    return None
