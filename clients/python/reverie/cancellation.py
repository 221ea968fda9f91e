"""Lets a cancelled coroutine end the blocking call that a thread is making for it."""

from contextvars import ContextVar
from typing import Protocol


class Cancellable(Protocol):
    def cancel(self) -> object: ...


class Cancellation:
    """Cancels the call in progress, and any that follows it."""

    def __init__(self) -> None:
        self._cancelled = False
        self._call: Cancellable | None = None

    def watch(self, call: Cancellable) -> None:
        self._call = call
        if self._cancelled:
            call.cancel()

    def cancel(self) -> None:
        self._cancelled = True
        if self._call is not None:
            self._call.cancel()


current_cancellation: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)
