"""Our graphs against sentence-transformers, which shares no code with them."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from reverie_models import ENGLISH, MULTILINGUAL, load_embedder, load_reranker
from reverie_models.catalogue import PINS
from tests.models.texts import ENGLISH_PAIRS, OTHER_PAIRS
from tests.models.tiny import write_tiny_model

TEXTS = {ENGLISH: ENGLISH_PAIRS, MULTILINGUAL: OTHER_PAIRS}
POOLINGS = ("mean_tokens", "cls_token", "max_tokens")
SHORT_TEXTS = ["red fox", "a quiet lake", "port 8080"]
LONG_TEXT = "the quick brown fox jumps over the lazy dog and runs far away into the woods".replace("", " ")
TINY_PAIRS = [("red fox", "a quiet lake"), ("port", "8080"), (LONG_TEXT, LONG_TEXT[::-1])]
CANDIDATES = 4

both_pairs = pytest.mark.parametrize("pair", TEXTS, ids=["English", "multilingual"])


def candidate_pairs(pair):
    """Each question with its answer and the next few passages."""
    texts = TEXTS[pair]
    return [
        (query, texts[(index + step) % len(texts)][1])
        for index, (query, _) in enumerate(texts)
        for step in range(CANDIDATES)
    ]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("tiny")
    prompts = {"query": "ask ", "document": "doc "}
    specs = {name: write_tiny_model(root / name, pooling=name, prompts=prompts) for name in POOLINGS}
    return specs | {"reranker": write_tiny_model(root / "reranker", reranker=True)}


@pytest.fixture(scope="module")
def oracle(tiny, tmp_path_factory):
    if not importlib.util.find_spec("sentence_transformers"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("sentence-transformers is not installed")
    jobs = {name: ["embed", tiny[name], None, SHORT_TEXTS, SHORT_TEXTS] for name in POOLINGS}
    jobs["reranker"] = ["rerank", tiny["reranker"], None, TINY_PAIRS[:2]]
    texts = [*SHORT_TEXTS, LONG_TEXT, " "]
    jobs["torch embedder"] = ["embed_on_our_torch_back_end", tiny["mean_tokens"], texts, texts]
    jobs["torch reranker"] = ["rerank_on_our_torch_back_end", tiny["reranker"], TINY_PAIRS]
    for pair, texts in TEXTS.items():
        # E5's model card asks for these prefixes; its configuration does not.
        prefixes = ("query: ", "passage: ") if pair == ENGLISH else ("", "")
        sides = [[prefix + text[side] for text in texts] for side, prefix in enumerate(prefixes)]
        jobs[pair.embedder] = ["embed", pair.embedder, PINS[pair.embedder].revision, *sides]
        jobs[pair.reranker] = ["rerank", pair.reranker, PINS[pair.reranker].revision, candidate_pairs(pair)]
    folder = tmp_path_factory.mktemp("oracle")
    (folder / "jobs.json").write_text(json.dumps(jobs))
    subprocess.run(
        [sys.executable, "-m", "tests.models.oracle", folder / "jobs.json", folder / "results.json"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "REVERIE_CACHE": str(folder)},
        check=True,
    )
    return json.loads((folder / "results.json").read_text())


def lowest_cosine(ours, theirs):
    return (np.array(ours) * np.array(theirs)).sum(axis=1).min()


@both_pairs
def test_raw_vectors_match(oracle, pair):
    encoder = load_embedder(pair.embedder).encoder
    for side, texts in zip(("query", "passage"), zip(*TEXTS[pair], strict=True), strict=True):
        assert lowest_cosine(encoder.encode(texts, side), oracle[pair.embedder][side]) >= 0.99


@both_pairs
def test_rerankers_pick_the_same_top_hit(oracle, pair):
    reranker = load_reranker(pair.reranker)
    ours = np.reshape([reranker.score(*texts) for texts in candidate_pairs(pair)], (-1, CANDIDATES))
    theirs = np.reshape(oracle[pair.reranker], (-1, CANDIDATES))
    assert np.mean(ours.argmax(axis=1) == theirs.argmax(axis=1)) >= 0.95
    assert np.abs(ours - theirs).mean() < 0.25  # of logits that span about 20


@pytest.mark.parametrize("pooling", POOLINGS)
def test_a_folders_pooling_and_prompts_are_honoured(oracle, tiny, cache, pooling):
    encoder = load_embedder(tiny[pooling]).encoder
    for side in ("query", "passage"):
        assert lowest_cosine(encoder.encode(SHORT_TEXTS, side), oracle[pooling][side]) >= 0.998


def test_the_torch_embedder_windows_and_centres_like_the_built_in_one(oracle, tiny, cache):
    embedder, on_torch = load_embedder(tiny["mean_tokens"]), oracle["torch embedder"]
    texts = [*SHORT_TEXTS, LONG_TEXT, " "]
    assert lowest_cosine(embedder.embed_passages(texts), on_torch["passage"]) > 0.9
    assert lowest_cosine([embedder.embed_query(text) for text in texts], on_torch["query"]) > 0.9
    assert on_torch["space"].startswith("mean_tokens@")
    assert on_torch["space"] != embedder.space


def test_both_rerankers_give_the_raw_logit_and_cut_alike(oracle, tiny, cache):
    reranker = load_reranker(tiny["reranker"])
    assert oracle["torch reranker"][:2] == pytest.approx(oracle["reranker"], abs=1e-4)
    assert [reranker.score(*pair) for pair in TINY_PAIRS] == pytest.approx(oracle["torch reranker"], abs=0.05)
