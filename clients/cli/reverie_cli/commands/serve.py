"""Runs the service in the foreground, logging to stderr. Other commands start it in the background.

Exits with 3 if another process holds the store.

example:
  REVERIE_GRPC__PORT=7411 reverie serve
"""

from argparse import ArgumentParser, Namespace

from reverie_base.home import Home


def configure(parser: ArgumentParser) -> None:
    """Its options are the settings."""


def run(args: Namespace) -> int:
    from reverie_server.__main__ import run as run_service

    return run_service(Home())
