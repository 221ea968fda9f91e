"""The TypeScript client, as a Node program uses it against a real service."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "clients" / "typescript"
MODULES = PACKAGE / "node_modules"
EXAMPLE = ROOT / "examples" / "typescript.mjs"
TSC = MODULES / "typescript" / "bin" / "tsc"
PRELUDE = """
import { Code, ConnectError, createReverie } from "reverie-memory";
import { connectLocal } from "reverie-memory/node";
const given = JSON.parse(process.argv[1]);
const failure = (call) =>
  call.then(() => null, (error) => error instanceof ConnectError && [Code[error.code], error.rawMessage]);
"""


class App:
    """A folder in which the package is installed."""

    def __init__(self, folder):
        self.folder = folder

    def node(self, *arguments):
        result = subprocess.run(
            ["node", *arguments], cwd=self.folder, capture_output=True, encoding="utf-8", timeout=120
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def evaluate(self, body, **given):
        script = f"{PRELUDE} console.log(JSON.stringify(await (async () => {{ {body} }})()));"
        return json.loads(self.node("--input-type=module", "--eval", script, json.dumps(given)))


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """Each worker builds a copy of its own, so that builds cannot race."""
    if not (shutil.which("node") and MODULES.is_dir()):
        reason = "needs Node, and `npm install` in clients/typescript"
        assert not os.environ.get("CI"), reason
        pytest.skip(reason)
    app = App(tmp_path_factory.mktemp("app"))
    installed = app.folder / "node_modules" / "reverie-memory"
    app.node(TSC, "--project", PACKAGE, "--outDir", installed / "dist")
    shutil.copy(PACKAGE / "package.json", installed)
    (installed / "node_modules").symlink_to(MODULES, target_is_directory=True)
    shutil.copy(EXAMPLE, app.folder)
    return app


@pytest.fixture
def status(app, client):
    return client.status()


def test_the_example_runs(app, status, project):
    assert app.node(EXAMPLE.name, project).splitlines() == [
        "remembered: created",
        "ingested: 2 new turns",
        "what did we choose for billing? We chose Postgres for billing.",
        "when do invoices go out? Invoices go out on the 3rd.",
    ]


def test_the_types_accept_the_manual_and_refuse_mistakes(app):
    manual = (ROOT / "docs" / "typescript.md").read_text("utf-8")
    blocks = re.findall(r"```ts\n(.*?)```", manual, re.DOTALL)
    assert blocks
    mistakes = """
        // @ts-expect-error
        await reverie.memory.ingest({ turns: [{ txt: "misspelt" }] });
        // @ts-expect-error
        (await reverie.memory.ingest({ turns: [] })).hits;
    """
    (app.folder / "manual.mts").write_text("".join(blocks) + mistakes, "utf-8")
    options = ["--noEmit", "--strict", "--checkJs", "--module", "nodenext"]
    types = ["--types", "node", "--typeRoots", MODULES / "@types", "--skipLibCheck"]
    assert app.node(TSC, *options, *types, "manual.mts", EXAMPLE.name) == ""


def test_ingest_is_one_request_and_its_reply(app, status, project):
    script = """
        const { memory } = await connectLocal();
        const replies = [await memory.ingest(given), await memory.ingest(given, { timeoutMs: 60_000 })];
        return replies.map((reply) => reply.results.map((result) => result.outcome));
    """
    turns = [{"id": "1", "text": "Lunch is at noon."}, {"id": "2", "text": " "}]
    outcomes = app.evaluate(script, project=project, turns=turns)
    assert outcomes == [["created", "rejected"], ["duplicate", "rejected"]]


@pytest.mark.parametrize(
    ("text", "stored"),
    [("我们决定用数据库保存发票。🧾", "我们决定用数据库保存发票。🧾"), ("发票\ud83e", "发票\ufffd")],
    ids=["chinese", "lone surrogate"],
)
def test_text_comes_back(app, status, project, text, stored):
    script = """
        const reverie = await connectLocal();
        await reverie.memory.remember(given);
        const { hits } = await reverie.recall.recall({ query: "发票", project: given.project });
        return hits.map((hit) => hit.memory.text);
    """
    assert app.evaluate(script, project=project, text=text) == [stored]


def test_an_unknown_id_is_not_found(app, status):
    code, message = app.evaluate("return failure((await connectLocal()).memory.get({ ref: { id: 'nope' } }))")
    assert code == "NotFound"
    assert "nope" in message


def test_a_wrong_token_is_refused(app, status):
    script = "return failure(createReverie(given).admin.status({}))"
    assert app.evaluate(script, url=status.http_url, token="wrong")[0] == "Unauthenticated"


def test_the_agents_token_is_the_default(app, status):
    script = "return failure((await connectLocal(given)).review.decide({}))"
    assert app.evaluate(script)[0] == "PermissionDenied"
    script = "return (await (await connectLocal(given)).admin.listTokens({})).tokens.map((each) => each.name)"
    assert "agent" in app.evaluate(script, role="owner")


def test_a_token_file_may_come_from_an_editor_but_must_exist(app, status, shared_home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("REVERIE_HOME")
    folder = tmp_path / ".reverie"
    folder.mkdir()
    shutil.copy(shared_home.announcement, folder)
    code, message = app.evaluate("return failure(connectLocal())")
    assert code == "Unauthenticated"
    assert "agent.token" in message

    (folder / "agent.token").write_text(shared_home.token("agent") + "\r\n", "utf-8-sig")
    assert app.evaluate("return (await (await connectLocal()).admin.status({})).pid") == status.pid


def test_a_service_that_is_not_running_is_reported(app, status, tmp_path):
    script = "return failure(connectLocal(given))"
    expected = ["Unavailable", f"Reverie is not running in {tmp_path}; start it with `reverie serve`"]
    assert app.evaluate(script, home=str(tmp_path)) == expected

    ended = app.evaluate("return process.pid")
    (tmp_path / "service.json").write_text(json.dumps({"http_url": status.http_url, "pid": ended}))
    assert app.evaluate(script, home=str(tmp_path)) == expected


def test_a_dropped_connection_and_a_deadline_have_their_own_codes(app):
    script = """
        const server = (await import("node:http")).createServer((request) => {
          if (request.url.endsWith("/Status")) request.socket.destroy();
        });
        await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
        const { admin } = createReverie({ url: `http://127.0.0.1:${server.address().port}`, token: "any" });
        const dropped = await failure(admin.status({}));
        const late = await failure(admin.waitIndexed({}, { timeoutMs: 50 }));
        server.close().closeAllConnections();
        return [dropped[0], late[0]];
    """
    assert app.evaluate(script) == ["Unavailable", "DeadlineExceeded"]
