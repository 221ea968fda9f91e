"""Progress bars on stderr."""

import sys
from typing import TYPE_CHECKING, NoReturn, Self

from tqdm import tqdm

from reverie_cli.terminal import printable

if TYPE_CHECKING:
    from reverie import Client
    from reverie.v1.admin_pb2 import WaitIndexedResponse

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
    largest_backlog = 0
    with Progress() as progress:
        while (reply := client.wait_indexed(_REFRESH_SECONDS)).timed_out:
            status = client.status()
            largest_backlog = max(largest_backlog, status.backlog)
            downloads = [
                model for model in (status.embedder, status.reranker) if model.state == "downloading"
            ]
            if downloads:
                model = downloads[0]
                progress.show(f"Downloading {model.name}", model.downloaded, model.download_size, unit="B")
            elif status.backlog and status.embedder.state == "ready":
                progress.show("Embedding", largest_backlog - status.backlog, largest_backlog, unit="memories")
    return reply
