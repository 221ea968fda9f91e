"""Says whether a hit was useful for a question, which moves it up or down for similar questions.

examples:
  reverie feedback ID "how do we deploy?" --useful
  reverie feedback ID "how do we deploy?" --not-useful
"""

from argparse import ArgumentParser, Namespace

from reverie_cli.service import connect
from reverie_cli.terminal import say, say_reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the hit's id")
    parser.add_argument("query", metavar="QUERY", help="the question that found it")
    verdict = parser.add_mutually_exclusive_group(required=True)
    verdict.add_argument("--useful", action="store_true", help="rank it higher")
    verdict.add_argument("--not-useful", action="store_true", help="rank it lower")


def run(args: Namespace) -> None:
    with connect(args) as client:
        reply = client.feedback(args.id, args.query, useful=args.useful)
    if args.json:
        say_reply(reply)
    else:
        say(f"{args.id} will rank {'higher' if args.useful else 'lower'} for questions like this one.")
