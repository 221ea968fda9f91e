"""Reads the fields of one imported turn, refusing now whatever the service would refuse later."""

from typing import Any

from reverie import ReverieError
from reverie.messages import turn_of
from reverie.v1.memory_pb2 import Turn
from reverie_base.cleaning import clean
from reverie_base.times import parse_time
from reverie_server.domain import limits
from reverie_server.domain.errors import InvalidInputError, one_of
from reverie_server.domain.memory import KINDS, SENSITIVITIES

_FIELDS = tuple(field.name for field in Turn.DESCRIPTOR.fields)
_SYNONYMS = {"role": "speaker", "content": "text", "timestamp": "time"}
_SHAPES: dict[str, tuple[tuple[type, ...], str]] = {
    "tags": ((list, str), "a list"),
    "metadata": ((dict,), "an object"),
}


class BadLineError(Exception):
    """What is wrong with a line. The reader adds which line."""


def split_keys(record: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """A record's fields under their own names, and the keys that are not imported."""
    fields: dict[str, Any] = {}
    ignored = []
    # A field's own name outranks its synonym.
    for key in sorted(record, key=lambda key: key.strip().lower() in _SYNONYMS):
        name = _SYNONYMS.get(key.strip().lower(), key.strip().lower())
        if name in _FIELDS and fields.get(name) is None:
            fields[name] = record[key]
        else:
            ignored.append(key[:60])
    if "text" not in fields:
        found = ", ".join(ignored[:10]) or "no other key"
        raise BadLineError(f'a turn needs the key "text" (or "content"), and this has {found}')
    return fields, ignored


def checked_turn(fields: dict[str, Any], default_session: str) -> dict[str, Any]:
    for name, value in fields.items():
        shapes, expected = _SHAPES.get(name, ((str, int, float), "a string"))
        if value is not None and type(value) not in shapes:
            raise BadLineError(f"{name} must be {expected}, not {repr(value)[:60]}")
    # A message that is only a number is still text.
    worded = {name: str(fields[name]) for name in ("text", "title", "kind") if fields.get(name) is not None}
    try:
        turn = turn_of(fields | worded)
        turn.id, turn.speaker = turn.id.strip(), turn.speaker.strip()
        turn.session = turn.session.strip() or clean(default_session)
        turn.time = parse_time(turn.time).isoformat() if turn.time.strip() else ""
        _check_limits(turn)
    except ReverieError as error:
        raise BadLineError(error.details()) from None
    except (InvalidInputError, ValueError) as error:
        raise BadLineError(str(error)) from None
    return {name: getattr(turn, name) for name in _FIELDS}


def _check_limits(turn: Turn) -> None:
    if turn.kind.strip():
        one_of("kind", turn.kind, KINDS)
    limits.check_size("text", turn.text, limits.TEXT_BYTES)
    limits.check_length("title", len(turn.title), limits.TITLE_CHARACTERS)
    limits.check_length("id", len(turn.id), limits.ID_CHARACTERS)
    limits.check_length("session", len(turn.session), limits.ID_CHARACTERS)
    limits.check_length("speaker", len(turn.speaker), limits.LABEL_CHARACTERS)
    limits.check_length("tags", len(turn.tags), limits.LABELS, "items")
    for tag in turn.tags:
        limits.check_length("a tag", len(tag), limits.LABEL_CHARACTERS)
    one_of("sensitivity", turn.sensitivity or "internal", SENSITIVITIES)
    limits.check_length("metadata", len(turn.metadata), limits.LABELS, "keys")
    limits.check_size("metadata", "".join(map("".join, turn.metadata.items())), limits.METADATA_BYTES)
