"""JSON over HTTP. test_access.py calls every method through it."""

import json
import os
import re
import shutil
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from reverie_server.domain.errors import UnavailableError
from reverie_server.write.writer import Writer
from tests.server.running import Faulty, post, real_embedder


@pytest.fixture
def call(service, plain):
    return lambda method, body, **headers: post(
        service.running, method, body, service.home.token("owner"), **headers
    )


def test_the_documented_curl_commands_work(home, process):
    if not shutil.which("curl"):
        assert not os.environ.get("CI"), "curl is missing"
        pytest.skip("curl is not installed")
    process.start()
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    [script] = [each for each in re.findall(r"```sh\n(.*?)```", page, re.DOTALL) if " curl " in each]
    environment = os.environ | {"REVERIE_HOME": str(home.path)}
    output = subprocess.run(
        ["bash", "-ec", script], env=environment, capture_output=True, text=True, check=True
    ).stdout
    recalled = json.loads(output[output.rindex('{\n  "hits"') :])
    assert recalled["hits"][0]["memory"]["text"] == "Invoices go out on the 3rd."


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.invalid"},
        {"host": "127.0.0.1:1"},
        {"origin": "https://page.invalid"},
        {"origin": "null"},
        {"origin": "http://localhost:1"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_a_token(call, plain, headers):
    assert call("MemoryService/Remember", {"text": "x"}, **headers)[0] == 403
    assert plain.status().memories == 0


def test_its_own_origin_is_served_in_either_spelling_of_a_field(service, call):
    for name in ("source_id", "sourceId"):
        body = json.dumps({"text": "账单用 Postgres", name: "a"}, ensure_ascii=False).encode()
        headers = {"origin": service.running.http_url, "content-type": "application/json; charset=utf-8"}
        status, reply = call("MemoryService/Remember", body, **headers)
        assert (status, reply["memory"]["sourceId"], reply["memory"]["text"]) == (200, "a", "账单用 Postgres")


@pytest.mark.parametrize(
    ("method", "body", "status", "word"),
    [
        ("MemoryService/DeleteMany", {"query": "x", "filter": {"tag": "a"}}, 400, "tag"),
        ("MemoryService/Remember", b"{", 400, "JSON"),
        ("MemoryService/Remember", b"\xff", 400, "utf-8"),
        ("MemoryService/Remember", b"[" * 100_000, 400, ""),
        ("MemoryService/Remember", {"text": 3}, 400, "text"),
        ("MemoryService/Remember", {"text": " "}, 400, "empty"),
        ("MemoryService/Get", {"ref": {"id": "nothing"}}, 404, "nothing"),
        ("MemoryService/Nothing", {}, 404, "no such method"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_a_clear_error(call, method, body, status, word):
    code, reply = call(method, body)
    assert (code, word in reply["message"]) == (status, True), reply


def test_a_form_s_content_type_is_refused(call):
    assert call("MemoryService/Remember", {"text": "x"}, **{"content-type": "text/plain"})[0] == 415


def test_an_unexpected_error_s_text_stays_in_the_log(call, monkeypatch):
    monkeypatch.setattr(Writer, "remember", lambda *_: {}["marmot"])
    status, reply = call("MemoryService/Remember", {"text": "x"})
    assert (status, "marmot" in reply["message"]) == (500, False)


def test_a_recall_answers_within_its_deadline(service):
    released = threading.Event()
    client = service.start(
        embedder=lambda *_: Faulty(real_embedder(), lambda *_: released.wait()), timeout_ms=60_000
    )
    client.remember("The marmot burrow.")
    token, deadline = service.home.token("agent"), {"connect-timeout-ms": "2000"}
    status, reply = post(service.running, "RecallService/Recall", {"query": "marmot"}, token, **deadline)
    released.set()
    assert (status, len(reply["hits"]), bool(reply["degraded"])) == (200, 1, True)


def test_a_port_in_use_is_a_clear_error(service):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(UnavailableError, match=r"http\.port"),
    ):
        service.start(settings={"http.port": taken.getsockname()[1]})
