"""AdminService's operations on tokens and the audit log."""

from reverie.v1 import admin_pb2 as pb
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.api.tokens import Tokens, Wanted, managed_by, state_of
from reverie_server.domain import clock, limits
from reverie_server.domain.errors import one_of
from reverie_server.domain.memory import KINDS, SENSITIVITIES
from reverie_server.domain.principal import AGENT, OPERATIONS, ROLES, Principal
from reverie_server.store import history
from reverie_server.store.reader import Reader
from reverie_server.store.store import Store
from reverie_server.store.transaction import MERGE, PROJECT
from reverie_server.write.checks import label


class AccessOperations:
    def __init__(self, store: Store, tokens: Tokens) -> None:
        self._store, self._tokens = store, tokens

    def issue_token(self, caller: Caller, request: pb.IssueTokenRequest) -> pb.IssueTokenResponse:
        for name in ("projects", "operations", "kinds"):
            limits.check_length(name, len(getattr(request, name)), limits.LABELS, "entries")
        expiry = messages.time("expire_time", request.expire_time, request.tz)
        wanted = Wanted(
            label("name", request.name),
            one_of("role", request.role or AGENT, ROLES),
            tuple(request.projects),
            frozenset(one_of("operation", each, OPERATIONS) for each in request.operations),
            frozenset(one_of("kind", each, KINDS) for each in request.kinds),
            messages.sensitivity("clearance", request.clearance),
            max(clock.micros(expiry), 1) if expiry else None,
        )
        token, secret = self._tokens.issue(caller.principal, wanted)
        with self._store.read(token.tenant) as reader:
            return pb.IssueTokenResponse(token=_token(reader, token, caller.principal.name), secret=secret)

    def list_tokens(self, caller: Caller, request: pb.ListTokensRequest) -> pb.ListTokensResponse:
        size, after = (
            messages.bounded(request, "page_size", 100),
            messages.page_number(request.page_token) or 0,
        )
        with self._store.read(caller.principal.tenant) as reader:
            every = managed_by(reader, caller.principal)
            names = {each.key: each.name for each in every}
            listed = [each for each in every[after:] if request.include_ended or state_of(each) == "active"]
            return pb.ListTokensResponse(
                tokens=[_token(reader, each, names.get(each.parent, "")) for each in listed[:size]],
                next_page_token=str(every.index(listed[size])) if len(listed) > size else "",
            )

    def revoke_token(self, caller: Caller, request: pb.RevokeTokenRequest) -> pb.RevokeTokenResponse:
        ended = self._tokens.revoke(caller.principal, label("name", request.name))
        return pb.RevokeTokenResponse(revoked=[token.name for token in ended])

    def list_audit(self, caller: Caller, request: pb.ListAuditRequest) -> pb.ListAuditResponse:
        size, before = messages.bounded(request, "page_size", 100), messages.page_number(request.page_token)
        actor, target = label("actor", request.actor).lower(), label("target", request.target).lower()
        with self._store.read(caller.principal.tenant) as reader:
            events = history.events(reader, size + 1, before=before, actor=actor, target=target)
        return pb.ListAuditResponse(
            events=[
                pb.AuditEvent(
                    time=messages.iso(each.time),
                    actor=each.actor,
                    action=each.action,
                    subject=PROJECT if each.subject == MERGE else each.subject,
                    target=each.target,
                )
                for each in events[:size]
            ],
            next_page_token=str(events[size - 1].position) if len(events) > size else "",
        )


def _token(reader: Reader, token: Principal, issuer: str) -> pb.Token:
    return pb.Token(
        name=token.name,
        role=token.role,
        projects=sorted(
            reader.project(each).name or f"{each} (merged away)" for each in token.projects or ()
        ),
        operations=[each for each in OPERATIONS if each in token.operations],
        kinds=sorted(token.kinds or ()),
        clearance=SENSITIVITIES[token.clearance],
        create_time=messages.iso(token.create_time),
        expire_time=messages.iso(token.expire_time),
        state=state_of(token),
        issuer=issuer,
    )
