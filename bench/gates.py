"""What the gates do to real notes, and what they cost a write."""

import argparse
import contextlib
import itertools
import json
import os
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

from bench import data, service
from bench.speed import memories, milliseconds
from reverie import Client
from reverie_base.home import Home
from reverie_base.settings import Settings
from reverie_server.app import Service
from reverie_server.domain.memory import ACTIVE, Written
from reverie_server.text.analysis import ANALYSER

_WRITES = 300


@contextlib.contextmanager
def serving() -> Iterator[Client]:
    """An agent's client of a service in this process, where its gates can be taken out."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, service.NO_MODELS):
        home = Home(folder)
        with contextlib.closing(Service(home, Settings(home))) as running:
            yield Client(running.address, token=home.token("agent"))


@contextlib.contextmanager
def without_gates() -> Iterator[None]:
    def admit(change, project, item):
        memory = change.new_memory(project, item.draft)
        memory.state, memory.time = ACTIVE, item.time
        change.transaction.save(memory, "create", (ANALYSER, item.analysis.pack()))
        return Written("created", memory)

    with (
        patch("reverie_server.write.gates.admit", admit),
        patch("reverie_server.write.checks.masked", lambda content: (content, ())),
        patch("reverie_server.text.analysis.marks", lambda *_: ()),
        patch("reverie_server.write.policy.Policy.rules", lambda self: self._read[1]),
    ):
        yield


def outcomes(folder: Path, split: str, pairs: Path | None) -> None:
    """RealMem's notes, as an agent's cards in the order written, without source ids."""
    counts, changes = Counter(), []
    with serving() as client:
        for corpus in data.load(folder, "realmem", split):
            for record in corpus.records:
                saved = client.remember(record.text, project=corpus.id, time=record.time)
                counts[saved.outcome] += 1
                if saved.outcome in ("merged", "duplicate"):
                    earlier = client.history(saved.memory.id).revisions[saved.outcome == "merged"].memory
                    changes.append((saved.outcome, earlier.text, record.text))
                elif saved.outcome == "pending":
                    changes.append((saved.outcome, "", record.text))
            for memory in client.list(project=corpus.id):
                if memory.superseded_by:
                    counts["superseded"] += 1
                    changes.append(("superseded", memory.text, client.get(memory.superseded_by).text))
    print(service.markdown(["RealMem's notes", "Number"], counts.items()))
    if pairs:
        pairs.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in changes), "utf-8")


def write_times(folder: Path, sizes: list[int]) -> None:
    """Every memory is a card of the one project, which is the most that the gates can have to search."""
    source = memories(folder)
    long = [each.text[:500] for each in itertools.islice(source, 20_000) if len(each.text) >= 500]
    random.Random(0).shuffle(long)
    texts, stored, rows = iter(long), 0, []
    filler = (
        replace(each, kind="knowledge", session="", text=f"{each.text[:200]} {n}")
        for n, each in enumerate(memories(folder))
    )
    with serving() as client:
        for size in sizes:
            service.ingest(client, "bench", itertools.islice(filler, size - stored))
            stored = size
            gated, ungated = [], []
            for _ in range(_WRITES // 20):
                gated += [milliseconds(client.remember, next(texts), project="bench") for _ in range(20)]
                with without_gates():
                    ungated += [
                        milliseconds(client.remember, next(texts), project="bench") for _ in range(20)
                    ]
            rows.append((size, median(ungated), median(gated)))
    table = (
        [f"{size:,}", f"{bare:.2f}", f"{gated:.2f}", f"{gated / bare:.2f}", f"{gated / rows[0][2]:.2f}"]
        for size, bare, gated in rows
    )
    print(
        service.markdown(["Cards", "Without gates, p50 ms", "With", "Ratio", "Against the first size"], table)
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.gates", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    parser.add_argument("--split", choices=("fit", "test"), default="test")
    parser.add_argument(
        "--pairs", type=Path, help="write what was merged, superseded or held here, for labelling"
    )
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 100_000])
    arguments = parser.parse_args()
    outcomes(arguments.data, arguments.split, arguments.pairs)
    if arguments.sizes:
        write_times(arguments.data, arguments.sizes)


if __name__ == "__main__":
    main()
