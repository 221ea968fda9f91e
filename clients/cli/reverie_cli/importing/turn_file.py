"""A JSON Lines file of turns, read a line at a time."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from reverie_cli.importing.turn_fields import BadLineError, checked_turn, split_keys
from reverie_cli.terminal import CommandError

# Room for the longest text with every character escaped.
_LINE_BYTES = 8 * 2**20


class TurnFile:
    """Yields turns for `Client.ingest`, each with an id and a session, and raises at the first bad line."""

    def __init__(self, path: Path, default_session: str) -> None:
        if not path.is_file():
            problem = "is not a regular file" if path.exists() else "does not exist"
            raise CommandError(f"{path} {problem}; give a JSON Lines file of turns")
        self._path = path
        self._default_session = default_session
        self.ignored_keys: set[str] = set()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        identities = _Identities()
        with self._path.open("rb") as file:
            for number, line in enumerate(iter(partial(file.readline, _LINE_BYTES + 1), b""), 1):
                try:
                    if (record := _parse(line)) is None:
                        continue
                    fields, ignored = split_keys(record)
                    turn = checked_turn(fields, self._default_session)
                    turn["id"] = identities.id_for(turn, number)
                except BadLineError as error:
                    raise CommandError(f"{self._path}, line {number}: {error}") from None
                self.ignored_keys.update(ignored)
                yield turn


class _Identities:
    """Gives turns ids that are the same on every import, and catches an id used for two texts."""

    def __init__(self) -> None:
        self._occurrences: Counter[bytes] = Counter()
        self._first_use: dict[bytes, tuple[bytes, int]] = {}

    def id_for(self, turn: dict[str, Any], line: int) -> str:
        if not turn["id"]:
            content = _digest(turn["session"], turn["speaker"], turn["time"], turn["text"])
            self._occurrences[content] += 1
            return f"{content.hex()}-{self._occurrences[content]}"
        text = _digest(turn["text"])
        first_text, first_line = self._first_use.setdefault(
            _digest(turn["session"], turn["id"]), (text, line)
        )
        if first_text != text:
            raise BadLineError(
                f"line {first_line} has the same id {turn['id'][:60]!r} and session, but another text; "
                "give each turn of a session its own id"
            )
        return str(turn["id"])


def _parse(line: bytes) -> dict[str, Any] | None:
    """The line's object; None for a blank line."""
    if len(line) > _LINE_BYTES:
        raise BadLineError(f"it is longer than {_LINE_BYTES >> 20} MiB; expected one turn on each line")
    try:
        text = line.decode("utf-8-sig").strip()
        if not text:
            return None
        record = json.loads(text, strict=False)
    except UnicodeDecodeError:
        raise BadLineError("it is not UTF-8; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise BadLineError(f"it is not JSON ({cause}); expected one whole object on each line") from None
    if not isinstance(record, dict):
        raise BadLineError("it is not a JSON object; expected one turn on each line")
    return record


def _digest(*parts: str) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()[:12]
