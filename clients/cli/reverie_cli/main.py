"""Picks the command, runs it, and turns expected failures into one line and an exit code."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from reverie_cli.arguments import Parser, add_common
from reverie_cli.terminal import CommandError, warn

# Only the command that runs is imported, which keeps each one quick to start.
COMMANDS = {
    "remember": "store a memory",
    "recall": "find memories from a plain question",
    "feedback": "say whether a hit was useful",
    "list": "list memories, newest first",
    "show": "print one memory",
    "edit": "change a memory",
    "forget": "hide memories from recall, and keep them",
    "archive": "set memories aside, to be searched only on request",
    "delete": "move memories to the trash, or erase them",
    "restore": "bring back forgotten, archived or trashed memories",
    "history": "show how a memory has changed",
    "revert": "go back to an earlier revision",
    "review": "approve, reject, edit or merge the cards that wait",
    "import": "store a conversation from a JSON Lines file",
    "projects": "list, rename, merge or classify projects",
    "token": "issue, list or revoke tokens",
    "audit": "show who changed what",
    "encryption": "turn the store's encryption on or off, or change its key",
    "status": "report on the service, its models and its backlog",
    "stop": "stop the service",
    "serve": "run the service in the foreground",
    "config": "read or change settings",
    "models": "list, download, pack, install or remove models",
    "reindex": "rebuild terms and vectors from the text",
    "check": "verify the store",
}

_OVERVIEW = """Long-term memory for AI agents.

examples:
  reverie remember "We chose Postgres for billing."
  reverie recall "which database does billing use?"
  reverie recall --help
"""
_EXIT_INTERRUPTED = 130
_EXIT_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    _use_utf8()
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    # Spares the exit a last collection, which takes as long as the recall itself.
    atexit.register(gc.freeze)
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        code = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt as interrupt:
        warn("; ".join(["interrupted", *getattr(interrupt, "__notes__", ())]))
        return _EXIT_INTERRUPTED
    except BrokenPipeError:
        # Otherwise Python reports the same error again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _EXIT_PIPE_CLOSED
    except (CommandError, OSError) as error:
        warn(str(error))
        return 1
    return int(code or 0)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = Parser(prog="reverie", description=_OVERVIEW)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    add_common(parser)
    parser.set_defaults(json=False, owner=False, run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    chosen = next((word for word in argv if not word.startswith("-")), None)
    for name in [chosen] if chosen in COMMANDS and argv[0] == chosen else COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name])
        if name == chosen:
            module = importlib.import_module(
                f"reverie_cli.commands.{'import_' if name == 'import' else name}"
            )
            command.description = module.__doc__
            module.configure(command)
            add_common(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"reverie {version('reverie-memory')}")
        parser.exit()


def _use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
