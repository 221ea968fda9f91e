"""The second and third gates, consistency and novelty, and what a write then does."""

import re
from dataclasses import replace

from reverie_server.domain import clock, limits
from reverie_server.domain.access import Project
from reverie_server.domain.errors import DeniedError, InvalidInputError
from reverie_server.domain.memory import (
    ACTIVE,
    CONSTRAINT,
    GLOBAL,
    HUMAN,
    PENDING,
    REJECTED,
    TURN,
    Draft,
    Memory,
    Written,
)
from reverie_server.text import claims
from reverie_server.text.analysis import analyse, marks
from reverie_server.write import holds, likeness
from reverie_server.write.catalogue import marks_of
from reverie_server.write.change import Change
from reverie_server.write.checks import Prepared, prepare

_REJECTED_BEFORE = "the same proposal was rejected in review"
_MOST_CONFLICTS = 10
_RELATIVE = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|ago|last|next|this)\b|[昨今明前后去上下本这]个?[天周月年晚]", re.I
)


def admit(change: Change, project: Project, item: Prepared, row: Memory | None = None) -> Written:
    """Stores a new memory. `row` is a hidden memory whose source id it takes over."""
    item = _classified(change, project, item, None)
    draft, writer = item.draft, change.principal
    memory = row or change.new_memory(project, draft)
    if row:
        row.author, row.origin = writer.name, change.new_memory(project, draft).origin
    if draft.kind == TURN:
        change.write(memory, item, ACTIVE, "create")
        return Written("created", memory, item.reasons)

    cards = [card for card in _related(change, project, item) if card.key != memory.key]
    was_rejected = _was_rejected(cards, draft, "")
    if was_rejected and not writer.is_owner:
        return Written(REJECTED, None, (*item.reasons, _REJECTED_BEFORE))
    # A source id names one card of the caller's own, which must stay findable by it.
    peers = (
        [] if draft.content.source_id else [card for card in cards if card.sensitivity == draft.sensitivity]
    )
    twin = next((card for card in peers if _is_twin(card, item)), None)
    if twin:
        if (
            writer.is_owner
            and twin.origin != HUMAN
            and writer.curates(project.id)
            and writer.writes(twin.kind)
        ):
            twin.origin = HUMAN  # A person has now said it too.
            change.move(twin, ACTIVE, "confirm")
        return _fold(change, twin, item) or duplicate(twin, item)

    held = _holds(change, project, draft, cards)
    # A person may write what they once rejected, but it must not come up for review again.
    if held and was_rejected:
        return Written(REJECTED, None, (*item.reasons, _REJECTED_BEFORE))
    if held and (waiting := _waiting(peers, draft, "")):
        return Written(PENDING, waiting, item.reasons + holds.reasons(waiting.holds))
    if not any(hold.startswith(holds.CONFLICT) for hold in held):
        for card in peers:
            if _is_namesake(card, item) and (folded := _fold(change, card, item)):
                return folded
    memory.holds = held
    effects = change.write(memory, item, PENDING if held else ACTIVE, "propose" if held else "create")
    return Written(PENDING if held else "created", memory, item.reasons + holds.reasons(held) + effects)


def revise(change: Change, memory: Memory, item: Prepared, action: str) -> Written:
    """Changes an active memory, or leaves it alone and proposes the change."""
    project = change.transaction.project(memory.project_id)
    item = _classified(change, project, item, memory)
    draft = item.draft
    if is_unchanged(memory, item):
        return duplicate(memory, item)
    held: tuple[str, ...] = ()
    if {draft.kind, memory.kind} != {TURN} and (draft.content, draft.kind, item.time) != (
        memory.content,
        memory.kind,
        memory.time,
    ):
        cards = [card for card in _related(change, project, item) if card.key != memory.key]
        held = _holds(change, project, draft, cards, memory.kind)
        held += (holds.EDIT,) * _overrules(change, memory, draft, action)
        if (held or not change.principal.is_owner) and _was_rejected(cards, draft, memory.id):
            return Written(REJECTED, None, (*item.reasons, _REJECTED_BEFORE))
        if held and (waiting := _waiting(cards, draft, memory.id)):
            return Written(PENDING, waiting, item.reasons + holds.reasons(waiting.holds))
    if not held:
        return Written("merged", memory, item.reasons + change.write(memory, item, ACTIVE, action))
    proposal = change.new_memory(project, replace(draft, session=""))
    proposal.holds, proposal.edits, proposal.edits_revision = held, memory.id, memory.revision
    # The source id stays with the live card.
    unsourced = replace(draft, content=replace(draft.content, source_id=""), protected=False)
    change.write(proposal, replace(item, draft=unsourced), PENDING, "propose")
    return Written(PENDING, proposal, item.reasons + holds.reasons(held))


def readmit(change: Change, memory: Memory) -> Written:
    """Makes a hidden memory active. What a person has written meanwhile may now contradict it."""
    held: tuple[str, ...] = ()
    if memory.kind != TURN and not change.principal.is_owner:
        project = change.transaction.project(memory.project_id)
        item = Prepared(memory.draft, (), memory.time, analyse(memory.content, memory.time, memory.kind))
        found = _holds(change, project, memory.draft, _related(change, project, item))
        held = tuple(hold for hold in found if hold.startswith(holds.CONFLICT) and memory.id not in hold)
    memory.holds = held
    effects = change.move(memory, PENDING if held else ACTIVE, "restore")
    return Written(memory.state, memory, holds.reasons(held) + effects)


def duplicate(memory: Memory, item: Prepared) -> Written:
    return Written("duplicate", memory, (*item.reasons, "this memory is already stored"))


def is_unchanged(memory: Memory, item: Prepared) -> bool:
    draft = item.draft
    same_standing = draft.sensitivity in (None, memory.sensitivity) and draft.protected in (
        None,
        memory.protected,
    )
    return same_standing and (draft.content, item.time.isoformat(), draft.kind, draft.importance) == (
        memory.content, memory.time.isoformat(), memory.kind, memory.importance,
    )  # fmt: skip


def _classified(change: Change, project: Project, item: Prepared, memory: Memory | None) -> Prepared:
    """With its sensitivity settled. Only an owner can lower one, or protect a card."""
    draft, writer = item.draft, change.principal
    writer.require_kind(draft.kind)
    standing = memory.sensitivity if memory else project.sensitivity
    sensitivity = standing if draft.sensitivity is None else draft.sensitivity
    if sensitivity != standing:
        writer.require_clearance(sensitivity)
    if not writer.is_owner and sensitivity < standing:
        raise DeniedError("only the owner can make a memory less sensitive than it is, or than its project's")
    if not writer.is_owner and draft.protected and not (memory and memory.protected):
        raise DeniedError("only the owner can protect a memory")
    return replace(item, draft=replace(draft, sensitivity=sensitivity))


def _related(change: Change, project: Project, item: Prepared) -> list[Memory]:
    """What the writer may not see cannot bear on the outcome, but for what it wrote there itself."""
    writer, wanted = change.principal, marks_of(item.analysis)
    if not writer.is_owner:
        wanted |= claims.word_marks(item.draft.content.text, item.draft.content.speaker)
    cards = change.cards_with(project.id, max(writer.clearance, project.sensitivity), wanted)
    return [card for card in cards if knows_of(change, project, card)]


def knows_of(change: Change, project: Project, memory: Memory) -> bool:
    writer = change.principal
    return writer.sees(memory) or (memory.author == writer.name and memory.sensitivity == project.sensitivity)


def _is_current(card: Memory, item: Prepared) -> bool:
    """Going back to a superseded value is news."""
    return card.state == ACTIVE and (card.valid_to is None or clock.micros(item.time) < card.valid_to)


def _is_twin(card: Memory, item: Prepared) -> bool:
    if not (_is_current(card, item) and likeness.says_the_same(card, item.draft)):
        return False
    # "It failed yesterday" is a new fact on a new day.
    return not item.analysis.named or not (
        _RELATIVE.search(card.content.text)
        and item.analysis.named != analyse(card.content, card.time, TURN).named
    )


def _is_namesake(card: Memory, item: Prepared) -> bool:
    """Contradicting cards stay apart, so that the earlier one can answer for the past."""
    if not (_is_current(card, item) and likeness.shares_title(card, item.draft)):
        return False
    if item.time < card.time and likeness.contradicts(card, item.draft.content):
        return False
    return not likeness.replaces(card.content, item.draft.content)


def _fold(change: Change, card: Memory, item: Prepared) -> Written | None:
    """Merges a draft into a card. None if the writer may not change that card, or it is full."""
    writer = change.principal
    if card.protected or card.content.source_id or not writer.curates(card.project_id):
        return None
    if "edit" not in writer.operations or not writer.writes(card.kind):
        return None
    draft = likeness.merged(
        card, item.draft, guest=writer.name * (holds.is_guarded(card) and not writer.is_owner)
    )
    try:
        limits.check_size(
            "text",
            draft.content.text,
            limits.MERGED_BYTES if draft.content.text != card.content.text else limits.TEXT_BYTES,
        )
        merged = prepare(draft, card.time, change.policy.rules())
    except InvalidInputError:
        return None
    if merged.refused:
        return None
    written = revise(change, card, replace(merged, reasons=item.reasons), "merge")
    note = (f"merged into {card.id}, whose history keeps the earlier text",) * (written.outcome == "merged")
    return replace(written, reasons=written.reasons + note)


def _holds(
    change: Change, project: Project, draft: Draft, cards: list[Memory], *also_kinds: str
) -> tuple[str, ...]:
    writer = change.principal
    if not change.review.apply_to(writer.name, draft.kind, *also_kinds):
        return ()
    held = holds.own_holds(change.transaction, change.review, writer, project.id, draft)
    if writer.is_owner:
        return tuple(held)
    # Nor may a writer settle a conflict among cards that it cannot change.
    standing = [card for card in cards if holds.is_guarded(card) or not writer.curates(project.id)]
    if project.id:
        wanted = marks(draft.content, draft.kind) | claims.word_marks(
            draft.content.text, draft.content.speaker
        )
        standing += [
            card for card in change.cards_with(GLOBAL, writer.clearance, wanted) if card.kind == CONSTRAINT
        ]
    conflicts = [
        holds.CONFLICT + card.id
        for card in standing
        if (card.state == ACTIVE or holds.HIDDEN_BY_AGENT in card.holds)
        and (card.valid_to is None or card.valid_to > change.transaction.time)
        and likeness.contradicts(card, draft.content)
    ]
    return (*held, *conflicts[:_MOST_CONFLICTS])


def _overrules(change: Change, card: Memory, draft: Draft, action: str) -> bool:
    """Whether an agent changes what a person or a constraint says. A merge only adds signed words."""
    writer, old, new = change.principal, card.content, draft.content
    if (
        writer.is_owner
        or not holds.is_guarded(card)
        or not change.review.apply_to(writer.name, card.kind, draft.kind)
    ):
        return False
    if action == "merge" and card.kind != CONSTRAINT:
        return False
    return (old.text, old.title, old.speaker, card.kind, card.time) != (
        new.text,
        new.title,
        new.speaker,
        draft.kind,
        draft.time or card.time,
    )


def _was_rejected(cards: list[Memory], draft: Draft, edits: str) -> bool:
    return any(
        card.state == REJECTED
        and card.edits in ("", edits)
        and (not card.edits or (card.kind, card.content.title) == (draft.kind, draft.content.title))
        and likeness.is_same_text(card.content.text, draft.content.text)
        for card in cards
    )


def _waiting(cards: list[Memory], draft: Draft, edits: str) -> Memory | None:
    proposals = (card for card in cards if card.state == PENDING and card.edits == edits)
    if edits:
        content = replace(draft.content, source_id="")
        return next((each for each in proposals if (each.content, each.kind) == (content, draft.kind)), None)
    return next((each for each in proposals if likeness.says_the_same(each, draft)), None)
