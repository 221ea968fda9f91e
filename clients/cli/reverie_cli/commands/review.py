"""Shows the cards that wait for a person, and decides on them.

On a terminal, `reverie review` goes through them one by one. Deciding needs the owner's token (a terminal,
or --owner). It covers every project, unless you name one.

examples:
  reverie review
  reverie review list --state rejected
  reverie review approve ID ID
  reverie review reject --all --author agent
  reverie review edit ID --text "Deploys are on Tuesday."
  reverie review merge ID CARD
"""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from reverie import Client
from reverie.v1.review_pb2 import DecideResponse, ListProposalsResponse, Proposal
from reverie_cli import arguments
from reverie_cli.arguments import add_action
from reverie_cli.editor import edited
from reverie_cli.rendering import say_proposal
from reverie_cli.service import connect, require_owner
from reverie_cli.terminal import CommandError, ask, counted, say, say_reply, warn_each

_AT_ONCE = 1000
_OUTCOMES = {"created": "Approved", "merged": "Updated", "rejected": "Rejected"}


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_go_through, override=False)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    listing = add_action(actions, "list", "list what waits", "reverie review list --kind constraint")
    listing.add_argument("--state", help="pending (the default) or rejected")
    listing.set_defaults(action=_list)
    _add_selection(listing)
    for name in ("approve", "reject"):
        verdict = add_action(actions, name, f"{name} cards", f"reverie review {name} ID")
        verdict.add_argument("ids", nargs="*", metavar="ID")
        verdict.add_argument("--all", action="store_true", help="all that wait, within any filters")
        verdict.set_defaults(action=_decide, verdict=name)
        _add_selection(verdict)
        arguments.add_override(verdict)
    edit = add_action(actions, "edit", "change a card and approve it", "reverie review edit ID")
    merge = add_action(actions, "merge", "merge a card into an active one", "reverie review merge ID CARD")
    for action_parser in (edit, merge):
        action_parser.add_argument("id", metavar="ID")
        action_parser.add_argument("--text", help="the final text, or - to read standard input")
        action_parser.set_defaults(action=_edit, into=None)
        arguments.add_fields(action_parser)
        arguments.add_override(action_parser)
    merge.add_argument("into", metavar="CARD", help="the card that takes it in")


def run(args: Namespace) -> None:
    with connect(args) as client:
        args.action(args, client)


def _add_selection(parser: ArgumentParser) -> None:
    arguments.add_place(parser, all_projects=True)
    arguments.add_filters(parser)


def _waiting(args: Namespace, client: Client) -> ListProposalsResponse:
    if "project" not in args:
        return client.list_proposals(all_projects=True)
    place = {"project": args.project} if args.project or args.is_global else {"all_projects": True}
    reply = client.list_proposals(state=getattr(args, "state", None), **arguments.filters(args), **place)
    # A project's list brings the global cards along, which --all must not decide on unasked.
    own = [each for each in reply.proposals if each.memory.project_id or not args.project]
    return ListProposalsResponse(proposals=own, total_size=len(own))


def _list(args: Namespace, client: Client) -> None:
    reply = _waiting(args, client)
    if args.json:
        say_reply(reply)
        return
    for proposal in reply.proposals:
        say_proposal(proposal)
    if not reply.proposals:
        say("Nothing waits for review." if not getattr(args, "state", None) else "No such cards.")


def _go_through(args: Namespace, client: Client) -> None:
    if args.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        _list(args, client)
        return
    proposals = _waiting(args, client).proposals
    say(f"{counted(len(proposals), 'card')} to review.")
    for proposal in proposals:
        say()
        say_proposal(proposal)
        while (answer := ask("[a]pprove, [r]eject, [e]dit, [s]kip or [q]uit?")[:1]) not in "aresq":
            pass
        if answer == "q":
            return
        if answer in ("s", ""):
            say("Skipped.")
        if answer == "e":
            with edited(proposal.memory.id, proposal.memory.text) as text:
                _send(args, client, [_decision(proposal, "approve") | {"text": text}])
        elif answer in ("a", "r"):
            _send(args, client, [_decision(proposal, "approve" if answer == "a" else "reject")])


def _decide(args: Namespace, client: Client) -> None:
    if bool(args.ids) == args.all:
        raise CommandError("give either ids or --all")
    decisions = [{"id": each, "action": args.verdict} for each in args.ids]
    # Oldest first, so that of two edits to one card the later stands.
    waiting = reversed(_waiting(args, client).proposals) if args.all else ()
    _send(args, client, decisions + [_decision(each, args.verdict) for each in waiting])


def _edit(args: Namespace, client: Client) -> None:
    require_owner(args, "decide reviews")
    changes = arguments.fields(args)
    if args.text is not None:
        changes["text"] = arguments.text_or_stdin(args.text)
    decision = {"id": args.id, "action": "merge" if args.into else "approve", "into": args.into}
    if changes or args.into:
        _send(args, client, [decision | changes])
        return
    memory = client.get(args.id)
    with edited(memory.id, memory.text) as text:
        _send(args, client, [decision | {"text": text, "etag": memory.etag}])


def _decision(proposal: Proposal, action: str) -> dict[str, Any]:
    return {"id": proposal.memory.id, "etag": proposal.memory.etag, "action": action}


def _send(args: Namespace, client: Client, decisions: list[dict[str, Any]]) -> None:
    require_owner(args, "decide reviews")
    reply = DecideResponse()
    for first in range(0, len(decisions), _AT_ONCE):
        batch = [each | {"override": args.override} for each in decisions[first : first + _AT_ONCE]]
        reply.MergeFrom(client.decide(batch, tz=getattr(args, "tz", None)))
    if args.json:
        say_reply(reply)
        return
    for result in reply.results:
        say(f"{_OUTCOMES[result.outcome]} {result.memory.id}.")
        warn_each(result.reasons)
    if not decisions:
        say("Nothing waits for review.")
