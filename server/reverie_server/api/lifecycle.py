"""MemoryService's operations that hide, delete and bring back memories, and show their history."""

import itertools
from dataclasses import replace

from reverie.v1 import memory_pb2 as pb
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.api.memories import outcome_fields, shown, write_call
from reverie_server.api.reading import fetch, read_scope
from reverie_server.api.recall import checked_query
from reverie_server.domain import limits
from reverie_server.domain.access import Filter
from reverie_server.domain.errors import InvalidInputError, NotFoundError, StaleEtagError, one_of, quoted
from reverie_server.domain.memory import ACTIVE, ARCHIVED, ERASED, FORGOTTEN, GLOBAL, STATES, TRASHED, Written
from reverie_server.index.indexes import Indexes
from reverie_server.recall.asked import Ask
from reverie_server.recall.recaller import Recaller
from reverie_server.store import history
from reverie_server.store.store import Store
from reverie_server.text import diffs
from reverie_server.text.terms import Terms
from reverie_server.write import lifecycle, projects
from reverie_server.write.change import Change
from reverie_server.write.checks import label
from reverie_server.write.lookup import find_memory
from reverie_server.write.writer import Writer

_PREVIEWED = 20
_Single = pb.DeleteRequest | pb.ForgetRequest | pb.ArchiveRequest | pb.RestoreRequest


class LifecycleOperations:
    def __init__(
        self,
        store: Store,
        indexes: Indexes,
        writer: Writer,
        recaller: Recaller,
        *,
        forget_session_cards: bool,
    ) -> None:
        self._store, self._indexes, self._writer, self._recaller = store, indexes, writer, recaller
        self._forget_session_cards = forget_session_cards

    def delete(self, caller: Caller, request: pb.DeleteRequest) -> pb.DeleteResponse:
        written = self._move(caller, request, _deleted_state(caller, erase=request.erase))
        assert written.memory
        return pb.DeleteResponse(id=written.memory.id, state=written.outcome)

    def forget(self, caller: Caller, request: pb.ForgetRequest) -> pb.ForgetResponse:
        return pb.ForgetResponse(memory=shown(caller, self._move(caller, request, FORGOTTEN).memory))

    def archive(self, caller: Caller, request: pb.ArchiveRequest) -> pb.ArchiveResponse:
        return pb.ArchiveResponse(memory=shown(caller, self._move(caller, request, ARCHIVED).memory))

    def restore(self, caller: Caller, request: pb.RestoreRequest) -> pb.RestoreResponse:
        written = self._move(caller, request, ACTIVE)
        return pb.RestoreResponse(memory=shown(caller, written.memory), reasons=written.reasons)

    def delete_many(self, caller: Caller, request: pb.DeleteManyRequest) -> pb.DeleteManyResponse:
        state = _deleted_state(caller, erase=request.erase)
        keys = self._matching(caller, request)
        if not request.confirmation:
            found = list(fetch(self._store, caller.principal.tenant, keys))
            chosen = lifecycle.deletable(caller.principal, found, override=request.override)
            return pb.DeleteManyResponse(
                ids=[memory.id for memory in chosen],
                memories=map(messages.brief, chosen[:_PREVIEWED]),
                skipped=len(found) - len(chosen),
                confirmation=lifecycle.confirmation(chosen, state),
            )

        def work(change: Change) -> list[Written]:
            found = change.transaction.memories(keys).values()
            chosen = lifecycle.deletable(caller.principal, found, override=request.override)
            if lifecycle.confirmation(chosen, state) != request.confirmation:
                raise StaleEtagError("this does not confirm what matches now, so nothing was deleted")
            return [lifecycle.hide(change, memory, state) for memory in chosen]

        return pb.DeleteManyResponse(
            deleted=True, ids=_ids(self._writer.once(write_call(caller, request), work))
        )

    def delete_session(self, caller: Caller, request: pb.DeleteSessionRequest) -> pb.DeleteSessionResponse:
        state = _deleted_state(caller, erase=request.erase)
        if not (session := label("session", request.session, limits.ID_CHARACTERS)):
            raise InvalidInputError("session is empty")

        def work(change: Change) -> list[Written]:
            project_id = projects.find(change.transaction, messages.project_ref(request))
            turns, cards = (
                ([], []) if project_id is None else lifecycle.session_members(change, project_id, session)
            )
            if not (turns or cards):
                raise NotFoundError(f"this project has no session called {quoted(session)}")
            for turn in turns:
                change.principal.require_to_change(turn, override=request.override)
            cards = [card for card in cards if self._forget_session_cards and card.state == ACTIVE]
            return [lifecycle.hide(change, turn, state) for turn in turns] + [
                lifecycle.hide(change, card, FORGOTTEN)
                for card in lifecycle.deletable(caller.principal, cards, override=request.override)
            ]

        results = self._writer.once(write_call(caller, request), work)
        return pb.DeleteSessionResponse(
            ids=_ids([each for each in results if each.outcome == state]),
            forgotten_cards=_ids([each for each in results if each.outcome == FORGOTTEN]),
        )

    def history(self, caller: Caller, request: pb.HistoryRequest) -> pb.HistoryResponse:
        size, room = messages.bounded(request, "page_size", 20), limits.PAGE_BYTES
        reply = pb.HistoryResponse()
        with self._store.read(caller.principal.tenant, snapshot=True) as reader:
            memory = find_memory(reader, caller.principal, messages.memory_ref(request.ref))
            revisions = history.revisions_of(reader, memory, messages.page_number(request.page_token))
            seen = (each for each in revisions if caller.principal.sees(each.memory))
            for this, before in itertools.pairwise(itertools.chain(seen, [None])):
                assert this
                message = pb.Revision(
                    number=this.number,
                    time=messages.iso(this.time),
                    actor=this.actor,
                    action=this.action,
                    memory=messages.memory_message(this.memory),
                    diff=diffs.between(before.memory if before else None, this.memory),
                )
                room -= message.ByteSize()
                if len(reply.revisions) == size or (room < 0 and reply.revisions):
                    reply.next_page_token = str(this.number)
                    break
                reply.revisions.append(message)
        return reply

    def revert(self, caller: Caller, request: pb.RevertRequest) -> pb.RevertResponse:
        call, ref = write_call(caller, request), messages.memory_ref(request.ref)
        written = self._writer.revert(call, ref, request.etag, request.revision, override=request.override)
        return pb.RevertResponse(**outcome_fields(caller, written))

    def _move(self, caller: Caller, request: _Single, state: str) -> Written:
        def work(change: Change) -> list[Written]:
            # Protection is against loss, so a person needs no override to bring a card back.
            override = request.override or state == ACTIVE
            memory = change.changeable(messages.memory_ref(request.ref), request.etag, override=override)
            return [
                lifecycle.restore(change, memory)
                if state == ACTIVE
                else lifecycle.hide(change, memory, state)
            ]

        return self._writer.once(write_call(caller, request), work)[0]

    def _matching(self, caller: Caller, request: pb.DeleteManyRequest) -> list[int]:
        """Keys, best or newest first. Someone who erases a text means wherever it is."""
        state = one_of("state", request.state or ACTIVE, STATES)
        wanted = read_scope(self._store, caller.principal, request, state)
        if not (request.query.strip() or wanted.is_narrow or state != ACTIVE):
            raise InvalidInputError("give a query or a filter: an empty one would delete everything")
        if request.HasField("limit") and not request.query.strip():
            raise InvalidInputError("a limit goes only with a query")
        if not request.all_projects and (request.project or request.HasField("workspace")):
            if wanted.project_id == GLOBAL:  # A project that does not exist must not come to mean no project.
                return []
            wanted = replace(wanted, with_global=False)
        states = STATES if request.erase and not request.state else (state,)
        scopes = [replace(wanted, state=each) for each in states]
        keys = [key for scope in scopes for key in self._found(caller, request, scope)]
        if request.erase and request.query.strip():
            keys += self._once_said(caller.principal.tenant, request.query, scopes)
        return list(dict.fromkeys(keys))

    def _once_said(self, tenant: int, query: str, scopes: list[Filter]) -> list[int]:
        """The memories with an earlier revision that holds every word of the query."""
        words = set(Terms(query).words)
        with self._store.read(tenant) as reader:
            earlier = history.earlier_words(reader, scopes[0].clearance)
            keys = {
                key
                for key, then in earlier
                if words and words <= set(Terms(f"{then.title} {then.text}").words)
            }
        with self._indexes.current(tenant) as index:
            masks = [index.view(scope).mask for scope in scopes]
            return [key for key in sorted(keys) if any(mask[index.row_of.get(key, 0)] for mask in masks)]

    def _found(self, caller: Caller, request: pb.DeleteManyRequest, wanted: Filter) -> list[int]:
        tenant = caller.principal.tenant
        if not request.query.strip():
            with self._indexes.current(tenant) as index:
                view = index.view(wanted)
                limits.check_length("the match", len(view.members), limits.DELETED_AT_ONCE, "memories")
                return list(index.rows.key[view.newest_first].tolist())
        ask = Ask(
            tenant,
            checked_query(request.query),
            wanted,
            messages.now("", request.tz),
            limit=messages.bounded(request, "limit", 10),
        )
        hits = self._recaller.recall(ask).hits
        with self._store.read(tenant) as reader:
            repeats = [reader.memory(each) for hit in hits for each in hit.duplicates]
        return [memory.key for memory in (*(hit.memory for hit in hits), *repeats) if memory]


def _deleted_state(caller: Caller, *, erase: bool) -> str:
    if erase:
        caller.principal.require("erase")
    return ERASED if erase else TRASHED


def _ids(results: list[Written]) -> list[str]:
    return [each.memory.id for each in results if each.memory]
