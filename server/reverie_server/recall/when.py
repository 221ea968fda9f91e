"""Places the times that a question names on the store's timeline."""

from dataclasses import dataclass

import numpy as np

from reverie_server.domain import clock
from reverie_server.index.arrays import Array
from reverie_server.index.view import View
from reverie_server.recall.query import Query
from reverie_server.text.calendar import Period
from reverie_server.text.sessions import SessionMention

Span = tuple[int, int]
"""From a start up to an end, in microseconds."""

_YEARS_BACK = 5
_GRACE = 60 * clock.SECOND


@dataclass(frozen=True, slots=True)
class Reading:
    """How some words of the question were understood. `span` is None when no session fits them."""

    words: str
    span: Span | None
    sessions: tuple[str, ...] = ()


class When:
    """`within` marks the rows that happened then, and `about` says how squarely each speaks of then."""

    def __init__(self, query: Query, view: View, *, alone: bool) -> None:
        """`alone` means that the question has no topic, so that only the time can select."""
        self._query, self._view = query, view
        self.readings = [
            Reading(query.text[each.start : each.end], self._placed(each.period, each.side * alone))
            for each in query.dates
        ]
        rows = view.rows
        self.within = np.zeros(rows.size, np.bool_)
        for start, end in self.spans:
            self.within |= (rows.time >= start) & (rows.time < end)
        self.within &= view.mask
        self.about = self._speaking_of(self.spans)
        if query.sessions:
            self._choose_sessions(query.sessions, alone)
        elif alone and any(each.period.rough for each in query.dates) and not self.within.any():
            # "The other day" was longer ago than it felt.
            self.readings = []
            self._choose_sessions(SessionMention(-3, -1, query.dates[0].start, query.dates[0].end), alone)

    @property
    def spans(self) -> list[Span]:
        return [reading.span for reading in self.readings if reading.span]

    def distance(self, rows: Array) -> Array:
        """Days from each row to the nearest span: 0 within, and negative before."""
        times = self._view.rows.time[rows]
        nearest = np.full(len(rows), np.inf)
        for start, end in self.spans:
            days = (np.minimum(times - start, 0) + np.maximum(times - end + 1, 0)) / clock.DAY
            nearest = np.where(abs(days) < abs(nearest), days, nearest)
        if self._query.sessions:
            # Another session is another session, even an hour later.
            nearest = -(abs(nearest) + 2)
        return np.where(self.within[rows], 0, nearest)

    def _placed(self, period: Period, side: int) -> Span:
        """A date without a year means the latest year in which something happened then."""

        def in_year(step: int) -> Span:
            moved = period.moved(-step) if step else period
            start, end = (
                clock.micros(edge.replace(tzinfo=self._query.now.tzinfo)) for edge in (moved.start, moved.end)
            )
            return start, end

        times = self._view.times
        if side:
            start, end = in_year(0)
            first = int(times[0]) if len(times) else start
            return (
                (min(first, start), start)
                if side < 0
                else (end, max(end, clock.micros(self._query.now) + _GRACE))
            )
        options = map(in_year, range(_YEARS_BACK if period.yearless else 0))
        return next((span for span in options if np.ptp(times.searchsorted(span))), in_year(0))

    def _speaking_of(self, spans: list[Span]) -> Array:
        named = self._view.named
        about = np.zeros(self._view.rows.size, np.float32)
        for start, end in spans:
            met = ((named.start < end) & (named.end > start)).nonzero()[0]
            starts, ends = named.start[met], named.end[met]
            np.maximum.at(
                about, named.row[met], (np.minimum(ends, end) - np.maximum(starts, start)) / (ends - starts)
            )
        return about * self._view.mask

    def _choose_sessions(self, wanted: SessionMention, alone: bool) -> None:
        """Counts among the sessions of any dates also named: "our first chat in March"."""
        query, view = self._query, self._view
        rows = view.rows
        # Where nobody keeps sessions, a day's cards stand in for one.
        sessions = view.sessions if len(view.sessions.group) or not alone else view.days
        if not len(sessions.group) and not alone:
            return
        now = clock.micros(query.as_of or query.now) + _GRACE
        own = rows.session[sessions.last_row] == view.names.get(query.session or None, -1)
        usable = sessions.start <= now
        if self.readings:
            usable &= np.isin(sessions.group, rows.group[self.within])
        if (in_project := usable & (rows.project[sessions.last_row] != 0)).any():
            usable = in_project
        if wanted.first > 0:
            ordered = usable.nonzero()[0][np.lexsort((sessions.last_row[usable], sessions.start[usable]))]
            chosen = ordered[wanted.first - 1 : wanted.last]
        else:
            usable &= ~own if wanted.first else own | (not query.session)
            ordered = usable.nonzero()[0][
                np.lexsort((sessions.last_row[usable], np.minimum(sessions.end[usable], now)))
            ]
            chosen = ordered[::-1][max(-wanted.last - 1, 0) : max(-wanted.first, 1)][::-1]

        self.within = np.isin(rows.group, sessions.group[chosen]) & view.mask
        self.about = np.zeros(rows.size, np.float32)
        numbers = rows.session[sessions.last_row[chosen]]
        if len(chosen) and numbers.all():
            # So do the cards that were written in them.
            self.within |= (
                np.isin(rows.session, numbers) & np.isin(rows.project, rows.project[self.within]) & view.mask
            )
        span = (
            (int(sessions.start[chosen].min()), int(sessions.end[chosen].max()) + 1) if len(chosen) else None
        )
        names = tuple(view.names.value(number) for number in numbers.tolist() if number)
        self.readings = [Reading(query.text[wanted.start : wanted.end], span, names)]
