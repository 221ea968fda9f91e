"""Retrieval quality through the gRPC client, beside BM25, vectors alone and their rank fusion."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bench import data, metrics, service
from bench.baselines import Baselines, stored_vectors
from bench.data import CACHE, Corpus, Question
from reverie import Client

SETS = ("locomo", "realmem", "lifebench_zh", "longmemeval_s", "beam_coding", "temporal")
EFFORTS = ("fast", "normal", "deep")
Answers = dict[str, list[tuple[Corpus, Question, list[str]]]]


def wants_a_period(corpus: Corpus, question: Question) -> bool:
    return corpus.set == "temporal" and question.kind != "content_time"


def ask(client: Client, corpus: Corpus, question: Question, effort: str, *, may_degrade: bool) -> list[str]:
    whole_period = wants_a_period(corpus, question)
    reply = client.recall(
        question.text,
        project=corpus.id,
        now=question.now,
        until=corpus.cutoff(question),
        effort=effort,
        limit=250 if whole_period else 40 if corpus.set == "longmemeval_s" else 10,
        min_relevance=None if whole_period else 0,
    )
    if reply.degraded and not may_degrade:
        raise SystemExit(f"degraded: {reply.degraded}")
    return [hit.memory.source_id for hit in reply.hits]


def collect(corpora: list[Corpus], home: Path, efforts: list[str]) -> Answers:
    """`home` is kept between runs: ingesting again adds nothing, and spares the embedding."""
    asked = [(corpus, question) for corpus in corpora for question in corpus.questions]
    answers: Answers = defaultdict(list)
    with service.running(home) as client:
        for corpus in corpora:
            service.ingest(client, corpus.id, corpus.records)
        client.wait_indexed()
        ours = {
            effort: [(*each, ask(client, *each, effort, may_degrade=False)) for each in asked]
            for effort in efforts
        }
    vectors = stored_vectors(home, corpora[0].multilingual)
    for corpus in corpora:
        baselines = Baselines(corpus, vectors)
        for question in corpus.questions:
            for name, found in baselines.answers(question).items():
                answers[name].append((corpus, question, found))
    with service.running(home, service.NO_MODELS) as client:
        answers["no models"] = [(*each, ask(client, *each, "normal", may_degrade=True)) for each in asked]
    return answers | ours


def scores(corpus: Corpus, question: Question, found: list[str]) -> dict[str, float]:
    evidence = question.evidence
    if wants_a_period(corpus, question):
        return {"F1 of the set": metrics.f1(found, evidence)}
    result = {f"recall@{k}": metrics.recall(found, evidence, k) for k in (5, 10)}
    result["nDCG@10"] = metrics.ndcg(found, evidence, 10)
    if corpus.set == "lifebench_zh":
        result["any@10"] = float(result["recall@10"] > 0)
    if corpus.set == "longmemeval_s":
        sessions = {record.id: record.session for record in corpus.records}
        result["all sessions@5"] = metrics.covers_sessions(found, evidence, sessions, 5)
    return result


def report(name: str, answers: Answers, by_kind: bool) -> str:
    rows: dict[str, list[str]] = defaultdict(list)
    for answered in answers.values():
        by_metric: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for corpus, question, found in answered:
            for metric, value in scores(corpus, question, found).items():
                by_metric[metric][question.kind].append(value)
        for metric, kinds in by_metric.items():
            # The temporal set's authors weigh its kinds equally.
            values = (
                map(mean, kinds.values())
                if metric.startswith("F1")
                else (v for k in kinds.values() for v in k)
            )
            rows[metric].append(f"{100 * mean(values):.1f}")
            for kind in sorted(kinds) if by_kind and metric in ("recall@10", "F1 of the set") else ():
                rows[f"{metric}, {kind} ({len(kinds[kind])})"].append(f"{100 * mean(kinds[kind]):.1f}")
    return service.markdown([name, *answers], ([metric, *values] for metric, values in rows.items()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.quality", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--split", choices=("test", "fit"), default="test")
    parser.add_argument("--efforts", nargs="+", choices=EFFORTS, default=EFFORTS)
    parser.add_argument("--by-kind", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.sets:
        corpora = data.load(arguments.data, name, arguments.split)
        answers = collect(corpora, CACHE / f"{name}.{arguments.split}", arguments.efforts)
        print(report(name, answers, arguments.by_kind), flush=True)


if __name__ == "__main__":
    main()
