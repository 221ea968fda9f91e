"""AdminService's operations."""

import math
import os
import threading
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from reverie.v1 import admin_pb2 as pb
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.domain import clock, limits
from reverie_server.domain.access import Filter, Project
from reverie_server.domain.errors import InvalidInputError
from reverie_server.domain.memory import ACTIVE, TRASHED
from reverie_server.index.backlog import Backlog
from reverie_server.index.indexes import Indexes
from reverie_server.index.models import Slot
from reverie_server.index.selection import Selection
from reverie_server.store.store import Store
from reverie_server.store.transaction import Transaction
from reverie_server.text.terms import fold
from reverie_server.write import projects


class AdminOperations:
    def __init__(
        self, store: Store, indexes: Indexes, selection: Selection, backlog: Backlog, stop: threading.Event
    ) -> None:
        self.address = ""
        self._store, self._indexes, self._selection, self._backlog = store, indexes, selection, backlog
        self._stop = stop
        self._started = clock.moment(clock.now()).isoformat()
        self._version = version("reverie-memory")

    def status(self, caller: Caller, request: pb.StatusRequest) -> pb.StatusResponse:
        tenant = caller.principal.tenant
        embedder, reranker = self._selection.wanted(tenant)
        backlog, seconds = self._backlog.size(tenant)
        with self._indexes.current(tenant) as index:
            active, trashed = (len(index.view(Filter(None, state)).members) for state in (ACTIVE, TRASHED))
        with self._store.read(tenant) as reader:
            project_count = reader.project_count()
        failing = f"vectors: {self._backlog.error}" if backlog and self._backlog.error else ""
        serving = self._selection.serving(tenant).embedder
        meanwhile = (
            f"embedder: {serving.name} serves meanwhile" if serving is not embedder and serving.model else ""
        )
        return pb.StatusResponse(
            version=self._version,
            pid=os.getpid(),
            address=self.address,
            start_time=self._started,
            memories=active,
            trashed=trashed,
            projects=project_count,
            backlog=backlog,
            backlog_seconds=seconds,
            embedder=_model_status(embedder),
            reranker=_model_status(reranker),
            degraded=filter(None, (embedder.problem, reranker.problem, failing, meanwhile)),
        )

    def wait_indexed(self, caller: Caller, request: pb.WaitIndexedRequest) -> pb.WaitIndexedResponse:
        seconds = request.timeout_seconds if request.HasField("timeout_seconds") else math.inf
        limits.check_range("timeout_seconds", seconds, 0, math.inf)
        until = time.monotonic() + seconds
        complete = self._backlog.wait(
            caller.principal.tenant,
            lambda: time.monotonic() < until and caller.is_waiting() and not self._stop.is_set(),
        )
        status = self.status(caller, pb.StatusRequest())
        return pb.WaitIndexedResponse(
            complete=bool(complete),
            timed_out=complete is None,
            backlog=status.backlog,
            degraded=status.degraded,
        )

    def stop(self, caller: Caller, request: pb.StopRequest) -> pb.StopResponse:
        self._stop.set()
        return pb.StopResponse(pid=os.getpid())

    def list_projects(self, caller: Caller, request: pb.ListProjectsRequest) -> pb.ListProjectsResponse:
        size = messages.bounded(request, "page_size", 100)
        try:
            after = bytes.fromhex(request.page_token).decode()
        except ValueError:
            raise InvalidInputError("page_token is not one that ListProjects gave") from None
        with self._store.read(caller.principal.tenant, snapshot=True) as reader:
            later = sorted((fold(each.name), each) for each in reader.projects() if fold(each.name) > after)
        token = later[size - 1][0].encode().hex() if len(later) > size else ""
        return pb.ListProjectsResponse(
            projects=[_project(each) for _, each in later[:size]], next_page_token=token
        )

    def rename_project(self, caller: Caller, request: pb.RenameProjectRequest) -> pb.RenameProjectResponse:
        return pb.RenameProjectResponse(
            project=self._change(caller, projects.rename, request.project, request.name)
        )

    def merge_projects(self, caller: Caller, request: pb.MergeProjectsRequest) -> pb.MergeProjectsResponse:
        return pb.MergeProjectsResponse(
            project=self._change(caller, projects.merge, request.source, request.target)
        )

    def _change(
        self, caller: Caller, change: Callable[[Transaction, str, str], str], *names: str
    ) -> pb.Project:
        with self._store.write(caller.principal.tenant, caller.principal.name) as transaction:
            project_id = change(transaction, *names)
            return next(_project(each) for each in transaction.projects() if each.id == project_id)


def _project(project: Project) -> pb.Project:
    aliases = set(project.aliases) - {f"id:{project.id}", f"name:{fold(project.name)}"}
    return pb.Project(id=project.id, name=project.name, aliases=sorted(aliases), memories=project.memories)


def _model_status(slot: Slot[Any]) -> pb.ModelStatus:
    done, total = slot.progress
    return pb.ModelStatus(
        name=slot.name, state=slot.state, detail=slot.error, downloaded=done, download_size=total
    )
