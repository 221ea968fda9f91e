"""Loads each tenant's index on first use, and follows the change log."""

import contextlib
import itertools
import logging
import threading
from collections.abc import Collection, Iterator

from reverie_server.domain.errors import StorageFullError
from reverie_server.index.tenant import TenantIndex
from reverie_server.store.reader import Reader
from reverie_server.store.store import Store
from reverie_server.store.transaction import FEEDBACK, MEMORY, MERGE, VECTORS
from reverie_server.text.analysis import ANALYSER, Analysis, analyse

_log = logging.getLogger(__name__)
_BATCH = 2000


class Follower:
    """One tenant's index, and its place in the log."""

    def __init__(self, store: Store, tenant: int) -> None:
        self.lock = threading.RLock()
        self.index = TenantIndex()
        self._store = store
        self._tenant = tenant
        self._position: int | None = None
        self._remade: dict[int, tuple[int, bytes]] = {}

    def catch_up(self, space: tuple[str, int] | None) -> None:
        held = self.index.vectors
        new_space = space if space and (held is None or held.space != space[0]) else None
        if self._position == self._store.position(self._tenant) and not new_space:
            return
        # Until this succeeds the index may be half changed, so a failure means loading afresh.
        position, self._position = self._position, None
        with self._store.read(self._tenant, snapshot=True) as reader:
            changes = [] if position is None else reader.changes(position)
            if position is None or self.index.is_mostly_gone or any(row[1] == MERGE for row in changes):
                self.index = TenantIndex()
                self._add(reader, None)
                self.index.votes.replace((), reader.votes())
                new_space = space or ((held.space, held.dimensions) if held else None)
            else:
                changed = {key for _, subject, key in changes if subject == MEMORY}
                embedded = {key for _, subject, key in changes if subject == VECTORS}
                if changed:
                    self.index.remove(changed)
                    self._add(reader, sorted(changed))
                if voted := {key for _, subject, key in changes if subject == FEEDBACK}:
                    self.index.votes.replace(voted, reader.votes(voted))
                if held and not new_space:
                    self.index.add_vectors(reader.vectors(held.space, changed | embedded))
            if new_space:
                self.index.use_space(*new_space)
                self.index.add_vectors(reader.vectors(new_space[0]))
            self._position = reader.log_end()
        self._keep_remade_terms()

    def _add(self, reader: Reader, keys: Collection[int] | None) -> None:
        entries = reader.entries(ANALYSER, keys)
        while batch := list(itertools.islice(entries, _BATCH)):
            remade = {}
            for key, memory in reader.memories([entry.key for entry in batch if not entry.terms]).items():
                remade[key] = analyse(memory.content, memory.time, memory.kind).pack()
                self._remade[key] = (memory.content_key, remade[key])
            batch = [entry for entry in batch if entry.terms or entry.key in remade]
            self.index.add(batch, [Analysis.unpack(entry.terms or remade[entry.key]) for entry in batch])

    def _keep_remade_terms(self) -> None:
        """Saves terms that were missing, outdated or damaged, unless the disk is full."""
        remade, self._remade = self._remade, {}
        if remade:
            _log.warning("made the terms of %d memories again from their text", len(remade))
        keys = iter(remade)
        while batch := list(itertools.islice(keys, _BATCH)):
            with (
                contextlib.suppress(StorageFullError),
                self._store.write(self._tenant, "index") as transaction,
            ):
                live = transaction.live_content_keys(batch)
                current = (remade[key] for key in batch if live.get(key) == remade[key][0])
                transaction.put_terms(ANALYSER, dict(current))


class Indexes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._followers: dict[int, Follower] = {}

    @contextlib.contextmanager
    def current(self, tenant: int, space: tuple[str, int] | None = None) -> Iterator[TenantIndex]:
        """The index with every acknowledged write in it, for this thread alone.

        `space` is the name and width of the vectors to hold; without it, the ones held stay.
        """
        follower = self._follower(tenant)
        with follower.lock:
            follower.catch_up(space)
            yield follower.index

    def _follower(self, tenant: int) -> Follower:
        return self._followers.get(tenant) or self._followers.setdefault(
            tenant, Follower(self._store, tenant)
        )
