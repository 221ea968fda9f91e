"""Progress bars on stderr."""

import sys
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, NoReturn, Self

from tqdm import tqdm

from reverie_cli.terminal import printable

if TYPE_CHECKING:
    from reverie import Client
    from reverie.v1.admin_pb2 import StatusResponse, WaitIndexedResponse

_REFRESH_SECONDS = 0.25


class Progress:
    """One bar at a time, for work that comes in stages. Without a terminal, one line a stage."""

    def __init__(self) -> None:
        self._stage: str | None = None
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def show(self, stage: str, done: int, total: int, *, unit: str) -> None:
        """`unit` is "B" for bytes, or the name of what is counted."""
        if self._bar is None or stage != self._stage:
            self._close()
            self._stage = stage
            self._bar = tqdm(
                desc=printable(stage),
                initial=done,
                total=total or None,
                unit=unit if unit == "B" else f" {unit}",
                unit_scale=unit == "B",
                leave=False,
                disable=None,
            )
            if self._bar.disable:
                print(f"{printable(stage)}...", file=sys.stderr)
        self._bar.total = total or None
        self._bar.update(done - self._bar.n)

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def follow_indexing(client: "Client") -> "WaitIndexedResponse":
    """Waits as `wait_indexed` does, showing the models' download and then the backlog."""
    from reverie.cancellation import Cancellation

    cancellation = Cancellation()
    largest_backlog = 0
    with ThreadPoolExecutor(1) as thread, Progress() as progress:
        # One long wait: each new one retries a failed model, so a series of short ones might never end.
        waiting = thread.submit(cancellation.bind(client.wait_indexed))
        try:
            while wait([waiting], _REFRESH_SECONDS).not_done:
                status = client.status()
                largest_backlog = max(largest_backlog, status.backlog)
                _show_status(progress, status, largest_backlog)
        finally:
            cancellation.cancel()
    return waiting.result()


def _show_status(progress: Progress, status: "StatusResponse", largest_backlog: int) -> None:
    for model in (status.embedder, status.reranker):
        if model.state == "downloading":
            progress.show(f"Downloading {model.name}", model.downloaded, model.download_size, unit="B")
            return
    if status.backlog and status.embedder.state == "ready":
        progress.show("Embedding", largest_backlog - status.backlog, largest_backlog, unit="memories")
