"""Fits what comes after the fusion: the cross-encoder's say, and the relevance of a hit."""

import random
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
from reverie_server.recall.search import Ranking
from reverie_server.recall.weights import Weights, table

_SMALL_SIZES = (1, 2, 3, 5, 10, 30, 100)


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
        semantic = indexed.semantic(search) if "vector_cosine" in fusion.names else None
        ranking = search.rank(search.describe(semantic), fusion, max(10, pairs))
        logits = []
        for found in ranking.found[:pairs]:
            previous = content(indexed.record(found.previous_key)) if found.previous_key else None
            text = rerank.passage(content(indexed.record(found.key)), found.span, previous)
            logits.append(indexed.models.score(question.text, text))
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
        foreign = [_unrelated(rng.choice(rng.choice(list(others.values()))), corpus) for _ in own]
        answers += judge(replace(corpus, questions=own + foreign), fusion, relevance.CHECKED)
        for question, stranger in list(zip(own, foreign, strict=True))[::2]:
            small = variations.shrunk(corpus, question, rng, rng.choice(_SMALL_SIZES))
            small = replace(small, set=f"{small.set}, small", questions=[question, stranger])
            answers += judge(small, fusion, relevance.CHECKED)
    return answers


def fit_relevance(answers: Sequence[Judged], checked: bool) -> tuple[str, Fitted]:
    """Evidence should pass and an unrelated question's hits should not. Other hits have no label,
    except in a small store, where they were picked at random."""
    lists = []
    sizes = Counter(answer.set for answer in answers)
    for answer in answers:
        if count := len(answer.labels):
            features = relevance.evidence(answer.ranking, answer.logits if checked else None)
            if answer.related:
                weight = answer.labels / max(answer.labels.sum(), 1)
                weight = weight + ~answer.labels * answer.set.endswith("small") * 0.5 / count
            else:
                weight = 1 / np.arange(1, count + 1) ** 2
            values = table(features, list(features), count)
            lists.append(
                Listed(values, answer.labels, answer.ranking.query.length, weight / sizes[answer.set] ** 0.5)
            )
    fitted = fit_classifier(list(features), lists, lambda name: name.startswith("prior"))
    return relevance.weights_name(features), fitted


def silence(answers: Sequence[Judged], weights: Weights, checked: bool) -> dict[str, str]:
    """By set: the share of found evidence that stays, and of unrelated questions that get nothing."""
    kept, silent = defaultdict(list), defaultdict(list)
    for answer in answers:
        passed = np.zeros(0, bool)
        if count := len(answer.labels):
            features = relevance.evidence(answer.ranking, answer.logits if checked else None)
            odds = weights.score(features, count, answer.ranking.query.length)
            passed = relevance.settled(relevance.chance(odds)) >= relevance.THRESHOLD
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


def _unrelated(question: Question, corpus: Corpus) -> Question:
    return replace(question, evidence=frozenset(), now=corpus.records[-1].time)
