"""The int8 ONNX models against sentence-transformers on torch: speed and agreement.

python -m bench.embedder --data DIR
"""

import argparse
import gzip
import json
import os
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the hub's client is imported

import numpy as np
import torch
from rank_bm25 import BM25Okapi
from sentence_transformers import CrossEncoder, SentenceTransformer

from reverie_models import ENGLISH, MULTILINGUAL, ModelPair, load_embedder, load_reranker
from reverie_models.catalogue import PINS, prompts_for
from reverie_models.windows import MAX_TOKENS

SETS = {
    "English": (ENGLISH, "locomo.fit.jsonl.gz"),
    "Multilingual": (MULTILINGUAL, "lifebench_zh.fit.jsonl.gz"),
}
TORCH_BATCHES = (4, 8, 32)
TIMED_TEXTS = 40
ROUNDS = 2
CANDIDATES = 5


@dataclass(frozen=True)
class Sample:
    turns: list[str]
    queries: list[str]
    candidates: list[list[str]]
    """For each query, BM25's best turns."""


def read_sample(file: Path, size: int) -> Sample:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        store = json.loads(next(lines))
    turns = list(dict.fromkeys(memory["text"] for memory in store["memories"]))
    questions = [question["text"] for question in store["questions"]]
    generator = random.Random(0)
    queries = generator.sample(questions, min(size, len(questions)))
    bm25 = BM25Okapi([terms(turn) for turn in turns])
    candidates = [bm25.get_top_n(terms(query), turns, CANDIDATES) for query in queries]
    return Sample(generator.sample(turns, min(2 * size, len(turns))), queries, candidates)


def terms(text: str) -> list[str]:
    """Words, and single characters for Chinese."""
    return re.findall(r"[a-z0-9]+|\w", text.lower())


def best_seconds(*runs: Callable[[], object]) -> list[float]:
    """Each run's best time. They take turns, so that a busy moment does not fall on one alone."""
    best = [float("inf")] * len(runs)
    for _ in range(ROUNDS):
        for index, run in enumerate(runs):
            start = time.perf_counter()
            run()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def speed(ours: float, theirs: float, count: int) -> str:
    return f"{theirs / ours:.1f}× ({1000 * ours / count:.1f} against {1000 * theirs / count:.1f} ms)"


def compare_embedders(name: str, sample: Sample, threads: int) -> dict[str, str]:
    ours = load_embedder(name, threads=threads)
    oracle = SentenceTransformer(name, revision=PINS[name].revision, device="cpu", token=False)
    prompts = prompts_for(name, oracle.prompts)

    def encode(texts: list[str], side: str, batch: int) -> np.ndarray:
        return oracle.encode(texts, prompt=prompts[side], batch_size=batch, normalize_embeddings=True)

    # The oracle cuts what we split into windows, so only texts of one window are the same work.
    window = min(MAX_TOKENS, oracle.max_seq_length)
    turns, queries = (
        [text for text in texts if len(oracle.tokenizer(prompts[side] + text).input_ids) <= window]
        for texts, side in ((sample.turns, "passage"), (sample.queries, "query"))
    )
    cosines = (ours.encoder.encode(turns, "passage") * encode(turns, "passage", 16)).sum(axis=1)
    turns, queries = turns[:TIMED_TEXTS], queries[:TIMED_TEXTS]
    query_times = best_seconds(
        lambda: [ours.embed_query(query) for query in queries],
        lambda: [encode([query], "query", 1) for query in queries],
    )
    our_time, singly, *batched = best_seconds(
        lambda: ours.embed_passages(turns),
        lambda: [encode([turn], "passage", 1) for turn in turns],
        *(lambda batch=batch: encode(turns, "passage", batch) for batch in TORCH_BATCHES),
    )
    return {
        "Queries, singly": speed(*query_times, len(queries)),
        "Passages, singly": speed(our_time, singly, len(turns)),
        "Passages, against torch's best batch": speed(our_time, min(batched), len(turns)),
        "Cosine with torch, lowest / mean": f"{cosines.min():.4f} / {cosines.mean():.4f} of {len(cosines)}",
    }


def compare_rerankers(name: str, sample: Sample, threads: int) -> dict[str, str]:
    ours = load_reranker(name, threads=threads)
    oracle = CrossEncoder(
        name, revision=PINS[name].revision, device="cpu", max_length=MAX_TOKENS, token=False
    )
    agreed, our_time, their_time = 0, 0.0, 0.0
    for query, candidates in zip(sample.queries, sample.candidates, strict=True):
        start = time.perf_counter()
        our_scores = [ours.score(query, candidate) for candidate in candidates]
        middle = time.perf_counter()
        their_scores = oracle.predict([(query, candidate) for candidate in candidates])
        our_time += middle - start
        their_time += time.perf_counter() - middle
        agreed += int(np.argmax(our_scores) == np.argmax(their_scores))
    count = len(sample.queries)
    return {
        f"Reranked pairs, against torch's batch of {CANDIDATES}": speed(
            our_time, their_time, count * CANDIDATES
        ),
        "Same top hit as torch": f"{agreed / count:.1%} of {count}",
    }


def compare(pair: ModelPair, sample: Sample, threads: int) -> dict[str, str]:
    return compare_embedders(pair.embedder, sample, threads) | compare_rerankers(
        pair.reranker, sample, threads
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="folder with the evaluation sets")
    parser.add_argument("--threads", type=int, default=1, help="for both sides (default: 1)")
    parser.add_argument("--queries", type=int, default=60, help="from each set (default: 60)")
    options = parser.parse_args()
    if missing := [file for _, file in SETS.values() if not (options.data / file).is_file()]:
        parser.error(f"{options.data} lacks {' and '.join(missing)}")
    if min(options.threads, options.queries) < 1:
        parser.error("--threads and --queries must be at least 1")

    torch.set_num_threads(options.threads)
    columns = [
        compare(pair, read_sample(options.data / file, options.queries), options.threads)
        for pair, file in SETS.values()
    ]
    print(f"| int8 against torch, threads: {options.threads} | {' | '.join(SETS)} |")
    print("|---" * (len(SETS) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")


if __name__ == "__main__":
    main()
