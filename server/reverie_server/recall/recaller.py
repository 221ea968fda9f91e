"""One recall, stage by stage, doing without whatever is missing."""

from collections.abc import Sequence

import numpy as np

from reverie_models import Embedder, Reranker
from reverie_server.domain.access import Filter
from reverie_server.domain.memory import Memory
from reverie_server.index.arrays import Array
from reverie_server.index.backlog import Backlog
from reverie_server.index.indexes import Indexes
from reverie_server.index.models import Slot
from reverie_server.index.selection import Selection
from reverie_server.index.tenant import TenantIndex
from reverie_server.index.view import View
from reverie_server.recall import rerank
from reverie_server.recall.asked import Answer, Ask
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.hits import Fetched, admits, assemble
from reverie_server.recall.model_calls import ModelCalls
from reverie_server.recall.query import Query
from reverie_server.recall.relevance import relevance
from reverie_server.recall.search import Ranking, Search
from reverie_server.recall.weights import fusion
from reverie_server.store.store import Store
from reverie_server.text.persons import in_first_person

# Hits beyond the limit, to take the places of repeats.
_SPARE = 20
_READ_AHEAD = 16


class Recaller:
    def __init__(
        self, store: Store, indexes: Indexes, selection: Selection, backlog: Backlog, timeout: float
    ) -> None:
        self._store, self._indexes, self._selection, self._backlog = store, indexes, selection, backlog
        self._models = ModelCalls(timeout)

    def close(self) -> None:
        self._models.close()

    def recall(self, ask: Ask) -> Answer:
        answer = Answer()
        with self._backlog.giving_way():
            models = self._selection.serving(ask.tenant)
            memories = Fetched(self._store, ask.tenant)
            ranking = self._rank(ask, models.embedder, memories, answer)
            answer.shape, answer.readings = ranking.shape, ranking.readings
            # A memory of the period that was asked for is relevant by that alone.
            chances, logits = np.ones(len(ranking.found)), None
            if ranking.features:
                chances = relevance(ranking, None)
                logits = self._second_opinion(ask, models.reranker, ranking, chances, memories, answer)
                chances = chances if logits is None else relevance(ranking, logits)
            answer.hits = assemble(ask, ranking, logits, chances, memories)
            if ask.neighbours:
                end = ask.wanted.end if ask.as_of else None
                among = Filter(None, end=end, clearance=ask.wanted.clearance, projects=ask.wanted.projects)
                around = self.around(ask.tenant, [hit.memory for hit in answer.hits], ask.neighbours, among)
                for hit, sides in zip(answer.hits, around, strict=True):
                    hit.before, hit.after = sides
            answer.finished("fetch")
        return answer

    def around(
        self, tenant: int, memories: Sequence[Memory], count: int, among: Filter
    ) -> list[tuple[list[Memory], list[Memory]]]:
        """For each memory, up to `count` turns on either side in its session, in the order spoken."""
        with self._indexes.current(tenant) as index:
            view = index.view(among)
            keys = [view.keys_around(index.row_of.get(memory.key, 0), count) for memory in memories]
        fetched = Fetched(self._store, tenant)
        fetched.load({key for sides in keys for side in sides for key in side})

        def live(side: list[int]) -> list[Memory]:
            return [fetched[key] for key in side if admits(among, fetched[key])]

        return [(live(before), live(after)) for before, after in keys]

    def _rank(self, ask: Ask, slot: Slot[Embedder], memories: Fetched, answer: Answer) -> Ranking:
        # The embedding takes longest, so it starts first.
        with self._indexes.current(ask.tenant) as index:
            text = in_first_person(ask.text, index.view(ask.wanted).main_speakers)
        space, await_vector = self._models.start_embedding(slot, text, ask, answer)
        query = Query(ask.text, ask.now, ask.session, ask.as_of)
        with self._indexes.current(ask.tenant, space) as index:
            search = Search(query, index, index.view(ask.wanted), ask.limit, memories.texts)
            if not search.has_topic:
                answer.degraded.clear()
                return search.survey()
            search.use_the_wait()
            likely = index.rows.key[search.channels["bm25"][: min(ask.limit, _READ_AHEAD)]].tolist()
        memories.load(likely)
        answer.finished("lexical")
        vector = await_vector()
        answer.finished("embedding")
        with self._indexes.current(ask.tenant, space) as index:
            view = index.view(ask.wanted)
            if view is not search.view:  # A write came in meanwhile.
                memories.clear()
                search = Search(query, index, view, ask.limit, memories.texts)
            semantic = None if vector is None else self._semantic(index, view, vector, answer)
            count = max(ask.limit + _SPARE, rerank.PAIRS[ask.effort])
            ranking = search.rank(semantic, fusion(with_vectors=bool(semantic)), count, explain=ask.explain)
        answer.finished("fusion")
        return ranking

    def _semantic(self, index: TenantIndex, view: View, vector: Array, answer: Answer) -> Semantic | None:
        missing = len(view.unembedded)
        if missing:
            cause = f" ({self._backlog.error})" if self._backlog.error else ""
            answer.degraded.append(
                f"vectors: {missing} of {len(view.members)} memories are not embedded yet{cause}"
            )
        # With most vectors missing, the few that exist would crowd out better matches.
        return Semantic(index.vectors, vector) if index.vectors and missing * 2 <= len(view.members) else None

    def _second_opinion(
        self,
        ask: Ask,
        slot: Slot[Reranker],
        ranking: Ranking,
        chances: Array,
        memories: Fetched,
        answer: Answer,
    ) -> Array | None:
        head = ranking.found[: rerank.PAIRS[ask.effort]]
        if not head or (ask.effort == "normal" and not rerank.in_doubt(ranking, chances)):
            return None
        memories.load([key for found in head for key in (found.key, found.previous_key)])
        passages = [
            rerank.passage(
                memories[found.key].content,
                found.span,
                memories[found.previous_key].content if found.previous_key else None,
            )
            for found in head
        ]
        logits = self._models.cross_encode(slot, passages, ask, answer)
        answer.finished("rerank")
        return logits
