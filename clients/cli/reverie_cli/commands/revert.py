"""Makes an earlier revision's words the current ones, as a new revision. `reverie history` has the numbers.

example:
  reverie revert ID 2
"""

from argparse import ArgumentParser, Namespace

from reverie_cli import arguments
from reverie_cli.outcomes import report_edit
from reverie_cli.service import connect


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the memory's id")
    parser.add_argument("revision", type=int, metavar="REVISION", help="the number to go back to")
    arguments.add_override(parser)


def run(args: Namespace) -> int:
    with connect(args) as client:
        return report_edit(args, client.revert(args.id, args.revision, override=args.override))
