"""Finds a home's service, or starts one in the background."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

from reverie_base.home import Home
from reverie_base.lock import LockHeldError, hold, is_held

_START_SECONDS = 120.0
_BUSY_SECONDS = 10.0
_STOP_SECONDS = 60.0
_POLL_SECONDS = 0.02
_EXIT_LOCK_HELD = 3

if sys.platform == "win32":
    _DETACHED = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _DETACHED = 0


class LaunchError(Exception):
    """The service cannot be reached, started or stopped."""


class NotRunningError(LaunchError):
    """No service runs, and none was to be started."""


def running_address(home: Home) -> str | None:
    """Where the service listens, if it is serving now."""
    return home.announced_address() if is_held(home.lock) else None


def find_service(home: Home, *, start: bool = True) -> str:
    """The service's address. Waits for one that is starting, and with `start` starts one if need be."""
    try:
        if address := running_address(home):
            return address
        if start:
            return _start_unless_running(home)
        if address := _wait_for_holder(home):
            return address
    except OSError as error:
        raise LaunchError(f"cannot use the home folder {home.path}: {error}") from error
    raise NotRunningError(f"no service is running for {home.path}")


def wait_until_stopped(home: Home, address: str) -> None:
    """Waits until the service at `address` has let go of the store."""
    give_up = time.monotonic() + _STOP_SECONDS
    while is_held(home.lock) and home.announced_address() in (address, None):
        if time.monotonic() > give_up:
            raise LaunchError(f"the service is still stopping after {_STOP_SECONDS:.0f} s; see {home.log}")
        time.sleep(_POLL_SECONDS)


def _start_unless_running(home: Home) -> str:
    home.create()
    busy_since = time.monotonic()
    try:
        # Clients take turns, so that those who come second find the first one's service.
        with hold(home.path / "launch.lock", wait=_START_SECONDS):
            while not (address := _wait_for_holder(home, busy_since) or _start(home)):
                busy_since = time.monotonic()
            return address
    except LockHeldError:
        raise LaunchError(f"another client is still starting the service; see {home.log}") from None


def _wait_for_holder(home: Home, since: float | None = None) -> str | None:
    """The address of whoever holds the store, once it has one. None when the store is free."""
    give_up = (since or time.monotonic()) + _BUSY_SECONDS
    while is_held(home.lock):
        if address := home.announced_address():
            return address
        if time.monotonic() > give_up:
            raise LaunchError(
                f"the store in {home.path} is held by `reverie reindex`, `reverie check`, or a service that "
                "is slow to start or stop; try again when it has finished"
            )
        time.sleep(_POLL_SECONDS)
    return None


def _start(home: Home) -> str | None:
    """Starts a service and returns its address. None if another process took the store first."""
    with suppress(LockHeldError), hold(home.lock, wait=0, shared=True):
        # Otherwise a dead service's address would pass for the new one's as it takes the lock.
        home.announcement.unlink(missing_ok=True)
    with home.log.open("ab") as log:
        log_start = log.tell()
        service = subprocess.Popen(
            [sys.executable, "-P", "-m", "reverie_server"],
            cwd=home.path,
            env={**os.environ, "REVERIE_HOME": str(home.path), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=_DETACHED,
        )
    threading.Thread(target=service.wait, name="reverie-reaper", daemon=True).start()
    give_up = time.monotonic() + _START_SECONDS
    while not (address := running_address(home)):
        if service.returncode == _EXIT_LOCK_HELD:
            return None
        if service.returncode is not None:
            reason = _last_log_line(home, log_start) or f"it exited with code {service.returncode}"
            raise LaunchError(f"the service could not start: {reason} (log: {home.log})")
        if time.monotonic() > give_up:
            raise LaunchError(f"the service is still starting after {_START_SECONDS:.0f} s; see {home.log}")
        time.sleep(_POLL_SECONDS)
    return address


def _last_log_line(home: Home, start: int) -> str:
    with home.log.open("rb") as log:
        log.seek(start)
        return log.read().decode(errors="replace").strip().rpartition("\n")[2]
