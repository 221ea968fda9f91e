"""Serves the operations over gRPC, with health and reflection."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from reverie_server.api.caller import Caller
from reverie_server.api.listening import Listening
from reverie_server.api.rpcs import CALLS_AT_ONCE, WORKERS, Rpc
from reverie_server.domain import limits


class GrpcServer:
    def __init__(self, rpcs: Sequence[Rpc], listening: Listening) -> None:
        self._server = grpc.server(
            ThreadPoolExecutor(WORKERS, "grpc"),
            maximum_concurrent_rpcs=CALLS_AT_ONCE,
            options=[("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", limits.MESSAGE_BYTES)],
        )
        self._health = health.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        services = list(dict.fromkeys(rpc.service for rpc in rpcs))
        for service in services:
            handlers = {rpc.name: _handler(rpc) for rpc in rpcs if rpc.service == service}
            self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
            self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        reflection.enable_server_reflection(
            [*services, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
        )
        self.address, self.tls_address = listening.bind(self._server)

    def start(self) -> None:
        self._server.start()

    def stop(self, grace: float) -> None:
        self._health.enter_graceful_shutdown()
        self._server.stop(grace).wait()


def _handler(rpc: Rpc) -> "grpc.RpcMethodHandler[Any, Any]":
    def while_authorised(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
        for request in requests:
            _caller(rpc, context)
            yield request

    def unary(request: Any, context: grpc.ServicerContext) -> Any:
        try:
            return rpc.operation(_caller(rpc, context), request)
        except Exception as error:
            _abort(rpc, context, error)

    def stream(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
        try:
            yield from rpc.operation(_caller(rpc, context), while_authorised(requests, context))
        except grpc.RpcError:  # The caller went away.
            return
        except Exception as error:
            _abort(rpc, context, error)

    handler: Callable[..., grpc.RpcMethodHandler[Any, Any]] = (
        grpc.stream_stream_rpc_method_handler if rpc.is_stream else grpc.unary_unary_rpc_method_handler
    )
    return handler(stream if rpc.is_stream else unary, rpc.request.FromString, rpc.reply.SerializeToString)


def _caller(rpc: Rpc, context: grpc.ServicerContext) -> Caller:
    authorization = dict(context.invocation_metadata()).get("authorization", "")
    remaining = context.time_remaining()
    deadline = math.inf if remaining is None else time.monotonic() + remaining
    return Caller(rpc.principal(str(authorization)), deadline, context.is_active)


def _abort(rpc: Rpc, context: grpc.ServicerContext, error: Exception) -> NoReturn:
    code, details = rpc.failure(error)
    context.abort(grpc.StatusCode[code], details)
