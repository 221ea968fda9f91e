"""One recall, stage by stage, doing without whatever is missing."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np

from reverie_models import ENGLISH, Embedder, ModelError, Reranker
from reverie_server.domain.access import Filter
from reverie_server.domain.memory import Memory
from reverie_server.index.arrays import Array
from reverie_server.index.backlog import Backlog
from reverie_server.index.embedding import space_of
from reverie_server.index.indexes import Indexes
from reverie_server.index.models import Slot
from reverie_server.index.selection import Selection
from reverie_server.index.tenant import TenantIndex
from reverie_server.index.view import View
from reverie_server.recall import rerank
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.features import Features
from reverie_server.recall.query import Query, in_first_person
from reverie_server.recall.relevance import CHECKED, THRESHOLD, relevance, settled
from reverie_server.recall.runner import ModelUnavailableError, Runner
from reverie_server.recall.search import Found, Ranking, Search
from reverie_server.recall.weights import Weights, shipped
from reverie_server.store.store import Store
from reverie_server.text import chunks
from reverie_server.text.language import is_foreign

_SIGNALS = {"bm25": "raw_bm25", "coverage": "bm25_coverage", "similarity": "vector_similarity"}


@dataclass(frozen=True, slots=True)
class Ask:
    """`deadline` is on the monotonic clock."""

    tenant: int
    text: str
    wanted: Filter
    now: datetime
    limit: int
    effort: str
    min_relevance: float | None
    explain: bool
    deadline: float


@dataclass(slots=True)
class Explanation:
    score: float
    channels: list[str]
    contributions: dict[str, float]
    signals: dict[str, float]


@dataclass(slots=True)
class Hit:
    memory: Memory
    relevance: float
    snippet: str
    explanation: Explanation | None = None


@dataclass(slots=True)
class Answer:
    hits: list[Hit] = field(default_factory=list)
    degraded: list[str] = field(default_factory=list)
    timings: dict[str, float] = field(default_factory=dict)
    _lap: float = field(default_factory=time.perf_counter)

    def finished(self, stage: str) -> None:
        began, self._lap = self._lap, time.perf_counter()
        self.timings[stage] = (self._lap - began) * 1000


class Recaller:
    def __init__(
        self, store: Store, indexes: Indexes, selection: Selection, backlog: Backlog, timeout: float
    ) -> None:
        self._store, self._indexes, self._selection, self._backlog = store, indexes, selection, backlog
        self._embedding = Runner("embedder", timeout, threads=8)
        self._reranking = Runner("reranker", timeout, threads=4)

    def close(self) -> None:
        self._embedding.close()
        self._reranking.close()

    def recall(self, ask: Ask) -> Answer:
        answer = Answer()
        with self._backlog.giving_way():
            models = self._selection.serving(ask.tenant)
            ranking = self._rank(ask, models.embedder, answer)
            if not ranking.found:
                return answer
            chances = relevance(ranking, None)
            pairs = rerank.PAIRS[ask.effort]
            if ask.effort == "normal" and not rerank.in_doubt(ranking, chances):
                pairs = 0
            with self._store.read(ask.tenant) as reader:
                context = {found.previous_key for found in ranking.found[:pairs]}
                memories = reader.memories(context | {found.key for found in ranking.found})
            answer.finished("fetch")
            logits = self._cross_encode(ask, models.reranker, ranking.found[:pairs], memories, answer)
            if logits is not None:
                chances = relevance(ranking, logits)
            answer.hits = _hits(ask, ranking, logits, chances, memories)
            answer.finished("finish")
        return answer

    def _rank(self, ask: Ask, slot: Slot[Embedder], answer: Answer) -> Ranking:
        with self._indexes.current(ask.tenant) as index:
            text = in_first_person(ask.text, index.view(ask.wanted).main_speakers)
        space, await_vector = self._start_embedding(ask, text, slot, answer)
        query = Query(ask.text, ask.now)
        with self._indexes.current(ask.tenant, space) as index:
            search = Search(query, index, index.view(ask.wanted), ask.limit)
        answer.finished("lexical")
        vector = await_vector()
        answer.finished("embedding")
        with self._indexes.current(ask.tenant, space) as index:
            view = index.view(ask.wanted)
            if view is not search.view:  # A write came in meanwhile.
                search = Search(query, index, view, ask.limit)
            semantic = None if vector is None else self._semantic(index, view, vector, answer)
            described = search.describe(semantic)
            answer.finished("candidates")
            count = max(ask.limit, rerank.PAIRS[ask.effort], CHECKED)
            ranking = search.rank(described, _fusion(described.features), count, explain=ask.explain)
        answer.finished("fusion")
        return ranking

    def _start_embedding(
        self, ask: Ask, text: str, slot: Slot[Embedder], answer: Answer
    ) -> tuple[tuple[str, int] | None, Callable[[], Array | None]]:
        """The vector space, and a function that waits for the query's vector."""
        embedder = slot.get(min(ask.deadline, time.monotonic() + self._embedding.timeout))
        try:
            if embedder is None:
                raise ModelUnavailableError(slot.problem)
            _check_language(slot, ask.text)
            result = self._embedding.start(embedder.embed_query, text)
        except ModelUnavailableError as reason:
            answer.degraded.append(str(reason))
            return None, lambda: None

        def await_vector() -> Array | None:
            try:
                vector = result(ask.deadline)
                if vector.shape != (embedder.dimensions,) or not np.isfinite(vector).all():
                    raise ModelUnavailableError("embedder: the model returned an unusable vector")
            except ModelUnavailableError as reason:
                answer.degraded.append(str(reason))
                if isinstance(reason.__cause__, ModelError):
                    slot.suspect()
                return None
            return vector / np.float32(embedder.spread)

        return space_of(embedder), await_vector

    def _semantic(self, index: TenantIndex, view: View, vector: Array, answer: Answer) -> Semantic | None:
        missing = len(view.unembedded)
        if missing:
            cause = f" ({self._backlog.error})" if self._backlog.error else ""
            answer.degraded.append(
                f"vectors: {missing} of {len(view.members)} memories are not embedded yet{cause}"
            )
        # With most vectors missing, the few that exist would crowd out better matches.
        return Semantic(index.vectors, vector) if index.vectors and missing * 2 <= len(view.members) else None

    def _cross_encode(
        self, ask: Ask, slot: Slot[Reranker], head: list[Found], memories: dict[int, Memory], answer: Answer
    ) -> Array | None:
        """A logit for every hit of the head, or none at all."""
        if not head:
            return None
        reranker = slot.get(min(ask.deadline, time.monotonic() + self._reranking.timeout))
        if reranker is None:
            answer.degraded.append(slot.problem)
            return None
        logits: list[float] = []
        try:
            _check_language(slot, ask.text)
            for found in head:
                previous = memories[found.previous_key].content if found.previous_key else None
                text = rerank.passage(memories[found.key].content, found.span, previous)
                logits.append(self._reranking.start(reranker.score, ask.text, text)(ask.deadline))
            if not np.isfinite(logits).all():
                raise ModelUnavailableError("reranker: the model returned a score that is not a number")
        except ModelUnavailableError as reason:
            answer.degraded.append(
                f"{reason}; scored {len(logits)} of {len(head)} hits, so none are reranked"
            )
            if isinstance(reason.__cause__, ModelError):
                slot.suspect()
            return None
        finally:
            answer.finished("rerank")
        return np.array([logit - reranker.chance_logit for logit in logits])


def _check_language(slot: Slot[Any], query: str) -> None:
    """To the English models, any two Chinese texts look alike."""
    if slot.name in (ENGLISH.embedder, ENGLISH.reranker) and is_foreign(query):
        raise ModelUnavailableError(f"{slot.role}: {slot.name} reads only English")


def _fusion(features: Features) -> Weights:
    return shipped()["fusion_vectors" if "vector_similarity" in features else "fusion"]


def _hits(
    ask: Ask, ranking: Ranking, logits: Array | None, chances: Array, memories: dict[int, Memory]
) -> list[Hit]:
    order = np.arange(len(ranking.found))
    boosts = np.zeros(len(order))
    if logits is not None:
        head = len(logits)
        boosts[:head] = shipped()["blend"].score({"logit": logits}, head, ranking.query.length)
        # The head was ahead of the rest, and stays so.
        boosts[:head] -= boosts[:head].min()
        order[:head] = np.argsort(-(ranking.scores[:head] + boosts[:head]), kind="stable")
    chances = settled(chances[order])
    floor = THRESHOLD if ask.min_relevance is None else ask.min_relevance

    hits = []
    for place, chance in zip(order[: ask.limit].tolist(), chances.tolist(), strict=False):
        found = ranking.found[place]
        memory = memories[found.key]
        if chance < floor or memory.state != ask.wanted.state:
            continue
        text = memory.content.text
        start, end = found.span if memory.content_key == found.content_key else chunks.spans(text)[0]
        hits.append(Hit(memory, chance, text[start:end].strip()))
        if ask.explain:
            hits[-1].explanation = _explanation(ranking, place, logits, float(boosts[place]))
    return hits


def _explanation(ranking: Ranking, place: int, logits: Array | None, boost: float) -> Explanation:
    fusion = _fusion(ranking.features)
    own = {name: float(ranking.feature(name)[place]) for name in fusion.names}
    parts = {
        name: float(part[0]) for name, part in fusion.contributions(own, 1, ranking.query.length).items()
    }
    signals = {
        name: float(ranking.feature(feature)[place])
        for name, feature in _SIGNALS.items()
        if feature in ranking.features
    }
    if logits is not None and place < len(logits):
        parts["cross_encoder"], signals["cross_encoder"] = boost, float(logits[place])
    return Explanation(float(ranking.scores[place]) + boost, ranking.channels[place], parts, signals)
