import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import psutil
import pytest

from reverie import Client, ReverieError
from reverie_base import launch
from reverie_base.lock import hold, is_held


def kill(client):
    psutil.Process(client.status().pid).kill()


def test_five_clients_at_once_start_one_service(home):
    # Each client counts the processes that it starts.
    script = """
import sys, reverie
started = []
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and started.append(args))
print(reverie.Client().status().pid, len(started))
"""
    clients = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) for _ in range(5)]
    pids, starts = zip(*(client.communicate(timeout=120)[0].split() for client in clients), strict=True)
    assert len(set(pids)) == 1
    assert sum(map(int, starts)) == 1


def test_the_service_is_detached_unshadowed_and_reaped(home, tmp_path, monkeypatch):
    (tmp_path / "reverie_server").mkdir()
    (tmp_path / "reverie_server" / "__init__.py").write_text("raise SystemExit('shadowed')")
    monkeypatch.chdir(tmp_path)
    with Client() as client:
        service = psutil.Process(client.status().pid)
        assert home.path.samefile(service.cwd())
        if sys.platform != "win32":
            assert os.getsid(service.pid) == service.pid
        assert client.stop().pid == service.pid
        assert not is_held(home.lock)
        service.wait(30)
        assert client.stop().pid == 0


def test_threads_of_a_client_recover_from_a_killed_service(home):
    with Client() as client, ThreadPoolExecutor(4) as threads:
        first_pid = client.status().pid
        writes = [threads.submit(client.remember, f"Note {number}") for number in range(60)]
        writes[10].result()
        psutil.Process(first_pid).kill()
        assert {write.result().outcome for write in writes} == {"created"}
        assert len(list(client.list())) == 60
        assert client.status().pid != first_pid


def test_an_ingest_survives_a_kill_and_stores_each_turn_once(home):
    with Client() as client:

        def turns():
            for number in range(1100):
                if number == 700:
                    kill(client)
                yield {"text": f"Turn {number}", "session": "long"}

        assert client.ingest(turns()).created == 1100
        assert sorted(memory.position for memory in client.list()) == list(range(1100))


def test_an_announcement_is_not_trusted_without_the_lock(home):
    home.create()
    home.announce("127.0.0.1:0", "http://127.0.0.1:0")
    assert launch.running_address(home) is None
    with Client(start=False) as client, pytest.raises(ReverieError, match="no service is running") as raised:
        client.status()
    assert raised.value.code() == grpc.StatusCode.UNAVAILABLE


def test_a_bad_setting_is_given_as_the_reason(home, cli):
    home.create()
    home.config.write_text("[models]\nembeder = 'none'\n")
    assert "models.embedder" in cli.error("recall", "anything")


def test_a_corrupt_store_is_given_as_the_reason(home, cli):
    home.create()
    home.database.write_bytes(b"not a database" * 1000)
    assert "damaged" in cli.error("recall", "anything")
    assert not cli.json("check", code=1)["ok"]


def test_a_store_held_offline_gives_an_error_after_a_bounded_wait(home, monkeypatch):
    home.create()
    monkeypatch.setattr(launch, "_BUSY_SECONDS", 0.1)
    with hold(home.lock), pytest.raises(ReverieError, match="reindex"):
        Client().status()


def test_a_home_that_is_a_file_gives_an_error(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REVERIE_HOME", str(tmp_path / "file"))
    assert "cannot use the home folder" in cli.error("list")
