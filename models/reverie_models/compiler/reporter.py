"""The compiler's line to its parent."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_BEAT_SECONDS = 0.1


class Reporter:
    """Writes progress to stdout on a steady beat.

    A write fails once the parent is gone, which ends this process on every operating system. The
    same thread ends a download that has gone silent, wherever the hub's client is stuck.
    """

    def __init__(self) -> None:
        self.done = 0
        self.total = 0
        self._last_sign_of_life = time.monotonic()
        self._patience: tuple[float, str] | None = None
        self._writing = threading.Lock()
        threading.Thread(target=self._beat, daemon=True).start()

    def advance(self, count: int = 0) -> None:
        self.done += count
        self._last_sign_of_life = time.monotonic()

    @contextmanager
    def patience(self, seconds: float, error: str) -> Iterator[None]:
        """Inside, exit with the error if `advance` is not called for so long."""
        self.advance()
        self._patience = (seconds, error)
        try:
            yield
        finally:
            self._patience = None

    def exit(self, error: str | None = None) -> NoReturn:
        self._report(error)
        os._exit(1 if error else 0)

    def _beat(self) -> None:
        while True:
            self._report(None)
            time.sleep(_BEAT_SECONDS)
            patience = self._patience
            if patience and time.monotonic() - self._last_sign_of_life > patience[0]:
                self.exit(patience[1])

    def _report(self, error: str | None) -> None:
        line = json.dumps({"done": min(self.done, self.total), "total": self.total, "error": error})
        try:
            with self._writing:
                os.write(sys.stdout.fileno(), f"{line}\n".encode())
        except OSError:
            os._exit(1)
