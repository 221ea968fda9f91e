"""Real services for tests, and faults to wrap real models in."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection

import grpc
import pytest

from reverie import Client
from reverie_base.settings import Settings
from reverie_models import ENGLISH, load_embedder, load_reranker
from reverie_server.app import Service
from reverie_server.index.models import Models

real_embedder = cache(lambda name=ENGLISH.embedder: load_embedder(name))
real_reranker = cache(lambda name=ENGLISH.reranker: load_reranker(name))


class Faulty:
    """A real model that calls `fault` with its arguments before every run."""

    def __init__(self, model, fault=None, **overrides):
        self.model = model
        self.fault = fault
        self.__dict__.update(overrides)

    def __getattr__(self, name):
        value = getattr(self.model, name)
        if not callable(value):
            return value

        def run(*arguments):
            if self.fault:
                self.fault(*arguments)
            return value(*arguments)

        return run


class InProcess:
    """A service in the test's own process, reached over gRPC. A model is auto, none, or a loader."""

    def __init__(self, home):
        self.home = home
        self.running = self.client = None

    def start(self, embedder="none", reranker="none", settings=(), **model_settings):
        self.stop()
        models = Models(_source(embedder, real_embedder), _source(reranker, real_reranker))
        named = dict(settings) | {f"models.{name}": value for name, value in model_settings.items()}
        environment = {f"REVERIE_{name.replace('.', '__')}": str(value) for name, value in named.items()}
        self.running = Service(self.home, Settings(self.home, environment), models)
        self.client = self.connect("owner")
        return self.client

    def connect(self, role):
        return Client(self.running.address, token=self.home.token(role))

    def holder(self, name, issuer=None, **bounds):
        """A client with a token of its own."""
        return Client(self.running.address, token=(issuer or self.client).issue_token(name, **bounds).secret)

    def stop(self):
        if self.running:
            self.client.close()
            self.running.close()
            self.running = None


def _source(model, real):
    return (model, lambda name, progress: real(name)) if isinstance(model, str) else ("test model", model)


class Process:
    """A service in a process of its own, without models unless told otherwise."""

    def __init__(self, home):
        self.home = home
        self.child = None

    def start(self, preexec_fn=None, **variables):
        self.kill()
        self.home.announcement.unlink(missing_ok=True)
        models = {"REVERIE_MODELS__EMBEDDER": "none", "REVERIE_MODELS__RERANKER": "none"}
        environment = os.environ | models | {"REVERIE_HOME": str(self.home.path)} | variables
        self.child = subprocess.Popen(
            [sys.executable, "-m", "reverie_server"], env=environment, preexec_fn=preexec_fn
        )
        eventually(lambda: self.home.announced_address() or self.child.poll() is not None)
        return self.connect()

    def connect(self):
        return Client(self.home.announced_address(), token=self.home.token("owner"))

    def kill(self):
        if self.child:
            self.child.kill()
            self.child.wait()


def eventually(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.02)
    return result


@contextmanager
def refused(code, *words):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert caught.value.code() == getattr(grpc.StatusCode, code), caught.value.details()
    for word in words:
        assert word in caught.value.details()


def post(running, method, body, token, **headers):
    """The status and the JSON reply of a call over HTTP."""
    headers = {
        "content-type": "application/json",
        "authorization": f"Bearer {token}" if token else "",
    } | headers
    with closing(HTTPConnection(running.http_url.removeprefix("http://"))) as connection:
        connection.request(
            "POST", f"/reverie.v1.{method}", body if isinstance(body, bytes) else json.dumps(body), headers
        )
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read())


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.path.rglob("*") if path.is_file())


def texts(found):
    return [hit.memory.text for hit in found.hits]


def notes(count, prefix="note"):
    topics = ("backups", "indexes", "replication", "vacuum", "permissions", "migrations", "monitoring")
    return [
        {
            "id": f"{prefix}{n}",
            "text": f"The {topics[n % 7]} job {prefix}-{n} runs on the database at {n % 24}:00.",
        }
        for n in range(count)
    ]
