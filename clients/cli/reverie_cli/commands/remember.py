"""Stores a memory in this folder's project.

examples:
  reverie remember "We chose Postgres for billing." --kind decision --tag db
  reverie remember --global --kind preference "Answer in British English."
  git log -1 --format=%B | reverie remember -
"""

from argparse import ArgumentParser, Namespace

from reverie_cli import arguments
from reverie_cli.rendering import home_of
from reverie_cli.service import connect, mention_missing_models
from reverie_cli.terminal import say, say_reply, warn_each

_VERBS = {"created": "Remembered", "merged": "Replaced", "duplicate": "Already remembered as"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="what to remember, or - to read standard input")
    arguments.add_place(parser)
    arguments.add_fields(parser)
    parser.add_argument("--session", help="the conversation that it belongs to")
    parser.add_argument("--source-id", metavar="ID", help="your own id; using it again replaces the memory")


def run(args: Namespace) -> None:
    text = arguments.text_or_stdin(args.text)
    with connect(args) as client:
        saved = client.remember(
            text,
            session=args.session,
            source_id=args.source_id,
            tz=args.tz,
            **arguments.fields(args),
            **arguments.place(args),
        )
        if args.json:
            say_reply(saved)
        else:
            say(f"{_VERBS.get(saved.outcome, saved.outcome)} {saved.memory.id} ({home_of(saved.memory)}).")
            warn_each(saved.reasons)
        mention_missing_models(client)
