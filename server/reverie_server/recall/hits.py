"""From a ranking to the hits that the caller gets: final order, threshold, and repeats folded together."""

from collections.abc import Collection, Sequence

import numpy as np

from reverie_server.domain import clock
from reverie_server.domain.access import Filter
from reverie_server.domain.memory import Memory
from reverie_server.index.arrays import Array
from reverie_server.recall.asked import Ask, Explanation, Hit
from reverie_server.recall.relevance import THRESHOLD, settled
from reverie_server.recall.search import PERIOD, Found, Ranking
from reverie_server.recall.weights import fusion, shipped
from reverie_server.store.store import Store
from reverie_server.text import chunks
from reverie_server.text.asking import Tense
from reverie_server.text.claims import matter

_READ_CHARACTERS = 600
_SIGNALS = {"bm25": "raw_bm25", "coverage": "bm25_coverage", "similarity": "vector_similarity"}


class Fetched(dict[int, Memory]):
    """The memories that one recall has read, by key."""

    def __init__(self, store: Store, tenant: int) -> None:
        self._store, self._tenant = store, tenant

    def load(self, keys: Collection[int]) -> None:
        if missing := [key for key in keys if key and key not in self]:
            with self._store.read(self._tenant) as reader:
                self.update(reader.memories(missing))

    def texts(self, keys: Sequence[int]) -> list[str]:
        self.load(keys)
        return [self[key].content.text for key in keys]


def assemble(
    ask: Ask, ranking: Ranking, logits: Array | None, chances: Array, memories: Fetched
) -> list[Hit]:
    boosts = np.zeros(len(ranking.found))
    order = list(range(len(boosts)))
    if logits is not None:
        head = len(logits)
        boosts[:head] = shipped()["blend"].score({"logit": logits}, head, ranking.query.length)
        # The head was ahead of the rest, and stays so.
        boosts[:head] -= boosts[:head].min()
        order[:head] = np.argsort(-(ranking.scores[:head] + boosts[:head]), kind="stable").tolist()
    order = _wanted_statements_first(order, ranking.found)
    floor = THRESHOLD if ask.min_relevance is None else ask.min_relevance
    passed = [each for each in zip(order, settled(chances[order]).tolist(), strict=True) if each[1] >= floor]

    hits: dict[int, Hit] = {}
    while passed and len(hits) < ask.limit:
        batch, passed = passed[: ask.limit - len(hits)], passed[ask.limit - len(hits) :]
        memories.load(
            [
                key
                for place, _ in batch
                for key in (ranking.found[place].key, ranking.found[place].superseded_by)
            ]
        )
        for place, chance in batch:
            found = ranking.found[place]
            memory = memories[found.key]
            if not admits(ask.wanted, memory):
                continue
            # A period is a record of what was said, repeats and all.
            same = found.key if ranking.shape == PERIOD else found.gist
            if same in hits:
                hits[same].duplicates.append(memory.id)
                continue
            hits[same] = hit = Hit(memory, chance, _snippet(memory, found))
            if found.superseded_by:
                hit.superseded_by = memories[found.superseded_by].id
            elif memory.valid_to is not None and memory.valid_to <= clock.micros(ask.as_of or ask.now):
                hit.superseded_by = memory.superseded_by
            if ask.explain:
                hit.explanation = _explanation(ranking, place, logits, float(boosts[place]))
    return _successors_first(list(hits.values()), ranking)


def admits(wanted: Filter, memory: Memory) -> bool:
    """The memory may have been deleted or reclassified since the index was read."""
    return memory.state in wanted.states and memory.sensitivity <= wanted.clearance


def _successors_first(hits: list[Hit], ranking: Ranking) -> list[Hit]:
    """By the gates' links, unless the question is about the older card's time or names its value."""
    if not (
        ranking.features and ranking.query.tense is Tense.PRESENT and any(hit.superseded_by for hit in hits)
    ):
        return hits
    by_id = {hit.memory.id: hit for hit in hits}
    ends = [reading.span[1] for reading in ranking.readings if reading.span]
    ordered: dict[str, Hit] = {}
    for hit in hits:
        newer = by_id.get(hit.memory.superseded_by) if hit.superseded_by else None
        if newer and newer.memory.id not in ordered and all(end > (hit.memory.valid_to or 0) for end in ends):
            asked = set(matter(ranking.query.text[:_READ_CHARACTERS]))
            if not asked.intersection(matter(newer.snippet)) < asked.intersection(matter(hit.snippet)):
                newer.relevance = hit.relevance
                ordered[newer.memory.id] = newer
        ordered.setdefault(hit.memory.id, hit)
    return list(ordered.values())


def _wanted_statements_first(order: list[int], found: list[Found]) -> list[int]:
    if not any(each.yields_to for each in found):
        return order
    place_of = {each.key: place for place, each in enumerate(found)}
    return list(
        dict.fromkeys(
            each for place in order for each in (place_of.get(found[place].yields_to, place), place)
        )
    )


def _snippet(memory: Memory, found: Found) -> str:
    text = memory.content.text
    start, end = found.span if memory.content_key == found.content_key else chunks.spans(text)[0]
    return text[start:end].strip()


def _explanation(ranking: Ranking, place: int, logits: Array | None, boost: float) -> Explanation:
    score = float(ranking.scores[place]) + boost
    if not ranking.features:
        return Explanation(score, ranking.channels[place], {"telling": score}, {})
    weights = fusion(with_vectors="vector_similarity" in ranking.features)
    own = {name: float(ranking.feature(name)[place]) for name in ranking.features}
    parts = {
        name: float(part[0]) for name, part in weights.contributions(own, 1, ranking.query.length).items()
    }
    signals = {name: own[feature] for name, feature in _SIGNALS.items() if feature in own}
    parts |= {name: own[name] for name in ("feedback", "earlier", "answer") if own.get(name)}
    if logits is not None and place < len(logits):
        parts["cross_encoder"], signals["cross_encoder"] = boost, float(logits[place])
    return Explanation(score, ranking.channels[place], parts, signals)
