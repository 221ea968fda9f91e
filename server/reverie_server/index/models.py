"""Keeps models loaded, and says why when one is not."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Collection
from typing import Any, Generic, TypeVar

from reverie_models import ENGLISH, MULTILINGUAL, Embedder, ModelError, Progress, Reranker

_log = logging.getLogger(__name__)
OFF, LOADING, DOWNLOADING, READY, FAILED = "off", "loading", "downloading", "ready", "failed"
_LONGEST_PAUSE = 60.0

Model = TypeVar("Model")
Loader = Callable[[str, Progress], Model]


def describe(error: BaseException) -> str:
    """A failure in words that are safe to show: an unknown exception's text may quote a memory."""
    return str(error) if isinstance(error, ModelError) else f"unexpected {type(error).__name__}"


class Slot(Generic[Model]):
    """Loads one model in the background, and keeps trying while that fails."""

    def __init__(self, role: str, name: str, load: Loader[Model], on_change: Callable[[], None]) -> None:
        self.role = role
        self.name = name
        self.model: Model | None = None
        self.state = OFF if name == "none" else LOADING
        self.error = ""
        self.progress = (0, 0)
        self.attempts = 0
        self._on_change = on_change
        self._settled = threading.Event()
        self._retry = threading.Event()
        self._closed = False
        self._loader = load
        self._next_reload = 0.0
        if self.state != OFF:
            threading.Thread(target=self._load, name=f"load {role}", daemon=True).start()

    def get(self, until: float) -> Model | None:
        """The model. Waits for one that is only being read from disk, but never for a download."""
        if self.state == LOADING:
            self._settled.wait(until - time.monotonic())
        return self.model

    def retry_now(self) -> None:
        self._retry.set()

    def suspect(self) -> None:
        """After a failed run, loads a fresh copy, which repairs damaged files."""

        def reload() -> None:
            with contextlib.suppress(ModelError):
                self.model = self._loader(self.name, lambda *_: None)
                self._on_change()

        if time.monotonic() >= self._next_reload:
            self._next_reload = time.monotonic() + _LONGEST_PAUSE
            threading.Thread(target=reload, name=f"reload {self.role}", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._retry.set()

    @property
    def problem(self) -> str:
        """Why there is no model, or nothing."""
        done, total = self.progress
        reasons = {
            OFF: f"turned off (models.{self.role} is none)",
            LOADING: f"{self.name} is still loading",
            DOWNLOADING: f"{self.name} is still downloading ({done * 100 // max(total, 1)}%)",
            FAILED: self.error,
        }
        return "" if self.state == READY else f"{self.role}: {reasons[self.state]}"

    def _load(self) -> None:
        pause = 1.0
        while not self._closed and self.model is None:
            self._retry.clear()
            try:
                self.model = self._loader(self.name, self._downloading)
                self.state, self.error = READY, ""
            except Exception as error:
                if describe(error) != self.error:
                    _log.warning(
                        "%s: %s", self.role, describe(error), exc_info=not isinstance(error, ModelError)
                    )
                self.error = describe(error)
                self.state = FAILED
            self.attempts += 1
            self._settled.set()
            self._on_change()
            if self.model is None:
                self._retry.wait(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)

    def _downloading(self, done: int, total: int) -> None:
        # A retry stays "failed" until bytes really arrive, so that its reason is not lost.
        if done or self.state != FAILED:
            self.state, self.progress = DOWNLOADING, (done, total)
            self._settled.set()


class Models:
    """The embedder and reranker that the settings name, or those that suit a tenant's language."""

    def __init__(
        self, embedder: tuple[str, Loader[Embedder]], reranker: tuple[str, Loader[Reranker]]
    ) -> None:
        self.on_change: list[Callable[[], None]] = []
        self._embedder, self._reranker = embedder, reranker
        self._embedders: dict[str, Slot[Embedder]] = {}
        self._rerankers: dict[str, Slot[Reranker]] = {}
        self._lock = threading.Lock()

    def embedder(self, multilingual: bool) -> Slot[Embedder]:
        return self._slot(self._embedders, "embedder", *self._embedder, multilingual)

    def reranker(self, multilingual: bool) -> Slot[Reranker]:
        return self._slot(self._rerankers, "reranker", *self._reranker, multilingual)

    def slots(self) -> list[Slot[Any]]:
        with self._lock:
            return [*self._embedders.values(), *self._rerankers.values()]

    def keep_only(self, wanted: Collection[Slot[Any]]) -> None:
        """Frees the memory of every other model."""
        with self._lock:
            for slots in (self._embedders, self._rerankers):
                for name in [name for name, slot in slots.items() if slot not in wanted]:
                    slots.pop(name).close()

    def close(self) -> None:
        for slot in self.slots():
            slot.close()

    def _slot(
        self, slots: dict[str, Slot[Model]], role: str, name: str, load: Loader[Model], multilingual: bool
    ) -> Slot[Model]:
        name = model_name(role, name, multilingual)
        with self._lock:
            if name not in slots:
                slots[name] = Slot(role, name, load, self._changed)
            return slots[name]

    def _changed(self) -> None:
        for listener in self.on_change:
            listener()


def model_name(role: str, setting: str, multilingual: bool) -> str:
    return str(getattr(MULTILINGUAL if multilingual else ENGLISH, role)) if setting == "auto" else setting
