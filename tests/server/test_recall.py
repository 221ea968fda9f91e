import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.server.running import notes, texts

CHAT = [
    ("Ana", "Morning! How was the trip?"),
    ("Ben", "Good, thanks. We stayed in a cabin by the lake."),
    ("Ana", "Which message queue did you end up picking for the orders service?"),
    ("Ben", "NATS, in the end. It was the simplest to run."),
    ("Ana", "My dog ate a sock again, so I spent the evening at the vet."),
    ("Ben", "Oh no. I fixed parseInvoiceDate in src/billing/dates.py, it was the cause of SHOP-4312."),
    ("Ana", "Nice. The invoice date parser on the billing page is a different one, though."),
    ("Ben", "I bought a second-hand cello on Saturday."),
]


@pytest.fixture
def chat(full):
    turns = [{"id": n, "speaker": who, "text": text, "session": "s"} for n, (who, text) in enumerate(CHAT)]
    full.ingest(turns + notes(60))
    assert full.wait_indexed().complete
    return full


@pytest.mark.parametrize("effort", ["fast", "normal", "deep"])
def test_each_channel_finds_what_the_others_cannot(chat, effort):
    for query, turn in {
        "pet swallowed some clothing": 4,
        "parseInvoiceDate": 5,
        "billing/dates.py": 5,
        "shop-4312": 5,
        '"invoice date parser"': 6,
        "what did Ben buy?": 7,
    }.items():
        found = chat.recall(query, effort=effort, min_relevance=0)
        assert (texts(found)[0], found.degraded) == (CHAT[turn][1], []), query
        relevances = [hit.relevance for hit in found.hits]
        assert relevances == sorted(relevances, reverse=True)


def test_an_answer_is_found_by_the_question_before_it(chat):
    assert CHAT[3][1] in texts(chat.recall("message queue for orders", limit=2))


def test_explain_shows_each_channels_part(chat):
    found = chat.recall("parseInvoiceDate bug", explain=True, effort="deep", min_relevance=0)
    why = found.hits[0].explanation
    assert {"keyword", "bm25", "vector"} <= set(why.channels)
    assert all(why.contributions[name] > 0 for name in ("keyword", "bm25", "vector", "cross_encoder"))
    assert set(why.signals) == {"bm25", "coverage", "similarity", "cross_encoder"}
    assert {"embedding", "rerank"} <= set(found.timings)
    assert (
        "cross_encoder" not in chat.recall("cello", explain=True, effort="fast").hits[0].explanation.signals
    )


def test_a_write_is_found_by_keyword_at_once(full):
    for number in range(20):
        saved = full.remember(f"Ticket ZX-{number}90 is about printing.")
        assert full.recall(f"ZX-{number}90", effort="fast").hits[0].memory.id == saved.memory.id


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"kind": "mistake"}, {"kinds": ["mistake", "goal"]}),
        ({"tags": ["Ops", "x"]}, {"tags": ["ops", "X"]}),
        ({"session": "rare"}, {"session": "rare"}),
        ({"speaker": "Cy"}, {"speaker": "cy"}),
        ({"metadata": {"env": "prod"}}, {"metadata": {"env": "prod"}}),
        ({"time": "2020-05-05T12:00Z"}, {"since": "2020-05-05T12:00Z", "until": "2020-05-06"}),
        ({}, {"author": "agent"}),
    ],
)
def test_filters_apply_before_any_top_k(service, full, fields, wanted):
    full.ingest(note | {"tags": ["ops"], "metadata": {"env": "test"}} for note in notes(150))
    target = service.connect("agent").remember("Somebody once mentioned a database.", **fields).memory
    full.wait_indexed()
    found = full.recall("backups job database", limit=3, min_relevance=0, **wanted)
    assert (
        [hit.memory.id for hit in found.hits] == [memory.id for memory in full.list(**wanted)] == [target.id]
    )


def test_all_of_a_long_text_is_searchable_and_the_snippet_is_the_match(full):
    filler = " ".join(note["text"] for note in notes(200))
    needle = "The spare key is under the blue flowerpot."
    full.remember(f"{filler} {needle} {filler} Its last word is zygomorphic.")
    full.ingest(notes(30))
    full.wait_indexed()
    for query, expected in (
        ("flowerpots", needle),
        ("where are the extra keys kept?", needle),
        ("zygomorphic", "zygomorphic"),
    ):
        snippets = [hit.snippet for hit in full.recall(query, min_relevance=0, limit=1).hits]
        assert expected in snippets[0], query
        assert len(snippets[0]) <= 640


def test_one_long_memory_does_not_crowd_out_the_rest(plain):
    plain.remember("walrus walrus walrus. " * 20_000)
    plain.ingest({"text": f"A walrus was seen near buoy {n}, among other things."} for n in range(9))
    assert len(plain.recall("walrus", min_relevance=0).hits) == 10


def test_a_card_does_not_lose_to_turns_for_lack_of_neighbours(chat):
    card = "We picked Kafka as the message queue for the payments service."
    chat.remember(card, kind="decision")
    chat.wait_indexed()
    assert texts(chat.recall("which message queue does payments use?", effort="fast"))[0] == card


def test_titles_and_tags_are_searched(plain):
    plain.ingest(notes(20))
    titled = plain.remember("Ask Ana first.", title="Release checklist").memory
    tagged = plain.remember("Never on a Friday.", tags=["deployment"]).memory
    assert plain.recall("release checklist").hits[0].memory == titled
    assert plain.recall("deployment").hits[0].memory == tagged


PIECES = """" AND * ( c++ what's - May 30 2026 last 上个月 31日 ago 999 years to %s""".split()  # noqa: SIM905


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(min_size=1, max_size=40) | st.lists(st.sampled_from(PIECES), min_size=1).map(" ".join))
def test_no_query_is_syntax(plain, text):
    if text.replace("\0", "").strip().strip("\ufeff\u200b"):
        saved = plain.remember(f"{text} anchor")
        found = plain.recall(f"{text} anchor", limit=1000, min_relevance=0)
        assert saved.memory.id in [each for hit in found.hits for each in (hit.memory.id, *hit.duplicates)]
        plain.recall(text)


def test_the_readmes_card_is_found_among_the_example_conversation(full):
    example = Path(__file__).parents[2] / "examples" / "conversation.jsonl"
    full.remember("We chose Postgres for billing.")
    full.ingest(map(json.loads, example.read_text("utf-8").splitlines()))
    full.wait_indexed()
    assert "We chose Postgres for billing." in texts(full.recall("which database?"))
