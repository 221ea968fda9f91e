"""A gRPC channel to one address, with a token."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

import grpc

from reverie.cancellation import current_cancellation
from reverie.errors import invalid
from reverie.v1.admin_pb2_grpc import AdminServiceStub
from reverie.v1.memory_pb2_grpc import MemoryServiceStub
from reverie.v1.recall_pb2_grpc import RecallServiceStub
from reverie.v1.review_pb2_grpc import ReviewServiceStub

_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    # In the shared pool, a new channel would inherit the back-off of a failed one to the same port.
    ("grpc.use_local_subchannel_pool", 1),
]


class Channel:
    """Makes single attempts at calls, which fail with gRPC's own errors."""

    def __init__(self, address: str, token: str | None, root_certificates: bytes | None = None) -> None:
        if token and not (token.isascii() and token.isprintable()):
            raise invalid("a token must be one line of ASCII text")
        if not isinstance(root_certificates, bytes | None):
            raise invalid("root_certificates must be the bytes of a PEM file")
        self.address = address
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        options = [*_OPTIONS, ("grpc.enable_http_proxy", int(not is_loopback(address)))]
        if is_loopback(address) and root_certificates is None:
            self._channel = grpc.insecure_channel(address, options)
        else:
            credentials = grpc.ssl_channel_credentials(root_certificates)
            self._channel = grpc.secure_channel(address, credentials, options)
        self.memory = MemoryServiceStub(self._channel)
        self.recall = RecallServiceStub(self._channel)
        self.review = ReviewServiceStub(self._channel)
        self.admin = AdminServiceStub(self._channel)

    def send(self, method: Any, request: object, timeout: float | None) -> Any:
        """Sends one request to a method of this channel's stubs, and returns its one reply."""
        cancellation = current_cancellation.get()
        if isinstance(method, grpc.StreamStreamMultiCallable):
            replies = method(iter([request]), timeout, self._metadata)
            if cancellation:
                cancellation.watch(replies)
            (reply,) = replies
            return reply
        if cancellation:
            future = method.future(request, timeout, self._metadata)
            cancellation.watch(future)
            return future.result()
        return method(request, timeout, self._metadata)

    def close(self) -> None:
        self._channel.close()


def is_loopback(address: str) -> bool:
    try:
        host = urlsplit(f"//{address}").hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
