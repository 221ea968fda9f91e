"""Prints one memory, with all of its fields.

examples:
  reverie show ID
  reverie show --source-id 17 --session monday
"""

from argparse import ArgumentParser, Namespace

from reverie.v1.memory_pb2 import GetResponse
from reverie_cli import arguments
from reverie_cli.rendering import say_memory, say_turns
from reverie_cli.service import connect
from reverie_cli.terminal import say, say_reply


def configure(parser: ArgumentParser) -> None:
    arguments.add_reference(parser)
    parser.add_argument("--neighbours", type=int, metavar="N", help="also show N turns on either side")


def run(args: Namespace) -> None:
    with connect(args) as client:
        memory = client.get(**arguments.reference(args))
        reply = client.widen(memory.id, args.neighbours) if args.neighbours else GetResponse(memory=memory)
    if args.json:
        say_reply(reply)
        return
    say_memory(memory)
    if reply.before or reply.after:
        say()
        say_turns([*reply.before, memory, *reply.after])
