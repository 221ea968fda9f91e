"""What a list or a recall may see, and the paging of lists."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Protocol

from reverie.v1 import memory_pb2 as pb
from reverie.v1.review_pb2 import ListProposalsRequest
from reverie_server.api import messages
from reverie_server.domain import clock, limits
from reverie_server.domain.access import Filter, ProjectRef
from reverie_server.domain.errors import InvalidInputError
from reverie_server.domain.memory import ACTIVE, GLOBAL, Memory
from reverie_server.domain.principal import Principal
from reverie_server.index.indexes import Indexes
from reverie_server.recall.hits import admits
from reverie_server.store.store import Store
from reverie_server.write import projects

_FETCHED_AT_ONCE = 50


class Scoped(messages.NamesProject, Protocol):
    @property
    def all_projects(self) -> bool: ...
    @property
    def filter(self) -> pb.Filter: ...
    @property
    def tz(self) -> str: ...


def read_scope(store: Store, principal: Principal, request: Scoped, state: str = ACTIVE) -> Filter:
    """A project that does not exist yet, or is not the caller's, has only the global memories."""
    ref = messages.project_ref(request)
    project_id: str | None = None
    if request.all_projects and ref.name:
        raise InvalidInputError("give either a project or all_projects, not both")
    if not request.all_projects:
        project_id = _project_id(store, principal.tenant, ref, store.position(principal.tenant))
        project_id = project_id if principal.reaches(project_id) else GLOBAL
    return messages.read_filter(request.filter, principal.scope(project_id, state), request.tz)


@lru_cache(maxsize=64)
def _project_id(store: Store, tenant: int, ref: ProjectRef, log_position: int) -> str:
    """Cached until the tenant's next change."""
    with store.read(tenant) as reader:
        return projects.find(reader, ref) or GLOBAL


class Page:
    """One page of a list. Iterate, telling `fits` each item's size; then read `next_token`."""

    def __init__(
        self,
        store: Store,
        indexes: Indexes,
        principal: Principal,
        request: pb.ListRequest | ListProposalsRequest,
        state: str,
    ) -> None:
        self._store, self._tenant = store, principal.tenant
        self._size = messages.bounded(request, "page_size", 100)
        self._wanted = read_scope(store, principal, request, state)
        self._room = limits.PAGE_BYTES
        self._last: Memory | None = None
        self._current: Memory | None = None
        self.next_token = ""
        after = self._place(request.page_token)
        with indexes.current(self._tenant) as index:
            view = index.view(self._wanted)
            self.total_size = len(view.members)
            self._keys = index.rows.key[view.newest(self._size + 1, after)].tolist()

    def __iter__(self) -> Iterator[Memory]:
        for number, memory in enumerate(fetch(self._store, self._tenant, self._keys)):
            self._last, self._current = self._current, memory
            if number == self._size:
                self._end()
            if self.next_token:
                return
            if admits(self._wanted, memory):
                yield memory

    def fits(self, size: int) -> bool:
        self._room -= size
        if self._room < 0 and self._last:
            self._end()
        return not self.next_token

    def _end(self) -> None:
        assert self._last
        # An id, since a key would tell how much has been written that the caller cannot see.
        self.next_token = self.next_token or f"{clock.micros(self._last.time):x}.{self._last.id}"

    def _place(self, token: str) -> tuple[int, int] | None:
        if not token:
            return None
        time, _, memory_id = token[:40].partition(".")
        with self._store.read(self._tenant) as reader:
            memory = reader.memory(memory_id)
        try:
            if memory:
                return int(time, 16), memory.key
        except ValueError:
            pass
        raise InvalidInputError("page_token is not one that this method gave")


def fetch(store: Store, tenant: int, keys: Sequence[int]) -> Iterator[Memory]:
    """In small batches, since long memories fill a page early."""
    for first in range(0, len(keys), _FETCHED_AT_ONCE):
        batch = keys[first : first + _FETCHED_AT_ONCE]
        with store.read(tenant) as reader:
            found = reader.memories(batch)
        yield from (found[key] for key in batch)
