"""Sorts of quantity: which a text holds, and which a question asks for."""

import re
from enum import IntFlag
from typing import Any

from reverie_server.text.numbers import CARDINAL, HAN_NUMBER, number


class Quantity(IntFlag):
    WEEKDAY = 1
    CLOCK = 2
    DURATION = 4
    SIZE = 8
    PERCENT = 16
    MONEY = 32
    VERSION = 64
    COUNT = 128


_DIGITS = r"(?<![\w.:-])\d+(?:[.,]\d+)*"
_SPELT = r"\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|thirty|a few|a couple of|several)"
_HAN = r"(?:(?<![\d.])\d+(?:\.\d+)?|[半一二两三四五六七八九十几]+) ?"
# Where two overlap, the earlier wins.
_HELD = {
    Quantity.WEEKDAY: r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:周|星期|礼拜)[一二三四五六日天]",
    Quantity.CLOCK: rf"\b\d\d?(?::\d\d)? ?[ap]m\b|(?<![\w:])\d\d?:\d\d\b|half past \w+|{_HAN}(?<!一)点半?",
    Quantity.DURATION: rf"(?:{_DIGITS}|{_SPELT})[ -](?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year)s?\b"
    rf"|{_DIGITS} ?(?:ms|s|h)\b|{_HAN}(?:毫?秒|分钟|个?小时|天|周|个月)",
    Quantity.SIZE: rf"{_DIGITS} ?(?:[kmgt]i?b|g)\b",
    Quantity.PERCENT: rf"{_DIGITS} ?(?:%|percent)",
    Quantity.MONEY: rf"[$€£¥]\d[\d.,]*|{_DIGITS} (?:dollars|euros|usd|eur)\b|{_HAN}万?[元块]",
    Quantity.VERSION: r"(?<![\w.-])v?\d+(?:\.\d+)+\b",
    Quantity.COUNT: rf"{_DIGITS}\b|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b",
}
# Spares trying every pattern at every character.
_START = (
    r"(?=[\d$€£¥半一二两三四五六七八九十几周星礼]"
    r"|\b(?:an?[ -]|v\d|mon|on|t[uwhe]|wed|f[roi]|s[aeiu]|ei|ni|half))"
)
_SORTS = "|".join(f"(?P<{sort.name}>{held})" for sort, held in _HELD.items())
_ANY = re.compile(f"{_START}(?:{_SORTS})", re.IGNORECASE | re.ASCII)
_ASKED = {
    Quantity.WEEKDAY: r"\b(?:wh\w+ day|day\W*$)|周几|星期几",
    Quantity.CLOCK: r"\bwhat time\b|几点",
    Quantity.WEEKDAY | Quantity.CLOCK: r"\bwhen (?:is|are|do|does)\b|什么时候",
    Quantity.DURATION: r"\bhow (?:long|often|many (?:second|minute|hour|day|week|month|year)s)\b"
    r"|\b(?:timeout|ttl|interval|retention)(?:\W*$| (?:on|of|for)\b)|多久|多长时间|"
    r"(?:几|多少)(?:秒|分钟|个?小时|天|周|个月)|(?:超时|间隔).{0,6}多少",
    Quantity.SIZE: r"\bhow (?:big|large|much (?:memory|ram|disk|space))\b|\bsize(?: limit)?\W*$"
    r"|多大(?!比例)|大小.{0,6}多少",
    Quantity.PERCENT: r"\b(?:percent(?:age)?|what share)\b|百分之|比例",
    Quantity.MONEY: r"\bhow much\b.*\b(?:cost|pay|paid|spen[dt])|\b(?:price|budget)\W*$|多少钱",
    Quantity.VERSION: r"\bversion\b|版本",
    Quantity.COUNT: r"\bhow many\b|\b(?:wh\w+ port|port\W*$)|多少|(?<!好)几[个次台条]",
}
_FROM = re.compile(r"(?:\bfrom|\binstead of|从|由)(.{1,16}?)(?: to\b|[到成为至,.;，。]\s*|$)", re.IGNORECASE)
_QUESTIONS = [(sort, re.compile(asked, re.IGNORECASE)) for sort, asked in _ASKED.items()]


def held(text: str) -> dict[Quantity, set[str]]:
    found: dict[Quantity, set[str]] = {}
    for match in _ANY.finditer(text):
        found.setdefault(Quantity[str(match.lastgroup)], set()).add(match[0].lower().replace(" ", ""))
    return found


def differ(old: dict[Quantity, set[str]], new: dict[Quantity, set[str]], sort: Quantity) -> bool:
    """Whether `new` gives another value. A setting's name often stands for its unit: TIMEOUT_MS=1200."""
    if sort in new or sort is Quantity.WEEKDAY:
        return bool(new.get(sort, set()) - old[sort])
    return bool(new.get(Quantity.COUNT, set()) - {re.sub(r"[^\d.]", "", value) for value in old[sort]})


def former(text: str) -> set[str]:
    """The values that a change starts from: 4 in "down from 4 to 2"."""
    return {value for start in _FROM.findall(text) for values in held(start).values() for value in values}


def without(text: str) -> str:
    return _ANY.sub(" ", text)


def asked(question: str) -> int:
    return next((sort.value for sort, pattern in _QUESTIONS if pattern.search(question)), 0)


def respelt(text: str) -> str:
    """With one spelling for each amount: "1,000", "three", "30s", "9am", "09:00", "Fridays", 星期二."""
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    return text


def _clock(match: re.Match[str]) -> str:
    return f"{int(match[1]) % 12 + 12 * (match[3].lower() == 'p')}{match[2] or ':00'}"


_RESPELLINGS: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern, re.IGNORECASE | re.ASCII), spelling)
    for pattern, spelling in (
        (r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?![\d,])", lambda match: match[0].replace(",", "")),
        (rf"\b(?=[a-z]){CARDINAL}\b(?!-)", lambda match: str(number(match[0]))),
        (
            rf"(?<![周期拜第统唯万\d])(?!几)(?=\D){HAN_NUMBER}(?=[次天秒点个]|分钟|小时)",
            lambda match: str(number(match[0])),
        ),
        (r"\b(\d\d?)(:\d\d)? ?([ap])m\b", _clock),
        (r"(?<![\w:])0(?=\d:\d\d\b)|(?<![\w./-])v(?=\d)", ""),
        (r"(?<![\w.])(\d+) ?(?:s\b|secs?\b|seconds?\b|秒钟?)", r"\1 seconds"),
        (r"(?<![\w.])(\d+)([kmgt]i?b|ms)\b", r"\1 \2"),
        (r"\b((?:mon|tues|wednes|thurs|fri|satur|sun)day)s\b", r"\1"),
        ("星期|礼拜", "周"),
    )
]
