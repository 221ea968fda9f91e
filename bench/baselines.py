"""What Reverie is compared with: rank-bm25, its own vectors alone, and their rank fusion."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import Stemmer
from rank_bm25 import BM25Okapi

from bench.cached_models import models
from bench.data import Corpus, Question
from reverie_base.home import Home
from reverie_server.index.embedding import space_of
from reverie_server.index.vectors import STORED
from reverie_server.store.store import PERSONAL_TENANT, Store
from reverie_server.text.english import STOP_WORDS

_stemmer = Stemmer.Stemmer("english")
_DEPTH = 250


def _tokens(text: str) -> list[str]:
    """Stemmed words without stop words, and pairs of Chinese characters."""
    words = [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in STOP_WORDS]
    return _stemmer.stemWords(words) + re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)


def stored_vectors(home: Path, multilingual: bool) -> dict[tuple[str, str], np.ndarray]:
    """The chunk vectors of a stopped service, by project and source id."""
    space, dimensions = space_of(models(multilingual).embedder)
    store = Store(Home(home).database)
    with store.read(PERSONAL_TENANT) as reader:
        vectors = dict(reader.vectors(space))
        memories = reader.memories(vectors)
    store.database.close()
    return {
        (memory.project, memory.content.source_id): np.frombuffer(vectors[key], STORED).reshape(
            -1, dimensions
        )
        for key, memory in memories.items()
    }


class Baselines:
    def __init__(self, corpus: Corpus, vectors: dict[tuple[str, str], np.ndarray]) -> None:
        self._corpus = corpus
        self._bm25 = BM25Okapi([_tokens(f"{record.speaker} {record.text}") for record in corpus.records])
        blank = np.zeros_like(next(iter(vectors.values()))[:1])  # Blank turns are not stored.
        chunks = [vectors.get((corpus.id, record.id), blank) for record in corpus.records]
        self._starts = np.cumsum([0, *map(len, chunks[:-1])])
        self._vectors = np.concatenate(chunks).astype(np.float32)

    def answers(self, question: Question) -> dict[str, list[str]]:
        query = models(self._corpus.multilingual).query(question.text)
        lexical = self._ranked(question, self._bm25.get_scores(_tokens(question.text)))
        semantic = self._ranked(question, np.maximum.reduceat(self._vectors @ query, self._starts))
        fused: Counter[str] = Counter()
        for ranking in (lexical, semantic):
            fused.update({each: 1 / (60 + rank) for rank, each in enumerate(ranking, 1)})
        return {"BM25": lexical, "vectors": semantic, "RRF": [each for each, _ in fused.most_common(_DEPTH)]}

    def _ranked(self, question: Question, scores: Sequence[float]) -> list[str]:
        cutoff = self._corpus.cutoff(question)
        records = (self._corpus.records[place] for place in np.argsort(-np.array(scores), kind="stable"))
        return [record.id for record in records if cutoff is None or record.time < cutoff][:_DEPTH]
