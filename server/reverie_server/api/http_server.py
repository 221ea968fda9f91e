"""Serves the operations as JSON over HTTP, by the Connect protocol, on loopback."""

import asyncio
import json
import math
import socket
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import uvicorn
from connectrpc.code import Code
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint

from reverie_server.api.caller import Caller
from reverie_server.api.rpcs import CALLS_AT_ONCE, WORKERS, Rpc
from reverie_server.domain import limits
from reverie_server.domain.errors import UnavailableError


class _Application(ConnectASGIApplication[None]):
    path = "/"


class _Server(uvicorn.Server):
    """Sleeps until it is stopped, where uvicorn's own would wake ten times a second."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stopping: Future[None] = Future()

    async def main_loop(self) -> None:
        await asyncio.wrap_future(self.stopping)


class HttpServer:
    """A stream is served as one request and its reply, since browsers and curl cannot stream both ways."""

    def __init__(self, rpcs: Sequence[Rpc], port: int) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port), backlog=CALLS_AT_ONCE)
        except OSError:
            raise UnavailableError(
                f"cannot listen on port {port}; change http.port, or set it to 0"
            ) from None
        # Accepted sockets inherit this. Without it, a reply's body waits 40 ms behind its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._rpcs = {f"/{rpc.service}/{rpc.name}": rpc for rpc in rpcs}
        self._workers = ThreadPoolExecutor(WORKERS, "http")
        self._application = _Application(
            service=None,
            endpoints=lambda _: {path: self._endpoint(rpc) for path, rpc in self._rpcs.items()},
            read_max_bytes=limits.MESSAGE_BYTES,
            # Compression gains nothing on loopback. A misspelt field is refused, or it could widen a delete.
            compressions=[],
            codecs=[google_protobuf_binary_codec(), google_protobuf_json_codec(ignore_unknown_fields=False)],
        )
        config = uvicorn.Config(
            self._guard,
            interface="asgi3",
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,
            limit_concurrency=CALLS_AT_ONCE,
        )
        self._server = _Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), name="http", daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def begin_stop(self, grace: int) -> None:
        self._server.config.timeout_graceful_shutdown = grace
        self._server.stopping.set_result(None)

    def finish_stop(self) -> None:
        self._thread.join()
        self._workers.shutdown(cancel_futures=True)
        self._socket.close()

    async def _guard(self, scope: Any, receive: Any, send: Any) -> None:
        """Turns strangers away before their request's body is read."""
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        if (refusal := self._refusal(scope["path"], headers)) is None:
            await self._application(scope, receive, send)
            return
        status, code, message = refusal
        await send(
            {
                "type": "http.response.start",
                "status": status,
                "headers": [(b"content-type", b"application/json")],
            }
        )
        await send(
            {"type": "http.response.body", "body": json.dumps({"code": code, "message": message}).encode()}
        )

    def _refusal(self, path: str, headers: Mapping[str, str]) -> tuple[int, str, str] | None:
        # A web page can reach loopback, and can have its own name point there.
        if headers.get("host", "").lower() not in self._hosts:
            return (
                403,
                "permission_denied",
                f"the Host header must be one of: {', '.join(sorted(self._hosts))}",
            )
        if "origin" in headers and headers["origin"].lower() not in {
            f"http://{host}" for host in self._hosts
        }:
            return 403, "permission_denied", "calls from another origin are refused"
        if (rpc := self._rpcs.get(path)) is None:
            return 404, "unimplemented", "no such method; paths look like /reverie.v1.RecallService/Recall"
        if not headers.get("content-type", "").startswith(("application/json", "application/proto")):
            return 415, "invalid_argument", "send a POST with the header `content-type: application/json`"
        try:
            rpc.principal(headers.get("authorization", ""))
        except Exception as error:
            code, message = rpc.failure(error)
            return {"UNAUTHENTICATED": 401, "PERMISSION_DENIED": 403}.get(code, 500), code.lower(), message
        return None

    def _endpoint(self, rpc: Rpc) -> Any:
        async def serve(request: Any, context: RequestContext[Any, Any]) -> Any:
            authorization, timeout = context.request_headers.get("authorization", ""), context.timeout_ms
            deadline = math.inf if timeout is None else time.monotonic() + timeout / 1000
            ended = threading.Event()

            def run() -> Any:
                caller = Caller(rpc.principal(authorization), deadline, lambda: not ended.is_set())
                return (
                    next(rpc.operation(caller, iter([request])))
                    if rpc.is_stream
                    else rpc.operation(caller, request)
                )

            try:
                return await asyncio.get_running_loop().run_in_executor(self._workers, run)
            except Exception as error:
                code, message = rpc.failure(error)
                raise ConnectError(Code[code], message) from None
            finally:
                ended.set()

        method = MethodInfo(
            name=rpc.name,
            service_name=rpc.service,
            input=rpc.request,
            output=rpc.reply,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.UNARY,
        )
        return Endpoint.unary(method, serve)
