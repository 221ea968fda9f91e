"""A person's decisions on what waits for review."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from reverie_server.domain.access import MemoryRef
from reverie_server.domain.errors import InvalidInputError, StaleEtagError, WrongStateError
from reverie_server.domain.memory import ACTIVE, PENDING, REJECTED, Draft, Memory, Written
from reverie_server.write import likeness
from reverie_server.write.change import Change
from reverie_server.write.rebasing import rebased
from reverie_server.write.writer import passed_policy

ACTIONS = APPROVE, REJECT, MERGE = ("approve", "reject", "merge")


@dataclass(frozen=True, slots=True)
class Decision:
    """`edit` has the reviewer's own changes, to the fields in `edited`. `into` is the card to merge with."""

    id: str
    action: str
    etag: str
    into: str
    edit: Callable[[Draft], Draft]
    edited: tuple[str, ...]
    override: bool


def decide(change: Change, decision: Decision) -> Written:
    proposal = change.changeable(MemoryRef(decision.id), decision.etag, override=True)
    if proposal.state not in (PENDING, REJECTED):
        raise WrongStateError(f"memory {proposal.id} is {proposal.state}, and does not await review")
    if decision.into and decision.action != MERGE:
        raise InvalidInputError("`into` goes only with the action merge")
    if decision.action == REJECT:
        if proposal.state != REJECTED:
            change.move(proposal, REJECTED, REJECT)
        return Written(REJECTED, proposal)
    if decision.action == MERGE and not (proposal.edits and decision.into.lower() in ("", proposal.edits)):
        card = _live(change, proposal, decision.into, decision.override)
        return _absorb(change, card, proposal, decision.edit(likeness.merged(card, proposal.draft)), MERGE)
    if proposal.edits:
        card = _live(change, proposal, proposal.edits, decision.override)
        draft, clashes = rebased(change.transaction, proposal, card)
        if unsettled := [name for name in clashes if name not in decision.edited]:
            raise StaleEtagError(
                f"the {' and '.join(unsettled)} of {card.id} has changed since {proposal.id} was proposed, "
                "or another of these decisions changes it, so none was taken; "
                "give the final version as you approve it, or reject it"
            )
        return _absorb(change, card, proposal, decision.edit(draft), APPROVE)
    item = passed_policy(change, decision.edit(proposal.draft), proposal.time)
    proposal.holds = ()
    return Written("created", proposal, item.reasons + change.write(proposal, item, ACTIVE, APPROVE))


def _live(change: Change, proposal: Memory, card_id: str, override: bool) -> Memory:
    if not card_id:
        raise InvalidInputError(f"name the card to merge {proposal.id} into")
    card = change.changeable(MemoryRef(card_id), override=override)
    if card.state != ACTIVE:
        raise WrongStateError(f"memory {card.id} is {card.state}, and cannot take in {proposal.id}")
    return card


def _absorb(change: Change, card: Memory, proposal: Memory, draft: Draft, action: str) -> Written:
    """The proposal's words live on in the card and its history, so its own row goes."""
    draft = replace(draft, sensitivity=max(card.sensitivity, proposal.sensitivity))
    item = passed_policy(change, draft, card.time)
    change.erase(proposal, action)
    return Written("merged", card, item.reasons + change.write(card, item, ACTIVE, action))
