"""Reads or changes the settings in config.toml. REVERIE_<SECTION>__<KEY> overrides the file.

examples:
  reverie config list
  reverie config set models.threads 2
"""

from argparse import ArgumentParser, Namespace

from reverie_base.home import Home
from reverie_base.launch import running_address
from reverie_base.settings import SETTINGS, SettingsError, known_name
from reverie_cli.arguments import add_action, text_or_stdin
from reverie_cli.config_file import (
    LenientSettings,
    remove_setting,
    value_to_store,
    variable_for,
    write_setting,
)
from reverie_cli.terminal import CommandError, say, say_json, say_table, warn, warn_each

_MASK = "********"


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    add_action(actions, "list", "list every setting and where its value comes from", "reverie config list")
    get = add_action(actions, "get", "print one setting", "reverie config get models.embedder")
    put = add_action(actions, "set", "change a setting", "reverie config set models.reranker none")
    unset = add_action(actions, "unset", "remove an entry from the file", "reverie config unset grpc.port")
    path = add_action(actions, "path", "print the file's path", "reverie config path")
    for action_parser, action in ((get, _get), (put, _set), (unset, _unset)):
        action_parser.add_argument("name", metavar="NAME", help="such as models.embedder")
        action_parser.set_defaults(action=action)
    put.add_argument("value", metavar="VALUE", help="the value, or - to read standard input")
    path.set_defaults(action=_path)


def run(args: Namespace) -> None:
    try:
        args.action(args, Home())
    except SettingsError as error:
        raise CommandError(str(error)) from None


def _list(args: Namespace, home: Home) -> None:
    settings = _load(home)
    entries = [_entry(settings, name) for name in SETTINGS]
    if args.json:
        say_json({"settings": entries, "problems": settings.problems})
    else:
        say_table([(e["name"], e["value"], e["source"], SETTINGS[str(e["name"])].help) for e in entries])


def _get(args: Namespace, home: Home) -> None:
    entry = _entry(_load(home), known_name(args.name))
    if args.json:
        say_json(entry)
    else:
        say(str(entry["value"]))


def _set(args: Namespace, home: Home) -> None:
    name = known_name(args.name)
    write_setting(home, name, value_to_store(name, text_or_stdin(args.value)))
    _report_change(args, home, name, f"Set {name} in {home.config}.")


def _unset(args: Namespace, home: Home) -> None:
    if remove_setting(home, args.name):
        _report_change(args, home, args.name, f"Removed {args.name} from {home.config}.")
    else:
        name = known_name(args.name)
        _report_change(args, home, name, f"{name} is not in {home.config}.", changed=False)


def _path(args: Namespace, home: Home) -> None:
    if args.json:
        say_json({"path": str(home.config)})
    else:
        say(str(home.config))


def _report_change(args: Namespace, home: Home, name: str, message: str, *, changed: bool = True) -> None:
    settings = _load(home)
    restart = changed and running_address(home) is not None
    if args.json:
        entry = _entry(settings, name) if name in SETTINGS else {"name": name}
        say_json(entry | {"restart_required": restart})
    else:
        say(message)
    if settings.sources.get(name) == "environment":
        warn(f"{variable_for(name)} is set, and overrides the file")
    if restart:
        warn("the service needs a restart to see this: run `reverie stop`, and the next command starts it")


def _load(home: Home) -> LenientSettings:
    settings = LenientSettings(home)
    warn_each(settings.problems, "the service will not start until this is set or unset")
    return settings


def _entry(settings: LenientSettings, name: str) -> dict[str, object]:
    value = settings.values[name]
    shown = _MASK if value and SETTINGS[name].secret else value
    return {"name": name, "value": shown, "source": settings.sources[name]}
