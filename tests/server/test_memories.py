"""Remember, Ingest, Get, List, Update and Delete."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import grpc
import pytest

from reverie import Client
from reverie.v1 import memory_pb2, memory_pb2_grpc
from tests.server.running import notes, refused, texts


def test_every_field_comes_back_after_a_restart(service):
    when = datetime(2026, 3, 10, 14, 30, tzinfo=timezone(timedelta(hours=8)))
    saved = service.start().remember(
        "  我们选了 Postgres.\r\n",
        project="shop",
        title="Database",
        kind="Decision",
        tags=["db", "DB", " billing "],
        importance=5,
        time=when,
        source_id="adr-7",
        metadata={"ticket": "SHOP-1"},
        speaker="Ana",
    )
    assert (saved.committed, saved.outcome, list(saved.reasons)) == (True, "created", [])
    memory = service.start().get(saved.memory.id)
    assert memory == saved.memory
    assert (memory.text, memory.kind, list(memory.tags)) == (
        "  我们选了 Postgres.\r\n",
        "decision",
        ["db", "billing"],
    )
    assert (memory.time, memory.project, memory.origin) == ("2026-03-10T14:30:00+08:00", "shop", "human")
    assert (memory.importance, dict(memory.metadata)) == (5, {"ticket": "SHOP-1"})


def test_a_time_without_a_zone_is_read_in_the_callers(plain):
    assert (
        plain.remember("x", time="2026-07-01 09:00", tz="europe/paris").memory.time
        == "2026-07-01T09:00:00+02:00"
    )


def test_a_retry_changes_nothing_even_after_a_restart(service):
    first = service.start().remember("Deploys are on Tuesday.", request_id="r1")
    client = service.start()
    with ThreadPoolExecutor(4) as pool:
        again = list(
            pool.map(lambda _: client.remember("Deploys are on Tuesday.", request_id="r1"), range(4))
        )
    assert again == [first] * 4
    with refused("INVALID_ARGUMENT", "request_id"):
        client.remember("Something else.", request_id="r1")
    assert client.status().memories == 1


def test_retried_updates_and_erasures_get_their_first_answer(plain):
    memory = plain.remember("one").memory
    replies = [plain.update(memory.id, text="two", etag=memory.etag, request_id="u") for _ in range(2)]
    assert replies[0] == replies[1]
    assert [plain.delete(memory.id, erase=True, request_id="d").state for _ in range(2)] == ["erased"] * 2


def test_source_ids_get_replace_and_delete(plain):
    first = plain.remember("Port is 80.", project="a", source_id="port", time="2026-01-01T00:00Z")
    plain.remember("Another project's.", project="b", source_id="port")
    assert plain.remember("Port is 80.", project="a", source_id="port").outcome == "duplicate"
    second = plain.remember("Port is 8443.", project="a", source_id="port")
    assert (second.outcome, second.memory.id, second.memory.time) == (
        "merged",
        first.memory.id,
        first.memory.time,
    )
    assert plain.get(source_id="port", project="a").text == "Port is 8443."
    assert texts(plain.recall("port 80", project="a", min_relevance=0)) == ["Port is 8443."]
    plain.delete(source_id="port", project="a")
    assert list(plain.list(project="a")) == []
    assert plain.remember("Port is 9.", project="a", source_id="port").committed
    assert plain.get(source_id="port", project="b").text == "Another project's."


def test_a_source_id_of_two_sessions_needs_the_session(plain):
    plain.ingest([{"id": "1", "text": name, "session": name} for name in ("monday", "tuesday")], project="p")
    with refused("INVALID_ARGUMENT", "session"):
        plain.get(source_id="1", project="p")
    assert plain.get(source_id="1", project="p", session="tuesday").text == "tuesday"


def test_ingest_reports_each_turn_and_adds_nothing_twice(plain):
    turns = [{"id": n, "text": text, "session": "s"} for n, text in enumerate(["hi", " ", "hi", "bye"])]
    first = plain.ingest([*turns, turns[0]], project="p")
    assert [result.outcome for result in first.results] == [
        "created",
        "rejected",
        "created",
        "created",
        "duplicate",
    ]
    plain.delete(source_id=3, project="p", erase=True)
    again = plain.ingest([*turns, {"id": 4, "text": "later", "session": "s"}], project="p")
    assert (again.created, again.duplicate, again.rejected) == (1, 2, 2)
    assert sorted((m.position, m.text) for m in plain.list(project="p")) == [
        (0, "hi"),
        (1, "hi"),
        (3, "later"),
    ]


def test_ingest_answers_each_request_of_a_stream(service, plain):
    requests = [memory_pb2.IngestRequest(turns=[memory_pb2.Turn(text=text)]) for text in ("a", "b", "c")]
    requests[2].turns.add(text="d", time="soon")
    with grpc.insecure_channel(service.running.address) as channel:
        token = [("authorization", f"Bearer {service.home.token('agent')}")]
        replies = memory_pb2_grpc.MemoryServiceStub(channel).Ingest(iter(requests), metadata=token)
        assert [next(replies).created, next(replies).created] == [1, 1]
        with refused("INVALID_ARGUMENT", "turn 2", "soon"):
            next(replies)
    assert sorted(memory.text for memory in plain.list()) == ["a", "b"]


def test_pages_hold_each_memory_once_while_others_write(plain):
    plain.ingest([note | {"time": f"2026-01-0{1 + n % 3}"} for n, note in enumerate(notes(25))])
    seen = []
    for memory in plain.list(page_size=4):
        seen.append(memory)
        plain.remember("newer")
        plain.update(memory.id, title="seen")
    assert sorted(memory.source_id for memory in seen) == sorted(note["id"] for note in notes(25))
    assert [memory.time for memory in seen] == sorted((memory.time for memory in seen), reverse=True)


def test_a_page_of_long_memories_fits_a_default_grpc_client(service, plain):
    for number in range(5):
        plain.remember(f"{number} " * 500_000)
    with grpc.insecure_channel(service.running.address) as channel:
        token = [("authorization", f"Bearer {service.home.token('agent')}")]
        page = memory_pb2_grpc.MemoryServiceStub(channel).List(memory_pb2.ListRequest(), metadata=token)
    assert (len(page.memories), page.total_size) == (3, 5)
    assert len(list(plain.list())) == 5


def test_update_changes_only_the_masked_fields_and_checks_the_etag(plain):
    old = plain.remember("The wiki is on heron.", title="Wiki", tags=["infra"]).memory
    new = plain.update(old.id, text="The wiki is on osprey.", tags=[], etag=old.etag).memory
    assert (new.title, list(new.tags), new.time) == ("Wiki", [], old.time)
    with refused("ABORTED"):
        plain.update(old.id, title="Lost edit", etag=old.etag)
    with refused("ABORTED"):
        plain.delete(old.id, etag=old.etag)
    assert texts(plain.recall("heron", min_relevance=0)) == []
    assert texts(plain.recall("osprey")) == [new.text]


def test_deleted_memories_leave_list_and_recall_for_good(service):
    client = service.start(embedder="auto")
    ids = [client.remember(f"The marmot burrow number {n} is deep.").memory.id for n in range(3)]
    assert client.recall("marmot").hits
    for memory_id in ids:
        client.delete(memory_id)
    for _ in range(2):
        assert texts(client.recall("marmot", min_relevance=0)) == list(client.list()) == []
        client.wait_indexed()
        assert texts(client.recall("marmot", min_relevance=0)) == []
        client = service.start(embedder="auto")
    assert len(list(client.list(state="trashed"))) == 3
    with refused("FAILED_PRECONDITION", "trashed"):
        client.update(ids[0], text="again")


def test_erasing_leaves_no_bytes_of_any_revision(service, plain):
    made = plain.ingest(
        {"text": f"keep{n}x " * (1 + n % 40) if n % 3 else f"gone{n}x " * (1 + n % 900)} for n in range(900)
    )
    plain.update(made.results[0].id, text="gone-too", title="gone-title", metadata={"gone": "gone"})
    for result in made.results[::3]:
        plain.delete(result.id, erase=True)
    stored = b"".join(path.read_bytes() for path in service.home.path.iterdir())
    assert b"gone" not in stored
    assert b"keep899x" in stored
    with refused("NOT_FOUND"):
        plain.get(made.results[0].id)


BAD_INPUT = [
    (lambda c: c.remember(" \n\0"), "INVALID_ARGUMENT", "empty"),
    (lambda c: c.remember("é" * (2**19 + 1)), "INVALID_ARGUMENT", "limit"),
    (
        lambda c: c.remember("x", kind="desicion", project="new"),
        "INVALID_ARGUMENT",
        "did you mean 'decision'",
    ),
    (lambda c: c.remember("x", time="2026-02-30"), "INVALID_ARGUMENT", "not a time"),
    (lambda c: c.remember("x", time="03/04/2026"), "INVALID_ARGUMENT", "YYYY-MM-DD"),
    (lambda c: c.remember("x", importance=0), "INVALID_ARGUMENT", "importance"),
    (lambda c: c.remember("x", tz="../etc/passwd"), "INVALID_ARGUMENT", "tz"),
    (lambda c: c.remember("x", tags=["t" * 201]), "INVALID_ARGUMENT", "tag"),
    (lambda c: c.remember("x", project=" "), "INVALID_ARGUMENT", "project"),
    (lambda c: c.ingest([{"text": "a"}, {"id": "t9", "text": "b", "kind": "?"}]), "INVALID_ARGUMENT", "t9"),
    (lambda c: c.get("nothing"), "NOT_FOUND", "nothing"),
    (lambda c: c.delete("x" * 50_000), "INVALID_ARGUMENT", "limit"),
    (lambda c: c.update("nothing", text="x"), "NOT_FOUND", "nothing"),
    (lambda c: c.recall(""), "INVALID_ARGUMENT", "empty"),
    (lambda c: c.recall("q" * (2**16 + 1)), "INVALID_ARGUMENT", "limit"),
    (lambda c: c.recall("q", limit=0), "INVALID_ARGUMENT", "limit"),
    (lambda c: c.recall("q", effort="max"), "INVALID_ARGUMENT", "deep"),
    (lambda c: c.recall("q", min_relevance=float("nan")), "INVALID_ARGUMENT", "min_relevance"),
    (lambda c: c.recall("q", now="0001-01-01"), "INVALID_ARGUMENT", "now"),
    (lambda c: c.recall("q", kinds=["note"]), "INVALID_ARGUMENT", "kind"),
    (lambda c: list(c.list(state="erased")), "INVALID_ARGUMENT", "state"),
    (lambda c: list(c.list(page_size=0)), "INVALID_ARGUMENT", "page_size"),
]


@pytest.mark.parametrize(("call", "code", "word"), BAD_INPUT)
def test_bad_input_is_refused_and_changes_nothing(service, plain, call, code, word):
    before = service.running.store.position(1)
    with refused(code, word):
        call(plain)
    assert service.running.store.position(1) == before


def test_nul_and_lone_surrogates_are_cleaned(service, plain):
    assert plain.remember("a\0b \ud83d c").memory.text == "ab \ufffd c"
    with grpc.insecure_channel(service.running.address) as channel:
        token = [("authorization", f"Bearer {service.home.token('agent')}")]
        reply = memory_pb2_grpc.MemoryServiceStub(channel).Remember(
            memory_pb2.RememberRequest(text="a\0b"), metadata=token
        )
    assert (reply.memory.text, list(reply.reasons)) == ("ab", ["removed NUL characters"])


def test_tokens(service, plain):
    memory = service.connect("agent").remember("by an agent").memory
    assert (memory.author, memory.origin) == ("agent", "agent")
    with refused("PERMISSION_DENIED", "owner"):
        service.connect("agent").delete(memory.id, erase=True)
    for token in (None, "rvr_owner_guess"):
        with refused("UNAUTHENTICATED"):
            Client(service.running.address, token=token).status()
    old = service.home.token("owner")
    assert old.encode() not in service.home.database.read_bytes()
    assert service.home.token_file("owner").stat().st_mode & 0o077 == 0

    service.home.token_file("owner").unlink()
    assert service.start().status().memories == 1
    with refused("UNAUTHENTICATED"):
        Client(service.running.address, token=old).status()
