"""Prints one memory, with all of its fields.

examples:
  reverie show ID
  reverie show --source-id 17 --session monday
"""

from argparse import ArgumentParser, Namespace

from reverie.v1.memory_pb2 import GetResponse
from reverie_cli import arguments
from reverie_cli.rendering import say_memory
from reverie_cli.service import connect
from reverie_cli.terminal import say_reply


def configure(parser: ArgumentParser) -> None:
    arguments.add_reference(parser)


def run(args: Namespace) -> None:
    with connect(args) as client:
        memory = client.get(**arguments.reference(args))
    if args.json:
        say_reply(GetResponse(memory=memory))
    else:
        say_memory(memory)
