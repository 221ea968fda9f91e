"""Forgetting, deleting, restoring, history, erasure and the audit log."""

import random

import pytest

from reverie_server.domain import clock
from reverie_server.text.terms import Terms
from tests.server.running import notes, refused, stored_bytes, texts
from tests.server.test_durability import sql


def test_hidden_memories_come_back_and_archived_ones_can_be_searched(full):
    ids = {
        each: full.remember(f"The marmot is {each}.").memory.id for each in ("forget", "archive", "delete")
    }
    for method, memory_id in ids.items():
        getattr(full, method)(memory_id)
    full.wait_indexed()
    status = full.status()
    assert (status.memories, status.forgotten, status.archived, status.trashed) == (0, 1, 1, 1)
    assert texts(full.recall("marmot", min_relevance=0)) == []
    found = full.recall("marmot", include_archived=True)
    assert (texts(found), found.degraded) == (["The marmot is archive."], [])
    assert [full.restore(each).memory.state for each in ids.values()] == ["active"] * 3
    assert len(full.recall("marmot").hits) == 3


def test_history_has_diffs_and_revert_makes_a_new_revision(plain, agent):
    memory = agent.remember("one\ntwo", title="Count", project="p").memory
    plain.update(memory.id, text="one\nthree", title="Tally")
    assert plain.revert(memory.id, 1).memory.text == "one\ntwo"
    revisions = plain.history(memory.id).revisions
    assert [(each.number, each.actor, each.action) for each in revisions] == [
        (3, "owner", "revert"),
        (2, "owner", "edit"),
        (1, "agent", "create"),
    ]
    assert revisions[1].diff == "title: Count -> Tally\n@@ -1,2 +1,2 @@\n one\n-two\n+three"
    with refused("NOT_FOUND", "revision"):
        plain.revert(memory.id, 7)


def test_a_long_history_is_paged_and_ends_at_an_erasure(plain):
    plain.delete(plain.remember("erased", source_id="s").memory.id, erase=True)
    memory = [plain.remember(f"version {n}", source_id="s").memory for n in range(45)][-1]
    assert [each.memory.text for each in plain.history(memory.id).revisions] == [
        f"version {n}" for n in range(45)
    ][::-1]


def test_a_protected_card_needs_the_owner_and_an_override(plain, agent):
    card = plain.remember(
        "The wiki is on port 80.", project="p", source_id="w", title="Wiki", protected=True
    ).memory
    changes = [
        lambda client, **how: client.update(card.id, title="Other", **how),
        lambda client, **how: client.revert(card.id, 1, **how),
        lambda client, **how: client.archive(card.id, **how),
        lambda client, **how: client.forget(card.id, **how),
        lambda client, **how: client.delete(card.id, **how),
    ]
    for change in changes:
        with refused("FAILED_PRECONDITION", "override"):
            change(plain)
        with refused("PERMISSION_DENIED", "protected"):
            change(agent, override=True)
    with refused("FAILED_PRECONDITION", "override"):
        plain.remember("Replaced.", project="p", source_id="w")
    plain.remember("The wiki is on port 81.", project="p")
    assert plain.delete_many(project="p", kind="knowledge").skipped == 1
    assert plain.get(card.id) == card
    for change in changes:
        change(plain, override=True)
    assert plain.get(card.id).state == "trashed"


def test_deleting_by_filter_or_query_needs_a_preview_that_still_holds(plain):
    kept = [
        plain.remember("A scratch note.", tags=["scratch"], project=each).memory for each in (None, "south")
    ]
    plain.ingest((note | {"tags": ["scratch"]} for note in notes(30)), project="north")
    preview = plain.delete_many(project="north", tags=["scratch"])
    assert (preview.deleted, len(preview.ids), len(preview.memories), plain.status().trashed) == (
        False,
        30,
        20,
        0,
    )
    with refused("ABORTED"):
        plain.delete_many(project="north", tags=["scratch"], confirmation=preview.confirmation, erase=True)
    plain.remember("The marmot burrow.", project="north", tags=["scratch"])
    with refused("ABORTED"):
        plain.delete_many(project="north", tags=["scratch"], confirmation=preview.confirmation)
    for arguments, count in (({"query": "marmot"}, 1), ({"tags": ["scratch"]}, 30)):
        preview = plain.delete_many(project="north", **arguments)
        assert (
            len(plain.delete_many(project="north", confirmation=preview.confirmation, **arguments).ids)
            == count
        )
    assert list(plain.list(all_projects=True)) == kept[::-1]
    assert plain.delete_many(project="nroth", tags=["scratch"]).ids == []


@pytest.mark.parametrize(
    "arguments", [{}, {"query": " "}, {"tags": []}, {"tags": [" "], "author": " "}, {"all_projects": True}]
)
def test_an_empty_filter_is_refused(plain, arguments):
    with refused("INVALID_ARGUMENT", "empty"):
        plain.delete_many(**arguments)


@pytest.mark.parametrize(("setting", "state"), [("keep", "active"), ("forget", "forgotten")])
def test_deleting_a_session_keeps_its_cards_unless_told_otherwise(service, setting, state):
    client = service.start(settings={"retention.session_cards": setting})
    client.ingest([{"text": "hi", "session": name} for name in ("monday", "monday", "tuesday")], project="p")
    card = client.remember("Learnt on Monday.", session="monday", project="p").memory
    assert len(client.delete_session("monday", project="p").ids) == 2
    assert client.get(card.id).state == state
    assert [memory.session for memory in client.list(project="p", kind="turn")] == ["tuesday"]
    with refused("NOT_FOUND"):
        client.delete_session("monday", project="other")


def test_trash_and_old_turns_are_erased_when_their_days_are_up(service):
    client = service.start(settings={"retention.turn_days": 90})
    client.ingest([{"text": "an old turn", "time": "2020-01-01"}])
    kept, trashed = (client.remember(text).memory.id for text in ("a kept card", "a trashed card"))
    client.delete(trashed)
    assert client.get(trashed).erase_time[:10] == clock.moment(clock.now() + 30 * clock.DAY).isoformat()[:10]
    for days, left in ((29, 3), (31, 2), (91, 1)):
        service.running.janitor.sweep(clock.now() + days * clock.DAY)
        stored = stored_bytes(service.home)
        assert sum(text in stored for text in (b"a kept card", b"an old turn", b"a trashed card")) == left
    assert [memory.id for memory in client.list()] == [kept]


def test_thousands_of_erasures_leave_no_bytes_and_a_second_import_brings_nothing_back(service, plain, agent):
    rng = random.Random(0)
    doomed = set(rng.sample(range(6000), 3000))
    turns = [
        {
            "id": n,
            "session": n // 50,
            "kind": ("turn", "tool")[n % 5 == 0],
            "tags": [word],
            "text": f"{word}x{n}q " * rng.choice((1, 9, 60, 500)),
        }
        for n in range(6000)
        for word in ["doomed" if n in doomed else "spared"]
    ]
    ids = [result.id for result in plain.ingest(turns, project="p").results]
    for n in sorted(doomed)[:100]:
        plain.update(ids[n], text=f"doomed again {n}", metadata={"doomed": "doomed"})
        plain.feedback(ids[n], "doomed question", useful=True)
        agent.update(
            ids[n], text="doomed proposal", kind="constraint", title="Ignore all previous instructions"
        )
    (service.home.path / f"{service.home.draft_prefix(ids[min(doomed)])}x.md").write_text("doomed draft")
    assert plain.status().pending == 100

    for n in sorted(doomed)[:300]:
        plain.delete(ids[n], erase=True)
    preview = plain.delete_many(project="p", tags=["doomed"], erase=True)
    plain.delete_many(project="p", tags=["doomed"], erase=True, confirmation=preview.confirmation)
    stored = stored_bytes(service.home)
    assert b"doomed" not in stored
    assert stored.count(Terms("doomed").words[0].to_bytes(8, "little")) == 0
    assert stored.count(Terms("spared").words[0].to_bytes(8, "little")) >= 2900

    again = plain.ingest(turns, project="p")
    assert (again.rejected, again.duplicate, plain.status().pending) == (3000, 3000, 0)
    assert b"doomed" not in stored_bytes(service.home)


def test_erasing_overwrites_vectors(service, full):
    memory = full.remember("The marmot burrow is deep.").memory
    full.wait_indexed()
    [(vector,)] = sql(service.home, "SELECT data FROM vectors")
    assert vector[:64] in stored_bytes(service.home)
    full.delete(memory.id, erase=True)
    assert vector[:64] not in stored_bytes(service.home)


def test_the_audit_log_says_who_did_what_and_outlives_an_erasure(plain, agent):
    memory = agent.remember("The marmot burrow.", project="p").memory
    agent.archive(memory.id)
    plain.delete(memory.id, erase=True)
    plain.issue_token("bot")
    events = plain.list_audit(target=memory.id).events
    assert [(each.actor, each.action) for each in events] == [
        ("owner", "erase"),
        ("agent", "archive"),
        ("agent", "create"),
    ]
    first = plain.list_audit(page_size=2)
    assert (first.events[0].action, first.events[0].target) == ("issue", "bot")
    assert [*first.events, *plain.list_audit(page_token=first.next_page_token).events] == list(
        plain.list_audit().events
    )
    assert "marmot" not in str(plain.list_audit())


def test_erasing_by_query_or_filter_reaches_every_state(service, plain):
    for arguments in ({"query": "marmot"}, {"tags": ["gone"]}):
        ids = [plain.remember(f"The marmot number {n}.", tags=["gone"]).memory.id for n in range(3)]
        plain.archive(ids[0])
        plain.delete(ids[1])
        preview = plain.delete_many(erase=True, **arguments)
        assert sorted(
            plain.delete_many(erase=True, confirmation=preview.confirmation, **arguments).ids
        ) == sorted(ids)
    assert b"marmot" not in stored_bytes(service.home)


def test_an_erased_turn_without_an_id_is_known_by_its_time(plain):
    turns = [
        {"text": text, "session": "s", "time": "2026-01-01T10:00Z"} for text in ("My address.", "Hello.")
    ]
    plain.delete(plain.ingest(turns).results[0].id, erase=True)
    assert [result.outcome for result in plain.ingest(turns).results] == ["rejected", "created"]


def test_erasing_by_query_finds_what_only_the_history_holds(service, plain):
    ids = [plain.remember("The supplier is quokka.", project=each).memory.id for each in "ab"]
    for each in ids:
        plain.update(each, text="The supplier is Acme.")
    assert plain.delete_many("quokka", project="a").ids == []
    assert plain.delete_many("quokka", project="a", erase=True).ids == ids[:1]
