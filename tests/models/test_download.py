import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from reverie_models import ENGLISH, ModelError, ensure_model, installed_models, is_installed, load_embedder
from tests.models.tiny import WIDTH, write_tiny_model


def weight_downloads(hub):
    return [path for method, path, _ in hub.requests if method == "GET" and path.endswith(".safetensors")]


def failure_with_both_fixes(spec):
    with pytest.raises(ModelError) as caught:
        ensure_model(spec)
    message = str(caught.value)
    for fix in ("HF_ENDPOINT", "reverie models pack FILE", "reverie models install FILE"):
        assert fix in message
    assert "\n" not in message
    assert not is_installed(spec)
    return message


def test_a_mirror_serves_the_one_download(hub, cache, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_not_to_be_sent")
    reports = []
    with ThreadPoolExecutor() as pool:
        loads = [
            pool.submit(load_embedder, "acme/embedder", progress=lambda *report: reports.append(report))
            for _ in range(3)
        ]
    assert [load.result().dimensions for load in loads] == [WIDTH] * 3
    assert len(weight_downloads(hub)) == 1
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1] > (hub.root / "acme/embedder/model.safetensors").stat().st_size
    assert all("/resolve/" in path and "Authorization" not in headers for _, path, headers in hub.requests)
    assert is_installed("acme/embedder")
    assert not list(cache.parent.glob("hf/**/*.safetensors")) + list(cache.rglob("*.safetensors"))


def test_a_late_start_of_the_weights_is_waited_for(hub):
    hub.weights_delay = 7
    ensure_model("acme/reranker")
    assert [(model.name, model.role) for model in installed_models()] == [("acme/reranker", "reranker")]


def test_a_refused_connection_names_both_fixes_and_no_password(cache, closed_url, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", closed_url.replace("//", "//me:hunter2@"))
    assert "hunter2" not in failure_with_both_fixes(ENGLISH.embedder)


def test_a_silent_server_fails_every_waiting_caller_within_ten_seconds(cache, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor() as pool:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        start = time.monotonic()
        messages = list(pool.map(failure_with_both_fixes, [ENGLISH.embedder] * 3))
        assert time.monotonic() - start < 10
    assert all("no answer" in message for message in messages)


def test_offline_mode_asks_nobody_and_its_failure_is_not_remembered(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "HF_HUB_OFFLINE" in failure_with_both_fixes("acme/reranker")
    assert not hub.requests
    monkeypatch.delenv("HF_HUB_OFFLINE")
    assert ensure_model("acme/reranker").is_dir()


def test_an_unknown_name_has_its_own_message(hub):
    with pytest.raises(ModelError, match="no public model named acme/misspelt"):
        ensure_model("acme/misspelt")


def test_a_mirror_cannot_swap_a_pinned_model(hub):
    write_tiny_model(hub.root / ENGLISH.embedder)
    assert "SHA-256" in failure_with_both_fixes(ENGLISH.embedder)


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    write_tiny_model(hub.root / "acme/other", model_type="mpnet")
    with pytest.raises(ModelError, match=r"mpnet.*sentence-transformers:acme/other"):
        ensure_model("acme/other")
    assert not weight_downloads(hub)


def test_the_compiler_ends_with_its_parent_and_leaves_nothing_in_the_way(hub, cache):
    hub.weights_delay = 60
    program = "import reverie_models; reverie_models.ensure_model('acme/reranker')"
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        while not weight_downloads(hub):
            assert parent.poll() is None
            time.sleep(0.05)
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    deadline = time.monotonic() + 10
    while any(map(is_alive, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert children
    assert not any(map(is_alive, children))

    hub.weights_delay = 0
    ensure_model("acme/reranker")
    assert not list(cache.rglob("scratch-*"))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
