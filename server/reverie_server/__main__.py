"""Runs the service in the foreground: `python -m reverie_server`."""

import gc
import logging
import signal
import socket
import sys
import threading
from typing import TYPE_CHECKING

from reverie_base import lock
from reverie_base.home import Home
from reverie_base.settings import Settings, SettingsError
from reverie_server.domain.errors import ReverieError

if TYPE_CHECKING:
    from reverie_server.app import Service

ALREADY_RUNNING = 3
_log = logging.getLogger("reverie")


def run(home: Home) -> int:
    """Serves until told to stop, and returns the exit code."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _log.setLevel(logging.INFO)
    try:
        settings = Settings(home)
        home.create()
        with lock.hold(home.lock):
            home.announcement.unlink(missing_ok=True)
            _serve(home, settings)
    except lock.LockHeldError:
        print(f"Another Reverie process holds the store in {home.path}.", file=sys.stderr)
        return ALREADY_RUNNING
    except (SettingsError, ReverieError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _serve(home: Home, settings: Settings) -> None:
    # Imported under the lock, so that the losers of a race to start leave at once.
    from reverie_server.app import Service

    # A busy background thread would otherwise hold each NumPy, SQLite and gRPC call up for 5 ms.
    sys.setswitchinterval(0.0002)
    # Spares every later collection a walk over all that was imported.
    gc.freeze()
    stop = threading.Event()
    _set_on_signal(stop)
    service = Service(home, settings, stop=stop)
    _log.info("serving %s on %s", home.path, service.address)
    try:
        if sys.stderr.isatty():
            _show_downloads(service)
        stop.wait()
    finally:
        service.close()
    _log.info("stopped")


def _set_on_signal(stop: threading.Event) -> None:
    """A signal may land on any thread, and a Python handler would wait for the sleeping main one."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach(), warn_on_full_buffer=False)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)

    def listen() -> None:
        while receiver.recv(1):
            stop.set()

    threading.Thread(target=listen, name="signals", daemon=True).start()


def _show_downloads(service: "Service") -> None:
    from tqdm import tqdm

    from reverie_server.index.models import DOWNLOADING, LOADING

    service.stop_requested.wait(0.5)
    for slot in service.models.slots():
        with tqdm(desc=slot.name, unit="B", unit_scale=True, delay=1, leave=False) as bar:
            while slot.state in (LOADING, DOWNLOADING) and not service.stop_requested.wait(0.1):
                done, bar.total = slot.progress
                bar.update(done - bar.n)


if __name__ == "__main__":
    sys.exit(run(Home()))
