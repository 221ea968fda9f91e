"""Who is calling, and what their token allows."""

from dataclasses import dataclass

from reverie_server.domain.access import Filter
from reverie_server.domain.errors import DeniedError, WrongStateError
from reverie_server.domain.memory import ACTIVE, GLOBAL, INTERNAL, SECRET, SENSITIVITIES, Memory

OWNER, AGENT, RECORDER, READER = ROLES = ("owner", "agent", "recorder", "reader")

OPERATIONS = (
    "read", "write", "edit", "delete", "feedback", "tokens", "stop", "rename", "review", "erase", "admin",
)  # fmt: skip
OWNER_ONLY = frozenset({"review", "erase", "admin"})
"""No other role can be given these, whoever issues the token."""
USUAL_OPERATIONS = {
    OWNER: frozenset(OPERATIONS),
    AGENT: frozenset({"read", "write", "edit", "delete", "feedback"}),
    RECORDER: frozenset({"write"}),
    READER: frozenset({"read"}),
}
POSSIBLE_OPERATIONS = {
    OWNER: USUAL_OPERATIONS[OWNER],
    AGENT: USUAL_OPERATIONS[OWNER] - OWNER_ONLY,
    RECORDER: USUAL_OPERATIONS[RECORDER] | {"tokens"},
    READER: USUAL_OPERATIONS[READER] | {"tokens"},
}


@dataclass(frozen=True, slots=True)
class Principal:
    """A token. None for `projects` (ids) or `kinds` (those it may write) means all."""

    tenant: int
    role: str
    name: str
    operations: frozenset[str]
    clearance: int = INTERNAL
    projects: frozenset[str] | None = None
    kinds: frozenset[str] | None = None
    expire_time: int | None = None
    key: int = 0
    parent: int = 0
    """The key of the token that issued it."""
    create_time: int = 0
    revoke_time: int | None = None

    @staticmethod
    def built_in(tenant: int, role: str) -> "Principal":
        """One of the two tokens in the home folder."""
        operations = USUAL_OPERATIONS[role] | {"stop", "rename"}
        return Principal(tenant, role, role, operations, SECRET if role == OWNER else INTERNAL)

    @property
    def is_owner(self) -> bool:
        return self.role == OWNER

    @property
    def sees_everything(self) -> bool:
        return self.projects is None and self.clearance == SECRET

    def scope(self, project_id: str | None = None, state: str = ACTIVE) -> Filter:
        return Filter(project_id, state, clearance=self.clearance, projects=self.projects)

    def reaches(self, project_id: str) -> bool:
        return self.projects is None or project_id == GLOBAL or project_id in self.projects

    def sees(self, memory: Memory) -> bool:
        return memory.sensitivity <= self.clearance and self.reaches(memory.project_id)

    def curates(self, project_id: str) -> bool:
        """Whether it may change what is there. Only an owner of every project curates global memories."""
        return self.reaches(project_id) if project_id else self.is_owner and self.projects is None

    def writes(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds

    def require(self, operation: str) -> None:
        if operation not in self.operations:
            holder = "the owner's token" if self.role == AGENT else "a token that has it"
            raise DeniedError(f"this token lacks the operation {operation!r}; use {holder}")

    def require_kind(self, kind: str) -> None:
        if not self.writes(kind):
            raise DeniedError(f"this token cannot write or change a {kind}")

    def require_to_change(self, memory: Memory, *, override: bool = False) -> None:
        if not self.curates(memory.project_id):
            raise DeniedError(f"memory {memory.id} is global, and only the owner can change it")
        self.require_kind(memory.kind)
        if memory.protected and not self.is_owner:
            raise DeniedError(f"memory {memory.id} is protected, and only the owner can change it")
        if memory.protected and not override:
            raise WrongStateError(f"memory {memory.id} is protected; changing it needs an override")

    def require_clearance(self, sensitivity: int) -> None:
        if sensitivity > self.clearance:
            raise DeniedError(f"this token is cleared only to {SENSITIVITIES[self.clearance]}")
