"""Serves the operations over gRPC, with health and reflection."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from reverie_server.api import rules
from reverie_server.api.caller import Caller
from reverie_server.api.listening import Listening
from reverie_server.api.tokens import Tokens
from reverie_server.domain import errors, limits

_log = logging.getLogger(__name__)
_WORKERS = 32
_CALLS_AT_ONCE = 256
_CODES: dict[type[Exception], grpc.StatusCode] = {
    errors.InvalidInputError: grpc.StatusCode.INVALID_ARGUMENT,
    errors.NotFoundError: grpc.StatusCode.NOT_FOUND,
    errors.AlreadyExistsError: grpc.StatusCode.ALREADY_EXISTS,
    errors.StaleEtagError: grpc.StatusCode.ABORTED,
    errors.WrongStateError: grpc.StatusCode.FAILED_PRECONDITION,
    errors.UnauthenticatedError: grpc.StatusCode.UNAUTHENTICATED,
    errors.DeniedError: grpc.StatusCode.PERMISSION_DENIED,
    errors.StorageFullError: grpc.StatusCode.RESOURCE_EXHAUSTED,
    errors.StoreDamagedError: grpc.StatusCode.DATA_LOSS,
    errors.UnavailableError: grpc.StatusCode.UNAVAILABLE,
}


class GrpcServer:
    """Each RPC is answered by the method of the same name, in snake case, on one of `operations`."""

    def __init__(
        self,
        services: Sequence[ServiceDescriptor],
        operations: Sequence[object],
        tokens: Tokens,
        listening: Listening,
    ) -> None:
        self._tokens = tokens
        self._server = grpc.server(
            ThreadPoolExecutor(_WORKERS, "grpc"),
            maximum_concurrent_rpcs=_CALLS_AT_ONCE,
            options=[("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", limits.MESSAGE_BYTES)],
        )
        self._health = health.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        for service in services:
            handlers = {method.name: self._handler(method, operations) for method in service.methods}
            self._server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(service.full_name, handlers)]
            )
            self._health.set(service.full_name, health_pb2.HealthCheckResponse.SERVING)
        names = [service.full_name for service in services]
        reflection.enable_server_reflection(
            [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
        )
        self.address, self.tls_address = listening.bind(self._server)

    def start(self) -> None:
        self._server.start()

    def stop(self, grace: float) -> None:
        self._health.enter_graceful_shutdown()
        self._server.stop(grace).wait()

    def _handler(
        self, method: MethodDescriptor, operations: Sequence[object]
    ) -> "grpc.RpcMethodHandler[Any, Any]":
        name = re.sub("(?<=.)(?=[A-Z])", "_", method.name).lower()
        [operation] = [getattr(each, name) for each in operations if hasattr(each, name)]
        if method.name not in rules.NEEDS:
            raise LookupError(f"{method.name} has no access rule")

        def while_authorised(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            for request in requests:
                self._caller(context, method)
                yield request

        def unary(request: Any, context: grpc.ServicerContext) -> Any:
            try:
                return operation(self._caller(context, method), request)
            except Exception as error:
                _abort(context, method, error)

        def stream(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            try:
                yield from operation(self._caller(context, method), while_authorised(requests, context))
            except grpc.RpcError:  # The caller went away.
                return
            except Exception as error:
                _abort(context, method, error)

        handler: Callable[..., grpc.RpcMethodHandler[Any, Any]] = (
            grpc.stream_stream_rpc_method_handler
            if method.server_streaming
            else grpc.unary_unary_rpc_method_handler
        )
        return handler(
            stream if method.server_streaming else unary,
            GetMessageClass(method.input_type).FromString,
            GetMessageClass(method.output_type).SerializeToString,
        )

    def _caller(self, context: grpc.ServicerContext, method: MethodDescriptor) -> Caller:
        authorization = dict(context.invocation_metadata()).get("authorization", "")
        remaining = context.time_remaining()
        deadline = math.inf if remaining is None else time.monotonic() + remaining
        principal = self._tokens.principal(str(authorization))
        rules.authorise(principal, method.name)
        return Caller(principal, deadline, context.is_active)


def _abort(context: grpc.ServicerContext, method: MethodDescriptor, error: Exception) -> NoReturn:
    if code := _CODES.get(type(error)):
        context.abort(code, str(error)[:1000])
    _log.error("%s failed", method.name, exc_info=error)
    context.abort(grpc.StatusCode.INTERNAL, "the service failed unexpectedly; its log has the details")
