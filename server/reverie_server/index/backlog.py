"""The background thread that embeds whatever has no vectors yet, newest first."""

import logging
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from reverie_models import Embedder
from reverie_server.domain.access import Filter
from reverie_server.domain.errors import ReverieError
from reverie_server.index.arrays import Array, best
from reverie_server.index.columns import Rows
from reverie_server.index.embedding import embed_memories, space_of
from reverie_server.index.indexes import Indexes
from reverie_server.index.models import FAILED, OFF, READY, Models, describe
from reverie_server.index.selection import Selection
from reverie_server.store import maintenance
from reverie_server.store.store import Store

_log = logging.getLogger(__name__)
EVERYTHING = Filter(project_id=None, with_archived=True)
_CHUNKS_PER_COMMIT = 48
_LONGEST_PAUSE = 30.0
# Recalls go first, but a steady stream of them must not starve the backlog.
_LONGEST_YIELD = 0.05


class _Stopping(BaseException):
    """Passes through the handlers that catch a model's failures."""


class Backlog:
    def __init__(self, store: Store, indexes: Indexes, models: Models, selection: Selection) -> None:
        self.error = ""
        self._store, self._indexes, self._selection = store, indexes, selection
        self._changed = threading.Condition()
        self._work = threading.Event()
        self._urgent = threading.Event()
        self._stopping = False
        self._recalls = 0
        self._failed_rounds = 0
        self._failures: Counter[tuple[int, int]] = Counter()
        self._seconds_per_word = 0.0
        self._tidied: set[tuple[int, str]] = set()
        self._thread = threading.Thread(target=self._run, name="backlog", daemon=True)
        store.on_commit.append(self._work.set)
        models.on_change.append(self._model_changed)

    def start(self) -> None:
        self._work.set()
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._model_changed()
        # A remote model may hang; what it was embedding is simply embedded after the next start.
        self._thread.join(2)

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Holds embedding back while a recall runs."""
        with self._changed:
            self._recalls += 1
        try:
            yield
        finally:
            with self._changed:
                self._recalls -= 1
                self._changed.notify_all()

    def size(self, tenant: int, among: Filter = EVERYTHING) -> tuple[int, float]:
        """How many memories lack vectors, and how many seconds they may take."""
        slot = self._selection.serving(tenant).embedder
        if slot.state == OFF:
            return 0, 0.0
        with self._indexes.current(tenant, space_of(slot.model) if slot.model else None) as index:
            view = index.view(among)
            missing = view.unembedded if slot.model else view.members
            return len(missing), _work(index.rows, missing) * self._seconds_per_word

    def wait(self, tenant: int, keep_waiting: Callable[[], bool]) -> bool | None:
        """True once models and vectors are ready, False once a fresh try has failed, None if told to stop."""
        rounds = self._failed_rounds
        attempts: dict[object, int] = {}
        self._urgent.set()
        while True:
            slots = self._selection.wanted(tenant)
            for slot in slots:
                if slot not in attempts:
                    attempts[slot] = slot.attempts
                    slot.retry_now()
            failed = [slot for slot in slots if slot.state == FAILED and slot.attempts > attempts[slot]]
            serving = self._selection.serving(tenant).embedder
            settled = all(slot.state in (READY, OFF) or slot in failed for slot in slots)
            if settled and (serving is slots.embedder or slots.embedder in failed):
                if serving.state == FAILED or not self.size(tenant)[0]:
                    return not failed
                if self._failed_rounds > rounds + 1:
                    return False
                if self._failed_rounds > rounds:
                    self._urgent.set()
            if self._stopping or not keep_waiting():
                return None
            with self._changed:
                self._changed.wait(0.05)

    def _model_changed(self) -> None:
        self._work.set()
        self._urgent.set()
        with self._changed:
            self._changed.notify_all()

    def _run(self) -> None:
        if sys.platform == "linux":  # Elsewhere this would lower the whole process.
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), min(os.nice(0) + 5, 19))
        pause = 0.5
        while self._work.wait() and not self._stopping:
            self._work.clear()
            self._urgent.clear()
            try:
                outcomes = [self._step(tenant) for tenant in self._store.tenants()]
            except _Stopping:
                return
            except Exception as error:
                self._fail(error)
                outcomes = [False]
            if False in outcomes and True not in outcomes:
                self._failed_rounds += 1
            with self._changed:
                self._changed.notify_all()
            if True in outcomes:
                pause = 0.5
            elif False in outcomes:
                self._urgent.wait(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)
            else:
                self.error = ""
                self._failures.clear()
                continue
            self._work.set()

    def _step(self, tenant: int, *, only_short: bool = False) -> bool | None:
        """Embeds one batch. True if any of it was stored, None if there is nothing to do."""
        self._selection.wanted(tenant)
        slot = self._selection.serving(tenant).embedder
        embedder = slot.model
        if embedder is None:
            return None
        batch, work, is_long = self._next_batch(tenant, embedder, only_short)
        if not batch:
            if not only_short:
                self._drop_other_spaces(tenant, space_of(embedder)[0])
            return None
        began = time.monotonic()
        between_runs = self._let_short_ones_by if is_long else self._give_way
        failures = embed_memories(self._store, tenant, embedder, batch, between_runs)
        for key, error in failures.items():
            self._failures[tenant, key] += 1
            self._fail(error)
        if failures:
            slot.suspect()
        elif not is_long:
            rate = (time.monotonic() - began) / work
            self._seconds_per_word += (rate - self._seconds_per_word) * (0.1 if self._seconds_per_word else 1)
        return len(failures) < len(batch)

    def _next_batch(self, tenant: int, embedder: Embedder, only_short: bool) -> tuple[list[int], float, bool]:
        """Memory keys, how much work they are, and whether it is one memory too long for a batch.

        Those that failed come last and alone, to block no others.
        """
        room = max(_CHUNKS_PER_COMMIT, embedder.batch_size)
        with self._indexes.current(tenant, space_of(embedder)) as index:
            rows = index.rows
            missing = index.view(EVERYTHING).unembedded
            short = missing[rows.chunks[missing] <= room]
            missing = short if only_short or len(short) > len(self._failures) else missing
            newest = missing[best(rows.time[missing], room + len(self._failures))]
            failures = np.array([self._failures[tenant, key] for key in rows.key[newest].tolist()])
            chosen = newest[failures == 0]
            if not len(chosen) and not only_short:
                chosen = newest[failures.argsort(kind="stable")[:1]]
            chosen = chosen[: max(1, rows.chunks[chosen].cumsum().searchsorted(room, "right"))]
            return rows.key[chosen].tolist(), _work(rows, chosen), bool(rows.chunks[chosen].sum() > room)

    def _let_short_ones_by(self) -> None:
        """A very long text takes a minute, and what is written meanwhile should not wait for it."""
        self._give_way()
        while self._work.is_set():
            self._work.clear()
            for tenant in self._store.tenants():
                self._step(tenant, only_short=True)

    def _drop_other_spaces(self, tenant: int, space: str) -> None:
        if (tenant, space) not in self._tidied:
            with self._store.read(tenant) as reader:
                outdated = maintenance.vector_spaces(reader) - {space}
            if outdated:
                with self._store.write(tenant, "index") as transaction:
                    maintenance.drop_vectors(transaction, except_space=space)
                # Deleting moves other rows, whose stale copies no later erasure would find.
                self._store.database.compact()
            self._tidied.add((tenant, space))

    def _give_way(self) -> None:
        if self._stopping:
            raise _Stopping
        with self._changed:
            self._changed.wait_for(lambda: not self._recalls, _LONGEST_YIELD)

    def _fail(self, error: Exception) -> None:
        reason = str(error) if isinstance(error, ReverieError) else describe(error)
        if reason != self.error:
            _log.warning("embedding failed, and will be tried again: %s", reason)
        self.error = reason


def _work(rows: Rows, chosen: Array) -> float:
    """In words. Each run of the model also has a fixed cost."""
    return float(rows.words[chosen].sum() + 4 * rows.chunks[chosen].sum())
