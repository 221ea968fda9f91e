"""Lets a caller end the blocking call that another thread is making for it."""

from collections.abc import Callable
from contextvars import ContextVar, copy_context
from typing import Protocol, TypeVar

T = TypeVar("T")


class Cancellable(Protocol):
    def cancel(self) -> object: ...


class Cancellation:
    """Cancels the call in progress, and any that follows it."""

    def __init__(self) -> None:
        self._cancelled = False
        self._call: Cancellable | None = None

    def bind(self, work: Callable[[], T]) -> Callable[[], T]:
        """`work`, for another thread to run, with its calls under this cancellation."""
        context = copy_context()
        context.run(current_cancellation.set, self)
        return lambda: context.run(work)

    def watch(self, call: Cancellable) -> None:
        self._call = call
        if self._cancelled:
            call.cancel()

    def cancel(self) -> None:
        self._cancelled = True
        if self._call is not None:
            self._call.cancel()


current_cancellation: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)
