"""RecallService's operations."""

import time
from dataclasses import asdict, replace
from datetime import datetime, timedelta

from reverie.v1 import recall_pb2 as pb
from reverie_base.cleaning import clean
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.api.memories import write_call
from reverie_server.api.reading import read_scope
from reverie_server.domain import clock, limits
from reverie_server.domain.errors import InvalidInputError, one_of
from reverie_server.recall.asked import Ask, Hit
from reverie_server.recall.recaller import Recaller
from reverie_server.recall.rerank import PAIRS
from reverie_server.recall.when import Reading
from reverie_server.store.store import Store
from reverie_server.write.checks import is_blank, label
from reverie_server.write.writer import Writer


class RecallOperations:
    def __init__(self, store: Store, recaller: Recaller, writer: Writer) -> None:
        self._store, self._recaller, self._writer = store, recaller, writer

    def recall(self, caller: Caller, request: pb.RecallRequest) -> pb.RecallResponse:
        text = checked_query(request.query)
        limits.check_range("min_relevance", request.min_relevance, 0, 1)
        limits.check_range("neighbours", request.neighbours, 0, limits.NEIGHBOURS)
        tenant = caller.principal.tenant
        wanted = read_scope(self._store, caller.principal, request)
        if request.include_archived:
            wanted = replace(wanted, with_archived=True)
        if as_of := _as_of(request):
            end = clock.micros(as_of) + 1
            wanted = replace(wanted, end=end if wanted.end is None else min(end, wanted.end))
        # The models get most of the time that is left; the rest is for ranking and the reply.
        reserve = min(0.01 + (caller.deadline - time.monotonic()) / 5, 0.25)
        ask = Ask(
            tenant,
            text,
            wanted,
            messages.now(request.now, request.tz),
            as_of,
            label("current_session", request.current_session, limits.ID_CHARACTERS),
            limit=messages.bounded(request, "limit", 10),
            effort=one_of("effort", request.effort or "normal", PAIRS),
            min_relevance=request.min_relevance if request.HasField("min_relevance") else None,
            neighbours=request.neighbours,
            explain=request.explain,
            deadline=caller.deadline - reserve,
        )
        answer = self._recaller.recall(ask)
        return pb.RecallResponse(
            hits=map(_hit, answer.hits),
            degraded=answer.degraded,
            timings=answer.timings if request.explain else None,
            shape=answer.shape,
            times=[_reading(reading, ask.now) for reading in answer.readings],
        )

    def feedback(self, caller: Caller, request: pb.FeedbackRequest) -> pb.FeedbackResponse:
        if not request.HasField("useful"):
            raise InvalidInputError("set `useful` to true or false")
        ref = messages.memory_ref(request.ref)
        self._writer.vote(
            write_call(caller, request), ref, checked_query(request.query), useful=request.useful
        )
        return pb.FeedbackResponse()


def checked_query(text: str) -> str:
    limits.check_size("query", text, limits.QUERY_BYTES)
    if is_blank(text):
        raise InvalidInputError("query is empty")
    return clean(text)


def _as_of(request: pb.RecallRequest) -> datetime | None:
    moment = messages.time("as_of", request.as_of, request.tz)
    date_alone = moment and ":" not in request.as_of and not (moment.hour or moment.minute or moment.second)
    return moment + timedelta(days=1, microseconds=-1) if moment and date_alone else moment


def _reading(reading: Reading, now: datetime) -> pb.TimeReading:
    start, end = (
        (clock.moment(edge).astimezone(now.tzinfo).isoformat() for edge in reading.span)
        if reading.span
        else ("", "")
    )
    return pb.TimeReading(text=reading.words, start_time=start, end_time=end, sessions=reading.sessions)


def _hit(hit: Hit) -> pb.Hit:
    return pb.Hit(
        memory=messages.memory_message(hit.memory),
        relevance=hit.relevance,
        snippet=hit.snippet,
        superseded_by=hit.superseded_by,
        duplicates=hit.duplicates or None,
        before=list(map(messages.memory_message, hit.before)) or None,
        after=list(map(messages.memory_message, hit.after)) or None,
        explanation=pb.Explanation(**asdict(hit.explanation)) if hit.explanation else None,
    )
