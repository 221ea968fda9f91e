"""The client's methods for what awaits review."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from reverie.connection import DEFAULT_TIMEOUT, Connection
from reverie.messages import Changes, Filters, Folder, build, changes, filter_of, new_request_id, place
from reverie.v1 import review_pb2 as pb


class ReviewMethods:
    _connection: Connection

    def list_proposals(
        self,
        *,
        project: str | None = None,
        workspace: Folder | None = None,
        all_projects: bool = False,
        state: str | None = None,
        tz: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        **filters: Unpack[Filters],
    ) -> pb.ListProposalsResponse:
        """The pending cards, or the rejected ones, each with its reasons and what it conflicts with."""
        request = build(
            pb.ListProposalsRequest,
            all_projects=all_projects,
            filter=filter_of(filters),
            state=state,
            tz=tz,
            **place(project, workspace),
        )
        return self._connection.call_all_pages(lambda channel: channel.review.ListProposals, request, timeout)

    def decide(
        self,
        decisions: Iterable[Mapping[str, Any]],
        *,
        tz: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> pb.DecideResponse:
        """Takes all or none. Each has `id`, `action`, and any of `etag`, `into`, `override` and edits."""
        request = build(pb.DecideRequest, tz=tz, request_id=new_request_id())
        for decision in map(dict, decisions):
            own = {name: decision.pop(name, None) for name in ("id", "action", "etag", "into", "override")}
            request.decisions.append(build(pb.Decision, **own, **changes(decision)))
        return self._connection.call(lambda channel: channel.review.Decide, request, timeout)

    def approve(
        self,
        id: str,
        *,
        into: str | None = None,
        etag: str | None = None,
        override: bool = False,
        **edits: Unpack[Changes],
    ) -> pb.DecisionResult:
        """Approves one proposal, with any edits. With `into`, merges it into that card."""
        action = "merge" if into else "approve"
        decision = {"id": id, "action": action, "into": into, "etag": etag, "override": override}
        return self.decide([{**decision, **edits}]).results[0]

    def reject(self, id: str, *, etag: str | None = None) -> pb.DecisionResult:
        """Rejects one proposal. An agent that makes it again is refused."""
        return self.decide([{"id": id, "action": "reject", "etag": etag}]).results[0]
