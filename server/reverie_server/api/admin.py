"""AdminService's operations on the service and its projects."""

import math
import os
import threading
import time
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from reverie.v1 import admin_pb2 as pb
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.domain import clock, limits
from reverie_server.domain.access import Project, ProjectRef
from reverie_server.domain.errors import InvalidInputError
from reverie_server.domain.memory import (
    ACTIVE,
    ARCHIVED,
    FORGOTTEN,
    PENDING,
    SECRET,
    SENSITIVITIES,
    STATES,
    TRASHED,
)
from reverie_server.domain.principal import Principal
from reverie_server.index.backlog import Backlog
from reverie_server.index.indexes import Indexes
from reverie_server.index.models import Slot
from reverie_server.index.selection import Selection
from reverie_server.store.store import Store
from reverie_server.text.terms import fold
from reverie_server.write import projects
from reverie_server.write.writer import Writer


class AdminOperations:
    def __init__(
        self,
        store: Store,
        indexes: Indexes,
        selection: Selection,
        backlog: Backlog,
        writer: Writer,
        stop: threading.Event,
    ) -> None:
        self.address = self.tls_address = self.http_url = ""
        self._store, self._indexes, self._selection, self._backlog = store, indexes, selection, backlog
        self._writer, self._stop = writer, stop
        self._started = clock.moment(clock.now()).isoformat()
        self._version = version("reverie-memory")

    def status(self, caller: Caller, request: pb.StatusRequest) -> pb.StatusResponse:
        principal, tenant = caller.principal, caller.principal.tenant
        embedder, reranker = self._selection.wanted(tenant)
        backlog, seconds = self._backlog.size(tenant, replace(principal.scope(), with_archived=True))
        with self._indexes.current(tenant) as index:
            counts = {state: index.count(principal.scope(None, state)) for state in STATES}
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
            http_url=self.http_url,
            tls_address=self.tls_address,
            encrypted=self._store.database.is_encrypted,
            memories=counts[ACTIVE],
            pending=counts[PENDING],
            forgotten=counts[FORGOTTEN],
            archived=counts[ARCHIVED],
            trashed=counts[TRASHED],
            projects=len(self._projects(principal)),
            backlog=backlog,
            backlog_seconds=seconds,
            embedder=_model_status(embedder),
            reranker=_model_status(reranker),
            degraded=filter(
                None, (embedder.problem, reranker.problem, failing, meanwhile, self._writer.policy.problem)
            ),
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
        later = sorted(
            (fold(each.name), each) for each in self._projects(caller.principal) if fold(each.name) > after
        )
        token = later[size - 1][0].encode().hex() if len(later) > size else ""
        return pb.ListProjectsResponse(
            projects=[_project(each) for _, each in later[:size]], next_page_token=token
        )

    def rename_project(self, caller: Caller, request: pb.RenameProjectRequest) -> pb.RenameProjectResponse:
        principal = caller.principal
        seen = {project.id for project in self._projects(principal)}
        with self._store.write(principal.tenant, principal.name) as transaction:
            if projects.existing(transaction, principal, request.project) not in seen:
                raise projects.unknown(request.project)
            project_id = projects.rename(transaction, principal, request.project, request.name)
        return pb.RenameProjectResponse(project=self._described(principal, project_id))

    def merge_projects(self, caller: Caller, request: pb.MergeProjectsRequest) -> pb.MergeProjectsResponse:
        project_id = self._writer.merge_projects(caller.principal, request.source, request.target)
        return pb.MergeProjectsResponse(project=self._described(caller.principal, project_id))

    def classify_project(
        self, caller: Caller, request: pb.ClassifyProjectRequest
    ) -> pb.ClassifyProjectResponse:
        principal, sensitivity = caller.principal, messages.sensitivity("sensitivity", request.sensitivity)
        if sensitivity is None or not request.project:
            raise InvalidInputError("give a project and a sensitivity")
        with self._store.write(principal.tenant, principal.name) as transaction:
            project_id = projects.find_or_create(transaction, principal, ProjectRef(request.project))
            transaction.set_project_sensitivity(project_id, sensitivity)
        return pb.ClassifyProjectResponse(project=self._described(principal, project_id))

    def _projects(self, principal: Principal) -> list[Project]:
        """Below the top clearance, a project's existence could give a memory away."""
        with self._store.read(principal.tenant, snapshot=True) as reader:
            every = reader.projects()
        with self._indexes.current(principal.tenant) as index:
            sizes = index.project_sizes(principal.scope())
        return [
            replace(each, memories=sizes.get(each.id, 0))
            for each in every
            if principal.reaches(each.id)
            and (each.id in sizes or principal.clearance == SECRET or principal.projects)
        ]

    def _described(self, principal: Principal, project_id: str) -> pb.Project | None:
        return next((_project(each) for each in self._projects(principal) if each.id == project_id), None)


def _project(project: Project) -> pb.Project:
    aliases = set(project.aliases) - {f"id:{project.id}", f"name:{fold(project.name)}"}
    return pb.Project(
        id=project.id,
        name=project.name,
        aliases=sorted(aliases),
        memories=project.memories,
        sensitivity=SENSITIVITIES[project.sensitivity],
    )


def _model_status(slot: Slot[Any]) -> pb.ModelStatus:
    done, total = slot.progress
    return pb.ModelStatus(
        name=slot.name, state=slot.state, detail=slot.error, downloaded=done, download_size=total
    )
