"""Moves memories to the trash. With --erase, destroys them and their earlier versions for good.

Name one memory, or give a --query or filters: you then see what matches, and confirm. --session alone
deletes that conversation's turns and keeps its cards. Erasing needs the owner's token (a terminal, or
--owner), and asks first. --yes skips the asking.

examples:
  reverie delete ID
  reverie delete ID --erase --yes --owner
  reverie delete --query "the old staging server"
  reverie delete --tag scratch --until 2026-01-01
  reverie delete --session monday
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import redirect_stdout

from reverie import Client
from reverie.v1.memory_pb2 import DeleteManyResponse, DeleteResponse, DeleteSessionResponse, Memory
from reverie_cli import arguments
from reverie_cli.rendering import say_summary
from reverie_cli.service import connect, require_owner
from reverie_cli.terminal import CommandError, ask, counted, say, say_reply, warn

Reply = DeleteResponse | DeleteManyResponse | DeleteSessionResponse


def configure(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("id", nargs="?", metavar="ID", help="the memory's id")
    group.add_argument("--source-id", metavar="ID", help="your own id for it, within the project")
    group.add_argument("--query", help="delete what a recall finds for this")
    parser.add_argument(
        "--limit", type=int, metavar="N", help="with --query, at most this many (default: 10)"
    )
    parser.add_argument("--state", help="only those in this state (default: active; with --erase, any)")
    arguments.add_place(parser, all_projects=True)
    arguments.add_filters(parser)
    parser.add_argument("--erase", action="store_true", help="destroy it; this cannot be undone")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--confirm", metavar="CODE", help="delete exactly what an earlier preview showed")
    parser.add_argument("--etag", help="fail unless this is still the memory's etag")
    arguments.add_override(parser)


def run(args: Namespace) -> None:
    if args.erase:
        require_owner(args, "erase")
    narrowing = {name for name, value in arguments.filters(args).items() if value is not None} - {"tz"}
    narrowing |= {name for name in ("state", "limit", "confirm", "query") if getattr(args, name) is not None}
    is_one = args.id is not None or args.source_id is not None
    if is_one and (narrowing - {"session"} or args.all_projects):
        raise CommandError("name one memory, or give a query or filters, but not both")
    with connect(args) as client:
        if is_one:
            reply: Reply = _delete_one(args, client)
        elif narrowing == {"session"} and not args.all_projects:
            reply = _delete_session(args, client)
        else:
            reply = _delete_matches(args, client)
    if args.json:
        say_reply(reply)
        return
    what = reply.id if isinstance(reply, DeleteResponse) else counted(len(reply.ids), "memory", "memories")
    say(f"Erased {what}." if args.erase else f"Moved {what} to the trash.")
    if isinstance(reply, DeleteSessionResponse) and reply.forgotten_cards:
        say(f"Forgot {counted(len(reply.forgotten_cards), 'card')}.")


def _delete_one(args: Namespace, client: Client) -> DeleteResponse:
    if args.erase and not args.yes:
        memory = client.get(**arguments.reference(args))
        _confirm(args, [memory], "it", "--yes")
        return client.delete(memory.id, erase=True, etag=args.etag or memory.etag, override=args.override)
    return client.delete(
        erase=args.erase, etag=args.etag, override=args.override, **arguments.reference(args)
    )


def _delete_session(args: Namespace, client: Client) -> DeleteSessionResponse:
    if not args.yes:
        turns = client.delete_many(
            session=args.session,
            kind="turn",
            erase=args.erase,
            override=args.override,
            **arguments.place(args),
        )
        if not (turns.ids or turns.skipped):
            raise CommandError(f"this project has no turns in a session called {args.session!r}")
        _confirm(args, turns.memories, f"this session's {counted(len(turns.ids), 'turn')}", "--yes")
    return client.delete_session(
        args.session, erase=args.erase, override=args.override, **arguments.place(args)
    )


def _delete_matches(args: Namespace, client: Client) -> DeleteManyResponse:
    options = {"state": args.state, "limit": args.limit, "erase": args.erase, "override": args.override}
    options |= arguments.filters(args) | arguments.place(args)
    if args.confirm:
        return client.delete_many(args.query, confirmation=args.confirm, **options)
    preview = client.delete_many(args.query, **options)
    if preview.skipped:
        warn(
            f"{counted(preview.skipped, 'memory', 'memories')} left out, as protected or not yours to delete"
        )
    if not preview.ids:
        raise CommandError("nothing matches, so nothing was deleted")
    if args.json and not args.yes:
        return preview
    if not args.yes:
        these = counted(len(preview.ids), "memory", "memories")
        _confirm(args, preview.memories, these, f"--confirm {preview.confirmation}")
    return client.delete_many(args.query, confirmation=preview.confirmation, **options)


def _confirm(args: Namespace, memories: Iterable[Memory], what: str, flag: str) -> None:
    with redirect_stdout(sys.stderr):
        for memory in memories:
            say_summary(memory)
    doing = f"erase {what} for good" if args.erase else f"move {what} to the trash"
    if not sys.stdin.isatty():
        raise CommandError(f"there is no terminal to ask on; to {doing}, add {flag}")
    if ask(f"{doing[0].upper()}{doing[1:]}? [y/N]") not in ("y", "yes"):
        raise CommandError("nothing was erased" if args.erase else "nothing was deleted")
