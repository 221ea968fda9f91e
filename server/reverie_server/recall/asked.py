"""A recall's question and its answer."""

import math
import time
from dataclasses import dataclass, field
from datetime import datetime

from reverie_server.domain.access import Filter
from reverie_server.domain.memory import Memory
from reverie_server.recall.when import Reading


@dataclass(frozen=True, slots=True)
class Ask:
    """`session` is the caller's own. `deadline` is on the monotonic clock."""

    tenant: int
    text: str
    wanted: Filter
    now: datetime
    as_of: datetime | None = None
    session: str = ""
    limit: int = 10
    effort: str = "normal"
    min_relevance: float | None = None
    neighbours: int = 0
    explain: bool = False
    deadline: float = math.inf


@dataclass(slots=True)
class Explanation:
    score: float
    channels: list[str]
    contributions: dict[str, float]
    signals: dict[str, float]


@dataclass(slots=True)
class Hit:
    memory: Memory
    relevance: float
    snippet: str
    superseded_by: str = ""
    duplicates: list[str] = field(default_factory=list)
    before: list[Memory] = field(default_factory=list)
    after: list[Memory] = field(default_factory=list)
    explanation: Explanation | None = None


@dataclass(slots=True)
class Answer:
    shape: str = ""
    readings: list[Reading] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    degraded: list[str] = field(default_factory=list)
    timings: dict[str, float] = field(default_factory=dict)
    _lap: float = field(default_factory=time.perf_counter)

    def finished(self, stage: str) -> None:
        began, self._lap = self._lap, time.perf_counter()
        self.timings[stage] = (self._lap - began) * 1000
