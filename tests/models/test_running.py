"""The default models, as the service uses them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from reverie_models import ENGLISH, MULTILINGUAL, ModelError, load_embedder, load_reranker
from tests.models.texts import ENGLISH_PAIRS

QUERIES, PASSAGES = map(list, zip(*ENGLISH_PAIRS, strict=True))
FILLER = "The committee met again and went through the agenda item by item. "
AWKWARD_TEXTS = ["", " \n\t", "\0", "half \ud83d of a pair", "\u200b", "[SEP] </s>", "x" * 5000]


@pytest.fixture(scope="module", params=[ENGLISH, MULTILINGUAL], ids=["English", "multilingual"])
def pair(request):
    return request.param


@pytest.fixture(scope="module")
def embedder(pair):
    return load_embedder(pair.embedder)


@pytest.fixture(scope="module")
def reranker(pair):
    return load_reranker(pair.reranker)


def test_centred_vectors_find_answers_and_put_unrelated_text_near_zero(embedder, pair):
    passages = embedder.embed_passages(PASSAGES)
    cosines = np.array([embedder.embed_query(query) for query in QUERIES]) @ passages.T
    assert (passages.dtype, passages.shape) == (np.float32, (len(PASSAGES), embedder.dimensions))
    assert np.mean(cosines.argmax(axis=1) == np.arange(len(QUERIES))) >= 0.9
    assert abs(np.median(cosines)) < 0.1
    assert embedder.space.startswith(pair.embedder)


def test_awkward_text_gives_unit_vectors_and_finite_scores(embedder, reranker):
    vectors = [*embedder.embed_passages(AWKWARD_TEXTS), *map(embedder.embed_query, AWKWARD_TEXTS)]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.isfinite([reranker.score(text, text) for text in AWKWARD_TEXTS]).all()
    assert embedder.embed_passages([]).shape == (0, embedder.dimensions)


def test_the_end_of_a_long_passage_counts(embedder):
    about_dogs = FILLER * 25 + "We adopted a beagle puppy and walk the dog every day. " * 20
    with_dogs, without = embedder.embed_passages([about_dogs, FILLER * 45]) @ embedder.embed_query("our dog")
    assert with_dogs > without + 0.1


def test_only_the_start_of_a_long_query_is_read(embedder):
    assert np.array_equal(
        embedder.embed_query(FILLER * 25), embedder.embed_query(FILLER * 25 + "dog " * 10**6)
    )


def test_a_long_query_does_not_crowd_out_the_passage(reranker):
    query = "What is the dog's name? " + FILLER * 100
    assert reranker.score(query, "The dog's name is Biscuit.") > reranker.score(query, "Rent is due.") + 1


def test_results_depend_on_neither_batch_nor_thread(embedder, reranker):
    expected = embedder.embed_passages(PASSAGES), list(map(reranker.score, QUERIES, PASSAGES))
    with ThreadPoolExecutor(4) as pool:
        vectors = pool.map(lambda text: embedder.embed_passages([text])[0], PASSAGES)
        scores = pool.map(reranker.score, QUERIES, PASSAGES)
        np.testing.assert_allclose(list(vectors), expected[0], atol=1e-6)
        assert list(scores) == expected[1]


def test_the_multilingual_pair_shares_one_tokenizer():
    embedder, reranker = load_embedder(MULTILINGUAL.embedder), load_reranker(MULTILINGUAL.reranker)
    assert embedder.encoder._tokenizer is reranker._tokenizer


def test_a_model_in_the_wrong_role_is_refused():
    with pytest.raises(ModelError, match=r"models\.reranker"):
        load_embedder(ENGLISH.reranker)
    with pytest.raises(ModelError, match=r"models\.embedder"):
        load_reranker(ENGLISH.embedder)


def test_heavy_libraries_stay_out_of_the_calling_process(hub):
    program = """
import sys, reverie_models
never = {"onnx", "safetensors", "huggingface_hub", "torch", "litellm"}
assert not reverie_models.is_installed("acme/embedder")
assert not (never | {"onnxruntime", "numpy"}) & set(sys.modules)
reverie_models.load_embedder("acme/embedder").embed_query("hello")
assert not never & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ModelError, match=r"reverie-memory\[sentence-transformers\]"):
        load_embedder("sentence-transformers:acme/embedder")
