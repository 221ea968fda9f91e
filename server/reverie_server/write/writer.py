"""Runs each request once, in one transaction; and stores what callers send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from reverie_base.masking import mask
from reverie_server.domain.access import MemoryRef, Project, ProjectRef
from reverie_server.domain.errors import InvalidInputError, NotFoundError, WrongStateError, quoted
from reverie_server.domain.memory import ACTIVE, ERASED, PENDING, REJECTED, TURN, Draft, Memory, Written
from reverie_server.domain.principal import Principal
from reverie_server.store import history
from reverie_server.store.store import Store
from reverie_server.store.transaction import Transaction
from reverie_server.write import gates, holds, projects
from reverie_server.write.catalogue import Catalogue
from reverie_server.write.change import Change
from reverie_server.write.checks import Prepared, is_blank, prepare
from reverie_server.write.lookup import find_memory, one_for_each_source, tombstone
from reverie_server.write.policy import Policy

_VOTED_CHARACTERS = 2000
_BLANK = Written(REJECTED, None, ("the text is empty",))


@dataclass(frozen=True, slots=True)
class Call:
    """Who writes, and how to know the same request if it comes again."""

    principal: Principal
    request_id: str = ""
    fingerprint: str = ""


class Writer:
    def __init__(self, store: Store, policy: Policy, review: holds.ReviewRules) -> None:
        self.policy = policy
        self.on_erase: list[Callable[[int, list[str]], None]] = []
        """Each removes its own copies of a tenant's memories, by id, before the erasure is acknowledged."""
        self._store, self._review = store, review
        self._catalogues: dict[int, Catalogue] = {}

    def once(self, call: Call, work: Callable[[Change], list[Written]]) -> list[Written]:
        """Does the work in one transaction, unless this request has been done before."""
        tenant = call.principal.tenant
        with self._store.write(tenant, call.principal.name) as transaction:
            results = _earlier_results(transaction, call)
            erased = [each.memory.id for each in results or () if each.memory and each.memory.state == ERASED]
            if results is None:
                change = Change(
                    transaction, call.principal, lambda: self._catalogue(tenant), self.policy, self._review
                )
                results, erased = work(change), list(change.erased)
                if call.request_id:
                    outcomes = [
                        (each.outcome, each.memory.key if each.memory else 0, each.reasons)
                        for each in results
                    ]
                    transaction.record_request(call.request_id, call.fingerprint, outcomes)
        if erased:
            for listener in self.on_erase:
                listener(tenant, erased)
            self._store.database.flush_journal()
        return results

    def remember(self, call: Call, project: ProjectRef, draft: Draft, now: datetime) -> Written:
        return self._put(call, project, [prepare(draft, now, self.policy.rules())], revive=True)[0]

    def ingest(
        self, call: Call, project: ProjectRef, drafts: Sequence[Draft], now: datetime
    ) -> list[Written]:
        rules = self.policy.rules()
        prepared: list[Prepared | None] = []
        for number, draft in enumerate(drafts, 1):
            try:
                prepared.append(None if is_blank(draft.content.text) else prepare(draft, now, rules))
            except InvalidInputError as error:
                raise about_turn(number, draft.content.source_id, error) from None
        return self._put(call, project, prepared, revive=False)

    def update(
        self, call: Call, ref: MemoryRef, etag: str, edit: Callable[[Draft], Draft], *, override: bool
    ) -> Written:
        def work(change: Change) -> list[Written]:
            memory = change.changeable(ref, etag, override=override)
            return [_edit(change, memory, edit(memory.draft), "edit")]

        return self.once(call, work)[0]

    def revert(self, call: Call, ref: MemoryRef, etag: str, number: int, *, override: bool) -> Written:
        """Brings back an earlier revision's words. Its sensitivity and protection stay as they are now."""

        def work(change: Change) -> list[Written]:
            memory = change.changeable(ref, etag, override=override)
            then = next(history.revisions_of(change.transaction, memory, number), None)
            if then is None or then.number != number or not call.principal.sees(then.memory):
                raise NotFoundError(f"memory {memory.id} has no revision {number}")
            return [
                _edit(change, memory, replace(then.memory.draft, sensitivity=None, protected=None), "revert")
            ]

        return self.once(call, work)[0]

    def vote(self, call: Call, ref: MemoryRef, query: str, *, useful: bool) -> None:
        def work(change: Change) -> list[Written]:
            memory = find_memory(change.transaction, call.principal, ref)
            change.transaction.add_vote(memory, mask(query)[0][:_VOTED_CHARACTERS], useful)
            return [Written("created", memory)]

        self.once(call, work)

    def merge_projects(self, principal: Principal, source: str, target: str) -> str:
        with self._store.write(principal.tenant, principal.name) as transaction:
            self._catalogues.pop(principal.tenant, None)
            return projects.merge(transaction, principal, source, target)

    def _catalogue(self, tenant: int) -> Catalogue:
        """Loaded on a card's first write. The store's write lock guards it."""
        if tenant not in self._catalogues:
            with self._store.read(tenant, snapshot=True) as reader:
                self._catalogues[tenant] = Catalogue(reader)
        return self._catalogues[tenant]

    def _put(
        self, call: Call, ref: ProjectRef, batch: Sequence[Prepared | None], *, revive: bool
    ) -> list[Written]:
        """With `revive`, a deleted source id is used again; otherwise a repeated import leaves it deleted."""
        passed = [item for item in batch if item and not item.refused]
        if not passed:
            return [_refusal(item) for item in batch]

        def source_of(item: Prepared) -> str:
            content = item.draft.content
            is_dated_turn = not revive and item.draft.kind == TURN and item.draft.time
            return content.source_id or (tombstone(content, item.time) if is_dated_turn else "")

        def work(change: Change) -> list[Written]:
            def is_replayed(memory: Memory) -> bool:
                """Importing again must not undo an erasure, or copy what was made more sensitive since."""
                is_own = memory.author == call.principal.name
                return not revive and (memory.state == ERASED or (is_own and memory.content.text in texts))

            transaction, texts = change.transaction, {item.draft.content.text for item in passed}
            project = transaction.project(projects.find_or_create(transaction, call.principal, ref))
            found = transaction.from_sources(project.id, set(map(source_of, passed)) - {""})
            known = one_for_each_source(
                (source_id, memory)
                for source_id, memory in found
                if memory.state != REJECTED
                and (gates.knows_of(change, project, memory) or is_replayed(memory))
            )

            def put(item: Prepared) -> Written:
                source = (item.draft.session, source_of(item))
                if memory := known.get(source):
                    return _put_again(change, project, memory, item, revive=revive)
                written = gates.admit(change, project, item)
                if item.draft.content.source_id and written.memory:
                    known[source] = written.memory
                return written

            return [put(item) if item and not item.refused else _refusal(item) for item in batch]

        return self.once(call, work)


def about_turn(number: int, source_id: str, error: Exception) -> InvalidInputError:
    return InvalidInputError(f"turn {quoted(source_id) if source_id else number}: {error}")


def passed_policy(change: Change, draft: Draft, time: datetime) -> Prepared:
    """For an edit, whose reply has no place for a refusal."""
    item = prepare(draft, time, change.policy.rules())
    if item.refused:
        raise InvalidInputError("; ".join(item.reasons))
    return item


def _earlier_results(transaction: Transaction, call: Call) -> list[Written] | None:
    if not (call.request_id and (earlier := transaction.earlier_request(call.request_id))):
        return None
    fingerprint, outcomes = earlier
    if fingerprint != call.fingerprint:
        raise InvalidInputError("this request_id was already used for a different request")
    memories = transaction.memories({key for _, key, _ in outcomes})
    return [Written(outcome, memories.get(key), tuple(why)) for outcome, key, why in outcomes]


def _refusal(item: Prepared | None) -> Written:
    return Written(REJECTED, None, item.reasons) if item else _BLANK


def _edit(change: Change, memory: Memory, draft: Draft, action: str) -> Written:
    if memory.state != ACTIVE:
        advice = "; edit it as you approve it" if memory.state == PENDING else ""
        raise WrongStateError(f"memory {memory.id} is {memory.state}, and cannot be edited{advice}")
    return gates.revise(change, memory, passed_policy(change, draft, memory.time), action)


def _put_again(change: Change, project: Project, memory: Memory, item: Prepared, *, revive: bool) -> Written:
    """Writes to a source id that is in use."""
    writer = change.principal
    if memory.state not in (ACTIVE, PENDING) and not revive:
        gone = "deleted" if memory.state in (ERASED, "trashed") else memory.state
        return Written(REJECTED, None, (f"this turn was {gone}, and stays {gone}",))
    if memory.state in (ACTIVE, PENDING):
        if item.draft.time is None and item.time != memory.time:
            retimed = prepare(replace(item.draft, time=memory.time), memory.time, change.policy.rules())
            item = replace(item, draft=retimed.draft, time=memory.time, analysis=retimed.analysis)
        if gates.is_unchanged(memory, item):
            if memory.state == PENDING:
                return Written(PENDING, memory, item.reasons + holds.reasons(memory.holds))
            return gates.duplicate(memory, item)
    if not gates.knows_of(change, project, memory):
        return gates.duplicate(memory, item)
    # A recorder may correct its own turns, global or not.
    if memory.state != ERASED and (memory.protected or memory.kind != TURN or memory.author != writer.name):
        writer.require_to_change(memory)
        if memory.author != writer.name:
            writer.require("edit")
    if memory.state == ACTIVE:
        return gates.revise(change, memory, item, "edit")
    if memory.state != ERASED and item.draft.sensitivity is None:
        item = replace(
            item, draft=replace(item.draft, sensitivity=max(memory.sensitivity, project.sensitivity))
        )
    # A card that an agent has hidden keeps its row, and with it its say against a contradiction.
    return gates.admit(change, project, item, None if holds.HIDDEN_BY_AGENT in memory.holds else memory)
