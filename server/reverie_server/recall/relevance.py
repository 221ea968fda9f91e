"""How likely each hit is to bear on the question, from evidence that compares between questions."""

import numpy as np

from reverie_server.index.arrays import Array
from reverie_server.recall.features import Features
from reverie_server.recall.network import shipped
from reverie_server.recall.search import Ranking

THRESHOLD = 0.2
CHECKED = 3
"""How many of the first hits speak for the whole answer."""


def evidence(ranking: Ranking, logits: Array | None) -> Features:
    known = ranking.features
    own = {
        "coverage": known["bm25_coverage"] * known["query_known"],
        "window": known["context_coverage_window"] * known["query_known"],
        "bm25": np.log1p(known["bm25_score"]),
        "pairs": known["bm25_pairs"],
        "exact": known["keyword_exact"],
        "speaker": known["speaker_named"],
        "dated": np.maximum(known["time_within"], known["time_named"]) + np.zeros(len(ranking.scores)),
    }
    if "vector_cosine" in known:
        own["cosine"] = known["vector_cosine"]
    features: Features = {
        **own,
        **{f"best_{name}": float(np.asarray(values)[:CHECKED].max()) for name, values in own.items()},
        "gap": np.maximum(ranking.scores - ranking.scores[0], -12),
        "words": known["query_words"],
        "known": known["query_known"],
        "size": np.log1p(min(ranking.store_size, 10_000)),
    }
    if logits is not None:
        features["best_logit"] = float(logits[:CHECKED].max())
    return features


def network_name(features: Features) -> str:
    return f"relevance{'_vectors' * ('cosine' in features)}{'_checked' * ('best_logit' in features)}"


def relevance(ranking: Ranking, logits: Array | None) -> Array:
    """From 0 to 1, for each hit in its fused order."""
    features = evidence(ranking, logits)
    return chance(shipped()[network_name(features)](features, len(ranking.scores)))


def chance(log_odds: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(log_odds.astype(np.float64) / 2)
    return chances


def settled(chances: Array) -> Array:
    """For hits in their final order: each is at least as relevant as any below it."""
    return np.maximum.accumulate(chances[::-1])[::-1]
