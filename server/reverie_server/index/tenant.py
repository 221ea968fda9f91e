"""One tenant's index."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from reverie_server.domain import clock
from reverie_server.domain.access import Filter
from reverie_server.domain.memory import ARCHIVED, GLOBAL, KINDS, STATES, TURN
from reverie_server.index.arrays import Array, Numbering
from reverie_server.index.columns import GONE, Chunks, Named, Rows
from reverie_server.index.postings import Postings
from reverie_server.index.vectors import STORED, Vectors
from reverie_server.index.view import View
from reverie_server.index.votes import Votes
from reverie_server.store.reader import Entry
from reverie_server.text import terms
from reverie_server.text.analysis import CHUNK, PERIOD, POSTING, Analysis

_VIEWS_KEPT = 12
_ANALYSED = ("traits", "substance", "quantities", "slot", "value", "gist")


class TenantIndex:
    """Rows are only appended: a changed memory gets a new row. Not safe for several threads at once."""

    def __init__(self) -> None:
        self.rows = Rows()
        self.chunks = Chunks()
        self.named = Named()
        self.postings = Postings()
        self.votes = Votes()
        self.vectors: Vectors | None = None
        self.row_of: dict[int, int] = {}
        self.names = Numbering("")
        """Numbers for project ids, sessions and authors."""
        self.speakers = Numbering("")
        self._groups = Numbering(None)
        self._views: OrderedDict[Filter, View] = OrderedDict()

    @property
    def is_mostly_gone(self) -> bool:
        return self.rows.size > 2 * len(self.row_of) + 1000

    def remove(self, keys: Iterable[int]) -> None:
        self.rows.state[[self.row_of.pop(key) for key in keys if key in self.row_of]] = GONE
        self._views.clear()

    def add(self, entries: Sequence[Entry], analyses: Sequence[Analysis]) -> None:
        self.remove(entry.key for entry in entries)
        if not entries:
            return
        key, content_key, project, session, position, kind, state, author, time, _, sensitivity, _ = zip(
            *entries, strict=True
        )
        chunks = np.frombuffer(b"".join(analysis.chunks for analysis in analyses), CHUNK)
        postings = np.frombuffer(b"".join(analysis.postings for analysis in analyses), POSTING)
        counts = np.array([len(analysis.chunks) // CHUNK.itemsize for analysis in analyses])
        offsets = counts.cumsum() - counts
        new_rows = np.arange(len(entries)) + self.rows.size
        new_chunks = np.arange(len(chunks)) + self.chunks.size

        self.row_of.update(zip(key, new_rows.tolist(), strict=True))
        self.rows.append(
            len(entries),
            key=key,
            content_key=content_key,
            project=[self.names[name] for name in project],
            session=[self.names[name] for name in session],
            group=[self._group(entry) for entry in entries],
            position=position,
            kind=[KINDS.index(name) for name in kind],
            state=[STATES.index(name) for name in state],
            author=[self.names[name] for name in author],
            time=time,
            sensitivity=sensitivity,
            speaker=[self.speakers[analysis.speaker] for analysis in analyses],
            **{name: [getattr(analysis, name) for analysis in analyses] for name in _ANALYSED},
            words=np.add.reduceat(chunks["words"], offsets),
            first_chunk=offsets + self.chunks.size,
            chunks=counts,
            embedded=False,
        )
        self.chunks.append(
            len(chunks),
            row=new_rows.repeat(counts),
            start=chunks["start"],
            end=chunks["end"],
            words=chunks["words"],
        )
        named = np.frombuffer(b"".join(analysis.named for analysis in analyses), PERIOD)
        namers = new_rows.repeat([len(analysis.named) // PERIOD.itemsize for analysis in analyses])
        self.named.append(len(named), row=namers, start=named["start"], end=named["end"])
        self.postings.add(postings["term"], new_chunks.repeat(chunks["postings"]), postings["count"])
        if self.vectors:
            self.vectors.grow(self.chunks.size)

    def use_space(self, space: str, dimensions: int) -> None:
        """Drops the vectors held, so that two models' never mix."""
        self.vectors = Vectors(space, dimensions)
        self.vectors.grow(self.chunks.size)
        self.rows.embedded[:] = False
        self._views.clear()

    def add_vectors(self, made: Iterable[tuple[int, bytes]]) -> None:
        assert self.vectors
        width = self.vectors.dimensions * STORED.itemsize
        for key, data in made:
            row = self.row_of.get(key)
            if row and len(data) == int(self.rows.chunks[row]) * width:
                self.vectors.put(int(self.rows.first_chunk[row]), data)
                self.rows.embedded[row] = True
        for view in self._views.values():
            view.forget_vectors()

    def view(self, wanted: Filter) -> View:
        view = self._views.get(wanted)
        if view is None:
            view = self._views[wanted] = View(self, self._visible(wanted))
            if len(self._views) > _VIEWS_KEPT:
                self._views.popitem(last=False)
        self._views.move_to_end(wanted)
        return view

    def count(self, wanted: Filter) -> int:
        return int(np.count_nonzero(self._visible(wanted)))

    def project_sizes(self, scope: Filter) -> dict[str, int]:
        """How many active memories there are in each project that has one in any state."""
        held = np.logical_or.reduce([self._visible(replace(scope, state=state)) for state in STATES])
        active = np.bincount(self.rows.project[self._visible(scope)], minlength=len(self.names))
        return {
            self.names.value(each): int(active[each]) for each in np.unique(self.rows.project[held]).tolist()
        }

    def _group(self, entry: Entry) -> int:
        if entry.kind == TURN and entry.session:
            return self._groups[entry.project_id, entry.session]
        return self._groups[entry.project_id, (entry.time + entry.offset * clock.SECOND) // clock.DAY]

    def _visible(self, wanted: Filter) -> Array:
        """The one visibility rule, which every list and recall passes before anything is ranked."""
        rows = self.rows
        mask: Array = rows.state == STATES.index(wanted.state)
        if wanted.with_archived:
            mask |= rows.state == STATES.index(ARCHIVED)
        mask &= rows.sensitivity <= wanted.clearance
        if wanted.projects is not None:
            mask &= np.isin(rows.project, [self.names.get(each, -1) for each in (GLOBAL, *wanted.projects)])
        if not wanted.with_global:
            mask &= rows.project != self.names[GLOBAL]
        if wanted.project_id is not None:
            own = self.names.get(wanted.project_id, -1)
            mask &= (rows.project == own) | (rows.project == self.names[GLOBAL])
        if wanted.kinds:
            mask &= np.isin(rows.kind, [KINDS.index(kind) for kind in wanted.kinds])
        if wanted.author:
            mask &= rows.author == self.names.get(wanted.author, -1)
        if wanted.speaker:
            mask &= rows.speaker == self.speakers.get(terms.fold(wanted.speaker), -1)
        if wanted.session:
            mask &= rows.session == self.names.get(wanted.session, -1)
        if wanted.start is not None:
            mask &= rows.time >= wanted.start
        if wanted.end is not None:
            mask &= rows.time < wanted.end
        facets = {
            *map(terms.tag_facet, wanted.tags),
            *(terms.metadata_facet(key, value) for key, value in wanted.metadata),
        }
        if facets:
            holders = self.chunks.row[self.postings.find(np.array(list(facets))).chunk]
            mask &= np.bincount(holders, minlength=rows.size) == len(facets)
        return mask
