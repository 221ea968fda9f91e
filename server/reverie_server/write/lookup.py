"""Finds the one memory that a caller names. One that it may not see is as one that does not exist."""

import zlib
from collections.abc import Iterable
from datetime import datetime

from reverie_server.domain import clock, limits
from reverie_server.domain.access import MemoryRef
from reverie_server.domain.errors import InvalidInputError, NotFoundError, quoted
from reverie_server.domain.memory import ACTIVE, ERASED, PENDING, Content, Memory
from reverie_server.domain.principal import Principal
from reverie_server.store.reader import Reader
from reverie_server.write import projects
from reverie_server.write.checks import label


def find_memory(reader: Reader, principal: Principal, ref: MemoryRef) -> Memory:
    memory_id, source_id, session = (
        label(field, getattr(ref, field), limits.ID_CHARACTERS) for field in ("id", "source_id", "session")
    )
    if bool(memory_id) == bool(source_id):
        raise InvalidInputError("name the memory by either its id or its source_id")
    if memory_id:
        memory = reader.memory(memory_id.lower())
        if memory is None or memory.state == ERASED or not principal.sees(memory):
            raise NotFoundError(f"no memory has the id {quoted(memory_id)}")
        return memory

    project_id = projects.find(reader, ref.project)
    rows = [] if project_id is None else reader.from_sources(project_id, [source_id])
    seen = ((source, memory) for source, memory in rows if memory.state != ERASED and principal.sees(memory))
    found = [memory for memory in one_for_each_source(seen).values() if session in ("", memory.session)]
    found = [memory for memory in found if memory.session == session] or found
    found = [memory for memory in found if memory.state == ACTIVE] or found
    if not found:
        raise NotFoundError(f"no memory of this project has the source_id {quoted(source_id)}")
    if len(found) > 1:
        raise InvalidInputError(
            f"{len(found)} sessions use the source_id {quoted(source_id)}; name the session"
        )
    return found[0]


def tombstone(content: Content, time: datetime) -> str:
    """The source id of an erased turn that had none. 12 bits are too few to give its text back."""
    return f"\0{clock.micros(time)}/{zlib.crc32(content.text.encode()) & 0xFFF}"


def one_for_each_source(rows: Iterable[tuple[str, Memory]]) -> dict[tuple[str, str], Memory]:
    """By session and source id. A less cleared writer may have used an id again; the first use wins."""
    ranked = sorted(rows, key=lambda row: (row[1].state == ACTIVE, row[1].state == PENDING, -row[1].key))
    return {(memory.session, source_id): memory for source_id, memory in ranked}
