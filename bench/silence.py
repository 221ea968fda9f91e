"""The threshold, through the gRPC client: what it silences, and what that costs."""

import argparse
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bench import data, service
from bench.data import CACHE, Corpus, Question
from reverie import Client

SETS = ("locomo", "realmem", "lifebench_zh", "longmemeval_s", "beam_coding")
_PER_SET = 240


def ask(client: Client, corpus: Corpus, question: Question, effort: str, **options: object) -> set[str]:
    options = {"now": question.now, "until": corpus.cutoff(question)} | options
    reply = client.recall(question.text, project=corpus.id, effort=effort, **options)
    return {hit.memory.source_id for hit in reply.hits}


def kept(client: Client, asked: list[tuple[Corpus, Question]], effort: str) -> float:
    """Of the evidence in the first ten hits, the share that passes the threshold, averaged over questions."""
    shares = []
    for corpus, question in asked:
        if found := ask(client, corpus, question, effort, min_relevance=0) & question.evidence:
            shares.append(len(found & ask(client, corpus, question, effort)) / len(found))
    return mean(shares)


def silent(client: Client, asked: list[tuple[Corpus, Question]], effort: str) -> float:
    return mean(
        not ask(client, corpus, question, effort, now=corpus.records[-1].time, until=None)
        for corpus, question in asked
    )


def silent_without_evidence(corpora: list[Corpus], rng: random.Random) -> float:
    """Drops a third of each store's sessions (RealMem: days), and asks what they alone answered."""
    results = []
    with tempfile.TemporaryDirectory() as home, service.running(Path(home)) as client:
        for corpus in corpora:
            session_of = {record.id: record.session or str(record.time.date()) for record in corpus.records}
            sessions = sorted(set(session_of.values()))
            gone = set(rng.sample(sessions, len(sessions) // 3))
            service.ingest(
                client, corpus.id, (each for each in corpus.records if session_of[each.id] not in gone)
            )
            client.wait_indexed()
            orphans = [each for each in corpus.questions if {session_of[id] for id in each.evidence} <= gone]
            results += [not ask(client, corpus, question, "normal") for question in orphans]
    return mean(results)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.silence", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    arguments = parser.parse_args()
    rng = random.Random(0)
    sets = {name: data.load(arguments.data, name, "test") for name in SETS}
    pools = {
        name: [(corpus, each) for corpus in corpora for each in corpus.questions]
        for name, corpora in sets.items()
    }
    rows = defaultdict(list)
    for name, corpora in sets.items():
        own = rng.sample(pools[name], min(_PER_SET, len(pools[name])))
        others = [pool for other, pool in pools.items() if other != name]
        unrelated = [(rng.choice(corpora), rng.choice(rng.choice(others))[1]) for _ in range(_PER_SET)]
        for settings, efforts in ((None, ("normal", "fast")), (service.NO_MODELS, ("fast",))):
            with service.running(CACHE / f"{name}.test", settings) as client:
                for corpus in corpora:
                    service.ingest(client, corpus.id, corpus.records)
                client.wait_indexed()
                for effort in efforts:
                    shares = silent(client, unrelated, effort), kept(client, own, effort)
                    rows[name].append(" / ".join(f"{100 * share:.1f}" for share in shares))
        harder = name in ("locomo", "realmem")
        rows[name].append(f"{100 * silent_without_evidence(corpora, rng):.1f}" if harder else "")
    header = ["Silent / kept", "normal", "fast", "no models", "silent without evidence"]
    print(service.markdown(header, ([name, *row] for name, row in rows.items())))


if __name__ == "__main__":
    main()
