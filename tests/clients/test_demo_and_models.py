import os
import subprocess
import sys
from pathlib import Path

import pytest

from reverie_models import ENGLISH

DEMO = Path(__file__).parents[2] / "examples" / "demo.py"


@pytest.fixture
def no_hub(monkeypatch, tmp_path):
    monkeypatch.setenv("REVERIE_CACHE", str(tmp_path / "empty cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def default_models(monkeypatch):
    monkeypatch.delenv("REVERIE_MODELS__EMBEDDER")
    monkeypatch.delenv("REVERIE_MODELS__RERANKER")


def run_demo(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    result = subprocess.run([sys.executable, DEMO], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert not list(scratch.glob("*/reverie.db"))
    output = " ".join(result.stdout.split())
    for answer in ("twice", "We never deploy on Fridays", "Priya from finance"):
        assert answer in output.partition("Why were customers charged twice?")[2]
    return output


def test_the_demo_answers(default_models, tmp_path):
    assert "Stored 30 turns" in run_demo(tmp_path)


def test_the_demo_answers_without_the_hub_and_says_why(default_models, no_hub, tmp_path):
    output = run_demo(tmp_path)
    assert "degraded" in output
    assert "HF_ENDPOINT" in output


def test_a_failed_model_is_reported_but_stops_nothing(default_models, no_hub, cli, home):
    cli("remember", "We chose Postgres for billing.")
    assert "failed" in cli("status", "--wait", code=1).stdout
    assert "working without" in cli("remember", "Invoices go out monthly.").stderr
    found = cli("recall", "Postgres billing")
    assert "We chose Postgres" in found.stdout
    assert "degraded" in found.stderr


def test_models_refuses_what_it_cannot_do(no_hub, cli, tmp_path):
    assert "no model" in cli.error("models", "download")
    assert "HF_ENDPOINT" in cli.error("models", "download", "--multilingual")
    assert "another back end" in cli.error("models", "pack", tmp_path / "pack", "litellm:some/model")
    assert "name the models" in cli.error("models", "remove")


def test_a_model_is_carried_to_another_cache(cli, monkeypatch, tmp_path):
    download = cli("models", "download", ENGLISH.reranker, code=None)
    if "HF_ENDPOINT" in download.stderr:
        pytest.skip("the model hub cannot be reached")
    pack = tmp_path / "模型 pack.zip"
    cli("models", "pack", pack, ENGLISH.reranker)
    monkeypatch.setenv("REVERIE_CACHE", str(tmp_path / "other cache"))
    assert cli.json("models", "install", pack) == {"models": [ENGLISH.reranker]}
    assert [model["role"] for model in cli.json("models", "list")["models"]] == ["reranker"]
    cli("models", "remove", ENGLISH.reranker)
    assert "No models" in cli("models").stdout
