"""Sets memories aside. `reverie recall --archived` still finds them, and `reverie restore` brings them back.

examples:
  reverie archive ID
  reverie list --state archived
"""

from argparse import Namespace

from reverie_cli import moving

configure = moving.configure


def run(args: Namespace) -> None:
    moving.move_each(args, lambda client: client.archive)
