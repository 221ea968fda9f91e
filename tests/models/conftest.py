import socket

import pytest

from tests.models.servers import Hub, serving
from tests.models.tiny import write_tiny_model


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, with a path that needs quoting. Tests without it use the user's cached models."""
    folder = tmp_path / "模型 cache"
    monkeypatch.setenv("REVERIE_CACHE", str(folder))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    return folder


@pytest.fixture
def closed_url():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def hub(cache, tmp_path, monkeypatch):
    """A mirror that has acme/embedder and acme/reranker."""
    root = tmp_path / "hub"
    write_tiny_model(root / "acme/embedder")
    write_tiny_model(root / "acme/reranker", reranker=True)
    with serving(Hub, root=root, weights_delay=0) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server
