"""The database file's encryption, which is SQLCipher's, and the changing of its key."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sqlcipher3 import dbapi2

from reverie_server.domain.errors import StorageFullError, StoreDamagedError, WrongKeyError

_PLAIN_HEADER = b"SQLite format 3\0"
_PAGE_BYTES = 4096


def salt_of(path: Path) -> bytes | None:
    """An encrypted file begins with its salt. None for any other file."""
    if not path.exists() or path.stat().st_size % _PAGE_BYTES:
        return None
    with path.open("rb") as file:
        head = file.read(len(_PLAIN_HEADER))
    return head if head not in (b"", _PLAIN_HEADER) else None


def raw_key(passphrase: str, salt: bytes | None) -> str:
    """Derived as SQLCipher 4 does, but once rather than for each connection. No salt means a new file."""
    salt = salt or os.urandom(len(_PLAIN_HEADER))
    key = hashlib.pbkdf2_hmac("sha512", os.fsencode(passphrase), salt, 256_000, 32)
    return f"x'{key.hex()}{salt.hex()}'"


def connect(path: Path, raw: str | None) -> Any:
    connection = dbapi2.connect(path, isolation_level=None, check_same_thread=False, timeout=30)
    if raw:
        connection.execute("PRAGMA cipher_log_level = NONE")
        connection.execute(f'PRAGMA key = "{raw}"')
        connection.execute("PRAGMA temp_store = MEMORY")
    return connection


def verify(path: Path, raw: str) -> None:
    try:
        with contextlib.closing(connect(path, raw)) as connection:
            connection.execute("SELECT count(*) FROM sqlite_master")
    except dbapi2.DatabaseError as error:
        if "not a database" in str(error):
            raise WrongKeyError(f"this is not the key of {path}; nothing was changed") from None


def rewrite(path: Path, old: str | None, new: str | None, before_switch: Callable[[Path], None]) -> None:
    """Copies the closed database under another passphrase, or none, and swaps the copy in.

    A kill at any moment leaves one whole database. `before_switch` is given the finished copy.
    """
    copy = path.with_suffix(".rekeyed")
    raw = raw_key(new, None) if new else None
    copy.unlink(missing_ok=True)
    copy.touch(mode=0o600)
    try:
        _export(path, raw_key(old, salt_of(path)) if old else None, copy, raw)
        before_switch(copy)
        # Still open, the old file can be overwritten after it has lost its name. Windows refuses that.
        with path.open("r+b") if os.name == "posix" else contextlib.nullcontext() as previous:
            copy.replace(path)
            if previous:
                _sync(path.parent)
                for _ in range(0, os.fstat(previous.fileno()).st_size, 1 << 20):
                    previous.write(bytes(1 << 20))
                previous.flush()
                os.fsync(previous.fileno())
    finally:
        copy.unlink(missing_ok=True)


def _export(path: Path, old: str | None, copy: Path, new: str | None) -> None:
    try:
        with contextlib.closing(connect(path, old)) as source:
            source.execute("ATTACH DATABASE ? AS copy KEY ?", (str(copy), new or ""))
            source.execute("SELECT sqlcipher_export('copy')")
        with contextlib.closing(connect(copy, new)) as result:
            if result.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise StoreDamagedError("the copy is not sound, so nothing was changed; run `reverie check`")
    except dbapi2.DatabaseError as error:
        raise StorageFullError(f"the store could not be copied ({error}), so nothing was changed") from None


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
