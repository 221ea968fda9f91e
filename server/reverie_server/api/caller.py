"""What an adapter tells an operation about the call."""

from collections.abc import Callable
from dataclasses import dataclass

from reverie_server.domain.principal import Principal


@dataclass(frozen=True, slots=True)
class Caller:
    """`deadline` is on the monotonic clock, and infinite when there is none."""

    principal: Principal
    deadline: float
    is_waiting: Callable[[], bool]
