"""Real LiteLLM against a provider on loopback."""

import traceback

import numpy as np
import pytest

from reverie_models import ModelError, load_embedder, load_reranker
from tests.models.servers import Provider, letter_counts, serving

SPEC = "litellm:openai/mock"
KEY = "sk-test-0123456789"


@pytest.fixture
def provider(cache):
    with serving(Provider, status=200, distort=lambda vectors: vectors) as server:
        yield server


@pytest.fixture
def embedder(provider):
    embedder = load_embedder(SPEC, api_base=provider.url, api_key=KEY)
    provider.requests.clear()
    return embedder


def test_vectors_come_back_in_order_from_batched_requests(embedder, provider):
    texts = [f"note {'x' * count}" for count in range(40)]
    expected = np.array([letter_counts(text.strip()) for text in texts])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(embedder.encoder.encode(texts, "passage"), expected, atol=1e-6)
    assert [(len(inputs), key) for inputs, key in provider.requests] == [
        (n, f"Bearer {KEY}") for n in (32, 8)
    ]
    assert embedder.space.startswith("openai/mock")


def test_long_and_empty_texts_are_made_acceptable(embedder, provider):
    assert embedder.embed_passages(["很长的文字" * 500, ""]).shape == (2, 16)
    embedder.embed_query("word " * 10_000)
    (passages, _), (queries, _) = provider.requests
    assert "".join(passages[:-1]) == "很长的文字" * 500
    assert all(0 < len(text.encode()) <= 1200 for text in passages + queries)
    assert len(queries) == 1


def test_centres_are_measured_once_and_again_after_damage(embedder, provider, cache):
    expected = embedder.embed_query("hello")
    provider.requests.clear()
    assert load_embedder(SPEC, api_base=provider.url, api_key=KEY).space == embedder.space
    assert len(provider.requests) == 1

    (file,) = cache.glob("centres/*")
    file.write_bytes(file.read_bytes().replace(b"centres", b"centrez"))
    assert np.array_equal(
        load_embedder(SPEC, api_base=provider.url, api_key=KEY).embed_query("hello"), expected
    )


@pytest.mark.parametrize(
    "distort",
    [
        lambda vectors: vectors[:1],
        lambda vectors: [vectors[0], vectors[1][:3]],
        lambda vectors: [vector[:15] for vector in vectors],
        lambda vectors: [vectors[0], [float("nan")] * 16],
        lambda vectors: [vectors[0], [0.0] * 16],
    ],
    ids=["too few", "ragged", "narrower", "NaN", "zero"],
)
def test_a_malformed_reply_is_an_error(embedder, provider, distort):
    provider.distort = distort
    with pytest.raises(ModelError, match="openai/mock"):
        embedder.embed_passages(["one", "two"])


@pytest.mark.parametrize("status", [401, 429, 500])
def test_a_failure_is_tried_once_and_does_not_reveal_the_key(embedder, provider, capfd, status):
    provider.status = status
    with pytest.raises(ModelError, match=f"status {status}") as caught:
        embedder.embed_query("hello")
    assert len(provider.requests) == 1
    assert KEY not in "".join([*traceback.format_exception(caught.value), *capfd.readouterr()])


def test_an_unreachable_provider_is_an_error(cache, closed_url):
    with pytest.raises(ModelError, match=r"no answer.*models\.api_base"):
        load_embedder(SPEC, api_base=closed_url, api_key=KEY)


def test_a_reranker_cannot_be_remote():
    with pytest.raises(ModelError, match="only embedders"):
        load_reranker(SPEC)
