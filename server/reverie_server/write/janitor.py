"""Erases old trash, and turns past their retention."""

import logging
import threading
from dataclasses import replace

from reverie_server.domain import clock
from reverie_server.domain.errors import ReverieError
from reverie_server.domain.memory import ERASED, Written
from reverie_server.domain.principal import OWNER, Principal
from reverie_server.store.store import Store
from reverie_server.write.change import Change
from reverie_server.write.writer import Call, Writer

_log = logging.getLogger(__name__)
_AT_ONCE = 200
_EVERY_SECONDS = 3600


class Janitor:
    """Sweeps at the start and every hour. 0 days means for ever."""

    def __init__(self, store: Store, writer: Writer, trash_days: int, turn_days: int) -> None:
        self._store, self._writer = store, writer
        self._days = (trash_days, turn_days)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="janitor", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def sweep(self, now: int) -> None:
        trashed_before, turns_before = (now - days * clock.DAY if days else 0 for days in self._days)

        def erase_some(change: Change) -> list[Written]:
            transaction = change.transaction
            due = transaction.memories(transaction.expired(trashed_before, turns_before, _AT_ONCE)).values()
            for memory in due:
                if memory.id not in change.erased:
                    change.erase(memory, "expire")
            return [Written(ERASED, memory) for memory in due]

        for tenant in self._store.tenants():
            call = Call(replace(Principal.built_in(tenant, OWNER), name="service"))
            # Looked for first, so that a large store's scan does not hold up writes for nothing.
            with self._store.read(tenant) as reader:
                due = bool(reader.expired(trashed_before, turns_before, 1))
            while due and not self._stopping.is_set():
                due = bool(self._writer.once(call, erase_some))

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self.sweep(clock.now())
            except ReverieError as error:
                _log.warning("old trash could not be erased, and will be tried again: %s", error)
            self._stopping.wait(_EVERY_SECONDS)
