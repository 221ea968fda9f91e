"""MemoryService's operations."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from reverie.v1 import memory_pb2 as pb
from reverie.v1.recall_pb2 import FeedbackRequest, RecallRequest
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.domain import limits
from reverie_server.domain.access import Filter, ProjectRef
from reverie_server.domain.errors import InvalidInputError, NotFoundError, one_of
from reverie_server.domain.memory import ACTIVE, ERASED, GLOBAL, STATES, TURN, Draft, Memory, Written
from reverie_server.index.indexes import Indexes
from reverie_server.recall.recaller import Recaller
from reverie_server.store.store import Store
from reverie_server.write import projects
from reverie_server.write.lookup import find_memory
from reverie_server.write.writer import Call, Writer, about_turn

_CONTENT_FIELDS = ("text", "title", "tags", "speaker", "metadata")
_EDITABLE = (*_CONTENT_FIELDS, "kind", "importance", "time")
_FETCHED_AT_ONCE = 50


class MemoryOperations:
    def __init__(self, store: Store, indexes: Indexes, writer: Writer, recaller: Recaller) -> None:
        self._store, self._indexes, self._writer, self._recaller = store, indexes, writer, recaller

    def remember(self, caller: Caller, request: pb.RememberRequest) -> pb.RememberResponse:
        draft = Draft(
            messages.content(request, request.source_id),
            kind=request.kind or "knowledge",
            importance=messages.bounded(request, "importance", 3, 5),
            session=request.session,
            time=messages.time("time", request.time, request.tz),
        )
        now = messages.now("", request.tz)
        written = self._writer.remember(
            write_call(caller, request), messages.project_ref(request), draft, now
        )
        return pb.RememberResponse(
            committed=written.committed,
            outcome=written.outcome,
            reasons=written.reasons,
            memory=_shown(written),
        )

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
        tenant = caller.principal.tenant
        with self._store.read(tenant) as reader:
            memory = find_memory(reader, messages.memory_ref(request.ref))
        reply = pb.GetResponse(memory=messages.memory_message(memory))
        if request.neighbours:
            [(before, after)] = self._recaller.around(tenant, [memory], request.neighbours)
            reply.before.extend(map(messages.memory_message, before))
            reply.after.extend(map(messages.memory_message, after))
        return reply

    def list(self, caller: Caller, request: pb.ListRequest) -> pb.ListResponse:
        tenant = caller.principal.tenant
        size = messages.bounded(request, "page_size", 100)
        wanted = read_scope(self._store, tenant, request, one_of("state", request.state or ACTIVE, STATES))
        with self._indexes.current(tenant) as index:
            view = index.view(wanted)
            rows = view.newest(size + 1, _read_page_token(request.page_token))
            places = list(zip(index.rows.time[rows].tolist(), index.rows.key[rows].tolist(), strict=True))
        reply = pb.ListResponse(total_size=len(view.members))
        room = limits.PAGE_BYTES
        for number, memory in enumerate(self._fetch(tenant, [key for _, key in places])):
            message = messages.memory_message(memory)
            room -= message.ByteSize()
            if number == size or (room < 0 and number):
                reply.next_page_token = "{:x}.{:x}".format(*places[number - 1])
                break
            if memory.state == wanted.state:
                reply.memories.append(message)
        return reply

    def update(self, caller: Caller, request: pb.UpdateRequest) -> pb.UpdateResponse:
        fields = [one_of("field in update_mask", path, _EDITABLE) for path in request.update_mask.paths]
        if not fields:
            raise InvalidInputError(f"update_mask is empty; name any of: {', '.join(_EDITABLE)}")
        new = request.memory
        if "time" in fields and not new.time:
            raise InvalidInputError("time is empty")
        content = messages.content(new, "")
        values: dict[str, Any] = {"kind": new.kind, "importance": new.importance}
        values["time"] = messages.time("time", new.time, request.tz) if "time" in fields else None

        def edit(draft: Draft) -> Draft:
            reworded = replace(
                draft.content, **{name: getattr(content, name) for name in fields if name not in values}
            )
            return replace(
                draft, content=reworded, **{name: values[name] for name in fields if name in values}
            )

        written = self._writer.update(
            write_call(caller, request), messages.memory_ref(request.ref), request.etag, edit
        )
        if not (memory := _shown(written)):
            raise NotFoundError("this update was applied, but the memory has since been erased")
        return pb.UpdateResponse(memory=memory, reasons=written.reasons)

    def delete(self, caller: Caller, request: pb.DeleteRequest) -> pb.DeleteResponse:
        ref = messages.memory_ref(request.ref)
        written = self._writer.delete(write_call(caller, request), ref, request.etag, erase=request.erase)
        assert written.memory
        return pb.DeleteResponse(id=written.memory.id, state=written.outcome)

    def _fetch(self, tenant: int, keys: Sequence[int]) -> Iterator[Memory]:
        """In small batches, since long memories fill a page early."""
        for first in range(0, len(keys), _FETCHED_AT_ONCE):
            batch = keys[first : first + _FETCHED_AT_ONCE]
            with self._store.read(tenant) as reader:
                found = reader.memories(batch)
            yield from (found[key] for key in batch)


def read_scope(
    store: Store, tenant: int, request: pb.ListRequest | RecallRequest, state: str = ACTIVE
) -> Filter:
    """What a list or recall may see. A project that does not exist yet has only the global memories."""
    ref = messages.project_ref(request)
    project_id: str | None = None
    if request.all_projects and ref.name:
        raise InvalidInputError("give either a project or all_projects, not both")
    if not request.all_projects:
        project_id = _project_id(store, tenant, ref, store.position(tenant))
    return messages.read_filter(request.filter, project_id, request.tz, state)


@lru_cache(maxsize=64)
def _project_id(store: Store, tenant: int, ref: ProjectRef, log_position: int) -> str:
    """Cached until the tenant's next change."""
    with store.read(tenant) as reader:
        return projects.find(reader, ref) or GLOBAL


def write_call(
    caller: Caller,
    request: pb.RememberRequest | pb.IngestRequest | pb.UpdateRequest | pb.DeleteRequest | FeedbackRequest,
) -> Call:
    if not request.request_id:
        return Call(caller.principal)
    limits.check_length("request_id", len(request.request_id), limits.ID_CHARACTERS)
    # Enough to catch a reused id, and little to keep of a text that may be erased.
    fingerprint = hashlib.blake2b(request.SerializeToString(deterministic=True), digest_size=3).hexdigest()
    return Call(caller.principal, f"{caller.principal.name}/{request.request_id}", fingerprint)


def _turn_draft(number: int, turn: pb.Turn, tz: str) -> Draft:
    try:
        time = messages.time("time", turn.time, tz)
    except InvalidInputError as error:
        raise about_turn(number, turn.id, error) from None
    return Draft(messages.content(turn, turn.id), turn.kind or TURN, session=turn.session, time=time)


def _shown(written: Written) -> pb.Memory | None:
    """A retried request may meet a memory that has been erased since."""
    return (
        messages.memory_message(written.memory) if written.memory and written.memory.state != ERASED else None
    )


def _read_page_token(token: str) -> tuple[int, int] | None:
    if not token:
        return None
    try:
        time, key = (int(part, 16) for part in token[:40].split("."))
    except ValueError:
        raise InvalidInputError("page_token is not one that List gave") from None
    return time, key
