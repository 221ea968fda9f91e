"""Finds the one memory that a caller names."""

from reverie_server.domain import limits
from reverie_server.domain.access import MemoryRef
from reverie_server.domain.errors import InvalidInputError, NotFoundError, quoted
from reverie_server.domain.memory import ACTIVE, ERASED, Memory
from reverie_server.store.reader import Reader
from reverie_server.write import projects
from reverie_server.write.checks import label


def find_memory(reader: Reader, ref: MemoryRef) -> Memory:
    memory_id, source_id, session = (
        label(field, getattr(ref, field), limits.ID_CHARACTERS) for field in ("id", "source_id", "session")
    )
    if bool(memory_id) == bool(source_id):
        raise InvalidInputError("name the memory by either its id or its source_id")
    if memory_id:
        memory = reader.memory(memory_id.lower())
        if memory is None or memory.state == ERASED:
            raise NotFoundError(f"no memory has the id {quoted(memory_id)}")
        return memory

    project_id = projects.find(reader, ref.project)
    found = [] if project_id is None else list(reader.from_sources(project_id, [source_id]).values())
    found = [memory for memory in found if memory.state != ERASED and session in ("", memory.session)]
    found = [memory for memory in found if memory.session == session] or found
    found = [memory for memory in found if memory.state == ACTIVE] or found
    if not found:
        raise NotFoundError(f"no memory of this project has the source_id {quoted(source_id)}")
    if len(found) > 1:
        raise InvalidInputError(
            f"{len(found)} sessions use the source_id {quoted(source_id)}; name the session"
        )
    return found[0]
