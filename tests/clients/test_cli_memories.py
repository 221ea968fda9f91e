import os
import shlex
import subprocess
import sys

import pytest

pytestmark = pytest.mark.usefixtures("shared_home")


@pytest.fixture
def memory(client, cli):
    return client.remember("We chose Postgres for billing.", workspace=cli.folder, source_id="db").memory


def test_remember_and_recall_in_the_folder_s_project(cli, project, tmp_path):
    saved = cli.json("remember", "Zanzibar builds nightly.", "--kind=decision", "--tag=ci", "--meta=a=b=c")
    assert (saved["outcome"], saved["reasons"], saved["memory"]["source_id"]) == ("created", [], "")
    fields = [saved["memory"][name] for name in ("project", "author", "tags", "metadata")]
    assert fields == [project, "agent", ["ci"], {"a": "b=c"}]

    shown = cli("recall", "when", "does", "Zanzibar", "build?", "--explain", "--effort=fast").stdout
    assert all(
        part in shown for part in (saved["memory"]["id"], "Zanzibar builds nightly.", "found by", "bm25")
    )
    assert cli.json("recall", "Zanzibar", cwd=tmp_path)["hits"] == []
    assert len(cli.json("recall", "Zanzibar", "--all-projects", cwd=tmp_path)["hits"]) == 1
    assert cli.json("recall", "Zanzibar", "--tag=other")["hits"] == []


def test_a_global_memory_by_the_owner(cli, client):
    memory = cli.json("remember", "Answer briefly.", "--global", "--owner", "--tag=only-this-test")["memory"]
    client.delete(memory["id"], erase=True)
    assert (memory["project"], memory["author"]) == ("", "owner")


def test_pipes_are_utf8_whatever_the_locale(cli, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert cli.json("remember", "-", stdin="\ufeff账单用 Postgres\n")["memory"]["text"] == "账单用 Postgres"
    assert "账单用 Postgres" in cli("list").stdout


def test_text_may_begin_with_a_dash(cli):
    cli("remember", "--", "--force-with-lease is the only way to push.")
    assert "only way to push" in cli("recall", "--", "--force-with-lease").stdout
    assert "after `--`" in cli.error("recall", "--force-with-lease")


def test_stored_text_cannot_control_the_terminal(cli, client):
    text = "Colours \x1b[31mred\x07 \x9b2J \r gone"
    memory = client.remember(text, title=text, tags=[text], workspace=cli.folder).memory
    for command in (["show", memory.id], ["list"], ["recall", "colours red"], ["show", memory.id, "--json"]):
        shown = cli(*command).stdout
        assert "Colours" in shown
        assert not set(shown) & set("\x1b\x07\x9b")
    assert cli.json("show", memory.id)["memory"]["text"] == text


def test_list_spans_pages_and_survives_a_closed_pipe(cli, client):
    client.ingest(({"text": f"Turn {number} " + "word " * 40} for number in range(600)), workspace=cli.folder)
    assert len(cli.json("list")["memories"]) == 600
    limited = cli.json("list", "--limit=2")
    assert (len(limited["memories"]), limited["total_size"]) == (2, 600)
    with subprocess.Popen(
        [*cli.command, "list"], cwd=cli.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as lister:
        lister.stdout.close()
        assert lister.stderr.read() == b""


def test_show_edit_and_delete_by_source_id(cli, memory):
    assert memory.text in cli("show", "--source-id=db").stdout
    edited = cli.json("edit", "--source-id=db", "--title=Database", "--tag=db", "--owner")["memory"]
    assert (edited["title"], edited["tags"], edited["text"]) == ("Database", ["db"], memory.text)
    assert cli.json("edit", memory.id, "--no-tags")["memory"]["tags"] == []
    cli.error("edit", memory.id, "--text=Late", "--etag", memory.etag)
    assert cli.json("delete", "--source-id=db") == {"id": memory.id, "state": "trashed"}
    assert memory.text in cli("list", "--state=trashed").stdout


def use_editor(monkeypatch, code):
    script = f"import sys, pathlib, reverie; draft = pathlib.Path(sys.argv[1]); {code}"
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    monkeypatch.setenv("EDITOR", join([sys.executable, "-c", script]))


def test_edit_opens_the_editor(cli, memory, monkeypatch, shared_home):
    assert "nothing to change" in cli.error("edit", memory.id)
    use_editor(monkeypatch, "draft.write_text(draft.read_text().replace('Postgres', 'SQLite'))")
    assert cli.json("edit", memory.id)["memory"]["text"] == "We chose SQLite for billing."
    assert not list(shared_home.path.glob("draft-*"))


def test_an_edit_that_was_overtaken_keeps_both_texts(cli, client, memory, monkeypatch, shared_home):
    use_editor(
        monkeypatch, f"draft.write_text('Mine'); reverie.Client().update('{memory.id}', text='Theirs')"
    )
    assert "draft is kept" in cli.error("edit", memory.id)
    (draft,) = shared_home.path.glob("draft-*")
    kept = draft.read_text()
    draft.unlink()
    assert (kept, client.get(memory.id).text) == ("Mine", "Theirs")


def test_erasing_without_a_terminal_needs_owner_and_yes(cli, memory):
    assert "--owner" in cli.error("delete", memory.id, "--erase", "--yes")
    assert "--yes" in cli.error("delete", memory.id, "--erase", "--owner")
    assert cli.json("delete", memory.id, "--erase", "--owner", "--yes")["state"] == "erased"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "code", "left"), [(b"y\n", 0, 0), (b"\n", 1, 1)])
def test_erasing_at_a_terminal_asks(cli, client, memory, answer, code, left):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    result = subprocess.run(
        [*cli.command, "delete", memory.id, "--erase"], stdin=terminal, capture_output=True
    )
    os.close(keyboard)
    os.close(terminal)
    assert b"Erase it for good?" in result.stderr
    assert (result.returncode, len(list(client.list(project=memory.project)))) == (code, left)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["remember", " "], "text"),
        (["remember", "Fine", "--time=03/04/2026"], "YYYY-MM-DD"),
        (["remember", "Fine", "--project="], "--global"),
        (["recall", "fine", "--limit=1000000000000"], "limit"),
        (["list", "--limit=0"], "--limit"),
        (["show", "no-such-id"], "no-such-id"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, cause):
    assert cause in cli.error(*arguments)


def test_projects(cli, client, memory, project):
    client.remember("Another", project=f"{project}-2")
    assert (
        cli.json("projects", "rename", project, f"{project}-1", "--owner")["project"]["id"]
        == memory.project_id
    )
    assert "2 memories" in cli("projects", "merge", f"{project}-2", f"{project}-1", "--owner").stdout
    assert f"{project}-1" in cli("projects").stdout
    assert len(cli.json("list")["memories"]) == 2


def test_recall_imports_nothing_heavy(cli, memory):
    script = (
        "import sys; from reverie_cli.main import main; main(['recall', 'Postgres']); print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=cli.folder, text=True).split()
    assert memory.id in output
    assert not {"tqdm", "tomlkit", "numpy", "reverie_server", "reverie_models"} & set(output)


def test_recall_says_how_it_read_the_time_marks_outdated_facts_and_takes_feedback(cli, shared_home):
    old, new = (
        cli.json(
            "remember", f"The release day is {day}.", "--time", time, "--kind", "turn", "--session", "s"
        )["memory"]["id"]
        for day, time in (("Tuesday", "2026-02-10T12:00Z"), ("Thursday", "2026-08-10T12:00Z"))
    )
    assert f"(outdated: see {new})" in cli("recall", "release day").stdout
    assert [
        hit["memory"]["id"] for hit in cli.json("recall", "release day", "--as-of", "2026-02-10")["hits"]
    ] == [old]
    printed = cli(
        "recall", "what did we do yesterday?", "--now", "2026-08-11T09:00", "--tz", "UTC", "--neighbours", 1
    ).stdout
    assert printed.startswith("Read “yesterday” as 2026-08-10 00:00 to 2026-08-11 00:00.")
    assert "| The release day is Tuesday." in printed
    assert "Thursday" in cli("show", old, "--neighbours", 1).stdout
    assert "higher" in cli("feedback", new, "release day", "--useful").stdout
