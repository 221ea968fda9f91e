import json

import pytest

from reverie_cli.importing.turn_file import TurnFile
from reverie_cli.terminal import CommandError

PLAIN = '{"id": "1", "speaker": "Ana", "time": "2026-03-09T10:00:00", "text": "你好"}\n'


@pytest.fixture
def read(tmp_path):
    def turns_of(content):
        path = tmp_path / "chat.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(TurnFile(path, path.name))

    return turns_of


def write(path, *turns):
    path.write_text("".join(f"{json.dumps(turn)}\n" for turn in turns))
    return path


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        "\ufeff" + PLAIN,
        "\r\n" + PLAIN.replace("\n", "\r\n") + " \r\n\r\n",
        PLAIN.strip(),
        PLAIN.replace('"1"', "1"),
        PLAIN.replace('"1"', "1.0"),
        PLAIN.replace('"1"', '" 1 "'),
        PLAIN.replace("2026-03-09T10:00:00", "2026/3/9 10:00"),
        PLAIN.replace("2026-03-09T10:00:00", "9 March 2026 10:00"),
        PLAIN.replace('"text"', '"session": null, "mood": "calm", "Text"'),
        '{"ID": 1, "Role": "Ana", "timestamp": "2026-03-09 10:00", "content": "\\u4f60\\u597d"}',
        PLAIN.replace('{"id"', '{"role": "user", "id"'),
    ],
)
def test_spellings_give_the_same_turn(read, content):
    (turn,) = read(content)
    assert {name: value for name, value in turn.items() if value} == {
        **json.loads(PLAIN),
        "session": "chat.jsonl",
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('[{"text": "In a list"}]', "not a JSON object"),
        ('{"message": "Hello"}', "this has message"),
        ('{"text": ["Hello"]}', "text must be a string"),
        ('{"text": "Hello", "metadata": "none"}', "metadata must be an object"),
        ('{"text": "Hello", "time": "03/09/2026"}', "day or the month"),
        ('{"text": "Hello", "kind": "decison"}', "did you mean 'decision'"),
        ('{"id": 1, "text": "Another"}', "line 1 has the same id"),
        (json.dumps({"text": "x" * (2**20 + 1)}), "limit"),
        ("x" * 9_000_000, "longer than 8 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_with_its_cause(read, line, cause):
    with pytest.raises(CommandError, match=f"line 3: .*{cause}"):
        read(f"{PLAIN}\n{line}\n")


def test_another_encoding_is_refused(read):
    with pytest.raises(CommandError, match="save the file as UTF-8"):
        read(PLAIN.encode("utf-16"))


def test_derived_ids_tell_repeats_apart_and_outlast_an_insertion(read):
    yes, no = '{"text": "Yes"}\n', '{"text": "No"}\n'
    before = [turn["id"] for turn in read(yes + yes)]
    assert len(set(before)) == 2
    assert [turn["id"] for turn in read(no + yes + yes)][1:] == before


@pytest.mark.usefixtures("shared_home")
class TestCommand:
    def test_a_second_import_adds_nothing(self, cli, tmp_path):
        turns = [{"text": "Yes", "mood": "calm"}, {"text": "Yes"}, {"text": " "}]
        path = write(tmp_path / "对话 one.jsonl", *turns)
        first = cli("import", path)
        assert "2 new, 0 replaced, 0 already there, 1 left out" in first.stdout
        assert "mood" in first.stderr
        again = cli.json("import", path)
        assert (again["created"], again["merged"], again["duplicate"]) == (0, 0, 2)

    def test_two_files_with_the_same_ids_keep_apart(self, cli, client, project, tmp_path):
        for name in ("monday", "tuesday"):
            path = write(tmp_path / name, {"id": 1, "text": f"On {name}", "time": "2026-03-09 10:00"})
            cli("import", path, "--project", project, "--tz=Asia/Shanghai")
        assert sorted((m.session, m.text, m.time) for m in client.list(project=project)) == [
            (name, f"On {name}", "2026-03-09T10:00:00+08:00") for name in ("monday", "tuesday")
        ]

    def test_a_bad_last_line_stores_nothing(self, cli, tmp_path):
        good = [{"text": f"Turn {number}"} for number in range(600)]
        error = cli.error("import", write(tmp_path / "chat.jsonl", *good, {"text": "Bad", "time": "soon"}))
        assert "line 601" in error
        assert cli.json("list")["memories"] == []

    def test_what_is_no_file_of_turns_is_refused(self, cli, tmp_path):
        assert "does not exist" in cli.error("import", tmp_path / "missing")
        assert "not a regular file" in cli.error("import", tmp_path)
        assert "no turns" in cli.error("import", write(tmp_path / "empty"))
