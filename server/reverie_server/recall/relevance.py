"""How likely each hit is to bear on the question, from evidence that compares between questions.

It is the chance that the store has anything on the question, times the chance that this hit is part of it.
"""

import math

import numpy as np

from reverie_server.index.arrays import Array
from reverie_server.recall.features import Features
from reverie_server.recall.search import CHECKED, Ranking
from reverie_server.recall.weights import Weights, shipped

THRESHOLD = 0.3
TINY = 10
# A tenth of unrelated texts are this similar.
_BY_CHANCE = 1.3
# Someone who says "that bug we hit" knows that it is there, so any store is judged as one this small.
_POINTED_AT = 30
_POINTED_ODDS = 1.5


def evidence(ranking: Ranking, logits: Array | None) -> tuple[Features, Features]:
    """Features of the whole answer, and of each hit."""
    known = float(ranking.features["raw_known"])
    own = {
        "words_coverage": ranking.feature("bm25_coverage") * known,
        "words_complete": ranking.feature("bm25_complete"),
        "words_window": ranking.feature("context_coverage_window") * known,
        "words_bm25": np.log1p(ranking.feature("raw_bm25")),
        "words_pairs": ranking.feature("bm25_pairs"),
        "words_exact": ranking.feature("keyword_exact"),
    }
    if "vector_similarity" in ranking.features:
        own["similarity"] = ranking.feature("vector_similarity")
    whole: Features = dict(
        zip(own, np.array(list(own.values()))[:, :CHECKED].max(axis=1).tolist(), strict=True)
    )
    size = min(ranking.haystack, _POINTED_AT) if ranking.query.refers_back else ranking.haystack
    whole |= {
        "words_known": known,
        "prior": 1.0,
        # An identifier that is not there has no near miss.
        "prior_no_identifier": float(ranking.features["raw_exact_share"]) * (whole["words_exact"] == 0),
        "prior_foreign": float(ranking.feature("raw_foreign")[0]),
        "words_prior": math.log1p(min(ranking.query.word_count, 100)),
        # The more memories, the better the best of them matches by chance.
        "prior_size": math.sqrt(math.log(min(size, 100_000))),
        "prior_large": min(max(math.log(size / 150, 3), 0), 1),
    }
    if logits is not None:
        # The first points above chance say the most.
        whole["logit"] = math.asinh(logits[:CHECKED].max())
    own["answers"] = ranking.feature("context_bm25_asked") * own["words_window"]
    # Voting the best hit down does not make the others any better.
    demoted = np.minimum(ranking.feature("feedback"), 0) if "feedback" in ranking.features else 0
    own["lead"] = np.maximum(ranking.scores - (ranking.scores - demoted).max(), -12)
    # In a tiny store every memory is a candidate, and most have nothing to do with the question.
    tiny = float(ranking.haystack <= TINY)
    in_tiny = {
        f"{name}_if_tiny": own[name] * tiny
        for name in ("words_coverage", "similarity", "lead")
        if name in own
    }
    return whole, own | in_tiny | {"prior": 1.0, "prior_tiny": tiny}


def judge_names(whole: Features) -> tuple[str, list[str]]:
    """The weights for a hit, and those for the answer: by all evidence, and by meaning alone."""
    vectors, checked = "_vectors" * ("similarity" in whole), "_checked" * ("logit" in whole)
    return f"hit{vectors}", [f"answer{vectors}{checked}", *([f"paraphrase{checked}"] if vectors else [])]


def relevance(ranking: Ranking, logits: Array | None, weights: dict[str, Weights] | None = None) -> Array:
    """From 0 to 1, for each hit in its fused order."""
    weights = weights or shipped()
    whole, own = evidence(ranking, logits)
    hit, judges = judge_names(whole)
    length = ranking.query.length
    # Either judge can vouch for the answer, so that one with no word in common still passes.
    odds = sum(math.exp(min(weights[judge].score(whole, 1, length)[0], 30)) for judge in judges)
    odds = max(odds, _POINTED_ODDS * bool(ranking.pointed_at))
    log_odds = weights[hit].score(own, len(ranking.scores), length).astype(np.float64)
    chances: Array = odds / (1 + odds) * (0.5 + 0.5 * np.tanh(log_odds / 2))
    chances[ranking.pointed_at] = np.maximum(chances[ranking.pointed_at], THRESHOLD + 0.1)
    chances[_without_a_sign(ranking, own)] /= 4
    return chances


def _without_a_sign(ranking: Ranking, own: Features) -> Array:
    """Hits that rank only by the company they keep: no word in or near them, and no likeness of their own."""
    unworded = own["words_coverage"] == 0
    idle = unworded & ranking.feature("raw_small_talk")
    if "similarity" in own and ranking.query.length < 0.5:
        similarity = np.asarray(own["similarity"])
        idle |= (own["words_window"] == 0) & (similarity < max(_BY_CHANCE, similarity.max() / 2))
    is_bare_word = ranking.query.word_count <= 1 and ranking.query.text.strip().isalnum()
    if is_bare_word and np.max(own["words_coverage"]) > 0.99:
        # Of a single word that is there, only a near synonym is as good.
        similarity = np.asarray(own.get("similarity", 0))
        idle |= (
            unworded & (similarity <= 0.8 * similarity.max()) & (ranking.feature("context_bm25_asked") == 0)
        )
    if "feedback" in ranking.features:
        idle &= ranking.feature("feedback") <= 0
    return np.asarray(idle)


def settled(chances: Array) -> Array:
    """For hits in their final order: each is at least as relevant as any below it."""
    return np.maximum.accumulate(chances[::-1])[::-1]
