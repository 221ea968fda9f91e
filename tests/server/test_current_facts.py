import pytest

from tests.server import changing_project
from tests.server.running import notes, texts

FEBRUARY, AUGUST, NOW = "2026-02-10T12:00Z", "2026-08-10T12:00Z", "2026-09-01T12:00Z"
REWORDED = [
    ("The release day is Tuesday.", "We now ship on Thursdays.", "what is the release day?"),
    (
        "We use MySQL for the billing database.",
        "Billing has migrated to Postgres.",
        "which database does billing use?",
    ),
    ("I live in Lisbon.", "I moved to Berlin last month.", "where do I live?"),
    ("Our CI runs on Jenkins.", "We switched from Jenkins to GitHub Actions.", "what does our CI run on?"),
]
RESTATED = [
    ("The release day is Tuesday.", "The release day is Thursday.", "what is the release day?"),
    (
        "The API rate limit is 100 requests per minute.",
        "The API rate limit is now 500 requests per minute.",
        "API rate limit",
    ),
    ("We use MySQL for billing.", "We use Postgres for billing.", "what do we use for billing?"),
    ("Standup starts at 9:30.", "Standup starts at 10:00 now.", "when is standup?"),
    ("Builds run on Jenkins.", "Builds no longer run on Jenkins.", "where do builds run?"),
    ("I live in Lisbon.", "I live in Berlin.", "where do I live?"),
    ("Alice is the on-call lead.", "Bob is the on-call lead.", "who is on-call lead?"),
    ("发布日是周二。", "发布日改成周四了。", "发布日是哪天？"),
]


def store(client, old, new):
    client.ingest(note | {"time": "2026-05-01T00:00Z"} for note in notes(30))
    newer, older = (
        client.remember(text, time=time).memory for text, time in ((new, AUGUST), (old, FEBRUARY))
    )
    client.wait_indexed()
    return older, newer


@pytest.mark.parametrize(
    ("models", "old", "new", "query"),
    [("auto", *case) for case in REWORDED + RESTATED] + [("none", *case) for case in RESTATED],
)
def test_the_newer_statement_leads_and_the_older_is_marked(service, models, old, new, query):
    client = service.start(embedder=models, reranker=models)
    older, newer = store(client, old, new)
    hits = client.recall(query, now=NOW).hits
    assert [(hit.memory, hit.superseded_by) for hit in hits[:2]] == [(newer, ""), (older, newer.id)]
    [then, *others] = client.recall(query, now=NOW, as_of="2026-03-15").hits
    assert (then.memory, then.superseded_by) == (older, "")
    assert newer not in [hit.memory for hit in others]


@pytest.mark.parametrize(
    "query",
    [
        "what was the release day before?",
        "what was the release day in March?",
        "what was the original release day?",
    ],
)
@pytest.mark.parametrize("new", ["We now ship on Thursdays.", "The release day is Thursday."])
def test_a_question_about_the_past_gets_what_was_true_then(full, query, new):
    older, _ = store(full, "The release day is Tuesday.", new)
    assert full.recall(query, now=NOW).hits[0].memory == older


def test_a_future_date_replaces_nothing_yet(plain):
    older, _ = store(plain, "The release day is Tuesday.", "The release day is Thursday.")
    hit = plain.recall("release day", now="2026-06-01T00:00Z").hits[0]
    assert (hit.memory, hit.superseded_by) == (older, "")


def test_the_last_of_several_changes_leads(plain):
    for month, port in ((3, 8081), (5, 9090), (1, 8080)):
        plain.remember(f"The wiki is on port {port}.", time=f"2026-0{month}-01T00:00Z")
    assert texts(plain.recall("wiki port"))[0].endswith("9090.")
    assert texts(plain.recall("which port was the wiki on previously?"))[0].endswith("8081.")
    assert texts(plain.recall("wiki port 8080"))[0].endswith("8080.")


@pytest.mark.parametrize(
    ("first", "second", "query"),
    [
        (
            "Ticket 101 is about the login page.",
            "Ticket 102 is about the export page.",
            "which tickets are there?",
        ),
        (
            "The staging database is on port 5432.",
            "The production database is on port 5433.",
            "database port",
        ),
        ("We use Redis for caching.", "We use Postgres for billing.", "what do we use?"),
        ("Billing runs on MySQL.", "Search now runs on Elasticsearch.", "what does billing run on?"),
        (
            "The frontend is deployed on Vercel.",
            "The backend is now deployed on Fly.io.",
            "where is the frontend deployed?",
        ),
        ("Tests run with pytest.", "Linting now runs with ruff.", "what do tests run with?"),
        ("The frontend uses React.", "The frontend uses Tailwind.", "does the frontend use React?"),
        (
            "The release day is Tuesday.",
            "We have not moved the release day to Thursday.",
            "what is the release day?",
        ),
        (
            "Staging runs on port 8080.",
            "The admin dashboard now runs on port 3001.",
            "which port does staging run on?",
        ),
        ("Ana is tall.", "Ana is a doctor.", "Ana"),
        ("The build failed on Monday.", "The build failed on Tuesday.", "build failed"),
        (
            "The staging database is on port 5432.",
            "The production database moved to port 6000.",
            "staging database port",
        ),
    ],
)
def test_two_facts_both_stay_current(full, first, second, query):
    store(full, first, second)
    hits = full.recall(query, now=NOW, min_relevance=0).hits
    assert first in [hit.memory.text for hit in hits]
    assert not any(hit.superseded_by for hit in hits)


@pytest.mark.parametrize("stories", [changing_project.ENGLISH, changing_project.CHINESE])
def test_a_change_made_in_a_later_session_mostly_leads_and_another_matter_never_does(full, stories):
    full.ingest(
        {
            "id": f"{story}.{era}.{n}",
            "text": text.lstrip("*"),
            "speaker": ("user", "assistant")[n % 2],
            "session": f"{story}.{era}",
            "time": f"2026-0{3 + era}-{10 + story}T10:{n:02}Z",
        }
        for story, (_, *sessions) in enumerate(stories)
        for era, turns in enumerate(sessions)
        for n, text in enumerate(turns)
    )
    full.wait_indexed()
    leaders = [full.recall(question, now=NOW).hits[0].memory for question, _, _ in stories]
    assert [int(leader.session[0]) for leader in leaders] == list(range(len(stories)))
    current = [f"*{leader.text}" in new for leader, (_, _, new) in zip(leaders, stories, strict=True)]
    assert sum(current) >= len(stories) * 2 / 3


def converse(client, *sessions):
    client.ingest(
        {
            "text": text,
            "speaker": ("user", "assistant")[n % 2],
            "session": f"s{era}",
            "time": f"2026-0{3 + era}-10T10:{n:02}Z",
        }
        for era, turns in enumerate(sessions)
        for n, text in enumerate(turns)
    )
    client.wait_indexed()


def test_a_later_change_to_another_setting_replaces_nothing(full):
    answer = "Webhooks are retried 5 times with exponential backoff, then parked."
    converse(
        full,
        ["Merchants miss events when their server is down.", answer],
        ["The database keeps refusing connections.", "Done. pool_size is now 20 per worker."],
    )
    hit = full.recall("how many times do we retry a webhook", now=NOW).hits[0]
    assert (hit.memory.text, hit.superseded_by) == (answer, "")


def test_a_new_amount_leads_without_any_word_for_change(full):
    old, new = "Canaries take 10% of traffic for a start.", "I'd start canaries at 2% of traffic."
    converse(full, ["Set up canaries, please.", old], ["That bad deploy hurt too many people.", new])
    assert texts(full.recall("what share of traffic does a canary get?", now=NOW))[:2] == [new, old]


def test_a_question_about_what_came_before_something_gets_the_earlier_state(full):
    old = "Tracking events go through RabbitMQ, with eight consumers."
    converse(
        full,
        ["How should tracking events travel?", old],
        ["The backlog is huge.", "I moved the tracking events to Kafka.", "ok", "Kafka has 48 partitions."],
    )
    assert texts(full.recall("what did tracking events use before Kafka?", now=NOW))[0] == old


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("which is the oldest iOS we support", "The deployment target is 15.1, set in the Podfile."),
        ("原始日志我们留多久", "ODS 层的埋点保留 180 天。"),
    ],
)
def test_a_question_asked_before_leads_with_its_reply(plain, question, reply):
    converse(plain, [question, reply])
    assert texts(plain.recall(question, now=NOW)) == [reply, question]


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        ("测试环境的端口是 8080。", "管理后台的端口改成了 3001。", "测试环境端口是多少?"),
        ("好的。数据库超时是 5 秒。", "接口超时改成 60 秒。", "数据库超时是多少?"),
    ],
)
def test_a_change_to_another_subject_does_not_lead_in_chinese(full, old, new, query):
    for text, time in ((old, FEBRUARY), (new, AUGUST)):
        full.remember(text, time=time)
    full.wait_indexed()
    hit = full.recall(query, now=NOW).hits[0]
    assert (hit.memory.text, hit.superseded_by) == (old, "")
