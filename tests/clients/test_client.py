import asyncio
import inspect
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import grpc
import pytest

from reverie import AsyncClient, Client, ReverieError
from reverie.channel import is_loopback
from reverie.messages import batches
from reverie.v1 import admin_pb2, admin_pb2_grpc

Code = grpc.StatusCode


def code_of(call, *args, **kwargs):
    with pytest.raises(ReverieError) as raised:
        call(*args, **kwargs)
    return raised.value.code()


def texts(memories):
    return sorted(memory.text for memory in memories)


def test_a_memory_from_remember_to_erase(client, project):
    saved = client.remember(
        "We chose Postgres for billing.",
        project=project,
        kind="decision",
        tags="db",
        metadata={"ticket": 7, "urgent": True, "owner": None},
    )
    assert (saved.committed, saved.outcome) == (True, "created")
    memory = client.get(saved.memory.id)
    assert (memory.tags, dict(memory.metadata)) == (["db"], {"ticket": "7", "urgent": "true"})
    assert client.recall("billing Postgres", project=project).hits[0].memory.id == memory.id

    updated = client.update(memory.id, title="Database", tags=[], etag=memory.etag).memory
    assert (updated.title, updated.tags, updated.text) == ("Database", [], memory.text)
    assert code_of(client.update, memory.id, title="Late", etag=memory.etag) == Code.ABORTED

    assert client.delete(memory.id).state == "trashed"
    assert texts(client.list(project=project, state="trashed")) == [memory.text]
    assert code_of(Client(role="agent").delete, memory.id, erase=True) == Code.PERMISSION_DENIED
    assert client.delete(memory.id, erase=True).state == "erased"
    assert code_of(client.get, memory.id) == Code.NOT_FOUND


def test_memories_are_reached_by_source_id(client, project):
    turns = [
        {"id": 1, "session": session, "text": f"Said on {session}", "time": None}
        for session in ("mon", "tue")
    ]
    client.ingest(turns, project=project)
    where = {"source_id": 1, "session": "tue", "project": project}
    assert client.get(**where).text == "Said on tue"
    assert client.update(text="Reworded", **where).memory.text == "Reworded"
    client.delete(**where)
    assert texts(client.list(project=project)) == ["Said on mon"]


def test_times_may_be_datetimes_dates_or_text(client, project):
    def stored(time):
        return client.remember(f"At {time!r}", project=project, time=time, tz="Asia/Shanghai").memory.time

    assert stored(datetime(2026, 3, 9, 10, 30)) == "2026-03-09T10:30:00+08:00"  # noqa: DTZ001
    assert stored(date(2026, 3, 9)) == stored("2026-03-09") == "2026-03-09T00:00:00+08:00"
    moment = datetime(2026, 3, 9, tzinfo=UTC)
    assert datetime.fromisoformat(stored(moment)) == moment


@pytest.mark.parametrize(
    "narrowing",
    [
        {"kind": "decision"},
        {"kinds": ["decision", "goal"]},
        {"tags": ["db"]},
        {"session": "b"},
        {"speaker": "Ben"},
        {"since": date(2026, 2, 1), "until": "2026-04-01"},
        {"metadata": {"ticket": 7}},
    ],
)
def test_filters_narrow_list_and_recall(client, project, narrowing):
    wanted = {"kind": "decision", "tags": ["db"], "session": "b", "speaker": "Ben", "metadata": {"ticket": 7}}
    turns = [
        {"text": "Backups run daily", "time": "2026-01-01"},
        {"text": "Backups go to tape", "time": "2026-03-01", **wanted},
    ]
    client.ingest(turns, project=project)
    assert texts(client.list(project=project, **narrowing)) == ["Backups go to tape"]
    hits = client.recall("backups", project=project, min_relevance=0, **narrowing).hits
    assert texts(hit.memory for hit in hits) == ["Backups go to tape"]


def test_a_misspelt_filter_is_an_error(client):
    with pytest.raises(TypeError, match="'tag'"):
        client.list(tag="db")


def test_a_repeated_request_id_writes_once(client, project):
    first = client.remember("Once.", project=project, request_id=project)
    again = client.remember("Once.", project=project, request_id=project)
    assert (again.outcome, again.memory.id) == ("created", first.memory.id)


def test_strings_are_cleaned(client, project):
    memory = client.remember("a\0b \ud83d", project=project, tags=["t\0"], metadata={"k\ud800": "v\0"}).memory
    assert (memory.text, memory.tags, dict(memory.metadata)) == ("ab \ufffd", ["t"], {"k\ufffd": "v"})


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.remember(" "),
        lambda client: client.remember("x" * 100_000_000),
        lambda client: client.remember("Fine", importance="high"),
        lambda client: client.remember("Fine", time="the other day"),
        lambda client: client.recall("fine", limit=10**12),
        lambda client: client.recall("fine", limit=0),
        lambda client: client.recall("x" * 5_000_000),
        lambda client: client.ingest([{"text": "x" * 5_000_000}]),
        lambda client: client.ingest([{"body": "No text key"}]),
        lambda client: client.ingest(["Not a dict"]),
        lambda client: client.get(),
    ],
)
def test_bad_input_is_an_invalid_argument(client, call):
    assert code_of(call, client) == Code.INVALID_ARGUMENT


def test_errors_are_readable_rpc_errors_that_cross_processes(client):
    with pytest.raises(grpc.RpcError) as raised:
        client.remember("Fine", kind="decison")
    error = pickle.loads(pickle.dumps(raised.value))
    assert "decision" in error.details()
    assert str(error) == f"{error.details()} (INVALID_ARGUMENT)"


def test_batches_are_bounded_by_count_and_size():
    assert [len(batch) for batch in batches({"text": "x"} for _ in range(1001))] == [500, 500, 1]
    assert [len(batch) for batch in batches({"text": "x" * 900_000} for _ in range(5))] == [2, 2, 1]


def test_ingest_sums_its_batches_and_list_follows_pages(client, project):
    turns = [{"id": number, "text": f"Turn {number}"} for number in range(620)]
    client.ingest(turns[:20], project=project)
    reply = client.ingest(iter([*turns, {"text": None}]), project=project)
    assert (reply.created, reply.duplicate, reply.rejected) == (600, 20, 1)
    assert [result.source_id for result in reply.results[:620]] == [str(number) for number in range(620)]
    assert len({memory.id for memory in client.list(project=project, page_size=250)}) == 620


def test_a_failed_ingest_says_how_much_was_committed(client, project):
    turns = [{"text": f"Turn {number}"} for number in range(510)] + [{"text": "Bad", "time": "never"}]
    with pytest.raises(ReverieError, match="500 turns were committed") as raised:
        client.ingest(turns, project=project)
    assert raised.value.committed == len(list(client.list(project=project))) == 500


def test_the_caller_s_own_exception_surfaces(client, project):
    def turns():
        yield {"text": "First"}
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        client.ingest(turns(), project=project)


def test_projects_are_renamed_and_merged(client, project):
    client.remember("One", project=project)
    client.remember("Two", project=f"{project}-old")
    assert client.rename_project(project, f"{project}-new").project.name == f"{project}-new"
    assert client.merge_projects(f"{project}-old", f"{project}-new").project.memories == 2
    assert [p.name for p in client.list_projects().projects if p.name.startswith(project)] == [
        f"{project}-new"
    ]


def test_an_address_needs_a_token_and_ignores_a_proxy(client, shared_home, silent_service, monkeypatch):
    status = client.status()
    monkeypatch.setenv("http_proxy", f"http://{silent_service.address}")
    monkeypatch.setenv("no_proxy", "")
    with Client(status.address, token=shared_home.token("agent")) as direct:
        assert direct.status().pid == status.pid
        assert direct.wait_indexed().complete
    assert code_of(direct.status) == Code.CANCELLED
    assert code_of(Client(status.address, token="wrong").status) == Code.UNAUTHENTICATED


def test_only_loopback_goes_without_tls():
    assert all(map(is_loopback, ["127.0.0.1:1", "localhost:1", "[::1]:1"]))
    assert not any(map(is_loopback, ["example.com:1", "127.0.0.1.example.com:1", "192.0.2.1:1", "[bad"]))


def test_both_clients_take_the_same_arguments():
    for name, method in inspect.getmembers(Client, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            twin = getattr(AsyncClient, name)
            assert inspect.signature(twin).parameters.keys() == inspect.signature(method).parameters.keys()


def test_the_async_client(shared_home, project):
    async def turns(failure=None):
        for number in range(3):
            yield {"id": number, "text": f"Turn {number}"}
        if failure:
            raise failure

    async def scenario():
        async with AsyncClient() as client:
            saved = await asyncio.gather(*(client.remember(f"Card {n}", project=project) for n in range(5)))
            assert (await client.ingest(turns(), project=project)).created == 3
            assert len([memory async for memory in client.list(project=project, page_size=3)]) == 8
            assert (await client.get(saved[0].memory.id)).text == "Card 0"
            with pytest.raises(KeyError):
                await client.ingest(turns(KeyError()), project=project)
            with pytest.raises(ReverieError, match="INVALID_ARGUMENT"):
                await client.recall("")

    asyncio.run(scenario())


class SilentService(admin_pb2_grpc.AdminServiceServicer):
    """Never answers Status, and notes when its caller gives up."""

    def __init__(self):
        self.called = threading.Event()
        self.abandoned = threading.Event()

    def Status(self, request, context):
        context.add_callback(self.abandoned.set)
        self.called.set()
        self.abandoned.wait(60)
        return admin_pb2.StatusResponse()


@pytest.fixture
def silent_service():
    service = SilentService()
    server = grpc.server(ThreadPoolExecutor(1))
    admin_pb2_grpc.add_AdminServiceServicer_to_server(service, server)
    service.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    yield service
    server.stop(None)
    service.abandoned.set()


def test_timeout_is_the_deadline(silent_service):
    assert code_of(Client(silent_service.address).status, timeout=0.1) == Code.DEADLINE_EXCEEDED


def test_cancelling_a_task_cancels_its_call(silent_service):
    async def scenario():
        async with AsyncClient(silent_service.address) as client:
            task = asyncio.create_task(client.status())
            assert await asyncio.to_thread(silent_service.called.wait, 30)
            task.cancel()
            assert await asyncio.to_thread(silent_service.abandoned.wait, 30)

    asyncio.run(scenario())
