"""What the gRPC and HTTP adapters share: each RPC's operation, who may call it, and what its errors mean."""

import logging
import re
from collections.abc import Sequence

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass

from reverie_server.api import rules
from reverie_server.api.tokens import Tokens
from reverie_server.domain import errors
from reverie_server.domain.principal import Principal

_log = logging.getLogger(__name__)
WORKERS = 32
CALLS_AT_ONCE = 256
_CODES: dict[type[Exception], str] = {
    errors.InvalidInputError: "INVALID_ARGUMENT",
    errors.NotFoundError: "NOT_FOUND",
    errors.AlreadyExistsError: "ALREADY_EXISTS",
    errors.StaleEtagError: "ABORTED",
    errors.WrongStateError: "FAILED_PRECONDITION",
    errors.UnauthenticatedError: "UNAUTHENTICATED",
    errors.DeniedError: "PERMISSION_DENIED",
    errors.StorageFullError: "RESOURCE_EXHAUSTED",
    errors.StoreDamagedError: "DATA_LOSS",
    errors.UnavailableError: "UNAVAILABLE",
}


class Rpc:
    """Answered by the method of the same name, in snake case, on one of `operations`."""

    def __init__(self, method: MethodDescriptor, operations: Sequence[object], tokens: Tokens) -> None:
        if method.name not in rules.NEEDS:
            raise LookupError(f"{method.name} has no access rule")
        self.name, self.service = method.name, method.containing_service.full_name
        self.is_stream = method.server_streaming
        self.request, self.reply = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
        attribute = re.sub("(?<=.)(?=[A-Z])", "_", method.name).lower()
        [self.operation] = [getattr(each, attribute) for each in operations if hasattr(each, attribute)]
        self._tokens = tokens

    def principal(self, authorization: str) -> Principal:
        principal = self._tokens.principal(authorization)
        rules.authorise(principal, self.name)
        return principal

    def failure(self, error: Exception) -> tuple[str, str]:
        """The name of a status code, and what the caller may be told."""
        if code := _CODES.get(type(error)):
            return code, str(error)[:1000]
        _log.error("%s failed", self.name, exc_info=error)
        return "INTERNAL", "the service failed unexpectedly; its log has the details"


def of(services: Sequence[ServiceDescriptor], operations: Sequence[object], tokens: Tokens) -> list[Rpc]:
    return [Rpc(method, operations, tokens) for service in services for method in service.methods]
