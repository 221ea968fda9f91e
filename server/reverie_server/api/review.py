"""ReviewService's operations."""

from dataclasses import replace

from reverie.v1 import review_pb2 as pb
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.api.memories import write_call
from reverie_server.api.reading import Page
from reverie_server.domain import limits
from reverie_server.domain.errors import InvalidInputError, one_of
from reverie_server.domain.memory import ERASED, PENDING, REJECTED, Memory
from reverie_server.domain.principal import Principal
from reverie_server.index.indexes import Indexes
from reverie_server.store.store import Store
from reverie_server.text import diffs
from reverie_server.write import holds, review
from reverie_server.write.rebasing import rebased
from reverie_server.write.writer import Writer


class ReviewOperations:
    def __init__(self, store: Store, indexes: Indexes, writer: Writer) -> None:
        self._store, self._indexes, self._writer = store, indexes, writer

    def list_proposals(self, caller: Caller, request: pb.ListProposalsRequest) -> pb.ListProposalsResponse:
        state = one_of("state", request.state or PENDING, (PENDING, REJECTED))
        page = Page(self._store, self._indexes, caller.principal, request, state)
        proposals = (self._proposal(caller.principal, memory) for memory in page)
        listed = [each for each in proposals if page.fits(each.ByteSize())]
        return pb.ListProposalsResponse(
            proposals=listed, next_page_token=page.next_token, total_size=page.total_size
        )

    def decide(self, caller: Caller, request: pb.DecideRequest) -> pb.DecideResponse:
        limits.check_length("decisions", len(request.decisions), limits.BATCH, "entries")
        if not request.decisions:
            raise InvalidInputError("there are no decisions")
        decisions = [
            review.Decision(
                each.id,
                one_of("action", each.action, review.ACTIONS),
                each.etag,
                each.into,
                messages.edit(each.memory, each.update_mask.paths, request.tz),
                tuple(path.strip().lower() for path in each.update_mask.paths),
                each.override,
            )
            for each in request.decisions
        ]
        results = self._writer.once(
            write_call(caller, request), lambda change: [review.decide(change, each) for each in decisions]
        )
        return pb.DecideResponse(
            results=[
                pb.DecisionResult(
                    outcome=each.outcome,
                    memory=messages.brief(each.memory)
                    if _is_shown(caller.principal, each.memory) and each.memory
                    else None,
                    reasons=each.reasons,
                )
                for each in results
            ]
        )

    def _proposal(self, principal: Principal, memory: Memory) -> pb.Proposal:
        with self._store.read(principal.tenant) as reader:
            named = (reader.memory(each) for each in (memory.edits, *holds.conflicts(memory.holds)) if each)
            others = {each.id: each for each in named if each and _is_shown(principal, each)}
            live, diff, notes = others.pop(memory.edits, None), "", []
            if live:
                draft, clashes = rebased(reader, memory, live)
                result = replace(
                    live,
                    content=draft.content,
                    kind=draft.kind,
                    importance=draft.importance,
                    time=draft.time or live.time,
                )
                diff = diffs.between(live, result)
                notes = [
                    f"the card's {name} has changed since, so approving needs a final version"
                    for name in clashes
                ]
        shown = tuple(hold for hold in memory.holds if others.keys() >= set(holds.conflicts((hold,))))
        return pb.Proposal(
            memory=messages.memory_message(memory),
            reasons=[*holds.reasons(shown), *notes],
            conflicts=map(messages.memory_message, others.values()),
            live=messages.memory_message(live) if live else None,
            diff=diff,
        )


def _is_shown(principal: Principal, memory: Memory | None) -> bool:
    return memory is not None and memory.state != ERASED and principal.sees(memory)
