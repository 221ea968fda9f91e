"""Lists this folder's project's memories and the global ones, newest first.

examples:
  reverie list --kind decision --since 2026-03-01
  reverie list --all-projects --state trashed --json
"""

import sys
from argparse import ArgumentParser, Namespace
from itertools import islice

from reverie.v1.memory_pb2 import ListResponse
from reverie_cli import arguments
from reverie_cli.rendering import say_summary
from reverie_cli.service import connect
from reverie_cli.terminal import CommandError, say, say_reply

_PAGE_SIZE = 500


def configure(parser: ArgumentParser) -> None:
    arguments.add_place(parser, all_projects=True)
    parser.add_argument(
        "--state", help="active (the default), pending, rejected, forgotten, archived or trashed"
    )
    parser.add_argument("--limit", type=int, default=sys.maxsize, metavar="N", help="at most this many")
    arguments.add_filters(parser)


def run(args: Namespace) -> None:
    if not 1 <= args.limit <= sys.maxsize:
        raise CommandError("--limit must be at least 1; leave it out to list everything")
    with connect(args) as client:
        listing = client.list(
            state=args.state,
            page_size=min(args.limit, _PAGE_SIZE),
            **arguments.filters(args),
            **arguments.place(args),
        )
        if args.json:
            memories = list(islice(listing, args.limit))
            say_reply(ListResponse(memories=memories, total_size=listing.total_size))
            return
        for memory in islice(listing, args.limit):
            say_summary(memory)
    if not listing.total_size:
        say("No memories." if args.all_projects else "No memories. --all-projects lists other projects too.")
    elif listing.total_size > args.limit:
        say(f"{args.limit:,} of {listing.total_size:,} shown.")
