"""Builds a corpus's index in memory, and searches it with the service's own code."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from bench.cached_models import CachedModels
from bench.data import Question, Record
from reverie_server.domain import clock
from reverie_server.domain.access import Filter
from reverie_server.domain.memory import ACTIVE, Content
from reverie_server.index.tenant import TenantIndex
from reverie_server.index.vectors import STORED
from reverie_server.recall.candidates import Semantic
from reverie_server.recall.query import Query
from reverie_server.recall.search import Search
from reverie_server.store.reader import Entry
from reverie_server.text.analysis import Analysis, analyse, passages
from reverie_server.text.persons import in_first_person


def content(record: Record) -> Content:
    return Content(record.text, record.title, record.tags, speaker=record.speaker)


@cache
def _analysis(record: Record) -> Analysis:
    return analyse(content(record), record.time, record.kind)


class Indexed:
    """A record's key is its place in `records`, plus one."""

    def __init__(self, records: Sequence[Record], models: CachedModels) -> None:
        self.records = records
        self.models = models
        self.index = TenantIndex()
        entries = [
            Entry(
                key, key, "p", each.session, key, each.kind, ACTIVE, "", clock.micros(each.time), 0, 0, None
            )
            for key, each in enumerate(records, 1)
        ]
        self.index.add(entries, [_analysis(record) for record in records])
        self.index.use_space(models.embedder.space, models.embedder.dimensions)
        self.index.add_vectors(
            (key, models.passages(passages(content(record))).astype(STORED).tobytes())
            for key, record in enumerate(records, 1)
        )

    def search(self, question: Question, *, only_past: bool) -> Search:
        wanted = Filter(None, end=clock.micros(question.now) if only_past else None)
        return Search(
            Query(question.text, question.now),
            self.index,
            self.index.view(wanted),
            10,
            lambda keys: [self.record(key).text for key in keys],
        )

    def semantic(self, search: Search) -> Semantic:
        vector = self.models.query(in_first_person(search.query.text, search.view.main_speakers))
        return Semantic(self.index.vectors, vector / np.float32(self.models.embedder.spread))

    def record(self, key: int) -> Record:
        return self.records[key - 1]
