"""Moves a memory to the trash. With --erase, destroys it and its earlier versions for good.

Erasing needs the owner's token (a terminal, or --owner), and asks first unless --yes is given.

examples:
  reverie delete ID
  reverie delete ID --erase --yes --owner
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from reverie.v1.memory_pb2 import Memory
from reverie_cli import arguments
from reverie_cli.rendering import say_summary
from reverie_cli.service import connect, is_owner
from reverie_cli.terminal import CommandError, say, say_reply


def configure(parser: ArgumentParser) -> None:
    arguments.add_reference(parser)
    parser.add_argument("--erase", action="store_true", help="destroy it; this cannot be undone")
    parser.add_argument("--yes", action="store_true", help="erase without asking")
    parser.add_argument("--etag", help="fail unless this is still the memory's etag")


def run(args: Namespace) -> None:
    if args.erase and not is_owner(args):
        raise CommandError("only the owner may erase; without a terminal, add --owner")
    with connect(args) as client:
        if args.erase and not args.yes:
            memory = client.get(**arguments.reference(args))
            _confirm_erasing(memory)
            reply = client.delete(memory.id, erase=True, etag=args.etag or memory.etag)
        else:
            reply = client.delete(erase=args.erase, etag=args.etag, **arguments.reference(args))
    if args.json:
        say_reply(reply)
    else:
        say(f"Erased {reply.id}." if args.erase else f"Moved {reply.id} to the trash.")


def _confirm_erasing(memory: Memory) -> None:
    if not sys.stdin.isatty():
        raise CommandError("erasing cannot be undone, and there is no terminal to ask on; add --yes")
    with redirect_stdout(sys.stderr):
        say_summary(memory)
        print("Erase it for good? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise CommandError("nothing was erased")
