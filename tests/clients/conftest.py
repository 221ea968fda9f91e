import json
import os
import subprocess
import sys
import uuid

import pytest

from reverie import Client
from reverie_base.home import Home


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No models, and nothing of the developer's own home, settings, editor or git identity."""
    for name in list(os.environ):
        if name.startswith(("REVERIE_", "GIT_")) and name != "REVERIE_CACHE":
            monkeypatch.delenv(name)
    for name in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("REVERIE_HOME", str(tmp_path / "unused home"))
    monkeypatch.setenv("REVERIE_MODELS__EMBEDDER", "none")
    monkeypatch.setenv("REVERIE_MODELS__RERANKER", "none")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def stop_service(home):
    with Client(home=home.path) as client:
        client.stop()


@pytest.fixture(scope="session")
def _shared_home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("shared") / "我的 home")
    yield home
    stop_service(home)


@pytest.fixture
def shared_home(isolated, _shared_home, monkeypatch):
    """A home whose service outlives the test. Tests keep apart by using their own `project`."""
    monkeypatch.setenv("REVERIE_HOME", str(_shared_home.path))
    return _shared_home


@pytest.fixture
def home(isolated, tmp_path, monkeypatch):
    """A home of the test's own, not yet created."""
    home = Home(tmp_path / "记忆 home")
    monkeypatch.setenv("REVERIE_HOME", str(home.path))
    yield home
    stop_service(home)


@pytest.fixture
def client(shared_home):
    with Client() as client:
        yield client


@pytest.fixture
def project():
    return f"project-{uuid.uuid4().hex[:8]}"


class Cli:
    """Runs `reverie` as an agent would: in a process of its own, without a terminal."""

    command = (sys.executable, "-m", "reverie_cli")

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, stdin="", cwd=None, code=0):
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            input=stdin,
            cwd=cwd or self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert code is None or result.returncode == code, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, **options):
        return self(*arguments, code=1, **options).stderr


@pytest.fixture
def cli(tmp_path, project):
    """The CLI, run in a folder that is the project's."""
    folder = tmp_path / project
    folder.mkdir()
    return Cli(folder)


@pytest.fixture
def git():
    def run(folder, *arguments, stdin=None):
        identity = ["-c", "user.name=Ana", "-c", "user.email=ana@example.com"]
        command = ["git", *identity, *map(str, arguments)]
        result = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, check=True)
        return result.stdout.decode().strip()

    return run


@pytest.fixture
def new_repository(git):
    def create(folder):
        folder.mkdir(parents=True)
        git(folder, "init", "--initial-branch=main")
        git(folder, "commit", "--allow-empty", "-m", f"Start {uuid.uuid4()}")
        git(folder, "commit", "--allow-empty", "-m", "Go on")
        return folder

    return create
