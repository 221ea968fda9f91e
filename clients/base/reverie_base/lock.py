"""The lock that lets one process at a time hold a store. The system frees it when its holder dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int, shared: bool) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(descriptor: int, shared: bool) -> None:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)


class LockHeldError(Exception):
    """Another process holds the lock."""


@contextmanager
def hold(path: Path, *, wait: float = 0.5, shared: bool = False) -> Iterator[None]:
    """Holds the lock. The default wait outlasts another process's `is_held`."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    give_up = time.monotonic() + wait
    try:
        while True:
            try:
                _take(descriptor, shared)
                break
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= give_up:
                    raise LockHeldError(str(path)) from None
                time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)


def is_held(path: Path) -> bool:
    try:
        with hold(path, wait=0, shared=True):
            return False
    except FileNotFoundError:
        return False
    except LockHeldError:
        return True
