"""Knows callers by their tokens, and issues and revokes those."""

import hashlib
import re
import secrets
import threading
from dataclasses import dataclass, replace

from reverie_base.home import Home, write_private
from reverie_server.domain import clock
from reverie_server.domain.access import ProjectRef
from reverie_server.domain.errors import (
    AlreadyExistsError,
    DeniedError,
    InvalidInputError,
    NotFoundError,
    UnauthenticatedError,
    quoted,
)
from reverie_server.domain.memory import INTERNAL
from reverie_server.domain.principal import AGENT, OWNER, POSSIBLE_OPERATIONS, USUAL_OPERATIONS, Principal
from reverie_server.store import tokens
from reverie_server.store.reader import Reader
from reverie_server.store.store import PERSONAL_TENANT, Store
from reverie_server.store.transaction import Transaction
from reverie_server.write import projects

_NAME = re.compile(r"\w[\w.-]{0,63}")
_SERVICE = "service"
_RESERVED = (_SERVICE, "index", "reindex")
_LONGEST_NAME = 200


@dataclass(frozen=True, slots=True)
class Wanted:
    """A token as asked for. What is empty or None is left to the role and the issuer."""

    name: str
    role: str
    projects: tuple[str, ...]
    operations: frozenset[str]
    kinds: frozenset[str]
    clearance: int | None
    expire_time: int | None


class Tokens:
    def __init__(self, store: Store, home: Home) -> None:
        self._store, self._home = store, home
        self._known: dict[str, Principal] = {}
        # Keeps a lookup that began before a revocation from being cached after it.
        self._changing = threading.RLock()

    def write_first_tokens(self) -> None:
        """Replaces a token whose file is missing or spoilt, or that was revoked."""
        for role in (OWNER, AGENT):
            try:
                holder = self._store.principal(_digest(self._home.token(role)))
            except (FileNotFoundError, UnicodeError):
                holder = None
            if holder is None or holder.name != role or holder.revoke_time:
                write_private(
                    self._home.token_file(role), self.replace_built_in(PERSONAL_TENANT, role) + "\n"
                )

    def replace_built_in(self, tenant: int, role: str) -> str:
        with self._changing, self._store.write(tenant, _SERVICE) as transaction:
            self._known.clear()
            every = tokens.of_tenant(transaction)
            for old in [each for each in every if each.name == role and not each.revoke_time]:
                tokens.revoke(transaction, [each for each in _family(old, every) if not each.revoke_time])
            return _add(transaction, Principal.built_in(tenant, role))[1]

    def principal(self, authorization: str) -> Principal:
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise UnauthenticatedError(
                "send the header `authorization: Bearer <token>`; the tokens are in Reverie's home folder"
            )
        digest = _digest(token.strip())
        if (principal := self._known.get(digest)) is None:
            with self._changing:
                principal = self._store.principal(digest)
                if principal is None or principal.revoke_time:
                    raise UnauthenticatedError("this token is unknown or revoked")
                self._known[digest] = principal
        if principal.expire_time and state_of(principal) == "expired":
            raise UnauthenticatedError("this token has expired")
        return principal

    def issue(self, issuer: Principal, wanted: Wanted) -> tuple[Principal, str]:
        """The token, and its secret."""
        name = wanted.name.strip().lower()
        if not _NAME.fullmatch(name) or name in _RESERVED:
            raise InvalidInputError(
                f"{quoted(name)} cannot name a token; use up to 64 letters, digits and dashes"
            )
        # Otherwise it could take a name that is exempt from review.
        name = name if _is_first(issuer) else f"{issuer.name}/{name}"
        if len(name) > _LONGEST_NAME:
            raise InvalidInputError("this token is too many generations from the owner's to issue another")
        with self._changing, self._store.write(issuer.tenant, issuer.name) as transaction:
            active = [each for each in tokens.of_tenant(transaction) if state_of(each) == "active"]
            if all(each.key != issuer.key for each in active):
                raise UnauthenticatedError("this token is unknown or revoked")
            if any(each.name == name for each in active):
                raise AlreadyExistsError(
                    f"a token is already called {quoted(name)}; revoke it, or pick another name"
                )
            token = replace(_narrowed(issuer, wanted), name=name, parent=issuer.key)
            if wanted.projects:
                token = replace(
                    token, projects=frozenset(_project(transaction, issuer, each) for each in wanted.projects)
                )
            return _add(transaction, token)

    def revoke(self, caller: Principal, name: str) -> list[Principal]:
        with self._changing:
            with self._store.write(caller.tenant, caller.name) as transaction:
                live = [each for each in managed_by(transaction, caller) if not each.revoke_time]
                ended = [
                    each for root in live if root.name == name.strip().lower() for each in _family(root, live)
                ]
                if not ended:
                    raise NotFoundError(f"no token that this one manages is called {quoted(name)}")
                self._known.clear()
                tokens.revoke(transaction, ended)
            if caller.tenant == PERSONAL_TENANT:
                self.write_first_tokens()
        return ended


def managed_by(reader: Reader, caller: Principal) -> list[Principal]:
    every = tokens.of_tenant(reader)
    return every if _is_first(caller) else _family(caller, every)


def state_of(token: Principal) -> str:
    if token.revoke_time:
        return "revoked"
    return "expired" if token.expire_time and token.expire_time <= clock.now() else "active"


def _is_first(token: Principal) -> bool:
    return token.is_owner and not token.parent


def _family(root: Principal, every: list[Principal]) -> list[Principal]:
    family = {root.key: root}
    for token in every:
        if token.parent in family:
            family[token.key] = token
    return list(family.values())


def _narrowed(issuer: Principal, wanted: Wanted) -> Principal:
    role = wanted.role
    if impossible := wanted.operations - POSSIBLE_OPERATIONS[role]:
        raise InvalidInputError(f"the role {role} cannot have: {', '.join(sorted(impossible))}")
    usual = issuer.clearance if role == OWNER else min(INTERNAL, issuer.clearance)
    token = Principal(
        issuer.tenant,
        role,
        "",
        wanted.operations or USUAL_OPERATIONS[role] & issuer.operations,
        usual if wanted.clearance is None else wanted.clearance,
        issuer.projects,
        wanted.kinds or issuer.kinds,
        wanted.expire_time or issuer.expire_time,
    )
    if state_of(token) == "expired":
        raise InvalidInputError("expire_time is in the past")
    wider = {
        "role": not POSSIBLE_OPERATIONS[role] <= POSSIBLE_OPERATIONS[issuer.role],
        "operations": not token.operations <= issuer.operations,
        "clearance": token.clearance > issuer.clearance,
        "kinds": not all(map(issuer.writes, wanted.kinds)),
        "expiry": bool(issuer.expire_time) and (token.expire_time or 0) > (issuer.expire_time or 0),
    }
    if beyond := [name for name, is_wider in wider.items() if is_wider]:
        raise DeniedError(f"a token can issue only narrower ones, and this is wider in: {', '.join(beyond)}")
    return token


def _project(transaction: Transaction, issuer: Principal, name: str) -> str:
    if _is_first(issuer) and name.strip():
        return projects.find_or_create(transaction, issuer, ProjectRef(name))
    return projects.existing(transaction, issuer, name)


def _add(transaction: Transaction, token: Principal) -> tuple[Principal, str]:
    secret = f"rvr_{token.role}_{secrets.token_urlsafe(32)}"
    return tokens.add(transaction, _digest(secret), token), secret


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
