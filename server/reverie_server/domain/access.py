"""Who is calling, and which memories they mean."""

from dataclasses import dataclass

from reverie_server.domain.memory import ACTIVE

OWNER = "owner"
AGENT = "agent"


@dataclass(frozen=True, slots=True)
class Principal:
    tenant: int
    role: str
    name: str


@dataclass(frozen=True, slots=True)
class ProjectRef:
    """A project by name or id, or else by the workspace's keys. With neither, the global memories."""

    name: str = ""
    workspace_name: str = ""
    workspace_keys: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MemoryRef:
    id: str = ""
    source_id: str = ""
    session: str = ""
    project: ProjectRef = ProjectRef()


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    memories: int = 0


@dataclass(frozen=True, slots=True)
class Filter:
    """Which memories a read sees. A `project_id` brings the global ones too; None means every project."""

    project_id: str | None
    state: str = ACTIVE
    kinds: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    metadata: tuple[tuple[str, str], ...] = ()
    author: str = ""
    speaker: str = ""
    session: str = ""
    start: int | None = None
    end: int | None = None
