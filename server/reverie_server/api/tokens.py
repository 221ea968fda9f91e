"""Tokens: made at the first start, stored only as hashes."""

import hashlib
import secrets

from reverie_base.home import Home, write_private
from reverie_server.domain.access import AGENT, OWNER, Principal
from reverie_server.domain.errors import UnauthenticatedError
from reverie_server.store.store import PERSONAL_TENANT, Store


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, Principal] = {}

    def write_first_tokens(self, home: Home) -> None:
        """Replaces a token whose file is missing or spoilt, which also revokes the old one."""
        for role in (OWNER, AGENT):
            try:
                holder = self._store.principal(_digest(home.token(role)))
            except (FileNotFoundError, UnicodeError):
                holder = None
            if holder is None or holder.role != role:
                token = f"rvr_{role}_{secrets.token_urlsafe(32)}"
                with self._store.write(PERSONAL_TENANT, "service") as transaction:
                    transaction.add_token(_digest(token), role, role)
                write_private(home.token_file(role), token + "\n")

    def principal(self, authorization: str) -> Principal:
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise UnauthenticatedError(
                "send the header `authorization: Bearer <token>`; the tokens are in Reverie's home folder"
            )
        digest = _digest(token.strip())
        principal = self._known.get(digest) or self._store.principal(digest)
        if principal is None:
            raise UnauthenticatedError("this token is unknown or revoked")
        self._known[digest] = principal
        return principal


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
