"""The one record, and what a caller proposes to put in it."""

from dataclasses import dataclass, field
from datetime import datetime

TURN = "turn"
KINDS = (
    TURN,
    "preference",
    "profile",
    "constraint",
    "decision",
    "project",
    "knowledge",
    "mistake",
    "history",
    "content",
    "prompt",
    "business",
    "tool",
    "goal",
    "question",
    "summary",
    "pattern",
)
CONSTRAINT = "constraint"
DEFAULT_KIND = "knowledge"

STATES = ("active", "pending", "rejected", "forgotten", "archived", "trashed")
ACTIVE, PENDING, REJECTED, FORGOTTEN, ARCHIVED, TRASHED = STATES
# Not a state that callers see: the row stays so that its source is not imported again.
ERASED = "erased"

SENSITIVITIES = ("public", "internal", "restricted", "private", "secret")
"""A sensitivity or a clearance is a place in this list."""
INTERNAL, SECRET = 1, 4

HUMAN = "human"

GLOBAL = ""
"""The project id of a memory that belongs to no project."""


@dataclass(frozen=True, slots=True)
class Content:
    """Everything in a memory that its writer worded. Erasing overwrites all of it."""

    text: str
    title: str = ""
    tags: tuple[str, ...] = ()
    metadata: dict[str, str] = field(default_factory=dict)
    speaker: str = ""
    source_id: str = ""


@dataclass(frozen=True, slots=True)
class Draft:
    """A memory as proposed. Without a `time`, a new one is dated now and a replaced one keeps its own.

    Likewise without a `sensitivity` or `protected`, which default to the project's and to no.
    """

    content: Content
    kind: str
    importance: int = 3
    session: str = ""
    time: datetime | None = None
    sensitivity: int | None = None
    protected: bool | None = None


@dataclass(slots=True)
class Memory:
    """A stored memory. Its keys are positions in the tenant's change log."""

    key: int
    id: str
    content_key: int
    content: Content
    kind: str
    state: str
    importance: int
    project_id: str
    project: str
    session: str
    position: int
    time: datetime
    create_time: int
    update_time: int
    author: str
    origin: str
    revision: int
    sensitivity: int = INTERNAL
    protected: bool = False
    state_time: int = 0
    """When it entered its state."""
    valid_to: int | None = None
    superseded_by: str = ""
    edits: str = ""
    """For a proposed edit, the id of the card that it would change."""
    edits_revision: int = 0
    """That card's revision when the edit was proposed."""
    holds: tuple[str, ...] = ()
    """Why it was held for review: codes, and "conflict:<id>"."""

    @property
    def draft(self) -> Draft:
        return Draft(
            self.content,
            self.kind,
            self.importance,
            self.session,
            self.time,
            self.sensitivity,
            self.protected,
        )

    @property
    def etag(self) -> str:
        return f"{self.id}.{self.revision}"


@dataclass(frozen=True, slots=True)
class Revision:
    """A memory as one change left it."""

    number: int
    time: int
    actor: str
    action: str
    memory: Memory


@dataclass(frozen=True, slots=True)
class Written:
    """What a write did with one draft."""

    outcome: str
    memory: Memory | None
    reasons: tuple[str, ...] = ()

    @property
    def committed(self) -> bool:
        return self.memory is not None and self.memory.state == ACTIVE and self.outcome != REJECTED
