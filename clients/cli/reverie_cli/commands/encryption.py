"""Encrypts the store, changes its key, or decrypts it. A running service is stopped first.

The key is REVERIE_KEY if that is set, and otherwise a random one in the system keyring. To rotate a key
from the environment, put the new one in REVERIE_NEW_KEY. Without its key, the store cannot be read by anyone.

examples:
  reverie encryption on
  REVERIE_KEY=$OLD REVERIE_NEW_KEY=$NEW reverie encryption rotate
  reverie encryption status
"""

from argparse import ArgumentParser, Namespace

from reverie_base.home import Home
from reverie_cli.offline import store_errors_as_messages
from reverie_cli.service import connect, require_owner
from reverie_cli.terminal import say, say_json

_NEXT = {
    "keyring": "The store is encrypted. Its key is in the system keyring.",
    "environment": "The store is encrypted. Whatever starts the service needs {} in REVERIE_KEY.",
    "nowhere": "The store is not encrypted. Unset REVERIE_KEY if it is set.",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", default="status", type=str.lower, choices=("on", "rotate", "off", "status")
    )


def run(args: Namespace) -> None:
    from reverie_server.encryption import is_on
    from reverie_server.offline import change_encryption

    if args.action == "status":
        result = {"encrypted": is_on(Home())}
        message = "The store is encrypted." if result["encrypted"] else "The store is not encrypted."
    else:
        require_owner(args, "change the encryption")
        with connect(args, start=False) as client:
            client.stop()
        with store_errors_as_messages():
            result = change_encryption(Home(), args.action)
        message = _NEXT[str(result["key"])].format(
            "REVERIE_NEW_KEY's value" if args.action == "rotate" else "this key"
        )
    if args.json:
        say_json(result)
    else:
        say(message)
