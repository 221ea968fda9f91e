"""What a token needs for each RPC. A service with an RPC that is missing here does not start."""

from reverie_server.domain.errors import DeniedError
from reverie_server.domain.principal import Principal
from reverie_server.store.store import PERSONAL_TENANT

_ANY_TOKEN = ""
NEEDS = {
    **dict.fromkeys(("Status", "WaitIndexed"), _ANY_TOKEN),
    **dict.fromkeys(("Get", "List", "History", "Recall", "ListProposals", "ListProjects"), "read"),
    **dict.fromkeys(("Remember", "Ingest"), "write"),
    **dict.fromkeys(("Update", "Revert", "Forget", "Archive", "Restore"), "edit"),
    **dict.fromkeys(("Delete", "DeleteMany", "DeleteSession"), "delete"),
    **dict.fromkeys(("IssueToken", "ListTokens", "RevokeToken"), "tokens"),
    **dict.fromkeys(("MergeProjects", "ClassifyProject", "ListAudit"), "admin"),
    "Feedback": "feedback",
    "Decide": "review",
    "RenameProject": "rename",
    "Stop": "stop",
}
# Their replies show what is stored.
_ALSO_READ = frozenset({"Update", "Revert", "Forget", "Archive", "Restore", "DeleteMany", "Decide"})


def authorise(principal: Principal, rpc: str) -> None:
    if operation := NEEDS[rpc]:
        principal.require(operation)
    if rpc in _ALSO_READ:
        principal.require("read")
    if operation == "admin" and not principal.sees_everything:
        raise DeniedError("this needs a token for every project, cleared to secret")
    if operation in ("rename", "stop") and principal.projects is not None:
        raise DeniedError("this needs a token for every project")
    if operation == "stop" and principal.tenant != PERSONAL_TENANT:
        raise DeniedError("only the service's own tenant can stop it")
