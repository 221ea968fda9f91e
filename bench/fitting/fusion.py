"""Examples for the fusion, its fitting, and its validation on stores and sets that it has not seen."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench import data
from bench.cached_models import models
from bench.data import Corpus
from bench.fitting import variations
from bench.fitting.stores import Indexed
from bench.fitting.training import Fitted, Listed, fit_ranker
from reverie_server.index.arrays import best
from reverie_server.recall.features import Features
from reverie_server.recall.weights import Weights, table

SETS = ("locomo", "realmem", "lifebench_zh", "longmemeval_s")
# Each set's share of the training, whatever its number of questions.
_SHARES = {
    "locomo": 3,
    "realmem": 2,
    "lifebench_zh": 1.5,
    "longmemeval_s": 0.5,
    "cards_among_turns": 2,
    "cards": 0.5,
    "lookups": 1,
    "lookups_zh": 0.2,
}


@dataclass
class Example:
    set: str
    store: str
    length: float
    features: Features
    labels: np.ndarray
    evidence: int


def corpora(folder: Path) -> list[Corpus]:
    rng = random.Random(0)
    plain = [corpus for name in SETS for corpus in data.load(folder, name, "fit")]
    varied = [
        variations.with_cards(corpus, rng, share)
        for corpus in plain
        if corpus.set == "locomo"
        for share in (1 / 8, 1)
    ]
    varied += [variations.with_titles(corpus) for corpus in plain if corpus.set == "realmem"]
    varied += [variations.lookups(corpus, rng, 2 if len(corpus.questions) == 1 else 25) for corpus in plain]
    return plain + varied


def examples(corpus: Corpus, with_vectors: bool) -> Iterator[Example]:
    indexed = Indexed(corpus.records, models(corpus.multilingual))
    for question in corpus.questions:
        search = indexed.search(question, only_past=bool(corpus.cutoff(question)))
        described = search.describe(indexed.semantic(search) if with_vectors else None)
        keys = indexed.index.rows.key[described.scope.candidates]
        labels = np.array([indexed.record(key).id in question.evidence for key in keys], bool)
        yield Example(
            corpus.set, corpus.id, search.query.length, described.features, labels, len(question.evidence)
        )


def fit(found: Sequence[Example]) -> Fitted:
    found = [example for example in found if example.features]
    names = [name for name in found[0].features if not name.startswith("raw_")]
    sizes = Counter(example.set for example in found)
    lists = [
        Listed(
            table(each.features, names, len(each.labels)),
            each.labels,
            each.length,
            _SHARES[each.set] / sizes[each.set],
        )
        for each in found
    ]
    return fit_ranker(names, lists, lambda name: name.startswith("trait_"))


def validate(found: Sequence[Example], fold_of: Callable[[Example], object]) -> dict[str, str]:
    """Recall at 1, 5 and 10 by set, each fold scored by a fusion fitted on the other folds."""
    recalls = defaultdict(list)
    for fold in dict.fromkeys(map(fold_of, found)):
        weights = Weights(fit([example for example in found if fold_of(example) != fold]))
        for each in found:
            if fold_of(each) == fold:
                order = (
                    best(weights.score(each.features, len(each.labels), each.length), 10)
                    if each.features
                    else []
                )
                recalls[each.set].append([each.labels[order[:k]].sum() / each.evidence for k in (1, 5, 10)])
    return {
        name: " / ".join(f"{100 * x:.1f}" for x in np.mean(rows, axis=0)) for name, rows in recalls.items()
    }


def by_store(found: Sequence[Example]) -> Callable[[Example], int]:
    folds = {
        store: number % 3 for number, store in enumerate(dict.fromkeys(example.store for example in found))
    }
    return lambda example: folds[example.store]


def by_source(found: Sequence[Example]) -> Callable[[Example], str]:
    """A variation is held out with the set that it was made from."""
    sources = {example.store: example.set for example in found if example.set in SETS}
    return lambda example: sources[example.store]
