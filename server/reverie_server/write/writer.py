"""Creates, replaces, edits and deletes memories."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from reverie_server.domain.access import OWNER, MemoryRef, Principal, ProjectRef
from reverie_server.domain.errors import (
    DeniedError,
    InvalidInputError,
    StaleEtagError,
    WrongStateError,
    quoted,
)
from reverie_server.domain.memory import ACTIVE, ERASED, TRASHED, TURN, Draft, Memory, Written
from reverie_server.store.store import Store
from reverie_server.store.transaction import Transaction
from reverie_server.text.analysis import ANALYSER, analyse
from reverie_server.write import projects
from reverie_server.write.checks import checked, is_blank
from reverie_server.write.lookup import find_memory

_VOTED_CHARACTERS = 2000
# No letters that read as digits, since people copy ids by eye.
_ID_ALPHABET = bytes.maketrans(bytes(range(256)), b"0123456789abcdefghjkmnpqrstvwxyz" * 8)


@dataclass(frozen=True, slots=True)
class Call:
    """Who writes, and how to know the same request if it comes again."""

    principal: Principal
    request_id: str = ""
    fingerprint: str = ""


@dataclass(frozen=True, slots=True)
class _Prepared:
    """A checked draft with its terms, made before the store is locked."""

    draft: Draft
    reasons: tuple[str, ...]
    time: datetime
    terms: bytes


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store

    def remember(self, call: Call, project: ProjectRef, draft: Draft, now: datetime) -> Written:
        return self._put(call, project, [_prepare(draft, now)], revive=True)[0]

    def ingest(
        self, call: Call, project: ProjectRef, drafts: Sequence[Draft], now: datetime
    ) -> list[Written]:
        prepared: list[_Prepared | None] = []
        for number, draft in enumerate(drafts, 1):
            try:
                prepared.append(None if is_blank(draft.content.text) else _prepare(draft, now))
            except InvalidInputError as error:
                raise about_turn(number, draft.content.source_id, error) from None
        return self._put(call, project, prepared, revive=False)

    def update(self, call: Call, ref: MemoryRef, etag: str, edit: Callable[[Draft], Draft]) -> Written:
        def work(transaction: Transaction) -> list[Written]:
            memory = _current(transaction, ref, etag)
            if memory.state != ACTIVE:
                raise WrongStateError(f"memory {memory.id} is {memory.state}, and cannot be edited")
            draft = edit(Draft(memory.content, memory.kind, memory.importance, memory.session, memory.time))
            return [_replace(transaction, memory, _prepare(draft, memory.time))]

        return self._once(call, work)[0]

    def delete(self, call: Call, ref: MemoryRef, etag: str, *, erase: bool) -> Written:
        if erase and call.principal.role != OWNER:
            raise DeniedError("erasing needs the owner's token")

        def work(transaction: Transaction) -> list[Written]:
            memory = _current(transaction, ref, etag)
            state = ERASED if erase else TRASHED
            if memory.state != state:
                memory.state = state
                transaction.save(memory)
            if erase:
                transaction.blank(memory)
            return [Written(state, memory)]

        written = self._once(call, work)[0]
        if erase:
            self._store.database.flush_journal()
        return written

    def vote(self, call: Call, ref: MemoryRef, query: str, *, useful: bool) -> None:
        def work(transaction: Transaction) -> list[Written]:
            memory = find_memory(transaction, ref)
            transaction.add_vote(memory, query[:_VOTED_CHARACTERS], useful)
            return [Written("created", memory)]

        self._once(call, work)

    def _put(
        self, call: Call, project: ProjectRef, batch: Sequence[_Prepared | None], *, revive: bool
    ) -> list[Written]:
        """With `revive`, a deleted source id is used again; otherwise a repeated import leaves it deleted."""
        blank = Written("rejected", None, ("the text is empty",))
        if not any(batch):
            return [blank] * len(batch)

        def work(transaction: Transaction) -> list[Written]:
            project_id = projects.find_or_create(transaction, project)
            name = transaction.project_name(project_id) if project_id else ""
            source_ids = {item.draft.content.source_id for item in batch if item} - {""}
            known = transaction.from_sources(project_id, source_ids)

            def put(item: _Prepared) -> Written:
                source = (item.draft.session, item.draft.content.source_id)
                memory = known.get(source)
                if memory is None:
                    memory = _new_memory(call.principal, project_id, name, item)
                    transaction.save(memory, (ANALYSER, item.terms))
                    if source[1]:
                        known[source] = memory
                    return Written("created", memory, item.reasons)
                if memory.state != ACTIVE and not revive:
                    return Written("rejected", None, ("this turn was deleted, and stays deleted",))
                return _replace(transaction, memory, item)

            return [put(item) if item else blank for item in batch]

        return self._once(call, work)

    def _once(self, call: Call, work: Callable[[Transaction], list[Written]]) -> list[Written]:
        """Does the work in one transaction, unless this request has been done before."""
        with self._store.write(call.principal.tenant, call.principal.name) as transaction:
            if call.request_id and (earlier := transaction.earlier_request(call.request_id)):
                fingerprint, outcomes = earlier
                if fingerprint != call.fingerprint:
                    raise InvalidInputError("this request_id was already used for a different request")
                memories = transaction.memories({key for _, key, _ in outcomes})
                return [Written(outcome, memories.get(key), tuple(why)) for outcome, key, why in outcomes]
            results = work(transaction)
            if call.request_id:
                outcomes = [
                    (each.outcome, each.memory.key if each.memory else 0, each.reasons) for each in results
                ]
                transaction.record_request(call.request_id, call.fingerprint, outcomes)
            return results


def about_turn(number: int, source_id: str, error: Exception) -> InvalidInputError:
    return InvalidInputError(f"turn {quoted(source_id) if source_id else number}: {error}")


def _prepare(draft: Draft, now: datetime) -> _Prepared:
    draft, reasons = checked(draft)
    time = draft.time or now
    return _Prepared(draft, reasons, time, analyse(draft.content, time).pack())


def _new_memory(principal: Principal, project_id: str, project: str, item: _Prepared) -> Memory:
    draft = item.draft
    return Memory(
        key=0,
        id=secrets.token_bytes(12).translate(_ID_ALPHABET).decode(),
        content_key=0,
        content=draft.content,
        kind=draft.kind,
        state=ACTIVE,
        importance=draft.importance,
        project_id=project_id,
        project=project,
        session=draft.session,
        position=0,
        time=item.time,
        create_time=0,
        update_time=0,
        author=principal.name,
        origin="captured" if draft.kind == TURN else "human" if principal.role == OWNER else "agent",
        revision=0,
    )


def _replace(transaction: Transaction, memory: Memory, item: _Prepared) -> Written:
    draft = item.draft
    was_active = memory.state == ACTIVE
    if was_active and draft.time is None and item.time != memory.time:
        item = _prepare(replace(draft, time=memory.time), item.time)
    # Terms depend on the time as well, which anchors words like "yesterday".
    reworded = (draft.content, item.time.isoformat()) != (memory.content, memory.time.isoformat())
    if was_active and not reworded and (draft.kind, draft.importance) == (memory.kind, memory.importance):
        return Written("duplicate", memory, (*item.reasons, "this memory is already stored"))
    memory.content, memory.time, memory.state = draft.content, item.time, ACTIVE
    memory.kind, memory.importance = draft.kind, draft.importance
    transaction.save(memory, (ANALYSER, item.terms) if reworded or not was_active else None)
    return Written("merged" if was_active else "created", memory, item.reasons)


def _current(transaction: Transaction, ref: MemoryRef, etag: str) -> Memory:
    memory = find_memory(transaction, ref)
    if etag and etag != memory.etag:
        raise StaleEtagError(f"memory {memory.id} has changed since it was read; read it again")
    return memory
