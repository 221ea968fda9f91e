import re
import subprocess
import sys
from pathlib import Path

import pytest

from reverie import Client
from reverie_base.settings import SETTINGS
from reverie_cli.main import COMMANDS, _parse

DOCS = Path(__file__).parents[2] / "docs"
CLI_MANUAL = (DOCS / "cli.md").read_text("utf-8")
PYTHON_MANUAL = (DOCS / "python.md").read_text("utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_documented_and_has_an_example(command, capsys):
    assert f"| `reverie {command}" in CLI_MANUAL
    with pytest.raises(SystemExit):
        _parse([command, "--help"])
    usage = capsys.readouterr().out
    assert re.search(rf"examples?:\n.*reverie {command}", usage)
    assert "--json" in usage


def test_each_setting_is_documented_with_its_default():
    rows = dict(re.findall(r"^\| `(\w+\.\w+)` \|([^|]*)\|", CLI_MANUAL, re.MULTILINE))
    documented = {name: default.strip(" `") for name, default in rows.items()}
    assert documented == {name: str(setting.default) for name, setting in SETTINGS.items()}


def test_each_method_is_documented():
    methods = {name for name in dir(Client) if not name.startswith("_")} - {"close"}
    assert methods <= set(re.findall(r"`(\w+)\(", PYTHON_MANUAL))


def test_the_python_examples_run(shared_home):
    examples = re.findall(r"```python\n(.*?)```", PYTHON_MANUAL, re.DOTALL)
    assert examples
    for example in examples:
        result = subprocess.run([sys.executable, "-c", example], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
