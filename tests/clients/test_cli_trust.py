"""Review, the lifecycle, tokens and encryption, from a shell."""

import os
import subprocess

import pytest

from reverie import Client


@pytest.mark.usefixtures("shared_home")
def test_a_conflict_is_shown_with_both_cards_and_only_the_owner_decides(cli, project):
    old = cli.json("remember", "The release day is Tuesday.", "--owner")["memory"]["id"]
    assert "waits for review" in cli("remember", "The release day is Friday.").stdout
    shown = cli("review", "list", "--project", project).stdout
    assert all(part in shown for part in ("Friday", "Tuesday", old))
    assert "--owner" in cli.error("review", "approve", "--all", "--project", project)
    assert "Rejected" in cli("review", "reject", "--all", "--project", project, "--owner").stdout
    assert "rejected in review" in cli.error("remember", "The release day is Friday.")

    proposal = cli.json("edit", old, "--text", "The release day is Monday.")["memory"]["id"]
    assert "+The release day is Monday." in cli("review").stdout
    cli("review", "edit", proposal, "--title", "Releases", "--owner")
    assert "-The release day is Tuesday." in cli("history", old).stdout
    assert cli.json("revert", old, 1, "--owner")["memory"]["text"] == "The release day is Tuesday."
    assert [event["action"] for event in cli.json("audit", old, "--owner")["events"]] == [
        "revert",
        "approve",
        "create",
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_on_a_terminal_review_goes_through_the_cards(cli, home):
    for text in ("Is a vegan.", "Is a pilot."):
        cli("remember", text, "--global", "--kind=profile")
    ours, theirs = os.openpty()
    os.write(ours, b"a\nr\n")
    subprocess.run(
        [*cli.command, "review"], stdin=theirs, stdout=theirs, stderr=theirs, check=True, timeout=120
    )
    os.close(ours)
    os.close(theirs)
    assert [memory["text"] for memory in cli.json("list")["memories"]] == ["Is a pilot."]
    assert cli.json("status")["pending"] == 0


@pytest.mark.usefixtures("shared_home")
def test_deleting_by_filter_shows_what_matches_and_waits_for_a_confirmation(cli):
    ids = [cli.json("remember", f"Scratch {n}.", "--tag=scratch")["memory"]["id"] for n in range(2)]
    assert "empty" in cli.error("delete", "--yes")
    preview = cli.error("delete", "--tag=scratch")
    assert all(each in preview for each in ids)
    assert "2 memories" in cli("delete", "--tag=scratch", *preview.split()[-2:]).stdout
    assert "erased on" in cli("list", "--state=trashed").stdout
    cli("restore", *ids)
    cli("archive", ids[0])
    cli("forget", ids[1])
    assert [
        hit["memory"]["id"] for hit in cli.json("recall", "scratch", "--archived", "--tag=scratch")["hits"]
    ] == ids[:1]


def test_tokens_are_the_owner_s_to_manage(cli, shared_home, project):
    assert "--owner" in cli.error("token", "list")
    secret = cli(
        "token", "issue", project, "--role=reader", "--project", project, "--expires=2h", "--owner"
    ).stdout.strip()
    assert [each.name for each in Client(token=secret).list_projects().projects] == [project]
    listed = cli("token", "list", "--owner").stdout
    assert (project in listed, secret in listed) == (True, False)
    assert cli.json("token", "revoke", project, "--owner") == {"revoked": [project]}


def test_a_wrong_key_is_one_clear_line(cli, home, monkeypatch):
    cli("remember", "The marmot burrow.")
    monkeypatch.setenv("REVERIE_KEY", "a long enough passphrase")
    cli("encryption", "on", "--owner")
    assert cli.json("encryption") == {"encrypted": True}
    assert "marmot" in cli("list").stdout
    cli("stop")
    monkeypatch.setenv("REVERIE_KEY", "not the same passphrase")
    assert "this is not the key" in cli.error("list")
