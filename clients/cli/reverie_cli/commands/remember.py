"""Stores a memory in this folder's project.

examples:
  reverie remember "We chose Postgres for billing." --kind decision --tag db
  reverie remember --global --kind preference "Answer in British English."
  git log -1 --format=%B | reverie remember -
"""

from argparse import ArgumentParser, Namespace

from reverie_cli import arguments
from reverie_cli.outcomes import report_write
from reverie_cli.service import connect, mention_missing_models


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="what to remember, or - to read standard input")
    arguments.add_place(parser)
    arguments.add_fields(parser)
    parser.add_argument("--session", help="the conversation that it belongs to")
    parser.add_argument("--source-id", metavar="ID", help="your own id; using it again replaces the memory")


def run(args: Namespace) -> int:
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
        code = report_write(args, saved)
        mention_missing_models(client)
    return code
