"""Lists, renames, merges or classifies projects.

examples:
  reverie projects list
  reverie projects merge shop-2 shop
"""

from argparse import ArgumentParser, Namespace

from reverie import Client
from reverie_cli.arguments import add_action
from reverie_cli.service import connect
from reverie_cli.terminal import counted, say, say_reply, say_table


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    add_action(actions, "list", "list the projects", "reverie projects list")
    rename = add_action(actions, "rename", "rename a project", "reverie projects rename shop storefront")
    rename.add_argument("project", metavar="PROJECT", help="its name or id")
    rename.add_argument("name", metavar="NAME", help="the new name")
    rename.set_defaults(action=_rename)
    merge = add_action(
        actions, "merge", "move one project into another", "reverie projects merge shop-2 shop"
    )
    merge.add_argument("source", metavar="SOURCE", help="the project that goes away")
    merge.add_argument("target", metavar="TARGET", help="the project that gets its memories and repositories")
    merge.set_defaults(action=_merge)
    classify = add_action(
        actions, "classify", "set the sensitivity of its new memories", "reverie projects classify hr private"
    )
    classify.add_argument("project", metavar="PROJECT", help="its name or id")
    classify.add_argument(
        "sensitivity", metavar="LEVEL", help="public, internal, restricted, private or secret"
    )
    classify.set_defaults(action=_classify)


def run(args: Namespace) -> None:
    with connect(args) as client:
        args.action(args, client)


def _list(args: Namespace, client: Client) -> None:
    reply = client.list_projects()
    if args.json:
        say_reply(reply)
    elif reply.projects:
        rows = [
            (
                project.name,
                project.memories,
                project.sensitivity,
                project.id,
                ", ".join(filter(_is_readable, project.aliases)),
            )
            for project in reply.projects
        ]
        say_table([("NAME", "MEMORIES", "SENSITIVITY", "ID", "KNOWN BY"), *rows])
    else:
        say("No projects yet.")


def _rename(args: Namespace, client: Client) -> None:
    reply = client.rename_project(args.project, args.name)
    if args.json:
        say_reply(reply)
    else:
        say(f"Renamed {args.project} to {reply.project.name}.")


def _merge(args: Namespace, client: Client) -> None:
    reply = client.merge_projects(args.source, args.target)
    if args.json:
        say_reply(reply)
    else:
        memories = counted(reply.project.memories, "memory", "memories")
        say(f"Merged {args.source} into {reply.project.name}, which now has {memories}.")


def _classify(args: Namespace, client: Client) -> None:
    reply = client.classify_project(args.project, args.sensitivity)
    if args.json:
        say_reply(reply)
    else:
        say(
            f"New memories of {reply.project.name} are {reply.project.sensitivity}. Existing"
            " ones are unchanged."
        )


def _is_readable(alias: str) -> bool:
    return not alias.startswith("commit:")
