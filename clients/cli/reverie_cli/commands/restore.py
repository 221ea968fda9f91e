"""Brings back forgotten, archived or trashed memories. A card that was never approved returns to review.

examples:
  reverie restore ID
  reverie list --state trashed
"""

from argparse import Namespace

from reverie_cli import moving

configure = moving.configure


def run(args: Namespace) -> None:
    moving.move_each(args, lambda client: client.restore)
