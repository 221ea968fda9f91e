"""Finds memories from a plain question, in this folder's project and among the global ones.

Each hit shows its id, date, relevance (0 to 1), kind and project, then the part that matched.

examples:
  reverie recall "which database does billing use?"
  reverie recall "what broke last week?" --all-projects --effort deep --explain
  reverie recall -- --force-with-lease
"""

from argparse import ArgumentParser, Namespace

from reverie_cli import arguments
from reverie_cli.rendering import say_hit, say_reading
from reverie_cli.service import connect
from reverie_cli.terminal import say, say_reply, warn_each


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="plain text, never syntax")
    arguments.add_place(parser, all_projects=True)
    parser.add_argument("--limit", type=int, metavar="N", help="at most this many hits (default: 10)")
    parser.add_argument("--effort", help="fast, normal (the default) or deep")
    parser.add_argument("--min-relevance", type=float, metavar="R", help="from 0 to 1; 0 keeps every hit")
    parser.add_argument("--explain", action="store_true", help="show each channel's part in a hit")
    parser.add_argument("--now", metavar="ISO", help="the moment of asking, for words such as 'yesterday'")
    parser.add_argument("--as-of", metavar="ISO", help="answer with what was true at this time")
    parser.add_argument("--current-session", metavar="NAME", help="the session that 'last time' skips")
    parser.add_argument("--neighbours", type=int, metavar="N", help="also show N turns around each hit")
    parser.add_argument("--archived", action="store_true", help="search archived memories too")
    arguments.add_filters(parser)


def run(args: Namespace) -> None:
    with connect(args) as client:
        found = client.recall(
            " ".join(args.query),
            limit=args.limit,
            effort=args.effort,
            min_relevance=args.min_relevance,
            explain=args.explain,
            include_archived=args.archived,
            now=args.now,
            as_of=args.as_of,
            current_session=args.current_session,
            neighbours=args.neighbours,
            **arguments.filters(args),
            **arguments.place(args),
        )
    if args.json:
        say_reply(found)
        return
    for reading in found.times:
        say_reading(reading)
    for hit in found.hits:
        say_hit(hit)
    if not found.hits:
        say("Nothing found." if args.all_projects else "Nothing found. --all-projects searches further.")
    if found.timings:
        say("Milliseconds: " + ", ".join(f"{stage} {ms:.1f}" for stage, ms in sorted(found.timings.items())))
    warn_each(found.degraded, "degraded")
