"""Issues, lists or revokes tokens. Needs the owner's token (a terminal, or --owner).

examples:
  reverie token issue ci --role recorder --project shop --expires 30d
  reverie token list
  reverie token revoke ci
"""

import re
from argparse import ArgumentParser, Namespace
from datetime import timedelta

from reverie import Client
from reverie_cli.arguments import add_action, add_zone
from reverie_cli.service import connect, require_owner
from reverie_cli.terminal import CommandError, say, say_reply, say_table, warn

_SPAN = re.compile(r"(\d{1,5}) ?([smhdw])", re.IGNORECASE)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_list, all=False)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    issue = add_action(
        actions, "issue", "make a token, and print it this once", "reverie token issue bot --project shop"
    )
    issue.add_argument("name", metavar="NAME", help="the author of what it writes")
    issue.add_argument("--role", help="owner, agent (the default), recorder or reader")
    for flag, what in (
        ("project", "a project that it reaches"),
        ("operation", "something that it may do"),
        ("kind", "a kind that it may write"),
    ):
        issue.add_argument(f"--{flag}", action="append", help=f"{what}; may be repeated")
    issue.add_argument("--clearance", help="public, internal (the default), restricted, private or secret")
    issue.add_argument("--expires", metavar="WHEN", help="a time, or a span such as 90m, 12h, 30d or 2w")
    add_zone(issue)
    issue.set_defaults(action=_issue)
    listing = add_action(actions, "list", "list the tokens", "reverie token list")
    listing.add_argument("--all", action="store_true", help="expired and revoked ones too")
    revoke = add_action(actions, "revoke", "end a token and those it issued", "reverie token revoke bot")
    revoke.add_argument("name", metavar="NAME")
    revoke.set_defaults(action=_revoke)


def run(args: Namespace) -> None:
    require_owner(args, "manage tokens")
    with connect(args) as client:
        args.action(args, client)


def _issue(args: Namespace, client: Client) -> None:
    span = _SPAN.fullmatch(args.expires.strip()) if args.expires else None
    if args.expires and args.expires.strip().isdecimal():
        raise CommandError(
            f"--expires needs a unit, as in {args.expires.strip()}d or {args.expires.strip()}h"
        )
    known = {project.name for project in client.list_projects().projects}
    reply = client.issue_token(
        args.name,
        role=args.role,
        projects=args.project,
        operations=args.operation,
        kinds=args.kind,
        clearance=args.clearance,
        expires=timedelta(**{_UNITS[span[2].lower()]: int(span[1])}) if span else args.expires,
        tz=args.tz,
    )
    for name in sorted(set(reply.token.projects) - known):
        warn(f"there was no project called {name}, so one was made")
    if args.json:
        say_reply(reply)
    else:
        say(reply.secret)
        warn(
            f"issued {reply.token.name} ({reply.token.role}); keep the token now, since it is not shown again"
        )


def _list(args: Namespace, client: Client) -> None:
    reply = client.list_tokens(include_ended=args.all)
    if args.json:
        say_reply(reply)
        return
    rows = [
        (
            *(token.name, token.role, token.state, token.clearance, token.expire_time[:16] or "never"),
            *(",".join(each) or "all" for each in (token.projects, token.kinds)),
            ",".join(token.operations) or "none",
        )
        for token in reply.tokens
    ]
    say_table(
        [("NAME", "ROLE", "STATE", "CLEARANCE", "EXPIRES (UTC)", "PROJECTS", "KINDS", "OPERATIONS"), *rows]
    )


def _revoke(args: Namespace, client: Client) -> None:
    reply = client.revoke_token(args.name)
    if args.json:
        say_reply(reply)
        return
    say(f"Revoked {', '.join(reply.revoked)}.")
    if {"owner", "agent"}.intersection(reply.revoked):
        say("The home folder has a new token in its place.")
