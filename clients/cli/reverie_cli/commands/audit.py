"""Shows who changed what, newest first. Needs the owner's token (a terminal, or --owner).

examples:
  reverie audit --actor agent
  reverie audit ID
"""

from argparse import ArgumentParser, Namespace

from reverie.v1.admin_pb2 import ListAuditResponse
from reverie_cli.service import connect
from reverie_cli.terminal import CommandError, say, say_reply, say_table

_PAGE_SIZE = 1000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", nargs="?", metavar="ID", help="a memory's or project's id, or a token's name"
    )
    parser.add_argument("--actor", metavar="NAME", help="only this token's changes")
    parser.add_argument(
        "--limit", type=int, default=100, metavar="N", help="at most this many (default: 100)"
    )


def run(args: Namespace) -> None:
    if args.limit < 1:
        raise CommandError("--limit must be at least 1")
    reply = ListAuditResponse()
    with connect(args) as client:
        while room := args.limit - len(reply.events):
            page = client.list_audit(
                actor=args.actor,
                target=args.target,
                page_size=min(room, _PAGE_SIZE),
                page_token=reply.next_page_token,
            )
            reply.events.extend(page.events)
            reply.next_page_token = page.next_page_token
            if not page.next_page_token:
                break
    if args.json:
        say_reply(reply)
    elif reply.events:
        say_table([(f"{e.time[:19]}Z", e.actor, e.action, e.subject, e.target) for e in reply.events])
    else:
        say("No such changes.")
