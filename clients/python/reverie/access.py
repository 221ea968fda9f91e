"""The client's methods for tokens and the audit log."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from reverie.connection import DEFAULT_TIMEOUT, Connection
from reverie.errors import invalid
from reverie.messages import Time, build
from reverie.v1 import admin_pb2 as pb


class AccessMethods:
    _connection: Connection

    def issue_token(
        self,
        name: str,
        *,
        role: str | None = None,
        projects: Iterable[str] | None = None,
        operations: Iterable[str] | None = None,
        kinds: Iterable[str] | None = None,
        clearance: str | None = None,
        expires: Time | timedelta | None = None,
        tz: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> pb.IssueTokenResponse:
        """Makes a token that is no wider than this client's. Its `secret` is shown only in this reply."""
        bounds = {"projects": projects, "operations": operations, "kinds": kinds}
        request = build(
            pb.IssueTokenRequest,
            name=name,
            role=role,
            clearance=clearance,
            expire_time=datetime.now(UTC) + expires if isinstance(expires, timedelta) else expires,
            tz=tz,
            **bounds,
        )
        for field, given in bounds.items():
            # On the wire, none would mean all.
            if given is not None and not getattr(request, field):
                raise invalid(f"{field} is empty; leave it out to allow all")
        return self._connection.call(lambda channel: channel.admin.IssueToken, request, timeout)

    def list_tokens(
        self, *, include_ended: bool = False, timeout: float | None = DEFAULT_TIMEOUT
    ) -> pb.ListTokensResponse:
        """The tokens that this one manages, oldest first."""
        request = pb.ListTokensRequest(include_ended=include_ended)
        return self._connection.call_all_pages(lambda channel: channel.admin.ListTokens, request, timeout)

    def revoke_token(self, name: str, *, timeout: float | None = DEFAULT_TIMEOUT) -> pb.RevokeTokenResponse:
        """Ends a token, and all that descend from it, at once."""
        request = build(pb.RevokeTokenRequest, name=name)
        return self._connection.call(lambda channel: channel.admin.RevokeToken, request, timeout)

    def list_audit(
        self,
        *,
        actor: str | None = None,
        target: str | None = None,
        page_size: int | None = None,
        page_token: str | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> pb.ListAuditResponse:
        """One page of who changed what, newest first."""
        request = build(
            pb.ListAuditRequest, actor=actor, target=target, page_size=page_size, page_token=page_token
        )
        return self._connection.call(lambda channel: channel.admin.ListAudit, request, timeout)
