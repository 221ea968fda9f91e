"""Hiding, deleting and restoring memories."""

import hashlib
from collections.abc import Iterable

from reverie_server.domain.errors import DeniedError, WrongStateError
from reverie_server.domain.memory import (
    ACTIVE,
    ARCHIVED,
    ERASED,
    FORGOTTEN,
    PENDING,
    REJECTED,
    TRASHED,
    TURN,
    Memory,
    Written,
)
from reverie_server.domain.principal import Principal
from reverie_server.store import history
from reverie_server.write import gates, holds
from reverie_server.write.change import Change

_ACTIONS = {FORGOTTEN: "forget", ARCHIVED: "archive", TRASHED: "delete"}


def hide(change: Change, memory: Memory, state: str) -> Written:
    """`state` is forgotten, archived, trashed or erased."""
    if state == ERASED:
        if memory.id not in change.erased:
            change.erase(memory)
    elif memory.state != state:
        if state != TRASHED and memory.state not in (ACTIVE, FORGOTTEN, ARCHIVED):
            raise WrongStateError(f"memory {memory.id} is {memory.state}, and cannot be {state}")
        if memory.state in (PENDING, REJECTED):
            change.principal.require("review")
        if change.principal.is_owner:
            memory.holds = tuple(hold for hold in memory.holds if hold != holds.HIDDEN_BY_AGENT)
        elif memory.state == ACTIVE and holds.is_guarded(memory) and memory.valid_to is None:
            memory.holds = (holds.HIDDEN_BY_AGENT,)
        change.move(memory, state, _ACTIONS[state])
    return Written(state, memory)


def restore(change: Change, memory: Memory) -> Written:
    """What was never approved goes back to review."""
    if memory.state in (ACTIVE, PENDING):
        return Written(memory.state, memory)
    earlier = (each.memory.state for each in history.revisions_of(change.transaction, memory))
    if next((state for state in earlier if state != TRASHED), ACTIVE) not in (PENDING, REJECTED):
        return gates.readmit(change, memory)
    change.principal.require("review")
    change.move(memory, PENDING, "restore")
    return Written(PENDING, memory)


def deletable(principal: Principal, memories: Iterable[Memory], *, override: bool) -> list[Memory]:
    def may(memory: Memory) -> bool:
        try:
            principal.require_to_change(memory, override=override)
        except (DeniedError, WrongStateError):
            return False
        return True

    return [
        memory for memory in memories if memory.state != ERASED and principal.sees(memory) and may(memory)
    ]


def confirmation(memories: Iterable[Memory], state: str) -> str:
    """Changes with the set, with any of its members, and with what is to be done to them."""
    listed = " ".join([state, *sorted(memory.etag for memory in memories)])
    return hashlib.blake2b(listed.encode(), digest_size=8).hexdigest()


def session_members(change: Change, project_id: str, session: str) -> tuple[list[Memory], list[Memory]]:
    """The turns and the cards that the caller can see."""
    found = change.transaction.memories(change.transaction.keys_in_session(project_id, session)).values()
    seen = [memory for memory in found if change.principal.sees(memory)]
    return [each for each in seen if each.kind == TURN], [each for each in seen if each.kind != TURN]
