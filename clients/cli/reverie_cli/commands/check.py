"""Verifies the store, and exits with 1 if it finds a problem. The service must be stopped.

example:
  reverie stop && reverie check
"""

from argparse import ArgumentParser, Namespace

from reverie_base.home import Home
from reverie_cli.offline import store_errors_as_messages
from reverie_cli.terminal import counted, say, say_json


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(args: Namespace) -> int:
    from reverie_server.offline import check

    with store_errors_as_messages():
        report = check(Home())
    if args.json:
        say_json(report)
    else:
        for problem in report["problems"]:
            say(f"Problem: {problem}")
        for note in report["notes"]:
            say(f"Note: {note}")
        verdict = "the store is sound" if report["ok"] else counted(len(report["problems"]), "problem")
        say(f"Checked {counted(report['memories'], 'memory', 'memories')}: {verdict}.")
    return 0 if report["ok"] else 1
