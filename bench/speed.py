"""Latency by stage, write speed and memory of a real service, as ratios to a health check in the same run."""

import argparse
import itertools
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

import grpc
import psutil
from grpc_health.v1 import health_pb2, health_pb2_grpc

from bench import data, service
from bench.data import Question, Record
from reverie import Client
from reverie_models import ENGLISH, load_embedder

PROJECT = "bench"


def memories(folder: Path) -> Iterator[Record]:
    """Real text: all of LoCoMo and RealMem, then LongMemEval; beyond that, the same again in new sessions."""
    names = ("locomo", "realmem", "longmemeval_s")
    corpora = [
        corpus for name in names for split in ("test", "fit") for corpus in data.load(folder, name, split)
    ]
    for lap, corpus in ((lap, corpus) for lap in itertools.count() for corpus in corpora):
        for record in corpus.records:
            session = f"{lap}/{corpus.id}/{record.session}" if record.session else ""
            yield replace(record, id=f"{lap}/{corpus.id}/{record.id}", session=session)


def milliseconds(call: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.perf_counter()
    reply = call(*arguments, **options)
    taken = (time.perf_counter() - began) * 1000
    if getattr(reply, "degraded", None):
        raise SystemExit(f"degraded: {reply.degraded}")
    return taken


def measure(
    client: Client, questions: list[Question]
) -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    """Interleaved, so that every figure meets the same machine. The embedder is timed here, alone."""
    embedder = load_embedder(ENGLISH.embedder)
    taken, stages = defaultdict(list), defaultdict(list)
    with grpc.insecure_channel(client.status().address, [("grpc.enable_http_proxy", 0)]) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check
        for batch in range(0, len(questions), 25):
            for _ in range(25):
                taken["health check"].append(milliseconds(check, health_pb2.HealthCheckRequest()))
            for question in questions[batch : batch + 25]:
                taken["query embedding alone"].append(milliseconds(embedder.embed_query, question.text))
            for effort, count in (("fast", 25), ("normal", 25), ("deep", 3)):
                for question in questions[batch : batch + count]:
                    options = {"project": PROJECT, "now": question.now, "effort": effort, "min_relevance": 0}
                    taken[f"recall, {effort}"].append(milliseconds(client.recall, question.text, **options))
    pairs = zip(taken["recall, fast"], taken["query embedding alone"], strict=True)
    taken["recall, fast, beyond the embedding"] = [whole - embedding for whole, embedding in pairs]
    for question in questions[:100]:
        for stage, value in client.recall(
            question.text, project=PROJECT, now=question.now, explain=True
        ).timings.items():
            stages[stage].append(value)
    taken["list, 100 memories"] = [milliseconds(next, iter(client.list(project=PROJECT))) for _ in range(30)]
    return taken, stages


def measure_writes(client: Client, questions: list[Question]) -> dict[str, list[float]]:
    taken = defaultdict(list)
    for question in questions[:100]:
        text = (f"{question.text} " * 30)[:500]
        taken["remember, 500 characters"].append(milliseconds(client.remember, text, project="scratch"))
        client.wait_indexed()
        taken["recall, fast, after a write"].append(
            milliseconds(client.recall, question.text, project=PROJECT, effort="fast")
        )
    for memory in list(client.list(project="scratch")):
        client.delete(memory.id, erase=True)
    return taken


def megabytes(client: Client) -> str:
    pid = client.status().pid
    status = Path(f"/proc/{pid}/status")
    peak = status.read_text().partition("VmHWM:")[2].split()[0] if status.exists() else 0
    return f"{psutil.Process(pid).memory_info().rss / 1e6:.0f} MB (peak {int(peak) * 1024 / 1e6:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.speed", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--home", type=Path, help="keep the store here, to skip the embedding next time")
    arguments = parser.parse_args()
    questions = [
        question for corpus in data.load(arguments.data, "locomo", "test") for question in corpus.questions
    ]
    questions = random.Random(0).sample(questions, 400)
    records = list(itertools.islice(memories(arguments.data), arguments.memories))

    with tempfile.TemporaryDirectory() as scratch:
        home = arguments.home or Path(scratch)
        with service.running(home) as client:
            client.wait_indexed()
            stored = milliseconds(service.ingest, client, PROJECT, records)
            indexed = stored + milliseconds(client.wait_indexed)
            taken, stages = measure(client, questions)
            taken |= measure_writes(client, questions)
            memory = megabytes(client)
        with service.running(home) as client:
            started = milliseconds(client.recall, "first question", project=PROJECT, effort="fast")

    unit = median(taken["health check"])
    rows = (
        [name, f"{median(values):.2f}", f"{quantiles(values, n=20)[-1]:.2f}", f"{median(values) / unit:.1f}"]
        for name, values in taken.items()
    )
    print(service.markdown([f"{len(records):,} memories", "p50 ms", "p95 ms", "p50 in health checks"], rows))
    print(
        service.markdown(
            ["Stage", *stages], [["p50 ms", *(f"{median(values):.2f}" for values in stages.values())]]
        )
    )
    print(
        f"Ingest: {len(records) / stored * 1e3:.0f}/s stored, {len(records) / indexed * 1e3:.0f}/s embedded."
    )
    print(f"Memory after ingest and recalls: {memory}. Start to first answer: {started / 1000:.2f} s.")


if __name__ == "__main__":
    main()
