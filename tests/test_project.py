"""The project as a newcomer meets it: its map, and its installation."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_the_docs_link_only_to_what_exists():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_map_names_every_server_folder():
    page = (ROOT / "ARCHITECTURE.md").read_text("utf-8")
    for marker in (ROOT / "server" / "reverie_server").glob("*/__init__.py"):
        assert f"({marker.parent.relative_to(ROOT).as_posix()})" in page


def test_a_wheel_works_outside_the_checkout_without_torch(tmp_path):
    if not shutil.which("uv"):
        assert not os.environ.get("CI"), "uv is missing"
        pytest.skip("uv is not installed")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("REVERIE_MODELS")}
    environment["REVERIE_HOME"] = str(tmp_path / "home")

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
    run("uv", "venv", "env")
    run("uv", "pip", "install", "--python", "env", "-c", ROOT / "constraints.txt", *tmp_path.glob("*.whl"))
    assert "torch" not in run("uv", "pip", "freeze", "--python", "env")
    reverie = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "reverie"
    try:
        run(reverie, "remember", "We chose Postgres for billing.")
        run(reverie, "status", "--wait")
        found = json.loads(run(reverie, "recall", "which database?", "--json"))
    finally:
        run(reverie, "stop")
    assert [hit["memory"]["text"] for hit in found["hits"]] == ["We chose Postgres for billing."]
    assert found["degraded"] == []
