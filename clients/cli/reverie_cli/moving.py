"""What forget, archive and restore have in common."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from reverie import Client, ReverieError
from reverie_cli import arguments
from reverie_cli.service import connect
from reverie_cli.terminal import say, say_reply, warn_each


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="the memories' ids")
    arguments.add_override(parser)


def move_each(args: Namespace, method: Callable[[Client], Callable[..., Any]]) -> None:
    with connect(args) as client:
        for done, memory_id in enumerate(args.ids, 1):
            try:
                reply = method(client)(memory_id, override=args.override)
            except ReverieError:
                warn_each(args.ids[done:], "left alone")
                raise
            if args.json:
                say_reply(reply)
            else:
                say(f"{reply.memory.id} is {reply.memory.state}.")
                warn_each(getattr(reply, "reasons", ()))
