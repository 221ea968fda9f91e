"""The blocking client. Every operation is written here, once."""

from collections.abc import Iterable, Mapping
from typing import Literal, Self, Unpack

import grpc

from reverie.access import AccessMethods
from reverie.channel import Channel
from reverie.connection import DEFAULT_TIMEOUT, Connection, channel_to_home
from reverie.errors import ReverieError, invalid
from reverie.lifecycle import LifecycleMethods
from reverie.listing import Listing
from reverie.messages import (
    Changes,
    Filters,
    Folder,
    Time,
    TurnFields,
    batches,
    build,
    changes,
    filter_of,
    new_request_id,
    place,
    reference,
)
from reverie.review import ReviewMethods
from reverie.v1 import admin_pb2, memory_pb2, recall_pb2
from reverie_base.home import Home
from reverie_base.launch import LaunchError, NotRunningError, find_service, wait_until_stopped

Role = Literal["owner", "agent"]


class Client(LifecycleMethods, ReviewMethods, AccessMethods):
    """Talks to the service of a home folder, starting it if need be, or to the one at `address`.

    A memory's project is `project` (a name or an id), or else the one that the folder `workspace` belongs
    to; with neither, it is global. `timeout` is a call's gRPC deadline, in seconds. Threads may share a
    client. Failed calls raise `ReverieError`.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        home: Folder | None = None,
        role: Role = "owner",
        start: bool = True,
        root_certificates: bytes | None = None,
    ) -> None:
        if address is not None and home is not None:
            raise invalid("give an address or a home, not both")
        self._home = Home(home) if address is None else None

        def open_channel() -> Channel:
            if self._home is None:
                return Channel(str(address), token, root_certificates)
            return channel_to_home(self._home, role, token, start=start)

        self._connection = Connection(open_channel, follow=address is None)
        self._role = role
        self._token = token

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the connection. The service keeps running."""
        self._connection.close()

    def remember(
        self,
        text: str,
        *,
        project: str | None = None,
        workspace: Folder | None = None,
        title: str | None = None,
        kind: str | None = None,
        tags: Iterable[str] | None = None,
        importance: int | None = None,
        session: str | None = None,
        speaker: str | None = None,
        time: Time | None = None,
        tz: str | None = None,
        source_id: str | int | None = None,
        metadata: Mapping[str, object] | None = None,
        sensitivity: str | None = None,
        protected: bool = False,
        request_id: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> memory_pb2.RememberResponse:
        """Offers one memory to the gates. The reply follows the commit, and says what became of it."""
        request = build(
            memory_pb2.RememberRequest,
            text=text,
            title=title,
            kind=kind,
            tags=tags,
            importance=importance,
            session=session,
            speaker=speaker,
            time=time,
            tz=tz,
            source_id=source_id,
            metadata=metadata,
            sensitivity=sensitivity,
            protected=protected,
            request_id=request_id or new_request_id(),
            **place(project, workspace),
        )
        return self._connection.call(lambda channel: channel.memory.Remember, request, timeout)

    def ingest(
        self,
        turns: Iterable[TurnFields],
        *,
        project: str | None = None,
        workspace: Folder | None = None,
        tz: str | None = None,
        request_id: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> memory_pb2.IngestResponse:
        """Stores turns: dicts of text and any of id, speaker, session, time, kind, title, tags and metadata.

        They go in batches, each a transaction with its own `timeout`. An error says how many were committed.
        """
        shared = build(memory_pb2.IngestRequest, tz=tz, **place(project, workspace))
        request_id = request_id or new_request_id()
        total = memory_pb2.IngestResponse()
        try:
            for number, batch in enumerate(batches(turns)):
                request = build(memory_pb2.IngestRequest, request_id=f"{request_id}:{number}")
                request.MergeFrom(shared)
                request.turns.extend(batch)
                reply = self._connection.call(lambda channel: channel.memory.Ingest, request, timeout)
                total.created += reply.created
                total.merged += reply.merged
                total.duplicate += reply.duplicate
                total.pending += reply.pending
                total.rejected += reply.rejected
                total.results.extend(reply.results)
        except BaseException as error:
            committed = len(total.results)
            progress = f"{committed} turns were committed before this"
            if isinstance(error, ReverieError):
                raise ReverieError(error.code(), f"{error.details()}; {progress}", committed) from error
            error.add_note(progress)
            raise
        return total

    def recall(
        self,
        query: str,
        *,
        project: str | None = None,
        workspace: Folder | None = None,
        all_projects: bool = False,
        limit: int | None = None,
        effort: str | None = None,
        min_relevance: float | None = None,
        now: Time | None = None,
        tz: str | None = None,
        as_of: Time | None = None,
        current_session: str | None = None,
        neighbours: int | None = None,
        explain: bool = False,
        include_archived: bool = False,
        timeout: float | None = DEFAULT_TIMEOUT,
        **filters: Unpack[Filters],
    ) -> recall_pb2.RecallResponse:
        """Finds the project's and the global memories that answer a plain question, best first."""
        request = build(
            recall_pb2.RecallRequest,
            query=query,
            all_projects=all_projects,
            filter=filter_of(filters),
            limit=limit,
            effort=effort,
            min_relevance=min_relevance,
            now=now,
            tz=tz,
            as_of=as_of,
            current_session=current_session,
            neighbours=neighbours,
            explain=explain,
            include_archived=include_archived,
            **place(project, workspace),
        )
        return self._connection.call(lambda channel: channel.recall.Recall, request, timeout)

    def feedback(
        self,
        id: str,
        query: str,
        *,
        useful: bool,
        request_id: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> recall_pb2.FeedbackResponse:
        """Says whether the memory was useful for the query, which moves it for similar ones."""
        ref = build(memory_pb2.MemoryRef, id=id)
        request = build(
            recall_pb2.FeedbackRequest,
            ref=ref,
            query=query,
            useful=useful,
            request_id=request_id or new_request_id(),
        )
        return self._connection.call(lambda channel: channel.recall.Feedback, request, timeout)

    def widen(
        self, id: str, neighbours: int = 2, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> memory_pb2.GetResponse:
        """Reads a turn with the turns `before` and `after` it."""
        request = build(memory_pb2.GetRequest, ref=build(memory_pb2.MemoryRef, id=id), neighbours=neighbours)
        return self._connection.call(lambda channel: channel.memory.Get, request, timeout)

    def get(
        self,
        id: str | None = None,
        *,
        source_id: str | int | None = None,
        session: str | None = None,
        project: str | None = None,
        workspace: Folder | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> memory_pb2.Memory:
        """Reads one memory, in any state."""
        request = memory_pb2.GetRequest(ref=reference(id, source_id, session, project, workspace))
        return self._connection.call(lambda channel: channel.memory.Get, request, timeout).memory

    def list(
        self,
        *,
        project: str | None = None,
        workspace: Folder | None = None,
        all_projects: bool = False,
        state: str | None = None,
        tz: str | None = None,
        page_size: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        **filters: Unpack[Filters],
    ) -> Listing:
        """Iterates over the project's and the global memories, newest first, fetching pages as needed."""
        request = build(
            memory_pb2.ListRequest,
            all_projects=all_projects,
            filter=filter_of(filters),
            state=state,
            tz=tz,
            page_size=page_size,
            **place(project, workspace),
        )
        return Listing(self._connection, request, timeout)

    def update(
        self,
        id: str | None = None,
        *,
        source_id: str | int | None = None,
        session: str | None = None,
        project: str | None = None,
        workspace: Folder | None = None,
        tz: str | None = None,
        etag: str | None = None,
        override: bool = False,
        request_id: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        **edits: Unpack[Changes],
    ) -> memory_pb2.UpdateResponse:
        """Changes the fields that are given; an empty value clears one. A stale `etag` fails with ABORTED."""
        request = build(
            memory_pb2.UpdateRequest,
            ref=reference(id, source_id, session, project, workspace),
            tz=tz,
            etag=etag,
            override=override,
            request_id=request_id or new_request_id(),
            **changes(edits),
        )
        return self._connection.call(lambda channel: channel.memory.Update, request, timeout)

    def status(self, *, timeout: float | None = DEFAULT_TIMEOUT) -> admin_pb2.StatusResponse:
        """Reports counts, the models' states and the backlog."""
        return self._connection.call(lambda channel: channel.admin.Status, admin_pb2.StatusRequest(), timeout)

    def wait_indexed(self, timeout: float | None = None) -> admin_pb2.WaitIndexedResponse:
        """Waits for the models and every memory's vectors. The reply says if that failed or timed out."""
        request = build(admin_pb2.WaitIndexedRequest, timeout_seconds=timeout)
        deadline = None if timeout is None else max(timeout, 0) + DEFAULT_TIMEOUT
        return self._connection.call(lambda channel: channel.admin.WaitIndexed, request, deadline)

    def stop(self, *, timeout: float | None = DEFAULT_TIMEOUT) -> admin_pb2.StopResponse:
        """Stops the service. A home's client waits until it has gone, and gets pid 0 if none was running."""
        if self._home is None:
            return self._connection.call(lambda channel: channel.admin.Stop, admin_pb2.StopRequest(), timeout)
        try:
            address = find_service(self._home, start=False)
            # A client of this one address cannot start, or stop, the service's successor.
            with Client(address, token=self._token or self._home.token(self._role)) as direct:
                reply = direct.stop(timeout=timeout)
            wait_until_stopped(self._home, address)
        except NotRunningError:
            return admin_pb2.StopResponse()
        except (LaunchError, OSError) as error:
            raise ReverieError(grpc.StatusCode.UNAVAILABLE, str(error)) from error
        return reply

    def list_projects(self, *, timeout: float | None = DEFAULT_TIMEOUT) -> admin_pb2.ListProjectsResponse:
        """Every project, by name, in one reply."""
        request = admin_pb2.ListProjectsRequest()
        return self._connection.call_all_pages(lambda channel: channel.admin.ListProjects, request, timeout)

    def rename_project(
        self, project: str, name: str, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> admin_pb2.RenameProjectResponse:
        """Renames a project. The old name keeps working until another project takes it."""
        request = build(admin_pb2.RenameProjectRequest, project=project, name=name)
        return self._connection.call(lambda channel: channel.admin.RenameProject, request, timeout)

    def merge_projects(
        self, source: str, target: str, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> admin_pb2.MergeProjectsResponse:
        """Moves the memories, names and repositories of `source` into `target`."""
        request = build(admin_pb2.MergeProjectsRequest, source=source, target=target)
        return self._connection.call(lambda channel: channel.admin.MergeProjects, request, timeout)

    def classify_project(
        self, project: str, sensitivity: str, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> admin_pb2.ClassifyProjectResponse:
        """Sets the sensitivity that the project's new memories get."""
        request = build(admin_pb2.ClassifyProjectRequest, project=project, sensitivity=sensitivity)
        return self._connection.call(lambda channel: channel.admin.ClassifyProject, request, timeout)
