"""Turns Python values into the API's messages."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any, TypedDict, TypeVar

from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.message import Message

from reverie.errors import ReverieError, invalid
from reverie.v1.memory_pb2 import Filter, Memory, MemoryRef, Turn, Workspace
from reverie_base.cleaning import clean
from reverie_base.workspace import find_workspace

M = TypeVar("M", bound=Message)
Time = date | str
Folder = str | os.PathLike[str]
TurnFields = Mapping[str, Any]

# gRPC refuses 4 MiB with an error that says nothing of our own limits. This leaves room for an envelope.
_MESSAGE_BYTES = 3 * 2**20
_BATCH_BYTES = 2 * 2**20
_BATCH_TURNS = 500


class Filters(TypedDict, total=False):
    """The keywords that narrow `recall` and `list`. Every one given must match."""

    kind: str | None
    kinds: Iterable[str] | None
    tags: Iterable[str] | None
    author: str | None
    session: str | None
    speaker: str | None
    since: Time | None
    until: Time | None
    metadata: Mapping[str, object] | None


class Changes(TypedDict, total=False):
    """The fields of a memory that can be edited. An empty value clears one."""

    text: str | None
    title: str | None
    kind: str | None
    tags: Iterable[str] | None
    importance: int | None
    speaker: str | None
    time: Time | None
    metadata: Mapping[str, object] | None
    sensitivity: str | None
    protected: bool | None


class Target(TypedDict, total=False):
    """The keywords that name a memory by its source id, and guard a change to it."""

    source_id: str | int | None
    session: str | None
    project: str | None
    workspace: Folder | None
    etag: str | None
    override: bool
    request_id: str | None


def build(message_type: type[M], **fields: object) -> M:
    """A message of cleaned values. None leaves a field out."""
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        message = message_type(**{name: _wire_value(name, value) for name, value in given.items()})
    except (TypeError, ValueError, OverflowError) as error:
        # Protobuf's error names no field, so each is tried alone.
        for name, value in given.items() if len(given) > 1 else ():
            build(message_type, **{name: value})
        name, value = next(iter(given.items()))
        raise invalid(f"{name} cannot be {repr(value)[:60]}: {str(error)[:200]}") from None
    if (size := message.ByteSize()) > _MESSAGE_BYTES:
        raise invalid(f"{size:,} bytes is too much to send: a text may have 1 MiB, and a query 64 KiB")
    return message


def new_request_id() -> str:
    return os.urandom(16).hex()


def place(project: str | None, workspace: Folder | None) -> dict[str, object]:
    """The fields that say which project is meant."""
    if project or workspace is None:
        return {"project": project}
    found = find_workspace(workspace)
    return {"workspace": build(Workspace, name=found.name, keys=found.keys)}


def reference(
    id: str | None,
    source_id: str | int | None,
    session: str | None,
    project: str | None,
    workspace: Folder | None,
) -> MemoryRef:
    if (id is None) == (source_id is None):
        raise invalid("name the memory by its id or by its source id, and by only one of them")
    if id is not None:
        return build(MemoryRef, id=id)
    return build(MemoryRef, source_id=source_id, session=session, **place(project, workspace))


def targeted(id: str | None, target: Target) -> dict[str, object]:
    if unknown := target.keys() - Target.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    ref = reference(
        id, target.get("source_id"), target.get("session"), target.get("project"), target.get("workspace")
    )
    request_id = target.get("request_id") or new_request_id()
    return {
        "ref": ref,
        "etag": target.get("etag"),
        "override": target.get("override"),
        "request_id": request_id,
    }


def changes(fields: Mapping[str, object]) -> dict[str, object]:
    """The `memory` and `update_mask` of a request, for the fields that are not None."""
    given = {name: value for name, value in fields.items() if value is not None}
    if unknown := given.keys() - Changes.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return {"memory": build(Memory, **given), "update_mask": FieldMask(paths=list(given))}


def filter_of(filters: Filters) -> Filter | None:
    if not filters:
        return None
    fields: dict[str, Any] = dict(filters)
    if unknown := fields.keys() - Filters.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    kinds = [*_strings(fields.pop("kinds", None) or ()), *_strings(fields.pop("kind", None) or ())]
    since, until = fields.pop("since", None), fields.pop("until", None)
    return build(Filter, kinds=kinds, start_time=since, end_time=until, **fields)


def turn_of(fields: TurnFields) -> Turn:
    if not isinstance(fields, Mapping) or "text" not in fields:
        raise invalid('a turn must be a dict with the key "text"')
    return build(Turn, **{field.name: fields.get(field.name) for field in Turn.DESCRIPTOR.fields})


def batches(turns: Iterable[TurnFields]) -> Iterator[list[Turn]]:
    """Groups turns into requests of bounded count and size, reading no further ahead than that."""
    batch: list[Turn] = []
    size = 0
    for number, fields in enumerate(turns, 1):
        try:
            turn = turn_of(fields)
        except ReverieError as error:
            raise invalid(f"turn {number}: {error.details()}") from None
        if batch and size + turn.ByteSize() > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(turn)
        size += turn.ByteSize()
        if len(batch) == _BATCH_TURNS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _wire_value(name: str, value: Any) -> object:
    if name in ("tags", "kinds", "keys", "projects", "operations"):
        return _strings(value)
    if name == "metadata":
        return {_label(key): _label(item) for key, item in dict(value).items() if item is not None}
    if name in ("id", "source_id", "session", "speaker", "time") or isinstance(value, str | date):
        return _label(value)
    return value


def _strings(values: Iterable[object]) -> list[str]:
    return [_label(value) for value in ([values] if isinstance(values, str) else values)]


def _label(value: object) -> str:
    """Spells an id, a time, a tag or a metadata value."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool | list | dict):
        return clean(json.dumps(value, ensure_ascii=False, default=str))
    return clean(str(value))
