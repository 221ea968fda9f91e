"""Keeps a client connected: finds the service, follows it through restarts, and translates errors."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import grpc

from reverie.channel import Channel
from reverie.errors import ReverieError
from reverie_base.home import Home
from reverie_base.launch import LaunchError, find_service

Request = TypeVar("Request")
Reply = TypeVar("Reply")
Method: TypeAlias = (
    "grpc.UnaryUnaryMultiCallable[Request, Reply] | grpc.StreamStreamMultiCallable[Request, Reply]"
)

# The deadline of a call that names none, so that a hung service cannot hang its caller for good.
DEFAULT_TIMEOUT = 120.0
# Together they outlast a service that is shutting down.
_RETRY_PAUSES = (0, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4)


class Connection:
    """Opens its channel on first use. With `follow`, it opens another whenever the service goes away."""

    def __init__(self, open_channel: Callable[[], Channel], *, follow: bool) -> None:
        self._open_channel = open_channel
        self._pauses = _RETRY_PAUSES if follow else ()
        self._lock = threading.Lock()
        self._channel: Channel | None = None
        self._closed = False

    def call(
        self, method: "Callable[[Channel], Method[Request, Reply]]", request: Request, timeout: float | None
    ) -> Reply:
        """Each attempt sends the same request, so its `request_id` keeps a write from happening twice."""
        pauses = iter(self._pauses)
        while True:
            channel = self._current()
            try:
                return cast(Reply, channel.send(method(channel), request, timeout))
            except grpc.RpcError as error:
                failure = ReverieError(error.code(), error.details() or "the call failed")
            except ValueError:
                if channel is self._channel:
                    raise
                failure = ReverieError(grpc.StatusCode.CANCELLED, "the channel was closed")
            # Another thread may have seen the service go first, and closed the channel under this call.
            interrupted = failure.code() is grpc.StatusCode.CANCELLED and channel is not self._channel
            if failure.code() is not grpc.StatusCode.UNAVAILABLE and not interrupted:
                raise failure
            self._discard(channel)
            if (pause := next(pauses, None)) is None:
                details = f"the service at {channel.address} is unavailable: {failure.details()}"
                raise ReverieError(grpc.StatusCode.UNAVAILABLE, details)
            time.sleep(pause)

    def call_all_pages(
        self, method: "Callable[[Channel], Method[Any, Reply]]", request: Any, timeout: float | None
    ) -> Reply:
        """One reply, with the items of every page."""
        everything: Any = self.call(method, request, timeout)
        while everything.next_page_token:
            request.page_token, everything.next_page_token = everything.next_page_token, ""
            everything.MergeFrom(self.call(method, request, timeout))
        return cast(Reply, everything)

    def close(self) -> None:
        self._closed = True
        self._discard(self._channel)

    def _current(self) -> Channel:
        with self._lock:
            if self._channel is None and not self._closed:
                self._channel = self._open_channel()
            channel = self._channel
        if channel is None or self._closed:
            self._discard(channel)
            raise ReverieError(grpc.StatusCode.CANCELLED, "the client is closed")
        return channel

    def _discard(self, channel: Channel | None) -> None:
        if channel is None:
            return
        with self._lock:
            if channel is self._channel:
                self._channel = None
        channel.close()


def channel_to_home(home: Home, role: str, token: str | None, *, start: bool) -> Channel:
    try:
        return Channel(find_service(home, start=start), token or home.token(role))
    except LaunchError as error:
        raise ReverieError(grpc.StatusCode.UNAVAILABLE, str(error)) from error
    except (OSError, ValueError) as error:
        raise ReverieError(
            grpc.StatusCode.UNAUTHENTICATED, f"cannot read the {role}'s token: {error}"
        ) from None
