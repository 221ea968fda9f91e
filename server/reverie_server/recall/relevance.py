"""How likely each hit is to bear on the question, from evidence that compares between questions."""

import math

import numpy as np

from reverie_server.index.arrays import Array
from reverie_server.recall.features import Features
from reverie_server.recall.search import Ranking
from reverie_server.recall.weights import shipped

THRESHOLD = 0.2
CHECKED = 3
"""How many of the first hits speak for the whole answer."""


def evidence(ranking: Ranking, logits: Array | None) -> Features:
    known = float(ranking.features["raw_known"])
    own = {
        "coverage": ranking.feature("bm25_coverage") * known,
        "complete": ranking.feature("bm25_complete"),
        "window": ranking.feature("context_coverage_window") * known,
        "bm25": np.log1p(ranking.feature("raw_bm25")),
        "pairs": ranking.feature("bm25_pairs"),
        "exact": ranking.feature("keyword_exact"),
        "speaker": ranking.feature("speaker_named"),
    }
    if "vector_cosine" in ranking.features:
        own["cosine"] = ranking.feature("vector_cosine")
    features: Features = {
        **own,
        **{f"best_{name}": max(values[:CHECKED].tolist()) for name, values in own.items()},
        "lead": np.maximum(ranking.scores - ranking.scores[0], -12),
        "known": known,
        "prior_words": math.log1p(min(ranking.query.word_count, 100)),
        "prior_size": math.log1p(min(ranking.store_size, 10_000)),
        "prior": 1.0,
    }
    if logits is not None:
        features["best_logit"] = float(logits[:CHECKED].max())
    return features


def weights_name(features: Features) -> str:
    return f"relevance{'_vectors' * ('cosine' in features)}{'_checked' * ('best_logit' in features)}"


def relevance(ranking: Ranking, logits: Array | None) -> Array:
    """From 0 to 1, for each hit in its fused order."""
    features = evidence(ranking, logits)
    return chance(
        shipped()[weights_name(features)].score(features, len(ranking.scores), ranking.query.length)
    )


def chance(log_odds: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(log_odds.astype(np.float64) / 2)
    return chances


def settled(chances: Array) -> Array:
    """For hits in their final order: each is at least as relevant as any below it."""
    return np.maximum.accumulate(chances[::-1])[::-1]
