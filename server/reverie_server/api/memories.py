"""MemoryService's operations that write and read memories."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, Protocol

from reverie.v1 import memory_pb2 as pb
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.api.reading import Page
from reverie_server.domain import clock, limits
from reverie_server.domain.errors import InvalidInputError, NotFoundError, one_of
from reverie_server.domain.memory import (
    ACTIVE,
    DEFAULT_KIND,
    ERASED,
    STATES,
    TRASHED,
    TURN,
    Draft,
    Memory,
    Written,
)
from reverie_server.index.indexes import Indexes
from reverie_server.recall.recaller import Recaller
from reverie_server.store.store import Store
from reverie_server.write.lookup import find_memory
from reverie_server.write.writer import Call, Writer, about_turn


class Retriable(Protocol):
    @property
    def request_id(self) -> str: ...
    def SerializeToString(self, *, deterministic: bool = ...) -> bytes: ...


class MemoryOperations:
    def __init__(
        self, store: Store, indexes: Indexes, writer: Writer, recaller: Recaller, trash_days: int
    ) -> None:
        self._store, self._indexes, self._writer, self._recaller = store, indexes, writer, recaller
        self._trash_days = trash_days

    def remember(self, caller: Caller, request: pb.RememberRequest) -> pb.RememberResponse:
        draft = Draft(
            messages.content(request, request.source_id),
            kind=request.kind or DEFAULT_KIND,
            importance=messages.bounded(request, "importance", 3, 5),
            session=request.session,
            time=messages.time("time", request.time, request.tz),
            sensitivity=messages.sensitivity("sensitivity", request.sensitivity),
            protected=request.protected or None,
        )
        now = messages.now("", request.tz)
        written = self._writer.remember(
            write_call(caller, request), messages.project_ref(request), draft, now
        )
        return pb.RememberResponse(**outcome_fields(caller, written))

    def ingest(self, caller: Caller, requests: Iterator[pb.IngestRequest]) -> Iterator[pb.IngestResponse]:
        for request in requests:
            limits.check_length("turns", len(request.turns), limits.BATCH, "entries")
            drafts = [_turn_draft(number, turn, request.tz) for number, turn in enumerate(request.turns, 1)]
            now = messages.now("", request.tz)
            written = self._writer.ingest(
                write_call(caller, request), messages.project_ref(request), drafts, now
            )
            results = [
                pb.IngestResult(
                    id=each.memory.id if each.memory else "",
                    source_id=turn.id,
                    outcome=each.outcome,
                    reasons=each.reasons,
                )
                for turn, each in zip(request.turns, written, strict=True)
            ]
            yield pb.IngestResponse(results=results, **Counter(each.outcome for each in written))

    def get(self, caller: Caller, request: pb.GetRequest) -> pb.GetResponse:
        limits.check_range("neighbours", request.neighbours, 0, limits.NEIGHBOURS)
        principal = caller.principal
        with self._store.read(principal.tenant) as reader:
            memory = find_memory(reader, principal, messages.memory_ref(request.ref))
        reply = pb.GetResponse(memory=self._message(memory))
        if request.neighbours:
            [(before, after)] = self._recaller.around(
                principal.tenant, [memory], request.neighbours, principal.scope()
            )
            reply.before.extend(map(messages.memory_message, before))
            reply.after.extend(map(messages.memory_message, after))
        return reply

    def list(self, caller: Caller, request: pb.ListRequest) -> pb.ListResponse:
        state = one_of("state", request.state or ACTIVE, STATES)
        page = Page(self._store, self._indexes, caller.principal, request, state)
        listed = [message for message in map(self._message, page) if page.fits(message.ByteSize())]
        return pb.ListResponse(memories=listed, next_page_token=page.next_token, total_size=page.total_size)

    def update(self, caller: Caller, request: pb.UpdateRequest) -> pb.UpdateResponse:
        messages.require_mask(request.update_mask.paths)
        edit = messages.edit(request.memory, request.update_mask.paths, request.tz)
        written = self._writer.update(
            write_call(caller, request),
            messages.memory_ref(request.ref),
            request.etag,
            edit,
            override=request.override,
        )
        if written.memory and written.memory.state == ERASED:
            raise NotFoundError("this update was applied, but the memory has since been erased")
        return pb.UpdateResponse(**outcome_fields(caller, written))

    def _message(self, memory: Memory) -> pb.Memory:
        message = messages.memory_message(memory)
        if memory.state == TRASHED and self._trash_days:
            message.erase_time = messages.iso(memory.state_time + self._trash_days * clock.DAY)
        return message


def write_call(caller: Caller, request: Retriable) -> Call:
    if not request.request_id:
        return Call(caller.principal)
    limits.check_length("request_id", len(request.request_id), limits.ID_CHARACTERS)
    # Enough to catch a reused id, and little to keep of a text that may be erased.
    sent = type(request).__name__.encode() + request.SerializeToString(deterministic=True)
    fingerprint = hashlib.blake2b(sent, digest_size=3).hexdigest()
    return Call(caller.principal, f"{caller.principal.name}/{request.request_id}", fingerprint)


def outcome_fields(caller: Caller, written: Written) -> dict[str, Any]:
    fields = {"committed": written.committed, "outcome": written.outcome, "reasons": written.reasons}
    return fields | {"memory": shown(caller, written.memory)}


def shown(caller: Caller, memory: Memory | None) -> pb.Memory | None:
    """A retried request may meet a memory that has since been erased, or put out of the caller's sight."""
    if memory is None or memory.state == ERASED:
        return None
    if "read" in caller.principal.operations and caller.principal.sees(memory):
        return messages.memory_message(memory)
    return pb.Memory(id=memory.id, state=memory.state)


def _turn_draft(number: int, turn: pb.Turn, tz: str) -> Draft:
    try:
        time, sensitivity = (
            messages.time("time", turn.time, tz),
            messages.sensitivity("sensitivity", turn.sensitivity),
        )
    except InvalidInputError as error:
        raise about_turn(number, turn.id, error) from None
    content = messages.content(turn, turn.id)
    return Draft(content, turn.kind or TURN, session=turn.session, time=time, sensitivity=sensitivity)
