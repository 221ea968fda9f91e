"""Hides memories from every recall, and keeps them. `reverie restore` brings them back.

examples:
  reverie forget ID
  reverie list --state forgotten
"""

from argparse import Namespace

from reverie_cli import moving

configure = moving.configure


def run(args: Namespace) -> None:
    moving.move_each(args, lambda client: client.forget)
