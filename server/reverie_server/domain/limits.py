"""Bounds on what a caller may send."""

from reverie_server.domain.errors import InvalidInputError

TEXT_BYTES = 1 << 20
MERGED_BYTES = 16 << 10
QUERY_BYTES = 64 << 10
METADATA_BYTES = 64 << 10
MESSAGE_BYTES = 32 << 20
PAGE_BYTES = 3 << 20
TITLE_CHARACTERS = 1000
LABEL_CHARACTERS = 200
ID_CHARACTERS = 1000
LABELS = 100
BATCH = 1000
DELETED_AT_ONCE = 100_000
NEIGHBOURS = 20


def check_size(field: str, text: str, limit: int) -> None:
    size = len(text.encode())
    if size > limit:
        raise InvalidInputError(f"{field} is {size:,} bytes; the limit is {limit:,}")


def check_length(field: str, length: int, limit: int, unit: str = "characters") -> None:
    if length > limit:
        raise InvalidInputError(f"{field} has {length:,} {unit}; the limit is {limit:,}")


def check_range(field: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InvalidInputError(f"{field} must be from {low:,} to {high:,}, not {value}")
