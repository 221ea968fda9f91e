"""Questions that name a time or a session."""

import pytest

from tests.server.running import texts

SESSIONS = {
    ("setup", "2026-06-01T10"): [
        "Hi there!",
        "Let's set up the Postgres schema for invoices and payments.",
        "I created the invoices table with a foreign key to customers.",
        "Thanks, bye.",
    ],
    ("crash", "2026-06-12T23"): [
        "Good morning!",
        "The importer crashes with a KeyError whenever a CSV row has an empty currency column.",
        "The cause was a missing default; the importer now falls back to EUR for such rows.",
        "Also, lunch is at the noodle place around the corner.",
        "Great, thanks!",
    ],
    ("cache", "2026-06-16T09"): [
        "Hey, good to see you.",
        "ok",
        "We should cache the product catalogue in Redis, since the listing page is slow.",
        "The Redis cache for the catalogue expires after ten minutes, and the listing page is fast.",
        "Perfect, see you tomorrow.",
    ],
    ("running", "2026-06-17T14"): ["Hello again.", "Please rename the shipping module to delivery."],
}
NOW = "2026-06-17T15:00:00Z"
SETUP, CRASH, CACHE, RUNNING = SESSIONS.values()


@pytest.fixture(params=["none", "auto"])
def ask(service, request):
    client = service.start(embedder=request.param, reranker=request.param)
    for (session, hour), turns in reversed(SESSIONS.items()):
        turns = [
            {"text": text, "session": session, "time": f"{hour}:{n:02}Z"} for n, text in enumerate(turns)
        ]
        client.ingest(turns, project="shop")
    client.ingest(
        [{"text": "A newer chat about gardens.", "session": "x", "time": "2026-06-17T14:30Z"}],
        project="other",
    )
    client.wait_indexed()

    def ask(query, **options):
        return client.recall(query, **{"project": "shop", "now": NOW, "current_session": "running"} | options)

    ask.client = client
    return ask


def test_time_alone_returns_the_period_in_order_and_says_how_it_was_read(ask):
    found = ask("What did we do on Friday?")
    assert (texts(found), found.shape) == (CRASH, "period")
    [reading] = found.times
    assert (reading.text, reading.start_time) == ("Friday", "2026-06-12T00:00:00+00:00")
    assert texts(ask("昨天我们聊了什么？")) == texts(ask("summarize yesterday at 9am")) == CACHE
    assert texts(ask("what did we discuss before last week?")) == SETUP
    assert texts(ask("what did we discuss in April?")) == []


def test_days_are_the_callers(ask):
    assert texts(ask("what did we do on Friday?", tz="Asia/Shanghai")) == []
    assert texts(ask("what did we do on Saturday?", tz="Asia/Shanghai")) == CRASH


def test_a_period_beyond_the_limit_gives_its_most_telling_memories(ask):
    found = texts(ask("what did we talk about this month?", limit=4))
    sessions = [next(n for n, turns in enumerate(SESSIONS.values()) if text in turns[1:4]) for text in found]
    assert sessions == sorted(sessions)
    assert len(set(sessions)) >= 3
    assert all(len(text) > 30 for text in found)


def test_sessions_are_counted_without_the_callers_own_or_another_projects(ask):
    found = ask("what did we discuss last time?")
    assert (texts(found), found.times[0].sessions) == (CACHE, ["cache"])
    assert texts(ask("what did we discuss last time?", current_session=None)) == RUNNING
    assert texts(ask("what did we cover in our first chat?")) == texts(ask("three sessions ago")) == SETUP
    assert texts(ask("上上次聊了什么")) == CRASH
    assert texts(ask("what did we discuss last time?", now="2026-06-05T00:00Z")) == SETUP
    nothing = ask("what did we do nine sessions ago?")
    assert (texts(nothing), nothing.times[0].start_time) == ([], "")


@pytest.mark.parametrize(
    "query",
    ["that thing from last time", "上次那个事", "what were we working on?", "where did we leave off?"],
)
def test_a_vague_reference_leads_with_what_the_session_was_about(ask, query):
    found = ask(query)
    assert found.shape == "vague"
    assert set(texts(found)[:2]) == set(CACHE[2:4])
    assert "ok" not in texts(found)


def test_the_bug_from_the_other_day(ask):
    assert texts(ask("the bug we hit the other day"))[0] in CRASH[1:3]
    assert texts(ask("the bug we hit the other day", now="2026-08-01T00:00Z"))[0] in CRASH[1:3]


def test_time_and_topic_favours_the_period_but_forgives_a_wrong_date(ask):
    ask.client.remember(
        "The invoices table needs an index on due dates.", project="shop", time="2026-06-16T18:00Z"
    )
    ask.client.wait_indexed()
    assert "index" in texts(ask("what did we say about the invoices table yesterday?"))[0]
    assert texts(ask("what did we say about the invoices table on June 1?"))[0] in SETUP
    found = ask("what did we say about the importer and its currency column yesterday?")
    assert (found.shape, texts(found)[0]) == ("topic_and_time", CRASH[1])
    assert texts(ask("what did we say about tuning a cello yesterday?")) == []


def test_a_memory_is_found_by_the_day_it_means(plain):
    expired = "We renewed it today, as the certificate expired two days ago."
    plain.remember(expired, time="2021-03-10T09:00Z")
    plain.remember("The licence expired two days ago.", time="2021-05-10T09:00Z")
    assert texts(plain.recall("what happened on 8 March 2021?", tz="UTC")) == [expired]
    assert texts(plain.recall("what expired on March 8, 2021?", tz="UTC"))[0] == expired
    assert texts(plain.recall("what did we talk about on 8 March 2021?", tz="UTC")) == []


def test_without_sessions_last_time_is_the_last_day(plain):
    for text, day in (("The schema has a customers table.", 1), ("Redis caches the catalogue.", 5)):
        plain.remember(text, time=f"2026-06-0{day}T12:00Z")
    assert texts(plain.recall("that thing from last time")) == ["Redis caches the catalogue."]


def test_plain_questions_stay_topics(ask):
    for query in (
        "what do I like?",
        "bug",
        "May I use port 8080?",
        'who wrote "last time"?',
        "what is the plan",
    ):
        found = ask(query)
        assert (found.shape, list(found.times)) == ("topic", []), query


def test_chinese_greetings_do_not_lead(plain):
    turns = ["早上好呀，今天怎么样", "挺好的，谢谢关心", "我们给商品页加个缓存吧", "辛苦了，再见"]
    plain.ingest({"text": text, "session": "s"} for text in turns)
    assert texts(plain.recall("上次那个事")) == [turns[2]]


def test_small_talk_beside_a_match_is_no_hit(ask):
    assert CACHE[0] not in texts(ask("Redis yesterday"))


def test_a_plan_for_a_day_is_not_what_was_done_on_it(plain):
    plain.remember("The audit is next Tuesday.", time="2026-03-06T09:00Z")
    when = {"now": "2026-03-11T15:00Z"}
    assert texts(plain.recall("what did we get done yesterday?", **when)) == []
    assert texts(plain.recall("what happened yesterday?", **when)) == ["The audit is next Tuesday."]


@pytest.mark.parametrize(
    ("query", "session"),
    [
        ("that mess from last time, what caused it?", CACHE),
        ("上回出的那个问题，原因是啥来着", CACHE),
        ("what did we end up doing about the importer on Friday, roughly speaking?", CRASH),
    ],
)
def test_a_question_that_says_when_is_answered_despite_words_that_nothing_holds(ask, query, session):
    assert texts(ask(query))[0] in session[1:-1]
