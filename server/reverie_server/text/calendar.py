"""Stretches of wall-clock time, and the arithmetic that both languages' rules share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAY_PARTS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 30)}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` up to `end`, on the speaker's own clock.

    `yearless` means that the year was guessed, and `rough` that the speaker was guessing.
    """

    start: datetime
    end: datetime
    yearless: bool = False
    rough: bool = False

    def widened(self, by: timedelta) -> "Period":
        return replace(self, start=self.start - by, end=self.end + by)

    def moved(self, years: int) -> "Period":
        return replace(self, start=add_months(self.start, 12 * years), end=add_months(self.end, 12 * years))

    def part(self, low: float, high: float) -> "Period":
        """A share of the period, in whole days."""
        days = (self.end - self.start).days
        start, end = (self.start + timedelta(days=round(days * share)) for share in (low, high))
        return replace(self, start=start, end=end)


def add_months(moment: datetime, months: int) -> datetime:
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    return moment.replace(year=year, month=month + 1, day=1) + timedelta(days=moment.day - 1)


def months(year: int, first: int, count: int = 1) -> Period:
    start = datetime(year, first, 1)  # noqa: DTZ001
    return Period(start, add_months(start, count))


def day(year: int, month: int, number: int) -> Period:
    start = datetime(year, month, number)  # noqa: DTZ001
    return Period(start, start + timedelta(days=1))


@dataclass(frozen=True, slots=True)
class Today:
    """The moment that relative words count from. Questions look back; statements may look ahead."""

    now: datetime
    looks_back: bool

    def unit(self, name: str, step: int = 0) -> Period:
        """This day, week, weekend, month, quarter or year, or the one `step` away. Weeks start on Monday."""
        if count := _MONTHS_IN.get(name):
            this = months(self.now.year, (self.now.month - 1) // count * count + 1).start
            start = add_months(this, step * count)
            return Period(start, add_months(start, count))
        midnight = self.now.replace(hour=0, minute=0, second=0, microsecond=0)
        if name == "day":
            return Period(midnight + timedelta(days=step), midnight + timedelta(days=step + 1))
        monday = midnight + timedelta(days=7 * step - self.now.weekday())
        return Period(monday + timedelta(days=5 if name == "weekend" else 0), monday + timedelta(days=7))

    def day_part(self, step: int, part: str | None) -> Period:
        whole = self.unit("day", step)
        low, high = _DAY_PARTS[part] if part else (0, 24)
        return Period(whole.start + timedelta(hours=low), whole.start + timedelta(hours=high))

    def ago(self, count: int, name: str, rough: bool) -> Period:
        if name in ("hour", "minute"):
            then = self.now - timedelta(**{f"{name}s": count})
            return Period(then, then).widened(max(timedelta(minutes=30), (self.now - then) / 2))
        if rough:
            return Period(self.unit(name, -count - 2).start, self.unit(name, -1).end, rough=True)
        if name == "week":
            return self.unit("day", -7 * count).widened(timedelta(days=3))
        return self.unit(name, -count)

    def past(self, count: int, name: str) -> Period:
        """The last `count` units, up to the end of today."""
        today = self.unit("day")
        if name in ("hour", "minute"):
            return Period(self.now - timedelta(**{f"{name}s": count}), today.end)
        if name in _MONTHS_IN:
            return Period(add_months(today.start, -count * _MONTHS_IN[name]), today.end)
        return Period(today.start - timedelta(**{f"{name}s": count}), today.end)

    def weekday(self, index: int, step: int) -> Period:
        """The latest such weekday before today (-1), up to today (0), or the next one (1)."""
        back = (self.now.weekday() - index) % 7
        return self.unit("day", 7 - back if step > 0 else -(back or 7) if step < 0 else -back)

    def day_of_month(self, number: int) -> Period:
        month = self.unit("month", -(self.looks_back and number > self.now.day)).start
        return day(month.year, month.month, number)

    def weekday_of_week(self, index: int, step: int) -> Period:
        return self.unit("day", 7 * step + index - self.now.weekday())

    def yearly(
        self, in_year: Callable[[int], Period], year: int | None = None, step: int | None = None
    ) -> Period:
        """A date, month or season: in a given year; last (-1), this (0) or next (1); or the likeliest."""
        if year is not None:
            return in_year(year)
        options = []
        for candidate in range(self.now.year - 4, self.now.year + 2):
            try:
                options.append(in_year(candidate))
            except ValueError:  # 29 February
                continue
        if step == -1:
            options = [option for option in options if option.end <= self.now][-1:]
        elif step == 1:
            options = [option for option in options if option.start > self.now][:1]
        elif step is None and self.looks_back:
            options = [option for option in options if option.start <= self.now][-1:]
        # An impossible date leaves no options, and raises ValueError here.
        nearest = min(options, key=lambda option: max(option.start - self.now, self.now - option.end))
        return replace(nearest, yearless=step is None)


Rule = Callable[..., Period | None]
"""Takes `Today` and a pattern's groups. Returns None, or raises ValueError, for what is no date after all."""
