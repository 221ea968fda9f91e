"""A recall's use of the two models. Whatever goes wrong becomes a reason in `degraded`."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from reverie_models import ENGLISH, Embedder, ModelError, Reranker
from reverie_server.index.arrays import Array
from reverie_server.index.embedding import space_of
from reverie_server.index.models import Model, Slot
from reverie_server.recall.asked import Answer, Ask
from reverie_server.recall.runner import ModelUnavailableError, Runner
from reverie_server.text.language import is_foreign

Embedding = tuple[tuple[str, int] | None, Callable[[], Array | None]]
"""The vector space, and a function that waits for the query's vector, as `Semantic` takes it."""


class ModelCalls:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._embedding = Runner("embedder", timeout, threads=8)
        self._reranking = Runner("reranker", timeout, threads=4)

    def close(self) -> None:
        self._embedding.close()
        self._reranking.close()

    def start_embedding(self, slot: Slot[Embedder], text: str, ask: Ask, answer: Answer) -> Embedding:
        def await_vector() -> Array | None:
            with _doing_without(slot, answer):
                vector = result(ask.deadline)
                if vector.shape != (embedder.dimensions,) or not np.isfinite(vector).all():
                    raise ModelUnavailableError("embedder: the model returned an unusable vector")
                return vector / np.float32(embedder.spread)
            return None

        with _doing_without(slot, answer):
            embedder = self._model(slot, ask)
            result = self._embedding.start(embedder.embed_query, text)
            return space_of(embedder), await_vector
        return None, lambda: None

    def cross_encode(
        self, slot: Slot[Reranker], passages: Sequence[str], ask: Ask, answer: Answer
    ) -> Array | None:
        """Each passage's logit above chance, or None unless all were scored."""
        with _doing_without(slot, answer):
            reranker = self._model(slot, ask)
            logits: list[float] = []
            try:
                for passage in passages:
                    logits.append(self._reranking.start(reranker.score, ask.text, passage)(ask.deadline))
            except ModelUnavailableError as reason:
                reason.args = (
                    f"{reason}; scored {len(logits)} of {len(passages)} hits, so none are reranked",
                )
                raise
            if not np.isfinite(logits).all():
                raise ModelUnavailableError("reranker: the model returned a score that is not a number")
            return np.array([logit - reranker.chance_logit for logit in logits])
        return None

    def _model(self, slot: Slot[Model], ask: Ask) -> Model:
        model = slot.get(min(ask.deadline, time.monotonic() + self._timeout))
        if model is None:
            raise ModelUnavailableError(slot.problem)
        # To the English models, any two Chinese texts look alike.
        if slot.name in (ENGLISH.embedder, ENGLISH.reranker) and is_foreign(ask.text):
            raise ModelUnavailableError(f"{slot.role}: {slot.name} reads only English")
        return model


@contextmanager
def _doing_without(slot: Slot[Any], answer: Answer) -> Iterator[None]:
    try:
        yield
    except ModelUnavailableError as reason:
        answer.degraded.append(str(reason))
        if isinstance(reason.__cause__, ModelError):
            slot.suspect()
