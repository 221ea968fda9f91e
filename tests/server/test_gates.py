"""Policy, consistency and novelty."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.server.running import refused, stored_bytes, texts

TOKEN = "ghp_" + "q7Zk2" * 7 + "b"
SIX_ELEMENTS = Path(__file__).parents[2] / "examples" / "six-elements-policy.toml"
FEBRUARY, MAY, AUGUST = (f"2026-0{month}-10T12:00:00+00:00" for month in (2, 5, 8))


def test_secrets_reach_the_disk_by_no_route(service, plain):
    saved = plain.remember(
        f"Push with {TOKEN} from CI.", title=TOKEN, tags=[TOKEN], metadata={"password": "Tr0ub4dor&3"}
    )
    assert saved.memory.text == "Push with [masked GitHub token] from CI."
    assert saved.reasons[0] == "masked a secret: GitHub token"
    [result] = plain.ingest([{"text": f"here: {TOKEN}", "speaker": TOKEN}]).results
    assert "masked" in result.reasons[0]
    assert "masked" in plain.update(saved.memory.id, text=f"Or {TOKEN}").reasons[0]
    plain.feedback(saved.memory.id, f"where is {TOKEN} used?", useful=True)
    for field in ("source_id", "session", "project"):
        with refused("INVALID_ARGUMENT", "secret"):
            plain.remember("x", **{field: TOKEN})
    stored = stored_bytes(service.home)
    assert TOKEN.encode() not in stored
    assert b"Tr0ub4dor" not in stored


def test_a_policy_refuses_what_it_forbids_on_every_route(home, plain):
    memory = plain.remember("Fine.").memory
    home.policy.write_bytes("\ufeff[Forbidden]\r\ncodename = 'project\\s+falcon'\r\n".encode())
    saved = plain.remember("Project Falcon ships soon.", project="new")
    assert (saved.committed, saved.outcome, saved.reasons) == (
        False,
        "rejected",
        ["the policy forbids: codename"],
    )
    reply = plain.ingest([{"text": "hello"}, {"text": "hi", "tags": ["project falcon"]}])
    assert [result.outcome for result in reply.results] == ["created", "rejected"]
    with refused("INVALID_ARGUMENT", "codename"):
        plain.update(memory.id, title="project falcon")
    assert b"falcon ships" not in stored_bytes(home).lower()
    assert not plain.list_projects().projects


def test_a_refusal_lists_every_missing_element(home, plain):
    home.policy.write_bytes(SIX_ELEMENTS.read_bytes())
    [reason] = plain.remember("# 功能名：备份\n## 生效条件：每晚\n  # 执行：pg_dump").reasons
    assert [
        name
        for name in ("功能名", "生效条件", "子功能", "执行", "验证方式", "不适用条件")
        if name not in reason
    ] == ["功能名"]
    card = "\r\n".join(
        f"# {name} x" for name in ("不适用条件", "功能名：", "生效条件", "子功能", "执行", "验证方式")
    )
    assert plain.remember(card).committed
    assert plain.remember("Another kind.", kind="decision").committed
    assert plain.ingest([{"text": "A turn."}]).created == 1


@pytest.mark.parametrize(
    ("policy", "word"),
    [
        (b"[forbidden", "line"),
        (b"\xff\xfe", "utf-8"),
        (b"forbidden = ['x']", "table"),
        (b"[forbiden]\na = 'x'", "did you mean"),
        (b"[forbidden]\na = '('", "regular expression"),
        (b'[forbidden]\na = "\\bword"', "single quotes"),
        (b"[required.decision]\na = 3", "regular expression"),
        (b"[required.note]\na = 'x'", "kind"),
    ],
)
def test_a_misshapen_policy_refuses_all_writes_until_it_is_fixed(home, plain, policy, word):
    memory = plain.remember("Before.").memory
    home.policy.write_bytes(policy.replace(b"[forbidden", b"[forbidden\n", policy == b"[forbidden"))
    for write in (
        lambda: plain.remember("x"),
        lambda: plain.ingest([{"text": "x"}]),
        lambda: plain.update(memory.id, text="x"),
    ):
        with refused("FAILED_PRECONDITION", "policy.toml", word):
            write()
    assert any(each.startswith("policy:") for each in plain.status().degraded)
    assert texts(plain.recall("before")) == ["Before."]
    home.policy.write_bytes(b"")
    assert plain.remember("After.").committed


def test_a_policy_that_is_named_must_exist(service):
    with refused("FAILED_PRECONDITION", "gone.toml"):
        service.start(settings={"policy.file": "gone.toml"}).remember("x")


CONTRADICTIONS = [
    ("The release day is Tuesday.", "The release day is Thursday."),
    ("The wiki is on port 8080.", "The wiki is now on port 8443."),
    ("We use MySQL for billing.", "We use Postgres for billing."),
    ("Use tabs for indentation.", "Use spaces for indentation."),
    ("The default branch is master.", "The default branch is main."),
    ("Builds run on Jenkins.", "Builds no longer run on Jenkins."),
    ("Never deploy on Fridays.", "It is fine to deploy on Fridays."),
    ("Always run the linter before committing.", "Don't run the linter before committing."),
    ("Always answer in English.", "Always answer in French."),
    ("The cache is enabled.", "The cache is disabled."),
    ("Dark mode is on.", "Dark mode is off."),
    ("Use pnpm, not npm.", "Use npm, not pnpm."),
    ("Max upload size: 10 MB", "Max upload size: 25 MB"),
    ("Never force-push to main.", "Force-pushing to main is allowed."),
    ("生产环境已开启缓存。", "生产环境已关闭缓存。"),
    ("I live in Lisbon.", "I live in Berlin."),
    ("发布日是周二。", "发布日改成周四了。"),
    ("禁止在周五上线。", "可以在周五上线。"),
]
TWO_FACTS = [
    ("Ticket 101 is about the login page.", "Ticket 102 is about the login page."),
    ("Host web-1 is on port 80.", "Host web-2 is on port 81."),
    ("The staging database is on port 5432.", "The production database is on port 5433."),
    ("Use port 80 for host 1.", "Use port 81 for host 2."),
    ("The frontend uses React.", "The frontend uses Tailwind."),
    ("The billing service is slow.", "The billing service is stateless."),
    ("User uses Facebook for their business.", "User's business runs on WhatsApp."),
    ("Alice prefers tea.", "Alice prefers dark mode."),
    ("Alice reports to Bob.", "Bob reports to Alice."),
    ("Adam owns the billing service.", "Adams owns the billing service."),
    ("Copy from staging to production.", "Copy from production to staging."),
    ("Never commit secrets.", "Never commit binaries."),
    ("Retry 3 times on failure.", "Retry 5 times on failure."),
    ("Pin it below 1.5 for now.", "Pin it below 15 for now."),
    ("Go with plan A for the launch.", "Go with plan for the launch."),
    ("We will migrate the database.", "We migrated the database."),
    ("Use git branch -d to delete.", "Use git branch -D to delete."),
    ("Run `rm -rf ./build` to clean.", "Run `rm -rf /build` to clean."),
    ("Put secrets in .env", "Put secrets in env"),
    ("The route /user returns JSON.", "The route /users returns JSON."),
    ("不，要删除旧表。", "不要删除旧表。"),
    ("Use type hints in new code.", "Use f-strings in new code."),
    ("The app runs on iOS.", "The app runs on Android."),
    ("The bug is in parser.py.", "The bug is in lexer.py."),
    ("The fix is in PR 412.", "The fix is in PR 519."),
    ("The shop is closed on Saturday.", "The shop is closed on Sunday."),
    ("The primary key is id.", "The primary key is a UUID."),
    ("Tests: ✅", "Tests: ❌"),
    ("张伟负责华东配送。", "张敏负责华东配送。"),
]


@pytest.mark.parametrize(("old", "new"), CONTRADICTIONS)
def test_the_later_card_supersedes_whichever_arrives_first(plain, old, new):
    for project, order in (("a", 1), ("b", -1)):
        ids = {
            text: plain.remember(text, time=time, project=project).memory.id
            for text, time in [(old, FEBRUARY), (new, AUGUST)][::order]
        }
        older, newer = plain.get(ids[old]), plain.get(ids[new])
        assert (older.state, older.valid_from, older.valid_to, older.superseded_by) == (
            "active",
            FEBRUARY,
            AUGUST,
            newer.id,
        )
        assert (newer.valid_to, newer.superseded_by) == ("", "")
    hits = plain.recall(f"{old} {new}", project="a", min_relevance=0).hits
    assert [bool(hit.superseded_by) for hit in hits] == [False, True]
    [then] = plain.recall(f"{old} {new}", project="a", as_of=MAY, min_relevance=0).hits
    assert (then.memory.text, then.superseded_by) == (old, "")


@pytest.mark.parametrize(("old", "new"), CONTRADICTIONS)
def test_an_agent_cannot_overturn_a_person_or_a_constraint(plain, agent, old, new):
    for project, writer, kind in (("a", plain, "knowledge"), ("b", agent, "constraint")):
        standing = writer.remember(old, project=project, kind=kind).memory
        saved = agent.remember(f"The cache is warm. {new}", project=project)
        assert (saved.outcome, saved.committed) == ("pending", False)
        [proposal] = plain.list_proposals(project=project).proposals
        assert list(proposal.conflicts) == list(plain.list(project=project)) == [standing]


def test_a_constraint_is_contradicted_by_a_card_that_says_more(plain, agent):
    plain.remember("Never push to main.", kind="constraint", project="p")
    assert agent.remember("Push directly to main when tests pass.", project="p").outcome == "pending"
    assert agent.remember("Never push to main on a red build.", project="p").outcome == "created"


@pytest.mark.parametrize(("first", "second"), TWO_FACTS)
def test_in_doubt_both_stay_current(plain, agent, first, second):
    saved = [plain.remember(first, project="p"), agent.remember(second, project="p")]
    assert [(each.outcome, each.reasons) for each in saved] == [("created", [])] * 2
    assert [memory.valid_to for memory in plain.list(project="p")] == ["", ""]


def test_a_card_is_current_again_once_its_successor_has_gone(plain):
    ids = [
        plain.remember(f"The wiki is on port {port}.", time=time).memory.id
        for port, time in ((80, FEBRUARY), (90, AUGUST), (85, MAY))
    ]

    def successors():
        return [plain.get(each).superseded_by for each in ids[:2]]

    assert successors() == [ids[2], ""]
    plain.delete(ids[2])
    assert successors() == [ids[1], ""]
    plain.restore(ids[2])
    assert successors() == [ids[2], ""]
    plain.delete(ids[2], erase=True)
    plain.update(ids[1], text="The forum is on port 90.")
    assert successors() == ["", ""]


def test_going_back_to_a_superseded_value_is_news(plain):
    outcomes = [
        plain.remember(f"The release day is {day}.").outcome
        for day in ("Tuesday", "Friday", "Tuesday", "Tuesday")
    ]
    assert outcomes == ["created"] * 3 + ["duplicate"]
    assert [memory.text for memory in plain.list() if not memory.valid_to] == ["The release day is Tuesday."]


@pytest.mark.parametrize("more", [". It needs the VPN.", ", and needs the VPN."])
def test_a_card_that_says_more_than_is_contradicted_stays_current(plain, more):
    first = plain.remember(f"The wiki is on port 80{more}").memory
    plain.remember("The wiki is on port 8443.")
    assert plain.get(first.id) == first


@pytest.mark.parametrize(
    "again",
    [
        "We chose Postgres for billing.",
        " we chose  postgres for billing ",
        "Ｗｅ chose Postgres, for billing!",
    ],
)
def test_a_repeat_is_a_duplicate_even_after_a_restart(service, again):
    first = service.start().remember("We chose Postgres for billing.", kind="decision").memory
    saved = service.start().remember(again)
    assert (saved.outcome, saved.committed, saved.memory) == ("duplicate", True, first)


def test_repeats_at_once_and_in_one_batch_make_one_card_but_turns_repeat_freely(plain):
    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(lambda _: plain.remember("Only once.").outcome, range(12)))
    assert outcomes.count("created") == 1
    reply = plain.ingest([{"text": "Twice.", "kind": kind} for kind in ("tool", "tool", "turn", "turn")])
    assert [result.outcome for result in reply.results] == ["created", "duplicate", "created", "created"]


@pytest.mark.parametrize(
    "other",
    [
        {"project": "b"},
        {"source_id": "own"},
        {"metadata": {"user": "2"}},
        {"kind": "constraint"},
        {"sensitivity": "secret"},
        {"time": AUGUST},
    ],
)
def test_the_same_words_about_something_else_are_kept(plain, other):
    fields = {"project": "a", "metadata": {"user": "1"}, "time": FEBRUARY}
    plain.remember("The export failed yesterday.", **fields)
    assert plain.remember("The export failed yesterday.", **fields | other).outcome == "created"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The user prefers dark mode in the editor.", "User prefers dark mode in their editor"),
        ("We use Postgres for the billing database.", "For the billing database, we use Postgres."),
        (
            "Scripts are kept in the tools folder of the repo.",
            "Remember: scripts are stored in the tools directory of the repository.",
        ),
        ("The standup is at 09:00, for 1,000 people.", "The standup is at 9am, for 1000 people."),
        ("重试次数是3次。", "重试次数是三次。"),
        ("We don't deploy on Fridays.", "We do not deploy on Friday."),
        ("日志保留在对象存储里。", "记住：日志都保留在对象存储里"),
    ],
)
def test_a_restatement_merges_and_keeps_the_history(plain, first, second):
    memory = plain.remember(first, tags=["a"], importance=4).memory
    saved = plain.remember(second, tags=["A", "b"])
    assert (saved.outcome, saved.memory.id, saved.memory.text) == ("merged", memory.id, second)
    assert (saved.memory.tags, saved.memory.importance) == (["a", "b"], 4)
    assert [each.memory.text for each in plain.history(memory.id).revisions] == [second, first]


def test_the_same_title_and_kind_merge_and_lose_nothing(plain):
    first = plain.remember("Run make deploy.", title="Deploying").memory
    for outcome in ("merged", "duplicate"):
        saved = plain.remember("It needs the VPN.", title="deploying")
        assert (saved.outcome, saved.memory.id) == (outcome, first.id)
    assert saved.memory.text == "Run make deploy.\n\nIt needs the VPN."
    assert plain.remember("It needs a ticket.", title="Deploying", kind="decision").outcome == "created"


def test_a_merge_drops_the_sentence_that_it_overturns(plain):
    plain.remember("The port is 80. The host is web1.", title="Server")
    assert (
        plain.remember("The port is 81.", title="Server").memory.text
        == "The host is web1.\n\nThe port is 81."
    )


def test_a_policy_sees_words_next_to_chinese_and_in_full_width(home, plain):
    home.policy.write_text(
        "[forbidden]\na = '\\bfalcon\\b'\n[required.decision]\nticket = '\\b[A-Z]+-\\d+\\b'"
    )
    assert [plain.remember(text).outcome for text in ("我们的falcon项目", "ｆａｌｃｏｎ")] == ["rejected"] * 2
    assert plain.remember("太慢所以换掉，见工单AB-12。", kind="decision").committed


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("## Staging\n- port: 8080", "## Prod\n- port: 443"),
        ("Staging:\nThe port is 8080.\nProd:\nThe port is 443.", "The port is 3000."),
        ("We have a staging server. The port is 8080.", "We also have a metrics server. The port is 9090."),
    ],
)
def test_a_merge_keeps_a_value_that_may_be_another_subject_s(plain, first, second):
    plain.remember(first, title="Servers")
    assert plain.remember(second, title="Servers").memory.text == f"{first}\n\n{second}"


def test_an_earlier_value_is_not_merged_in_as_if_it_were_current(plain):
    card = plain.remember("The release day is Thursday. Ana signs off.", title="Releases", time=AUGUST).memory
    assert (
        plain.remember("The release day is Tuesday.", title="Releases", time=MAY).memory.superseded_by
        == card.id
    )
