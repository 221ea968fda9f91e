"""Fits what comes after the fusion: the cross-encoder's say, and the relevance of a hit."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench.cached_models import models
from bench.data import Corpus, Question
from bench.fitting import variations
from bench.fitting.stores import Indexed, content
from bench.fitting.training import Fitted, Listed, fit_classifier, fit_ranker
from reverie_server.recall import relevance, rerank
from reverie_server.recall.features import Features
from reverie_server.recall.search import Ranking
from reverie_server.recall.weights import Weights, table

_PARAPHRASE_ODDS = 0.2
_FEW_WORDS = 0.4
# In a young store a miss looks like a fault, and a false alarm costs a line or two.
_NEWCOMER = 4
# Dropping part of an answer costs more than showing a weak hit.
_HIT_ODDS = 6
_OTHER_HITS = 0.005
_SMALL_SIZES = (1, 2, 3, 5, 10, 30, 60, 100, 150)


@dataclass
class Judged:
    """A ranked answer. `labels` marks the evidence, of which an unrelated question has none."""

    set: str
    related: bool
    ranking: Ranking
    logits: np.ndarray
    labels: np.ndarray
    evidence: int


def judge(corpus: Corpus, fusion: Weights, pairs: int, only_past: bool = False) -> Iterator[Judged]:
    indexed = Indexed(corpus.records, models(corpus.multilingual))
    for question in corpus.questions:
        search = indexed.search(question, only_past=only_past)
        semantic = indexed.semantic(search) if "vector_similarity" in fusion.names else None
        ranking = search.rank(semantic, fusion, max(10, pairs))
        logits = []
        for found in ranking.found[:pairs]:
            previous = content(indexed.record(found.previous_key)) if found.previous_key else None
            text = rerank.passage(content(indexed.record(found.key)), found.span, previous)
            logits.append(indexed.models.score(question.text, text) - indexed.models.reranker.chance_logit)
        labels = np.array(
            [indexed.record(found.key).id in question.evidence for found in ranking.found], bool
        )
        yield Judged(
            corpus.set, bool(question.evidence), ranking, np.array(logits), labels, len(question.evidence)
        )


def deep_answers(corpora: Sequence[Corpus], fusion: Weights, per_store: int) -> list[Judged]:
    rng = random.Random(0)
    return [
        answer
        for corpus in corpora
        for answer in judge(
            _sampled(corpus, rng, per_store), fusion, rerank.PAIRS["deep"], corpus.set == "realmem"
        )
        if len(answer.logits)
    ]


def fit_blend(answers: Sequence[Judged]) -> Fitted:
    lists = [
        Listed(
            each.logits[None],
            each.labels[:size],
            each.ranking.query.length,
            offset=each.ranking.scores[:size],
        )
        for each in answers
        for size in [len(each.logits)]
    ]
    return fit_ranker(["logit"], lists, lambda _: False)


def related_and_not(corpora: Sequence[Corpus], fusion: Weights, per_store: int) -> list[Judged]:
    """Each store with its own questions and with other sets', at full size and cut down to a few memories."""
    rng = random.Random(0)
    source = {corpus.id: corpus.set for corpus in reversed(corpora)}
    answers: list[Judged] = []
    for corpus in corpora:
        others = defaultdict(list)
        for other in corpora:
            if source[other.id] != source[corpus.id]:
                others[other.set] += other.questions
        own = _sampled(corpus, rng, per_store).questions
        foreign = _unrelated(corpus, list(others.values()), rng, len(own))
        foreign = [
            variations.near_miss(each, rng) or stranger for each, stranger in zip(own, foreign, strict=True)
        ]
        answers += judge(replace(corpus, questions=own + foreign), fusion, relevance.CHECKED)
        for question, stranger in list(zip(own, foreign, strict=True))[::2]:
            small = variations.shrunk(corpus, question, rng, rng.choice(_SMALL_SIZES))
            small = replace(small, set=f"{small.set}, small", questions=[question, stranger])
            answers += judge(small, fusion, relevance.CHECKED)
    return answers


def fit_relevance(answers: Sequence[Judged]) -> dict[str, Fitted]:
    answers = [each for each in answers if len(each.labels) and each.related == each.labels.any()]
    fitted = {}
    for checked in (False, True):
        seen = [relevance.evidence(each.ranking, each.logits if checked else None) for each in answers]
        hit, (judge_name, *paraphrase) = relevance.judge_names(seen[0][0])
        names = list(seen[0][0])
        sizes = Counter(each.set for each in answers)
        lists = [
            Listed(
                table(whole, names, 1),
                np.array([each.related]),
                each.ranking.query.length,
                sizes[each.set] ** -0.5,
                -np.inf,
            )
            for each, (whole, _) in zip(answers, seen, strict=True)
        ]
        if paraphrase:
            # Fitted blind to shared words, on the related questions that have few, and as the rarer case.
            few = [
                replace(
                    each,
                    weight=each.weight
                    * (_NEWCOMER if answer.related and 2 < answer.ranking.haystack <= 200 else 1),
                )
                for each, answer, (whole, _) in zip(lists, answers, seen, strict=True)
                if not answer.related or whole["words_coverage"] < _FEW_WORDS
            ]
            blind = [row for row, name in enumerate(names) if not name.startswith("words")]
            fitted[paraphrase[0]] = fit_classifier(
                [names[row] for row in blind],
                [replace(each, values=each.values[blind]) for each in few],
                _is_prior,
                _PARAPHRASE_ODDS,
            )
            weights = Weights(fitted[paraphrase[0]])
            for each, (whole, _) in zip(lists, seen, strict=True):
                each.offset = weights.score(whole, 1, each.length)
        fitted[judge_name] = fit_classifier(names, lists, _is_prior)
    return fitted | {hit: _fit_hit(answers, [own for _, own in seen])}


def _fit_hit(answers: Sequence[Judged], seen: Sequence[Features]) -> Fitted:
    """Evidence against the other hits: chiefly those of a small store, which were picked at random."""
    names = list(seen[0])
    lists = [
        Listed(table(own, names, len(labels)), labels, each.ranking.query.length, weight, -np.inf)
        for each, own in zip(answers, seen, strict=True)
        if each.related
        for labels in [each.labels]
        for weight in [
            np.where(
                labels,
                1 / labels.sum(),
                (1 if each.ranking.haystack <= relevance.TINY else _OTHER_HITS) / len(labels),
            )
        ]
    ]
    return fit_classifier(names, lists, _is_prior, _HIT_ODDS)


def _is_prior(name: str) -> bool:
    return "prior" in name


def silence(answers: Sequence[Judged], fitted: dict[str, Fitted], checked: bool) -> dict[str, str]:
    """By set: the share of found evidence that stays, and of unrelated questions that get nothing."""
    weights = {name: Weights(each) for name, each in fitted.items()}
    kept, silent = defaultdict(list), defaultdict(list)
    for answer in answers:
        passed = np.zeros(0, bool)
        if len(answer.labels):
            chances = relevance.relevance(answer.ranking, answer.logits if checked else None, weights)
            passed = relevance.settled(chances) >= relevance.THRESHOLD
        for name in (answer.set, "all"):
            if not answer.related:
                silent[name].append(not passed.any())
            elif answer.labels.any():
                kept[name].append(passed[answer.labels].mean())
    return {
        name: f"{100 * np.mean(kept[name]):.0f} / {100 * np.mean(silent[name]):.0f}" for name in sorted(kept)
    }


def _sampled(corpus: Corpus, rng: random.Random, count: int) -> Corpus:
    return replace(corpus, questions=rng.sample(corpus.questions, min(count, len(corpus.questions))))


def _unrelated(corpus: Corpus, pools: list[list[Question]], rng: random.Random, count: int) -> list[Question]:
    """Other sets' questions. A lookup of words that this store also holds is not unrelated."""
    text = " ".join(record.text for record in corpus.records).lower()
    found: list[Question] = []
    while len(found) < count:
        question = rng.choice(rng.choice(pools))
        if question.kind != "lookup" or not all(
            word in text for word in re.findall(r"\w+", question.text.lower())
        ):
            found.append(replace(question, evidence=frozenset(), now=corpus.records[-1].time))
    return found
