"""English ways to name a time. Each pattern's groups are its rule's arguments."""

from dataclasses import replace
from datetime import timedelta

from reverie_server.text.calendar import SEASONS, Period, Rule, Today, day, months
from reverie_server.text.numbers import COUNT, ORDINAL, is_rough, number

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: index for index, name in enumerate(_MONTH_NAMES.split(), 1)}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_STEPS = {"last": -1, "past": -1, "this past": -1, "previous": -1, "this": 0, "next": 1, "this coming": 1}
_SHARES = {
    **dict.fromkeys(("early", "beginning", "start"), (0, 1 / 3)),
    **dict.fromkeys(("mid", "middle"), (1 / 3, 2 / 3)),
    **dict.fromkeys(("late", "end"), (2 / 3, 1)),
    "first week": (0, 0.23),
    "second week": (0.23, 0.46),
    "third week": (0.46, 0.7),
    "last week": (0.77, 1),
    "first half": (0, 0.5),
    "second half": (0.5, 1),
}

MONTH = rf"(?:{_MONTH_NAMES.replace(' ', '|')}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_DAY = rf"(?:{ORDINAL}|\d{{1,2}}(?![:.]?\d))"
_YEAR = r"(?:19|20)\d\d"
_IN_YEAR = rf"(?:,? ?(?:of )?({_YEAR}|(?:last|this|next) year))?"
_STEP = "|".join(sorted(_STEPS, key=len, reverse=True))
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_DAY_PART = "morning|afternoon|evening|night"
_UNIT = "minute|hour|day|week|month|year"
_SHARE = rf"(?:({'|'.join(_SHARES)})(?: of| in)?[- ])"
_LEAD = "in|during|since|before|after|until|throughout|around|as of"
# "May" and "march" are verbs, and several months are names: alone, a month needs one of these beside it.
_LED = "|".join(rf"(?<=\b{word} )" for word in _LEAD.split("|"))
_NOT_A_COUNT = r"(?![.,:]?\d| ?%| (?:ms|px|[kmg]b|(?!was\b|is\b|has\b|as\b|does\b)[a-z]+s)\b)"


def _year(today: Today, text: str | None) -> int | None:
    if text is None:
        return None
    return int(text) if text.isdigit() else today.now.year + _STEPS[text.split()[0]]


def _share(period: Period, share: str | None) -> Period:
    return period.part(*_SHARES[share]) if share else period


def _date(today: Today, month: str, date: str, year: str | None) -> Period:
    return today.yearly(lambda y: day(y, _MONTH_NUMBERS[month[:3]], number(date)), _year(today, year))


def _days(today: Today, month: str, first: str, last: str, year: str | None) -> Period | None:
    start = _date(today, month, first, year)
    end = day(start.start.year, start.start.month, number(last)).end
    return replace(start, end=end) if end > start.end else None


def _month(today: Today, share: str | None, step: str | None, month: str, year: str | None) -> Period:
    index = _MONTH_NUMBERS[month[:3]]
    return _share(today.yearly(lambda y: months(y, index), _year(today, year), _STEPS.get(step or "")), share)


def _season(today: Today, share: str | None, step: str | None, name: str, year: str | None) -> Period:
    period = today.yearly(lambda y: months(y, SEASONS[name], 3), _year(today, year), _STEPS.get(step or ""))
    return _share(period, share)


def _weekday(today: Today, step: str | None, name: str, week: str | None) -> Period:
    index = _WEEKDAYS.index(name[:3])
    if week:
        return today.weekday_of_week(index, _STEPS[week])
    if step == "this":
        return today.weekday_of_week(index, 0)
    return today.weekday(index, _STEPS.get(step or "", 0))


def _weekdays_ago(today: Today, count: str, name: str) -> Period:
    return Today(today.now - timedelta(weeks=number(count) - 1), today.looks_back).weekday(
        _WEEKDAYS.index(name[:3]), -1
    )


def _weekend(today: Today) -> Period:
    return today.unit("weekend", 0 if today.now.weekday() >= 5 else -1)


RULES: list[tuple[str, Rule]] = [
    (rf"(?<![\w./-])({_YEAR})[-/](\d\d?)[-/](\d\d?)(?![\w/-])", lambda _, *ymd: day(*map(int, ymd))),
    (rf"({MONTH}) ({_DAY}) ?(?:-|–|to|through) ?(?:the )?({_DAY})(?! (?:of )?{MONTH}){_IN_YEAR}", _days),
    (rf"(?!(?-i:may|march) (?:[a-z]|\d+ [a-z]+s\b))({MONTH}) (?:the )?({_DAY}){_IN_YEAR}", _date),
    (rf"(?:{_LED}|(?<=\bon )|(?<=\bfrom ))(may|march) ({ORDINAL}){_IN_YEAR}", _date),
    (
        rf"(?<![\d.:])({_DAY}) (?:of |(?!(?-i:may|march)\b(?!,? \d)))({MONTH}){_IN_YEAR}",
        lambda today, date, month, year: _date(today, month, date, year),
    ),
    (rf"{_SHARE}?()({MONTH}),? (?:of )?({_YEAR}|(?:last|this) year)", _month),
    (rf"{_SHARE}?(?!this (?-i:may))({_STEP}) ({MONTH})()", _month),
    (
        rf"(?:{_SHARE}|{_LED}|(?<=month of )|(?<=\bbetween )(?={MONTH} and {MONTH}))()({MONTH})(?!'s)()",
        _month,
    ),
    (rf"()()({MONTH})(?= (?:to|through|until) {MONTH}\b)()", _month),
    (rf"{_SHARE}?({_STEP}) ({'|'.join(SEASONS)})(?! boot| back)()", _season),
    (rf"{_SHARE}?()({'|'.join(SEASONS)}),? (?:of )?({_YEAR}|(?:last|this) year)", _season),
    (rf"(?:(?<=\bin the )|(?<=\bover the )|(?<=\bduring the ))()()({'|'.join(SEASONS)})(?! boot)()", _season),
    (
        rf"(?:{_SHARE}|{_LED})({_YEAR}){_NOT_A_COUNT}",
        lambda _, share, year: _share(months(int(year), 1, 12), share),
    ),
    (rf"q([1-4]) (?:of )?({_YEAR})", lambda _, quarter, year: months(int(year), int(quarter) * 3 - 2, 3)),
    (rf"(?<=\bbetween )({MONTH}) ({_DAY}) and (?:the )?({_DAY})(?! (?:of )?{MONTH}){_IN_YEAR}", _days),
    (rf"(?<=\bon )the ({ORDINAL})(?=$|[?.!,])", lambda today, date: today.day_of_month(number(date))),
    (r"(?<=\bin )q([1-4])(?! ?\d)", lambda today, q: today.yearly(lambda y: months(y, int(q) * 3 - 2, 3))),
    (r"a fortnight ago", lambda today: today.ago(2, "week", rough=False)),
    (rf"({COUNT}) ({_WEEKDAY})s ago", _weekdays_ago),
    (r"(?:the )?day before yesterday", lambda today: today.unit("day", -2)),
    (r"(?:the )?day after tomorrow", lambda today: today.unit("day", 2)),
    (rf"yesterday(?: ({_DAY_PART}))?", lambda today, part: today.day_part(-1, part)),
    (rf"tomorrow(?: ({_DAY_PART}))?", lambda today, part: today.day_part(1, part)),
    (
        r"(?:earlier )?(?:today|(?:this|(?<=earlier )in the) (morning|afternoon|evening))",
        lambda today, part: today.day_part(0, part),
    ),
    (r"tonight", lambda today: today.day_part(0, "night")),
    (r"last night", lambda today: today.day_part(-1, "night")),
    (r"just now|a (?:moment|minute|little while) ago", lambda today: today.past(2, "hour")),
    (r"the other week|a while (?:ago|back)", lambda today: today.ago(4, "week", rough=True)),
    (r"the other (?:day|night)", lambda today: today.ago(5, "day", rough=True)),
    (
        rf"({COUNT}) ({_UNIT}|weekend)s? (?:ago|back)",
        lambda today, count, unit: today.ago(number(count), unit, is_rough(count)),
    ),
    (
        rf"(?:the )?(?:last|past|previous) ({COUNT}) ({_UNIT})s(?! of)",
        lambda today, count, unit: today.past(number(count), unit),
    ),
    (rf"(?:the (?:last|past)|this past|this last) ({_UNIT})(?! of)", lambda today, unit: today.past(1, unit)),
    (r"the (week|weekend|month|year) before last", lambda today, unit: today.unit(unit, -2)),
    (
        rf"{_SHARE}?(?:earlier )?({_STEP}) (weekend|week|month|quarter|year)(?! of)",
        lambda today, share, step, unit: _share(today.unit(unit, _STEPS[step]), share),
    ),
    (r"(?:over|at|on|during) the weekend", _weekend),
    (rf"(?<!every )(?:({_STEP}) )?({_WEEKDAY})(?: (?:of )?(last|this|next) week)?", _weekday),
    (r"(last|next|on) (mon|tues?|(?-i:Wed|Sat|Sun(?! [A-Z]))|thu|thurs?|fri)()", _weekday),
]

# Every rule needs one of these, and most text has none.
CUE = (
    r"\d{4}|day|night|week|month|year|quarter|ago\b|back\b|just now|hour|minute|morning|noon|evening"
    rf"|\b(?:{MONTH}|{'|'.join(SEASONS)}|mon|tues?|wed|thu|thurs?|fri|sat|sun|q\d)\b|on the \d"
)
