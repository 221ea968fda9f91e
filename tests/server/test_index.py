"""The index against independent implementations."""

import random
from datetime import UTC, datetime

import numpy as np
import pytest
from rank_bm25 import BM25Okapi

from reverie_server.domain.access import Filter
from reverie_server.domain.memory import Content
from reverie_server.index.tenant import TenantIndex
from reverie_server.index.vectors import STORED
from reverie_server.recall.lexical import K1, UNSEEN_CHUNKS, B, Lexical
from reverie_server.recall.query import Query
from reverie_server.store.reader import Entry
from reverie_server.text.analysis import analyse

NOW = datetime(2026, 1, 1, tzinfo=UTC)
WORDS = [a + b + c for a in "bgklz" for b in "aou" for c in "bgkpz"]


def add(index, key, text, project="p", session="", position=0):
    entry = Entry(key, key, project, session, position, "turn", "active", "", 0, 0, 1, None)
    index.add([entry], [analyse(Content(text), NOW, "turn")])


class LuceneBm25(BM25Okapi):
    """rank-bm25's scoring, with our idf, which never nears zero."""

    def _calc_idf(self, holders):
        self.idf = {
            word: np.log(1 + (self.corpus_size + UNSEEN_CHUNKS - n + 0.5) / (n + 0.5))
            for word, n in holders.items()
        }


def test_bm25_agrees_with_rank_bm25_through_edits_and_removals():
    rng = random.Random(1)
    index, live = TenantIndex(), {}
    for _ in range(900):
        key, project = rng.randint(1, 400), rng.choice("pq")
        live.pop(key, None)
        if rng.random() < 0.2:
            index.remove([key])
            continue
        words = rng.choices(WORDS, weights=range(1, len(WORDS) + 1), k=rng.randint(1, 30))
        add(index, key, " ".join(words), project)
        if project == "p":
            live[key] = words
    oracle = LuceneBm25(list(live.values()), k1=K1, b=B)
    chunks = index.rows.first_chunk[[index.row_of[key] for key in live]]
    for _ in range(30):
        words = rng.sample(WORDS, 4)
        scores = Lexical(Query(" ".join(words), NOW), index.postings, index.view(Filter("p"))).bm25
        assert scores[chunks] == pytest.approx(oracle.get_scores(words), rel=1e-5)
        assert scores.sum() == pytest.approx(scores[chunks].sum())


@pytest.mark.parametrize("share", [1, 0.3, 0.01])
def test_filtered_vector_search_agrees_with_brute_force(share):
    rng = np.random.default_rng(2)
    vectors = rng.normal(size=(1000, 48)).astype(STORED)
    visible = rng.random(1000) < share
    index = TenantIndex()
    index.use_space("test", 48)
    for key in range(1000):
        add(index, key, "text", "p" if visible[key] else "q")
        index.add_vectors([(key, vectors[key].tobytes())])
    query = rng.normal(size=48).astype(np.float32)
    chunks, cosines = index.vectors.search(query, 20, index.view(Filter("p")).vector_bitmap)
    expected = [key for key in np.argsort(-(vectors @ query)) if visible[key]][:20]
    assert index.rows.key[index.chunks.row[chunks]].tolist() == expected
    assert cosines == pytest.approx(index.vectors.of(chunks) @ query, abs=1e-4)


def test_neighbours_skip_hidden_turns_and_stay_in_their_session():
    index = TenantIndex()
    for key, (session, position) in enumerate([("a", 2), ("b", 0), ("a", 0), ("a", 1), ("a", 3), ("", 0)], 1):
        add(index, key, "text", session=session, position=position)
    index.remove([4])
    neighbours = index.rows.key[index.view(Filter("p")).neighbours]
    assert neighbours[[index.row_of[key] for key in (1, 2, 6)]].tolist() == [[0, 3, 5, 0], [0] * 4, [0] * 4]
