import subprocess
import time
import tomllib
from importlib.metadata import version

import pytest

from reverie_base.launch import running_address
from reverie_base.lock import is_held


def test_version(cli):
    assert cli("--version").stdout.split() == ["reverie", version("reverie-memory")]


def test_status_and_stop_start_nothing(cli, home):
    assert "not running" in cli.error("status")
    assert cli.json("stop") == {"pid": 0}
    assert not home.path.exists()


def test_serve_status_stop_reindex_and_check(cli, home):
    service = subprocess.Popen([*cli.command, "serve"], stderr=subprocess.DEVNULL)
    while not running_address(home):
        assert service.poll() is None
        time.sleep(0.05)
    cli("remember", "We chose Postgres for billing.")
    assert cli.json("status", "--wait")["memories"] == 1
    assert "1 active" in cli("status").stdout
    assert cli.json("config", "set", "models.threads", "2")["restart_required"]
    cli("serve", code=3)
    assert "stop" in cli.error("check")

    cli("stop")
    assert not is_held(home.lock)
    assert service.wait(30) == 0

    assert "REVERIE_MODELS__EMBEDDER" in cli.error("reindex", "--embedder", "some/model")
    assert cli.json("reindex", "--embedder", "none")["memories"] == 1
    assert tomllib.loads(home.config.read_text())["models"] == {"threads": 2, "embedder": "none"}
    assert "the store is sound" in cli("check").stdout


def test_config_keeps_comments_and_masks_secrets(cli, home):
    home.create()
    home.config.write_text("# Mine\n[models]\nthreads = 3  # of four\n")
    cli("config", "set", "models.threads", "2")
    assert "s3cret" not in cli("config", "set", "models.api_key", "-", "--json", stdin="s3cret\n").stdout
    assert home.config.read_text() == '# Mine\n[models]\nthreads = 2  # of four\napi_key = "s3cret"\n'
    for command in (["list"], ["list", "--json"], ["get", "models.api_key"]):
        shown = cli("config", *command).stdout
        assert "****" in shown
        assert "s3cret" not in shown
    assert cli.json("config", "get", "models.threads") == {
        "name": "models.threads",
        "value": 2,
        "source": "file",
    }
    assert cli("config", "path").stdout.strip() == str(home.config)


def test_config_repairs_a_bad_file(cli, home):
    home.create()
    home.config.write_text("[models]\nthreds = 2\nthreads = 'many'\n")
    assert len(cli.json("config", "list")["problems"]) == 2
    cli("config", "unset", "models.threds")
    cli("config", "set", "models.threads", "4")
    assert cli.json("config", "list")["problems"] == []


@pytest.mark.parametrize(
    "before",
    [
        "models.threads = 1",
        "models = { threads = 1 }",
        "\ufeff[Models]\r\nThreads = 1\r\n",
        "[models]\nthreads = 1\n[grpc]\nport = 0",
    ],
)
def test_config_edits_any_layout(cli, home, before):
    home.create()
    home.config.write_bytes(before.encode())
    cli("config", "set", "models.timeout_ms", "7")
    values = {entry["name"]: (entry["value"], entry["source"]) for entry in cli.json("config")["settings"]}
    assert (values["models.threads"], values["models.timeout_ms"]) == ((1, "file"), (7, "file"))


def test_config_refuses_bad_changes_and_warns_of_overrides(cli, home):
    assert "models.embedder" in cli.error("config", "set", "models.embeder", "none")
    assert "whole number" in cli.error("config", "set", "grpc.port", "many")
    assert not home.config.exists()
    (cli.folder / "my model").mkdir()
    assert "REVERIE_MODELS__EMBEDDER" in cli("config", "set", "models.embedder", "my model").stderr
    assert cli.folder.joinpath("my model").samefile(
        tomllib.loads(home.config.read_text())["models"]["embedder"]
    )
