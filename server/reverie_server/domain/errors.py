"""Expected failures. Their messages reach the caller, so they say what to do."""

import difflib
from collections.abc import Collection


class ReverieError(Exception):
    pass


class InvalidInputError(ReverieError):
    pass


class NotFoundError(ReverieError):
    pass


class AlreadyExistsError(ReverieError):
    pass


class StaleEtagError(ReverieError):
    pass


class WrongStateError(ReverieError):
    pass


class UnauthenticatedError(ReverieError):
    pass


class DeniedError(ReverieError):
    pass


class WrongKeyError(ReverieError):
    pass


class StorageFullError(ReverieError):
    pass


class StoreDamagedError(ReverieError):
    pass


class UnavailableError(ReverieError):
    pass


def quoted(value: str) -> str:
    """A caller's value, short enough for an error message."""
    return repr(value if len(value) <= 60 else value[:60] + "…")


def one_of(field: str, value: str, choices: Collection[str]) -> str:
    """`value` in lower case, if it is among `choices`."""
    folded = value.strip().lower()
    if folded not in choices:
        close = difflib.get_close_matches(folded[:60], choices, n=1)
        hint = f" (did you mean {close[0]!r}?)" if close else ""
        raise InvalidInputError(f"unknown {field} {quoted(value)}{hint}; use one of: {', '.join(choices)}")
    return folded
