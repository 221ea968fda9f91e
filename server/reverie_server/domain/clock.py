"""Moments as the store keeps them: microseconds since 1970, and an offset in seconds."""

import time
from datetime import UTC, datetime, timedelta, timezone

SECOND = 1_000_000
DAY = 86_400 * SECOND
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def now() -> int:
    return time.time_ns() // 1000


def micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def offset(moment: datetime) -> int:
    return int((moment.utcoffset() or timedelta()).total_seconds())


def moment(at: int, offset_seconds: int = 0) -> datetime:
    utc = _EPOCH + timedelta(microseconds=at)
    return utc.astimezone(timezone(timedelta(seconds=offset_seconds))) if offset_seconds else utc
