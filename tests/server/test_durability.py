"""Kills, full disks, damage and repair."""

import itertools
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlcipher3 import dbapi2

from reverie_base import lock
from reverie_server import offline
from reverie_server.domain.errors import WrongStateError
from reverie_server.store import schema
from reverie_server.store.database import Database
from tests.server.running import eventually, notes, refused, texts


def sql(home, statement):
    connection = dbapi2.connect(home.database, isolation_level=None)
    try:
        return connection.execute(statement).fetchall()
    finally:
        connection.close()


def reindex(home, embedder=None, progress=lambda *_: None):
    return offline.reindex(home, embedder=embedder, progress=progress)


def test_no_acknowledged_write_is_lost_over_twenty_kills(home, process):
    acknowledged = {}
    numbers = itertools.count()
    rng = random.Random(0)

    def write(client, in_batches):
        try:
            while True:
                batch = [f"marker{next(numbers)}" for _ in range(5 if in_batches else 1)]
                if in_batches:
                    ids = [each.id for each in client.ingest({"text": text} for text in batch).results]
                else:
                    ids = [client.remember(batch[0]).memory.id]
                acknowledged.update(zip(ids, batch, strict=True))
        except grpc.RpcError:
            client.close()

    for _ in range(20):
        process.start().close()
        target = len(acknowledged) + 20
        writers = [threading.Thread(target=write, args=(process.connect(), n == 0)) for n in range(4)]
        for writer in writers:
            writer.start()
        eventually(lambda target=target: len(acknowledged) >= target)
        time.sleep(rng.random() / 20)
        process.kill()
        for writer in writers:
            writer.join()

    assert offline.check(home)["problems"] == []
    client = process.start()
    stored = {memory.id: memory.text for memory in client.list(page_size=1000)}
    assert acknowledged.items() <= stored.items()
    assert len(set(stored.values())) == len(stored)
    for text in rng.sample(sorted(acknowledged.values()), 20):
        assert texts(client.recall(text))[0] == text


def test_a_signal_stops_the_service_cleanly(home, process):
    process.start().ingest(notes(30))
    process.child.send_signal(signal.SIGTERM)
    assert process.child.wait(30) == 0
    assert not home.announcement.exists()
    assert process.start().status().memories == 30


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can aim a signal at another process's thread")
def test_a_signal_stops_the_service_whichever_thread_receives_it(process):
    process.start().status()
    threads = {int(task.name) for task in Path(f"/proc/{process.child.pid}/task").iterdir()}
    os.kill(min(threads - {process.child.pid}), signal.SIGTERM)
    assert process.child.wait(30) == 0


def test_writers_at_once_leave_a_consistent_store(home, service, full):
    def write(writer):
        for note in notes(40, f"w{writer}"):
            full.remember(note["text"])
            assert full.recall(note["text"], effort="fast", limit=1).hits

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    assert full.wait_indexed().complete
    service.stop()
    assert offline.check(home) == {"ok": True, "memories": 240, "problems": [], "notes": []}
    assert sql(home, "SELECT count(*) FROM vectors") == [(240,)]


def test_a_full_disk_fails_the_write_and_keeps_the_store_whole(home, process):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux, to limit another process's files")
    client = process.start()
    resource.prlimit(process.child.pid, resource.RLIMIT_FSIZE, (2_000_000, resource.RLIM_INFINITY))
    stored = []
    with refused("RESOURCE_EXHAUSTED", "nothing was changed"):
        for number in range(1000):
            stored.append(client.remember(f"big{number} " + "x " * 50_000).memory.id)
    assert stored
    assert {memory.id for memory in client.list()} == set(stored)
    assert client.recall("big0").hits[0].memory.id == stored[0]

    resource.prlimit(process.child.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert client.remember("there is room again").committed
    process.kill()
    report = offline.check(home)
    assert (report["problems"], report["memories"]) == ([], len(stored) + 1)


@pytest.mark.parametrize("repair", ["reindex", "restart"])
def test_spoilt_terms_and_vectors_are_named_and_made_again_from_the_text(home, service, repair):
    def answers(client):
        assert client.wait_indexed().complete
        return [
            texts(client.recall(note["text"][:25], effort="fast", now="2030-01-01")) for note in notes(20)
        ]

    client = service.start(embedder="auto")
    client.ingest(notes(100))
    before = answers(client)
    service.stop()
    sql(home, "UPDATE vectors SET data = randomblob(length(data)) WHERE id % 2")
    sql(home, "UPDATE terms SET data = x'00' WHERE id % 4 = 0")
    problems = offline.check(home)["problems"]
    assert [problem.split(" are")[0] for problem in problems] == [
        "the terms of 25 memories",
        "the vectors of 50 memories",
    ]
    if repair == "reindex":
        assert reindex(home)["embedded"] == 100
    assert answers(service.start(embedder="auto")) == before
    service.stop()
    assert offline.check(home)["problems"] == []


def test_a_damaged_text_is_reported_and_spoils_nothing_else(home, service):
    ids = [result.id for result in service.start().ingest(notes(5)).results]
    service.stop()
    sql(home, "UPDATE contents SET data = substr(data, 2) WHERE id = 1")
    assert f"memory {ids[0]}: its text is missing or damaged" in offline.check(home)["problems"]
    client = service.start()
    assert sum("damaged" in memory.text for memory in client.list()) == 1
    assert client.delete(ids[0], erase=True).state == "erased"


def test_a_file_that_is_no_database_is_reported_and_left_alone(home):
    home.database.write_bytes(b"not a database" * 100)
    assert "damaged" in offline.check(home)["problems"][0]
    assert home.database.read_bytes() == b"not a database" * 100


def test_reindex_carries_on_after_a_kill_and_can_switch_models(home, service):
    service.start().ingest(notes(100))
    service.stop()
    script = (
        "import os, sys; from reverie_base.home import Home; from reverie_server.offline import reindex\n"
        "reindex(Home(sys.argv[1]), embedder=None,"
        " progress=lambda stage, done, total: stage == 'vectors' and done >= 64 and os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, home.path]).returncode == 9
    result = reindex(home)
    assert (result["resumed"], result["embedded"], result["memories"]) == (True, 36, 100)

    other = "sentence-transformers/all-MiniLM-L6-v2"
    assert reindex(home, other)["embedded"] == 100
    assert [
        (other in stamp, count)
        for stamp, count in sql(home, "SELECT stamp, count(*) FROM vectors GROUP BY 1")
    ] == [(True, 100)]


def test_offline_work_is_refused_while_a_service_holds_the_store(home):
    Database(home.database).close()
    with lock.hold(home.lock):
        for work in (offline.check, reindex):
            with pytest.raises(WrongStateError, match="reverie stop"):
                work(home)


def test_the_migrations_build_the_schema(home):
    database = Database(home.database)
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    database.close()
    assert sql(home, "SELECT version_num FROM alembic_version") == [(schema.REVISION,)]


def test_a_newer_format_is_refused(home):
    Database(home.database).close()
    sql(home, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(WrongStateError, match="newer"):
        Database(home.database)


def test_a_store_of_the_first_format_opens_whole(home, service):
    connection = dbapi2.connect(home.database)
    connection.executescript((Path(__file__).parent / "formats" / "0001.sql").read_text("utf-8"))
    connection.execute("UPDATE memories SET update_time = 1 WHERE state = 'trashed'")
    connection.commit()
    connection.close()
    client = service.start()
    service.running.janitor.sweep(time.time_ns() // 1000)
    wiki = client.recall("wiki port", project="shop").hits[0].memory
    assert (wiki.title, wiki.tags, wiki.time) == ("Wiki", ["infra"], "2026-03-01T10:00:00+08:00")
    assert [(each.action, each.memory.text[-5:]) for each in client.history(wiki.id).revisions] == [
        ("edit", "8443."),
        ("create", "t 80."),
    ]
    assert [each.action for each in client.list_audit(target=wiki.id).events] == ["edit", "create"]
    assert client.remember("发布日是周四。").outcome == "duplicate"
    assert client.restore(source_id=1, project="shop").memory.text == "Trash me."
    assert client.ingest([{"id": 2, "text": "Erase me.", "session": "monday"}], project="shop").rejected == 1
    service.stop()
    assert offline.check(home)["problems"] == []
