"""One caller's transaction. Every memory is saved through here, which keeps the links between cards true."""

import secrets
from collections.abc import Callable, Iterable

from reverie_server.domain import clock
from reverie_server.domain.access import MemoryRef, Project
from reverie_server.domain.errors import StaleEtagError
from reverie_server.domain.memory import ACTIVE, ERASED, HUMAN, SECRET, TURN, Draft, Memory
from reverie_server.domain.principal import Principal
from reverie_server.store.transaction import Transaction
from reverie_server.text.analysis import ANALYSER, Analysis, marks
from reverie_server.write import likeness
from reverie_server.write.catalogue import Catalogue, marks_of
from reverie_server.write.checks import Prepared
from reverie_server.write.holds import ReviewRules
from reverie_server.write.lookup import find_memory, tombstone
from reverie_server.write.policy import Policy

# No letters that read as digits, since people copy ids by eye.
_ID_ALPHABET = bytes.maketrans(bytes(range(256)), b"0123456789abcdefghjkmnpqrstvwxyz" * 8)


class Change:
    def __init__(
        self,
        transaction: Transaction,
        principal: Principal,
        catalogue: Callable[[], Catalogue],
        policy: Policy,
        review: ReviewRules,
    ) -> None:
        self.transaction, self.principal, self.policy, self.review = transaction, principal, policy, review
        self.erased: set[str] = set()
        self._catalogue = catalogue

    def changeable(self, ref: MemoryRef, etag: str = "", *, override: bool = False) -> Memory:
        memory = find_memory(self.transaction, self.principal, ref)
        if etag and etag != memory.etag:
            raise StaleEtagError(f"memory {memory.id} has changed since it was read; read it again")
        self.principal.require_to_change(memory, override=override)
        return memory

    def cards_with(self, project_id: str, clearance: int, any_mark: Iterable[int]) -> list[Memory]:
        """Newest first, in any state."""
        keys = self._catalogue().find(project_id, clearance, any_mark)
        return [
            card
            for _, card in sorted(self.transaction.memories(keys).items(), reverse=True)
            if (card.project_id == project_id and card.kind != TURN and card.state != ERASED)
            and card.sensitivity <= clearance
        ]

    def new_memory(self, project: Project, draft: Draft) -> Memory:
        """Not saved yet, and without its content."""
        origin = "captured" if draft.kind == TURN else HUMAN if self.principal.is_owner else "agent"
        return Memory(
            key=0,
            id=secrets.token_bytes(12).translate(_ID_ALPHABET).decode(),
            content_key=0,
            content=draft.content,
            kind=draft.kind,
            state="",
            importance=draft.importance,
            project_id=project.id,
            project=project.name,
            session=draft.session,
            position=0,
            time=clock.moment(0),
            create_time=0,
            update_time=0,
            author=self.principal.name,
            origin=origin,
            revision=0,
            sensitivity=project.sensitivity,
        )

    def write(self, memory: Memory, item: Prepared, state: str, action: str) -> tuple[str, ...]:
        """Gives the memory a draft's fields. Returns what that did to other cards."""
        draft = item.draft
        # Terms depend on the time as well, which anchors words like "yesterday".
        reworded = memory.state in ("", ERASED) or (draft.content, item.time.isoformat(), draft.kind) != (
            memory.content, memory.time.isoformat(), memory.kind,
        )  # fmt: skip
        was_card = bool(memory.revision) and memory.kind != TURN
        if (
            self.principal.is_owner
            and TURN not in (memory.kind, draft.kind)
            and draft.content.text != memory.content.text
            and action in ("edit", "merge")
        ):
            memory.origin = HUMAN
        memory.content, memory.time = draft.content, item.time
        memory.kind, memory.importance = draft.kind, draft.importance
        if draft.protected is not None:
            memory.protected = draft.protected
        if draft.sensitivity is not None and draft.sensitivity != memory.sensitivity:
            self._reclassify(memory, draft.sensitivity)
        return self._save(memory, state, action, item.analysis if reworded else None, was_card)

    def move(self, memory: Memory, state: str, action: str) -> tuple[str, ...]:
        return self._save(memory, state, action, None, memory.kind != TURN)

    def erase(self, memory: Memory, action: str = "erase") -> None:
        """With the edits that were proposed for it, which hold its words."""
        proposals = self.transaction.linked_to(memory, "edits")
        memory.protected = False
        self.move(memory, ERASED, action)
        self.transaction.blank(memory)
        if memory.kind == TURN and not memory.content.source_id:
            self.transaction.name_source(memory, tombstone(memory.content, memory.time))
        self.erased.add(memory.id)
        for proposal in proposals:
            if proposal.state != ERASED:
                self.erase(proposal)

    def _reclassify(self, memory: Memory, sensitivity: int) -> None:
        memory.sensitivity = sensitivity
        for proposal in self.transaction.linked_to(memory, "edits") if memory.revision else ():
            if proposal.sensitivity < sensitivity and proposal.state != ERASED:
                proposal.sensitivity = sensitivity
                self.move(proposal, proposal.state, "edit")

    def _save(
        self, memory: Memory, state: str, action: str, analysis: Analysis | None, was_card: bool
    ) -> tuple[str, ...]:
        new_terms = (ANALYSER, analysis.pack()) if analysis else None
        if state != memory.state:
            memory.state, memory.state_time = state, self.transaction.time
        if memory.kind == TURN and not was_card:
            self.transaction.save(memory, action, new_terms)
            return ()
        its_marks = marks_of(analysis) if analysis else marks(memory.content, memory.kind)
        others = self._rivals(memory, its_marks)
        self._find_successor(memory, others)
        self.transaction.save(memory, action, new_terms)
        self._catalogue().add(memory.project_id, memory.sensitivity, memory.key, its_marks)
        for earlier in self.transaction.linked_to(memory, "superseded_by") if was_card else ():
            self._review_succession(earlier)
        reasons = self._supersede(memory, others)
        if memory.superseded_by:
            reasons.append(f"a later card, {memory.superseded_by}, supersedes it")
        return tuple(reasons)

    def _rivals(self, card: Memory, its_marks: Iterable[int]) -> list[Memory]:
        if card.state != ACTIVE:
            return []
        others = self.cards_with(card.project_id, SECRET, its_marks)
        return [other for other in others if other.state == ACTIVE and other.key != card.key]

    def _find_successor(self, card: Memory, others: list[Memory]) -> None:
        successor = min((other for other in others if _supersedes(other, card)), key=_order, default=None)
        card.superseded_by = successor.id if successor else ""
        card.valid_to = clock.micros(successor.time) if successor else None

    def _review_succession(self, card: Memory) -> None:
        """Its successor has changed, or gone, so it may be current again."""
        before = (card.superseded_by, card.valid_to)
        self._find_successor(card, self._rivals(card, marks(card.content, card.kind)))
        if (card.superseded_by, card.valid_to) != before:
            self.transaction.save(card, "supersede" if card.superseded_by else "reinstate")

    def _supersede(self, card: Memory, others: list[Memory]) -> list[str]:
        reasons = []
        since, writer = clock.micros(card.time), self.principal
        for other in others:
            may_change = writer.sees(other) and writer.curates(other.project_id) and writer.writes(other.kind)
            if may_change and (other.valid_to is None or since < other.valid_to) and _supersedes(card, other):
                other.superseded_by, other.valid_to = card.id, since
                self.transaction.save(other, "supersede")
                reasons.append(f"it supersedes {other.id}")
        return reasons


def _order(card: Memory) -> tuple[int, float]:
    """Of two cards of one moment, the one written last is the later."""
    return clock.micros(card.time), card.key or float("inf")


def _supersedes(new: Memory, old: Memory) -> bool:
    """A mark from a more sensitive card would give that card away."""
    may = not old.protected and new.sensitivity <= old.sensitivity and _order(new) > _order(old)
    return may and likeness.replaces(old.content, new.content)
