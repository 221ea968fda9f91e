"""Runs jobs on torch. It is a process of its own, because torch's OpenMP clashes with faiss's.

python -m tests.models.oracle JOBS.json RESULTS.json
"""

import json
import sys
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

import reverie_models


def embed(model, revision, queries, passages):
    oracle = SentenceTransformer(model, revision=revision, device="cpu", token=False)
    return {
        "query": oracle.encode_query(queries, normalize_embeddings=True).tolist(),
        "passage": oracle.encode_document(passages, normalize_embeddings=True).tolist(),
    }


def rerank(model, revision, pairs):
    oracle = CrossEncoder(model, revision=revision, device="cpu", token=False)
    return oracle.predict(pairs, activation_fn=torch.nn.Identity()).tolist()


def embed_on_our_torch_back_end(model, queries, passages):
    embedder = reverie_models.load_embedder(f"sentence-transformers:{model}")
    return {
        "space": embedder.space,
        "query": [embedder.embed_query(query).tolist() for query in queries],
        "passage": embedder.embed_passages(passages).tolist(),
    }


def rerank_on_our_torch_back_end(model, pairs):
    reranker = reverie_models.load_reranker(f"sentence-transformers:{model}")
    return [reranker.score(*pair) for pair in pairs]


if __name__ == "__main__":
    torch.set_num_threads(1)
    jobs = json.loads(Path(sys.argv[1]).read_text())
    results = {key: globals()[function](*arguments) for key, (function, *arguments) in jobs.items()}
    Path(sys.argv[2]).write_text(json.dumps(results))
