"""The options that several commands share, and what they mean to the client."""

import argparse
import sys
from pathlib import Path
from typing import Any, NoReturn

from reverie_cli.terminal import CommandError, printable

# Past the service's own limit, so that it is the service that states it.
_STDIN_BYTES = 2 * 2**20


class Parser(argparse.ArgumentParser):
    """Keeps the examples' layout, refuses abbreviations, and reports a mistake in brief."""

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        hint = f"See `{self.prog} --help`. Text that begins with a dash goes last, after `--`."
        self.exit(1, f"{self.prog}: {printable(message)}\n{hint}\n")


def add_common(parser: argparse.ArgumentParser) -> None:
    # Without a default, a subcommand leaves alone what was given before its name.
    flag: dict[str, Any] = {"action": "store_true", "default": argparse.SUPPRESS}
    parser.add_argument("--json", help="print the reply as JSON", **flag)
    parser.add_argument("--owner", help="use the owner's token, even without a terminal", **flag)


def add_action(
    actions: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, summary: str, example: str
) -> argparse.ArgumentParser:
    """Adds one action of a command, such as the `rename` of `reverie projects rename`."""
    description = f"{summary[0].upper()}{summary[1:]}.\n\nexample:\n  {example}"
    parser = actions.add_parser(name, help=summary, description=description)
    add_common(parser)
    return parser


def add_place(parser: argparse.ArgumentParser, *, all_projects: bool = False) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--project", type=_project, help="a project's name or id (default: this folder's)")
    group.add_argument(
        "--global", dest="is_global", action="store_true", help="global memories, no project's"
    )
    if all_projects:
        group.add_argument("--all-projects", action="store_true", help="every project's memories")


def place(args: argparse.Namespace) -> dict[str, Any]:
    if getattr(args, "all_projects", False):
        return {"all_projects": True}
    if args.project or args.is_global:
        return {"project": args.project}
    return {"workspace": Path.cwd()}


def add_reference(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group(required=True)
    group.add_argument("id", nargs="?", metavar="ID", help="the memory's id")
    group.add_argument("--source-id", metavar="ID", help="your own id for it, within the project")
    parser.add_argument("--session", help="needed when several sessions use the source id")
    add_place(parser)


def reference(args: argparse.Namespace) -> dict[str, Any]:
    if args.id is not None:
        return {"id": args.id}
    return {"source_id": args.source_id, "session": args.session, **place(args)}


def add_override(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--override", action="store_true", help="change it even if it is protected")


def add_fields(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--title", help="a short name")
    parser.add_argument("--kind", help="such as knowledge, decision, preference, constraint or mistake")
    parser.add_argument("--tag", dest="tags", action="append", metavar="TAG", help="a tag; may be repeated")
    parser.add_argument("--importance", type=int, metavar="N", help="from 1 to 5")
    parser.add_argument("--speaker", help="who said it")
    parser.add_argument("--time", metavar="ISO", help="when it was said or happened")
    parser.add_argument("--sensitivity", help="public, internal, restricted, private or secret")
    parser.add_argument(
        "--protected",
        action=argparse.BooleanOptionalAction,
        help="only the owner can change it, with --override",
    )
    _add_metadata(parser, "a field of your own; may be repeated")
    add_zone(parser)


def fields(args: argparse.Namespace) -> dict[str, Any]:
    """The memory's fields that were given."""
    given = _values(
        args, "title", "kind", "tags", "importance", "speaker", "time", "sensitivity", "protected"
    )
    return {name: value for name, value in given.items() if value is not None}


def add_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kind", dest="kinds", action="append", metavar="KIND", help="any of these kinds")
    parser.add_argument("--tag", dest="tags", action="append", metavar="TAG", help="all of these tags")
    parser.add_argument("--author", help="written with the token of this name, such as owner or agent")
    parser.add_argument("--session", help="from this session")
    parser.add_argument("--speaker", help="said by this speaker")
    parser.add_argument("--since", metavar="ISO", help="at or after this time")
    parser.add_argument("--until", metavar="ISO", help="before this time")
    _add_metadata(parser, "with all of these fields")
    add_zone(parser)


def filters(args: argparse.Namespace) -> dict[str, Any]:
    return _values(args, "kinds", "tags", "author", "session", "speaker", "since", "until", "tz")


def add_zone(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tz", metavar="ZONE", help="the zone of times without an offset, such as Asia/Shanghai"
    )


def text_or_stdin(argument: str) -> str:
    if argument != "-":
        return argument
    data = sys.stdin.buffer.read(_STDIN_BYTES + 1)
    if len(data) > _STDIN_BYTES:
        raise CommandError("standard input is too long: a text may have 1 MiB")
    return decode_text(data, "standard input")


def decode_text(data: bytes, source: str) -> str:
    """The text of a file or a pipe, without the line end that closes it."""
    try:
        return data.decode("utf-8-sig").removesuffix("\n").removesuffix("\r")
    except UnicodeDecodeError as error:
        raise CommandError(f"{source} is not UTF-8 text (byte {error.start})") from None


def _add_metadata(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--meta", type=_pair, action="append", metavar="KEY=VALUE", help=help)


def _values(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names} | {"metadata": args.meta and dict(args.meta)}


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"{text[:60]!r} is not KEY=VALUE")
    return key, value


def _project(name: str) -> str:
    if not name.strip():
        raise argparse.ArgumentTypeError("the name is empty; for no project, use --global")
    return name
