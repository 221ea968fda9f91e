"""Silence for unrelated questions, and the uses of a hit."""

import pytest

from tests.server.running import notes, refused, texts

THREE = ["We chose Postgres for billing.", "My dog ate a sock.", "The wiki is on port 8443, see OPS-7."]


@pytest.mark.parametrize(
    ("models", "effort"), [("auto", "fast"), ("auto", "normal"), ("auto", "deep"), ("none", "fast")]
)
@pytest.mark.parametrize("others", [0, 100])
def test_an_unrelated_question_gets_nothing_and_a_related_one_its_answer(service, models, effort, others):
    client = service.start(embedder=models, reranker=models)
    for text in THREE:
        client.remember(text)
    client.ingest(notes(others))
    client.wait_indexed()
    for query in ("how do I tune a cello?", "who won the 1998 world cup?", "XK-93", "thanks, continue"):
        assert texts(client.recall(query, effort=effort)) == [], query
    for query, answer in (("what did we choose for billing?", 0), ("dog", 1), ("8443", 2), ("ops-7", 2)):
        assert texts(client.recall(query, effort=effort))[0] == THREE[answer], query


def test_a_store_of_three_answers_a_question_that_shares_no_word(full):
    for text in THREE:
        full.remember(text)
    full.wait_indexed()
    assert texts(full.recall("which database?"))[0] == THREE[0]
    assert THREE[1] not in texts(full.recall("which database?"))
    assert texts(full.recall("what did the puppy swallow?")) == THREE[1:2]


def test_feedback_moves_a_hit_for_similar_questions_only_and_lasts(service, plain):
    for text in (
        "Deploy the shop with the release script.",
        "Deploy from the main branch, after the shop tests pass.",
    ):
        plain.remember(text)
    first, second = (hit.memory for hit in plain.recall("how do we deploy the shop?").hits)
    other_question = texts(plain.recall("release script tests", min_relevance=0))
    plain.feedback(second.id, "how do we deploy the shop?", useful=True)

    client = service.start()
    assert texts(client.recall("deploying the shop")) == [second.text, first.text]
    assert texts(client.recall("release script tests", min_relevance=0)) == other_question
    client.feedback(second.id, "how do we deploy the shop?", useful=False)
    assert texts(client.recall("deploying the shop"))[0] == first.text
    with refused("NOT_FOUND"):
        client.feedback("nothing", "a question", useful=True)


def test_erasing_a_memory_erases_the_questions_voted_on(service, plain):
    memory = plain.remember("Some text.").memory
    plain.feedback(memory.id, "a question about marmots", useful=True)
    plain.delete(memory.id, erase=True)
    assert b"marmots" not in b"".join(path.read_bytes() for path in service.home.path.iterdir())


def test_near_duplicates_collapse_and_others_take_their_places(plain):
    repeats = ["We deploy on Fridays.", "we deploy on fridays", "Remember: we always deploy on Fridays!"]
    different = ["We never deploy on Fridays.", "We deploy on Fridays at 4.", "We deploy on Fridays at 5."]
    ids = [plain.remember(text).memory.id for text in repeats + different]
    hits = plain.recall("deploy Fridays", limit=5).hits
    assert len(hits) == 4
    [folded] = [hit for hit in hits if hit.memory.text in repeats]
    assert {folded.memory.id, *folded.duplicates} == set(ids[:3])


def test_a_hit_widens_to_the_visible_turns_of_its_session(plain):
    turns = [
        {"id": n, "text": f"turn {word}", "session": "a", "speaker": "AB"[n % 2]}
        for n, word in enumerate(["zero", "one", "two", "three", "four"])
    ]
    plain.ingest([*turns, {"text": "elsewhere", "session": "b"}])
    plain.delete(source_id=2)
    hit = plain.recall("three", neighbours=2, speaker="B").hits[0]
    assert [[turn.text for turn in side] for side in (hit.before, hit.after)] == [
        ["turn zero", "turn one"],
        ["turn four"],
    ]
    widened = plain.widen(hit.memory.id, 1)
    assert [turn.text for turn in (*widened.before, *widened.after)] == ["turn one", "turn four"]
    with refused("INVALID_ARGUMENT", "neighbours"):
        plain.recall("three", neighbours=21)
