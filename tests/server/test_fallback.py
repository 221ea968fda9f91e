"""Recall and writes go on while a model is missing, failing, slow or changed."""

import shutil
import threading
import time

import numpy as np
import pytest

from reverie_models import ENGLISH, ModelError, ensure_model
from tests.server.running import Faulty, eventually, notes, real_embedder, real_reranker, texts

DOG = "My dog ate a sock."
PARAPHRASE = "pet swallowed clothing"


def fail(*_):
    raise ModelError("the model is broken")


def test_without_models_recall_answers_and_says_why(plain):
    plain.remember(DOG)
    found = plain.recall("sock", effort="deep")
    assert texts(found) == [DOG]
    assert [reason.split()[:3] for reason in found.degraded] == [
        [f"{role}:", "turned", "off"] for role in ("embedder", "reranker")
    ]
    assert plain.wait_indexed().complete


def test_vectors_catch_up_after_a_download(service):
    arrived = threading.Event()

    def download(name, progress):
        progress(25, 100)
        arrived.wait()
        return real_embedder()

    client = service.start(embedder=download)
    client.remember(DOG)
    found = client.recall("sock", effort="fast")
    assert texts(found) == [DOG]
    assert "still downloading (25%)" in found.degraded[0]
    assert (client.status().embedder.state, client.status().backlog) == ("downloading", 1)
    assert client.wait_indexed(timeout=0.1).timed_out
    arrived.set()
    assert client.wait_indexed().complete
    assert texts(client.recall(PARAPHRASE, effort="fast", min_relevance=0)) == [DOG]


def test_a_model_that_failed_to_load_recovers_without_a_restart(service):
    loader = [fail]
    client = service.start(embedder=lambda *_: loader[0]())
    assert client.remember(DOG).committed
    waited = client.wait_indexed()
    assert (waited.complete, waited.backlog) == (False, 1)
    assert client.recall("sock", effort="fast").degraded == ["embedder: the model is broken"]
    loader[0] = real_embedder
    eventually(lambda: not client.recall("sock", effort="fast").degraded)


def test_one_text_that_fails_blocks_no_other_and_is_embedded_later(service):
    def poisoned(given):
        if isinstance(given, list) and "third" in given[0]:
            raise RuntimeError(given[0])

    model = Faulty(real_embedder(), poisoned)
    client = service.start(embedder=lambda *_: model)
    assert (
        client.ingest(
            {"text": f"The {word} fact."} for word in ("first", "second", "third", "fourth", "fifth")
        ).created
        == 5
    )
    waited = client.wait_indexed()
    assert (waited.complete, waited.backlog) == (False, 1)
    found = client.recall("third fact", effort="fast")
    assert texts(found)[0] == "The third fact."
    assert found.degraded == ["vectors: 1 of 5 memories are not embedded yet (unexpected RuntimeError)"]
    model.fault = None
    eventually(lambda: client.status().backlog == 0)


@pytest.mark.parametrize("spoil", [lambda vector: vector * np.nan, lambda vector: vector[:5]])
def test_an_unusable_query_vector_is_not_used(service, spoil):
    model = Faulty(real_embedder(), embed_query=lambda text: spoil(real_embedder().embed_query(text)))
    client = service.start(embedder=lambda *_: model)
    client.remember(DOG)
    found = client.recall("sock", effort="fast")
    assert (texts(found), found.degraded) == ([DOG], ["embedder: the model returned an unusable vector"])


def test_a_hung_embedder_is_waited_for_once(service):
    released = threading.Event()
    client = service.start(
        embedder=lambda *_: Faulty(real_embedder(), lambda _: released.wait()), timeout_ms=200
    )
    client.remember(DOG)
    first, second = (client.recall("sock", effort="fast") for _ in range(2))
    assert texts(first) == texts(second) == [DOG]
    assert "no answer within 200 ms" in first.degraded[0]
    assert "earlier run" in second.degraded[0]
    released.set()
    eventually(lambda: not client.recall("sock", effort="fast").degraded)


def test_a_slow_reranker_stops_at_the_deadline_and_leaves_the_fused_order(service):
    pairs = []
    slow = Faulty(real_reranker(), lambda *pair: (pairs.append(pair), time.sleep(0.2)))
    client = service.start(reranker=lambda *_: slow)
    client.ingest(notes(500))
    client.wait_indexed()
    fused = texts(client.recall("backups job", effort="fast"))
    found = client.recall("backups job", effort="deep", timeout=1.2)
    assert texts(found) == fused
    assert "deadline" in found.degraded[-1]
    scored = len(pairs)
    time.sleep(0.5)
    assert len(pairs) == scored <= 6


def test_a_failing_reranker_is_named(service):
    client = service.start(embedder="auto", reranker=lambda *_: Faulty(real_reranker(), fail))
    client.remember(DOG)
    client.wait_indexed()
    found = client.recall("sock", effort="deep")
    assert texts(found) == [DOG]
    assert found.degraded[0].startswith("reranker: the model is broken")


def test_the_backlog_is_embedded_newest_first_with_an_estimate(service):
    service.start().ingest(
        {"text": f"day {n}", "time": f"2025-01-01T{n // 60:02}:{n % 60:02}"} for n in range(150)[::-1]
    )
    order, go_on = [], threading.Event()

    def watch(given):
        order.append(int(given[0].split()[1]))
        if len(order) == 100:
            go_on.wait()

    client = service.start(embedder=lambda *_: Faulty(real_embedder(), watch))
    eventually(lambda: len(order) == 100)
    status = client.status()
    go_on.set()
    assert 50 < status.backlog < 150
    assert status.backlog_seconds > 0
    assert min(order[:48]) > max(order[48:96]) > max(order[96:])


def test_the_vectors_of_two_models_never_mix(service):
    real = real_embedder()

    def other(space, change, dimensions, fault=None):
        return lambda *_: Faulty(
            real,
            space=space,
            dimensions=dimensions,
            embed_query=lambda text: change(real.embed_query(text)),
            embed_passages=lambda given: (fault and fault(), change(real.embed_passages(given)))[1],
        )

    def finds_the_dog(client):
        assert client.wait_indexed().complete
        found = client.recall(PARAPHRASE, effort="fast", min_relevance=0)
        return texts(found)[0] == DOG and not found.degraded

    client = service.start(embedder="auto")
    client.ingest([{"text": DOG}, *notes(79)])
    assert finds_the_dog(client)
    assert finds_the_dog(service.start(embedder=other("narrower", lambda v: v[..., :256].copy(), 256)))

    runs = iter(range(60))
    client = service.start(embedder=other("opposite", lambda v: -v[..., :256], 256, lambda: next(runs)))
    assert client.wait_indexed().backlog == 20
    assert texts(client.recall("sock"))[0] == DOG
    client = service.start(embedder=other("opposite", lambda v: -v[..., :256], 256))
    assert finds_the_dog(client)
    assert client.status().memories == 80


def test_a_corrupt_model_and_no_hub_leave_a_working_service(process, tmp_path):
    folder = ensure_model(ENGLISH.embedder)
    cache = tmp_path / "cache"
    copy = shutil.copytree(folder, cache / folder.relative_to(folder.parents[1]))
    graph = next(copy.glob("*.onnx"))
    graph.write_bytes(graph.read_bytes()[:5000])
    client = process.start(REVERIE_MODELS__EMBEDDER="auto", REVERIE_CACHE=str(cache), HF_HUB_OFFLINE="1")
    assert client.remember(DOG).committed
    assert not client.wait_indexed().complete
    found = client.recall("sock", effort="fast")
    assert texts(found) == [DOG]
    assert "reverie models install" in found.degraded[0]


def test_a_very_long_text_does_not_hold_up_newer_ones(service):
    runs = []
    client = service.start(embedder=lambda *_: Faulty(real_embedder(), lambda given: runs.append(given[0])))
    client.remember("A long sentence about nothing much. " * 3000)
    eventually(lambda: runs)
    client.remember(DOG)
    assert client.wait_indexed().complete
    assert runs.index(DOG) < len(runs) - 1
