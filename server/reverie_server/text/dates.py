"""Finds the times that a text names, as periods on the speaker's clock."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from reverie_server.text import dates_chinese, dates_english
from reverie_server.text.calendar import Period, Today

_ENGLISH_FLAGS = re.IGNORECASE | re.ASCII
_LANGUAGES = [
    (
        re.compile(dates_english.CUE, re.ASCII),
        [
            (re.compile(rf"(?<![a-z]\.)\b(?:{pattern})\b(?!\()", _ENGLISH_FLAGS), rule)
            for pattern, rule in dates_english.RULES
        ],
    ),
    (re.compile(dates_chinese.CUE), [(re.compile(pattern), rule) for pattern, rule in dates_chinese.RULES]),
]
# Many put spaces around the digits in Chinese text: 3 月 5 号.
_GAP = re.compile(r"(?<=\d) (?=[年月日号天周个小分到至])|(?<=[年月第到至近去的]) (?=\d)")
# How far an expression can reach from its cue word.
_REACH = 48
_JOINER = re.compile(r" ?(?:to|through|thru|until|till|[-–~到至]) ?(?:the )?", re.IGNORECASE)
_BARE_END = re.compile(rf" (?:and|to|through|until) ({dates_english.MONTH})\b", _ENGLISH_FLAGS)
_BETWEEN = re.compile(r"between (?:the )?$", re.IGNORECASE)
_SIDE = re.compile(r"\b(before|prior to|after) (?:the )?$", re.IGNORECASE)
_SINCE = re.compile(r"\bsince (?:the )?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mention:
    """A period, and the characters that name it. `side` is -1 after "before", and 1 after "after"."""

    period: Period
    start: int
    end: int
    side: int = 0


def mentions(text: str, now: datetime, *, looks_back: bool) -> list[Mention]:
    """Every time named in `text`, in order. `now` is the speaker's wall clock, without a zone."""
    if not text.isascii() and (gaps := {gap.start() for gap in _GAP.finditer(text)}):
        kept = [place for place in range(len(text)) if place not in gaps]
        closed = mentions(_GAP.sub("", text), now, looks_back=looks_back)
        return [replace(each, start=kept[each.start], end=kept[each.end - 1] + 1) for each in closed]
    today = Today(now, looks_back)
    found: list[Mention] = []
    for mention in sorted(_matches(text, today), key=lambda mention: (mention.start, -mention.end)):
        if found and mention.start < found[-1].end:
            continue
        if found and (joined := _joined(text, found[-1], mention)):
            found[-1] = joined
        else:
            found.append(mention)
    return [_extended(text, mention, today) for mention in found]


def _matches(text: str, today: Today) -> list[Mention]:
    found = []
    # Lower-casing "İ" would shift every position after it.
    lowered = text.replace("İ", "i").lower()
    for cue, rules in _LANGUAGES:
        for low, high in _around(cue, lowered):
            for pattern, rule in rules:
                for match in pattern.finditer(text, low, high):
                    try:
                        period = rule(today, *(group.lower() if group else None for group in match.groups()))
                    except (ValueError, OverflowError):
                        continue
                    if period and (match.end() < high or high >= len(text)):
                        found.append(Mention(period, *match.span()))
    return found


def _around(cue: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    """The stretches near cue words: running every rule over all the text would slow each write."""
    stretches: list[tuple[int, int]] = []
    for match in cue.finditer(text):
        low = max(0, match.start() - _REACH)
        if stretches and low <= stretches[-1][1]:
            low = stretches.pop()[0]
        stretches.append((low, match.end() + _REACH))
    return stretches


def _joined(text: str, first: Mention, second: Mention) -> Mention | None:
    """Two times as one range, or a weekday and its date as the date."""
    gap = text[first.end : second.start].lower()
    if gap in (" ", ", ", ", the ", " the ") and text[first.start : first.end].lower().endswith("day"):
        return replace(second, start=first.start)
    between = gap in (" and ", " and the ") and _BETWEEN.search(text, max(0, first.start - 12), first.start)
    if not (between or _JOINER.fullmatch(gap) or (gap in "和与" and text.startswith("之间", second.end))):
        return None
    period = _range(first.period, second.period)
    return Mention(period, first.start, second.end) if period.start < period.end else None


def _range(first: Period, last: Period) -> Period:
    """An end without a year takes it from the other end."""
    if last.yearless:
        last = last.moved(first.start.year - last.start.year)
        last = last.moved(1) if last.end <= first.start else last
    elif first.yearless:
        first = first.moved(last.start.year - first.start.year)
        first = first.moved(-1) if last.end <= first.start else first
    elif last.end <= first.start and (first.start - last.start).days < 7:  # "Monday to Friday", on a Tuesday
        first = replace(first, start=first.start - timedelta(days=7))
    return Period(first.start, last.end, first.yearless and last.yearless)


def _extended(text: str, mention: Mention, today: Today) -> Mention:
    """Applies "since", and a closing month that is no date by itself ("from March to May")."""
    if _SINCE.search(text, max(0, mention.start - 10), mention.start) or text.startswith("以来", mention.end):
        return replace(
            mention, period=Period(mention.period.start, max(mention.period.end, today.unit("day").end))
        )
    if (end := _BARE_END.match(text, mention.end)) and (month := _matches(f"in {end[1]}", today)):
        return Mention(_range(mention.period, month[0].period), mention.start, end.end())
    if side := _SIDE.search(text, max(0, mention.start - 14), mention.start):
        return replace(mention, start=side.start(), side=1 if side[1].lower() == "after" else -1)
    if (word := text[mention.end : mention.end + 2]) in ("之前", "以前", "之后", "以后"):
        return replace(mention, end=mention.end + 2, side=1 if "后" in word else -1)
    return mention
