"""Shows a memory's revisions, newest first: who changed what, and when.

examples:
  reverie history ID
  reverie revert ID 2
"""

from argparse import ArgumentParser, Namespace

from reverie_cli import arguments
from reverie_cli.rendering import say_indented
from reverie_cli.service import connect
from reverie_cli.terminal import say, say_reply


def configure(parser: ArgumentParser) -> None:
    arguments.add_reference(parser)


def run(args: Namespace) -> None:
    with connect(args) as client:
        reply = client.history(client.get(**arguments.reference(args)).id)
    if args.json:
        say_reply(reply)
        return
    for revision in reply.revisions:
        say(f"revision {revision.number}  {revision.time[:19]}Z  {revision.action} by {revision.actor}")
        say_indented(revision.diff)
