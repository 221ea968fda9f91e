import os

import pytest

from reverie_base.home import Home
from tests.server.running import InProcess, Process


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in list(os.environ):
        if name.startswith("REVERIE_") and name != "REVERIE_CACHE":
            monkeypatch.delenv(name)


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    home.create()
    return home


@pytest.fixture
def service(home):
    """Not started yet: `service.start(embedder=..., reranker=...)` returns a client."""
    service = InProcess(home)
    yield service
    service.stop()


@pytest.fixture
def plain(service):
    """A client of a service without models."""
    return service.start()


@pytest.fixture
def agent(service, plain):
    with service.connect("agent") as client:
        yield client


@pytest.fixture
def full(service):
    """A client of a service with the real English models."""
    return service.start(embedder="auto", reranker="auto")


@pytest.fixture
def process(home):
    process = Process(home)
    yield process
    process.kill()
