"""Runs a model on another thread, so that a recall can leave without it."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from reverie_server.index.models import describe

_log = logging.getLogger(__name__)
Result = TypeVar("Result")


class ModelUnavailableError(Exception):
    """Its text goes into `degraded`."""


class Runner:
    def __init__(self, role: str, timeout: float, threads: int) -> None:
        self.timeout = timeout
        self._role = role
        self._pool = ThreadPoolExecutor(threads, role)
        self._stuck: Future[Any] | None = None
        self._last_failure = ""

    def start(self, run: Callable[..., Result], *arguments: Any) -> Callable[[float], Result]:
        """Starts a run. Call what it returns, with a deadline on the monotonic clock, for the result."""
        if self._stuck and not self._stuck.done():
            # Otherwise every recall would sit out the whole timeout.
            raise ModelUnavailableError(f"{self._role}: too slow; an earlier run has not finished")
        future = self._pool.submit(run, *arguments)
        limit = time.monotonic() + self.timeout

        def result(deadline: float) -> Result:
            try:
                return future.result(min(limit, deadline) - time.monotonic())
            except Exception as error:
                raise ModelUnavailableError(
                    f"{self._role}: {self._why(future, error, limit <= deadline)}"
                ) from error

        return result

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _why(self, future: Future[Any], error: Exception, timed_out: bool) -> str:
        if future.done() and future.exception() is error:
            if describe(error) != self._last_failure:
                self._last_failure = describe(error)
                _log.warning("%s: %s", self._role, self._last_failure)
            return describe(error)
        future.cancel()
        if not timed_out:
            return "too slow for the call's deadline"
        self._stuck = future
        return f"too slow; no answer within {self.timeout * 1000:.0f} ms (models.timeout_ms)"
