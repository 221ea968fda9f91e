"""Stops the service, and waits until it has let go of the store. The next command that needs it starts it.

example:
  reverie stop
"""

from argparse import ArgumentParser, Namespace

from reverie_cli.service import connect
from reverie_cli.terminal import say, say_reply


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(args: Namespace) -> None:
    with connect(args, start=False) as client:
        reply = client.stop()
    if args.json:
        say_reply(reply)
    else:
        say(f"Stopped the service (pid {reply.pid})." if reply.pid else "The service is not running.")
