"""Places the times that a question names on the store's timeline."""

import numpy as np

from reverie_server.domain import clock
from reverie_server.index.arrays import Array
from reverie_server.index.view import View
from reverie_server.recall.query import Query
from reverie_server.text.calendar import Period

Span = tuple[int, int]
"""From a start up to an end, in microseconds."""

_YEARS_BACK = 5


def spans(query: Query, view: View) -> list[Span]:
    return [_placed(mention.period, query, view) for mention in query.dates]


def count_within(view: View, span: Span) -> int:
    first, end = view.times.searchsorted(span)
    return int(end - first)


def distance(times: Array, periods: list[Span]) -> Array:
    """Days from each time to the nearest period: 0 inside it, and negative before it."""
    nearest = np.full(len(times), np.inf)
    for start, end in periods:
        days = (np.minimum(times - start, 0) + np.maximum(times - end + 1, 0)) / clock.DAY
        nearest = np.where(abs(days) < abs(nearest), days, nearest)
    return nearest


def overlap(starts: Array, ends: Array, periods: list[Span]) -> Array:
    """The share of each span that lies in the period it fits best."""
    share = np.zeros(len(starts))
    for start, end in periods:
        common = np.minimum(ends, end) - np.maximum(starts, start)
        share = np.maximum(share, common / np.maximum(ends - starts, 1))
    return share


def _placed(period: Period, query: Query, view: View) -> Span:
    """A date without a year means the latest year in which something happened then."""

    def in_year(step: int) -> Span:
        moved = period.moved(-step) if step else period
        start, end = (
            clock.micros(edge.replace(tzinfo=query.now.tzinfo)) for edge in (moved.start, moved.end)
        )
        return start, end

    options = map(in_year, range(_YEARS_BACK if period.yearless else 0))
    return next((span for span in options if count_within(view, span)), in_year(0))
