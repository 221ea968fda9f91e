"""Which memories a caller means."""

from dataclasses import dataclass

from reverie_server.domain.memory import ACTIVE, ARCHIVED, INTERNAL, SECRET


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
    sensitivity: int = INTERNAL


@dataclass(frozen=True, slots=True)
class Filter:
    """Which memories a read sees. A `project_id` brings the global ones too; None means every project.

    `clearance` and `projects` are the caller's own bounds.
    """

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
    clearance: int = SECRET
    projects: frozenset[str] | None = None
    with_global: bool = True
    with_archived: bool = False

    @property
    def states(self) -> tuple[str, ...]:
        return (self.state, ARCHIVED) if self.with_archived else (self.state,)

    @property
    def is_narrow(self) -> bool:
        """Whether it names anything beyond a place and a state."""
        labels = (*self.kinds, *self.tags, *self.metadata, self.author, self.speaker, self.session)
        return any(labels) or self.start is not None or self.end is not None
