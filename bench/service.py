"""A real service for a benchmark, and the loading of a corpus into it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from bench.data import Record
from reverie import Client

NO_MODELS = {"REVERIE_MODELS__EMBEDDER": "none", "REVERIE_MODELS__RERANKER": "none"}


@contextmanager
def running(home: Path, settings: dict[str, str] | None = None) -> Iterator[Client]:
    with patch.dict(os.environ, settings or {}), Client(home=home) as client:
        try:
            yield client
        finally:
            client.stop()


def ingest(client: Client, project: str, records: Iterable[Record]) -> None:
    fields = ("id", "text", "speaker", "session", "time", "kind", "title", "tags")
    client.ingest(({name: getattr(record, name) for name in fields} for record in records), project=project)


def markdown(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines) + "\n"
