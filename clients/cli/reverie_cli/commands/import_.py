"""Stores a conversation from a JSON Lines file: one turn a line, such as

  {"id": 1, "session": "monday", "speaker": "Ana", "time": "2026-03-09T10:00", "text": "Use Postgres."}

Only `text` is required. The whole file is checked first: with one bad line, nothing is stored.
Importing a file again adds nothing.

example:
  reverie import chat.jsonl --project shop --tz Europe/Lisbon
"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from reverie.v1.memory_pb2 import IngestResponse
from reverie_cli import arguments
from reverie_cli.importing.turn_file import TurnFile
from reverie_cli.progress import Progress
from reverie_cli.service import connect, mention_missing_models
from reverie_cli.terminal import CommandError, counted, say, say_reply, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a JSON Lines file, in UTF-8")
    arguments.add_place(parser)
    parser.add_argument("--session", help="the session of turns that name none (default: the file's name)")
    arguments.add_zone(parser)


def run(args: Namespace) -> None:
    file = TurnFile(args.path, args.session or args.path.name)
    with Progress() as bars:
        try:
            total = sum(1 for _ in _with_progress(file, bars, "Checking", 0))
        except CommandError as error:
            raise CommandError(f"{error}. Nothing was stored.") from None
    if not total:
        raise CommandError(f"{args.path} holds no turns")
    if file.ignored_keys:
        warn(f"these keys are not imported: {', '.join(sorted(file.ignored_keys))}")
    with connect(args) as client:
        with Progress() as bars:
            # Lines appended since the check wait for the next import.
            turns = _with_progress(islice(file, total), bars, "Importing", total)
            reply = client.ingest(turns, tz=args.tz, **arguments.place(args))
        if args.json:
            say_reply(reply)
        else:
            _say_counts(reply)
        mention_missing_models(client)


def _with_progress(
    turns: Iterable[dict[str, Any]], bars: Progress, stage: str, total: int
) -> Iterator[dict[str, Any]]:
    for done, turn in enumerate(turns, 1):
        if done % 500 == 0:
            bars.show(stage, done, total, unit="turns")
        yield turn


def _say_counts(reply: IngestResponse) -> None:
    say(
        f"Read {counted(len(reply.results), 'turn')}: {reply.created:,} new, {reply.merged:,} replaced, "
        f"{reply.duplicate:,} already there, {reply.rejected:,} left out."
        + f" {reply.pending:,} wait for `reverie review`."
        * bool(reply.pending)
    )
    reasons = Counter(
        reason for result in reply.results if result.outcome != "duplicate" for reason in result.reasons
    )
    for reason, number in reasons.most_common(10):
        say(f"  {counted(number, 'turn')}: {reason}")
