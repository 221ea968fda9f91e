"""The model-labelled coding sessions in bench/coding, through the gRPC client with default settings."""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bench import data, service
from bench.data import Question


def right(question: Question, found: list[str], k: int) -> bool:
    """Evidence among the first k, ahead of any contrary statement; with no evidence, nothing at all."""
    if not question.evidence:
        return not found
    judged = [each for each in found[:k] if each in question.evidence | question.outdated]
    return bool(judged) and judged[0] in question.evidence


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.coding_sessions", description=__doc__)
    parser.add_argument("--split", choices=("test", "development"), default="test")
    folder = Path(__file__).with_name("coding") / parser.parse_args().split
    results = defaultdict(lambda: defaultdict(list))
    for file in sorted(folder.glob("*.json")):
        corpus = data.corpus("coding", json.loads(file.read_bytes()))
        with tempfile.TemporaryDirectory() as home, service.running(Path(home)) as client:
            service.ingest(client, corpus.id, corpus.records)
            client.wait_indexed()
            for question in corpus.questions:
                hits = client.recall(question.text, project=corpus.id, now=question.now).hits
                found = [hit.memory.source_id for hit in hits]
                for kind in (question.kind, "all"):
                    for k in (1, 5):
                        results[kind][corpus.id[-2:], k].append(right(question, found, k))
    columns = [(language, k) for language in ("en", "zh") for k in (1, 5)]
    rows = (
        [
            kind,
            sum(len(scores[language, 1]) for language in ("en", "zh")),
            *(f"{100 * mean(scores[each]):.0f}" for each in columns),
        ]
        for kind, scores in sorted(results.items(), key=lambda item: (item[0] == "all", item[0]))
    )
    print(
        service.markdown(["Kind", "Questions", *(f"{language}, first {k}" for language, k in columns)], rows)
    )


if __name__ == "__main__":
    main()
