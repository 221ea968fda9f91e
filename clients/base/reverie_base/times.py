"""Reads a time as people and programs write it, refusing the ambiguous spellings."""

import re
from datetime import UTC, datetime

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[T ]*(?<!\d)(\d{1,2})(:.*))?")
_DAY_AND_MONTH = re.compile(r"\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b.*")
_EPOCH = re.compile(r"\d{9,10}(\.\d+)?|\d{12,13}")
_ZONE = re.compile(r" *(?:UTC|GMT)$| +(?=[+-]\d|Z$)")
_NAMED_MONTH = [
    day + clock
    for month in ("%b", "%B")
    for day in (f"%d {month} %Y", f"{month} %d %Y", f"%d-{month}-%Y", f"%a %d {month} %Y")
    for clock in ("", " %H:%M", " %H:%M:%S", " %H:%M:%S%z", " %I:%M %p", " %I:%M:%S %p")
]
# Wide enough for any memory, and clear of the limits of the systems' time functions.
YEARS = range(1000, 9000)


def parse_time(text: str) -> datetime:
    """The time that `text` spells, without a zone if it has none. Raises ValueError with the fix."""
    spelled = _ZONE.sub(lambda zone: "Z" if zone[0].strip() else "", text.strip().upper())
    if _DAY_AND_MONTH.fullmatch(spelled):
        raise ValueError(f"{text[:60]!r} could put the day or the month first; write it as YYYY-MM-DD")
    moment = _read(spelled)
    if moment is None or moment.year not in YEARS:
        raise ValueError(
            f"{text[:60]!r} is not a time; write it like 2026-03-10 or 2026-03-10T14:30:00+08:00"
        )
    return moment


def _read(spelled: str) -> datetime | None:
    if _EPOCH.fullmatch(spelled):
        number = float(spelled)
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    if parts := _YEAR_FIRST.fullmatch(spelled):
        year, month, day, hour, rest = parts.groups()
        spelled = f"{year}-{month:0>2}-{day:0>2}" + (f"T{hour:0>2}{rest}" if hour else "")
    try:
        return datetime.fromisoformat(spelled)
    except ValueError:
        pass
    for layout in _NAMED_MONTH:
        try:
            return datetime.strptime(spelled.replace(",", ""), layout)  # noqa: DTZ007
        except ValueError:
            continue
    return None
