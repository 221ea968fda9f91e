"""RecallService's operations."""

import time
from dataclasses import asdict

from reverie.v1 import recall_pb2 as pb
from reverie_base.cleaning import clean
from reverie_server.api import messages
from reverie_server.api.caller import Caller
from reverie_server.api.memories import read_scope
from reverie_server.domain import limits
from reverie_server.domain.errors import InvalidInputError, one_of
from reverie_server.recall.recaller import Ask, Hit, Recaller
from reverie_server.recall.rerank import PAIRS
from reverie_server.store.store import Store
from reverie_server.write.checks import is_blank


class RecallOperations:
    def __init__(self, store: Store, recaller: Recaller) -> None:
        self._store, self._recaller = store, recaller

    def recall(self, caller: Caller, request: pb.RecallRequest) -> pb.RecallResponse:
        limits.check_size("query", request.query, limits.QUERY_BYTES)
        if is_blank(request.query):
            raise InvalidInputError("query is empty")
        limits.check_range("min_relevance", request.min_relevance, 0, 1)
        tenant = caller.principal.tenant
        # The models get most of the time that is left; the rest is for ranking and the reply.
        reserve = min(0.01 + (caller.deadline - time.monotonic()) / 5, 0.25)
        answer = self._recaller.recall(
            Ask(
                tenant,
                clean(request.query),
                read_scope(self._store, tenant, request),
                messages.now(request.now, request.tz),
                limit=messages.bounded(request, "limit", 10),
                effort=one_of("effort", request.effort or "normal", PAIRS),
                min_relevance=request.min_relevance if request.HasField("min_relevance") else None,
                explain=request.explain,
                deadline=caller.deadline - reserve,
            )
        )
        timings = answer.timings if request.explain else None
        return pb.RecallResponse(hits=map(_hit, answer.hits), degraded=answer.degraded, timings=timings)


def _hit(hit: Hit) -> pb.Hit:
    return pb.Hit(
        memory=messages.memory_message(hit.memory),
        relevance=hit.relevance,
        snippet=hit.snippet,
        explanation=pb.Explanation(**asdict(hit.explanation)) if hit.explanation else None,
    )
