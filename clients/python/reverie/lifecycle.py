"""The client's methods that hide, delete and bring back memories."""

from typing import Unpack

from reverie.connection import DEFAULT_TIMEOUT, Connection
from reverie.messages import Filters, Folder, Target, build, filter_of, new_request_id, place, targeted
from reverie.v1 import memory_pb2 as pb


class LifecycleMethods:
    _connection: Connection

    def delete(
        self,
        id: str | None = None,
        *,
        erase: bool = False,
        timeout: float | None = DEFAULT_TIMEOUT,
        **target: Unpack[Target],
    ) -> pb.DeleteResponse:
        """Moves a memory to the trash. `erase` destroys it for good, and needs the owner's token."""
        request = build(pb.DeleteRequest, erase=erase, **targeted(id, target))
        return self._connection.call(lambda channel: channel.memory.Delete, request, timeout)

    def forget(
        self, id: str | None = None, *, timeout: float | None = DEFAULT_TIMEOUT, **target: Unpack[Target]
    ) -> pb.ForgetResponse:
        """Hides a memory from every recall, and keeps it."""
        request = build(pb.ForgetRequest, **targeted(id, target))
        return self._connection.call(lambda channel: channel.memory.Forget, request, timeout)

    def archive(
        self, id: str | None = None, *, timeout: float | None = DEFAULT_TIMEOUT, **target: Unpack[Target]
    ) -> pb.ArchiveResponse:
        """Hides a memory from recalls without `include_archived`."""
        request = build(pb.ArchiveRequest, **targeted(id, target))
        return self._connection.call(lambda channel: channel.memory.Archive, request, timeout)

    def restore(
        self, id: str | None = None, *, timeout: float | None = DEFAULT_TIMEOUT, **target: Unpack[Target]
    ) -> pb.RestoreResponse:
        """Brings back a forgotten, archived or trashed memory."""
        request = build(pb.RestoreRequest, **targeted(id, target))
        return self._connection.call(lambda channel: channel.memory.Restore, request, timeout)

    def delete_many(
        self,
        query: str | None = None,
        *,
        confirmation: str | None = None,
        project: str | None = None,
        workspace: Folder | None = None,
        all_projects: bool = False,
        state: str | None = None,
        limit: int | None = None,
        erase: bool = False,
        override: bool = False,
        tz: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        **filters: Unpack[Filters],
    ) -> pb.DeleteManyResponse:
        """Previews what a query or filter finds. Called again with that `confirmation`, deletes it."""
        request = build(
            pb.DeleteManyRequest,
            query=query,
            confirmation=confirmation,
            all_projects=all_projects,
            filter=filter_of(filters),
            state=state,
            limit=limit,
            erase=erase,
            override=override,
            tz=tz,
            request_id=new_request_id(),
            **place(project, workspace),
        )
        return self._connection.call(lambda channel: channel.memory.DeleteMany, request, timeout)

    def delete_session(
        self,
        session: str,
        *,
        project: str | None = None,
        workspace: Folder | None = None,
        erase: bool = False,
        override: bool = False,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> pb.DeleteSessionResponse:
        """Deletes a session's turns. Its cards stay, unless `retention.session_cards` says otherwise."""
        request = build(
            pb.DeleteSessionRequest,
            session=session,
            erase=erase,
            override=override,
            request_id=new_request_id(),
            **place(project, workspace),
        )
        return self._connection.call(lambda channel: channel.memory.DeleteSession, request, timeout)

    def history(self, id: str, *, timeout: float | None = DEFAULT_TIMEOUT) -> pb.HistoryResponse:
        """Every revision, newest first, each with its diff."""
        request = pb.HistoryRequest(ref=build(pb.MemoryRef, id=id))
        return self._connection.call_all_pages(lambda channel: channel.memory.History, request, timeout)

    def revert(
        self,
        id: str | None,
        revision: int,
        *,
        timeout: float | None = DEFAULT_TIMEOUT,
        **target: Unpack[Target],
    ) -> pb.RevertResponse:
        """Makes an earlier revision's words the current ones. It passes the gates, as any edit does."""
        request = build(pb.RevertRequest, revision=revision, **targeted(id, target))
        return self._connection.call(lambda channel: channel.memory.Revert, request, timeout)
