"""Lists, downloads, packs, installs or removes models. All homes share them.

Without access to the model hub, set HF_ENDPOINT to a mirror, or carry the models over in a file.

examples:
  reverie models download
  reverie models pack models.zip        (where the hub can be reached)
  reverie models install models.zip     (where it cannot)
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import reverie_models
from reverie_base.home import Home
from reverie_cli.arguments import add_action
from reverie_cli.config_file import LenientSettings
from reverie_cli.progress import Progress
from reverie_cli.terminal import CommandError, say, say_json, say_table, warn_each

_OTHER_BACK_ENDS = ("litellm:", "sentence-transformers:")


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    add_action(actions, "list", "list the installed models", "reverie models list")
    download = add_action(actions, "download", "download and compile models", "reverie models download")
    pack = add_action(actions, "pack", "write models into one file", "reverie models pack models.zip")
    install = add_action(actions, "install", "install a packed file", "reverie models install models.zip")
    remove = add_action(actions, "remove", "remove models", "reverie models remove intfloat/e5-small-v2")
    for action_parser in (pack, install):
        action_parser.add_argument("file", type=Path, metavar="FILE")
    for action_parser in (download, pack, remove):
        default = "" if action_parser is remove else " (default: those in the settings)"
        action_parser.add_argument(
            "names", nargs="*", metavar="MODEL", help=f"a hub name or a folder{default}"
        )
        action_parser.add_argument("--multilingual", action="store_true", help="the multilingual pair")
    for action_parser, action in (
        (download, _download),
        (pack, _pack),
        (install, _install),
        (remove, _remove),
    ):
        action_parser.set_defaults(action=action)


def run(args: Namespace) -> None:
    try:
        args.action(args)
    except reverie_models.ModelError as error:
        raise CommandError(str(error)) from error


def _list(args: Namespace) -> None:
    models = reverie_models.installed_models()
    if args.json:
        entries = [
            {"name": m.name, "role": m.role, "path": str(m.path), "size_bytes": m.size_bytes} for m in models
        ]
        say_json({"models": entries, "cache_dir": str(reverie_models.cache_dir())})
    elif models:
        say_table([(model.name, model.role, f"{model.size_bytes / 1e6:,.0f} MB") for model in models])
        say(f"In {reverie_models.cache_dir()}")
    else:
        say("No models are installed. The service downloads them, and so does `reverie models download`.")


def _download(args: Namespace) -> None:
    names = _named(args) or _configured()
    for name in names:
        _ensure(name)
    _report(args, names, "Ready")


def _pack(args: Namespace) -> None:
    names = _named(args) or _configured()
    for name in names:
        _ensure(name)
    _report(args, reverie_models.pack_models(names, args.file), f"Packed into {args.file}")


def _install(args: Namespace) -> None:
    _report(args, reverie_models.install_pack(args.file), "Installed")


def _remove(args: Namespace) -> None:
    names = _named(args)
    if not names:
        raise CommandError("name the models to remove; `reverie models list` shows them")
    for name in names:
        reverie_models.remove_model(name)
    _report(args, names, "Removed")


def _ensure(name: str) -> None:
    with Progress() as bars:
        reverie_models.ensure_model(
            name, lambda done, total: bars.show(f"Downloading {name}", done, total, unit="B")
        )


def _named(args: Namespace) -> list[str]:
    if foreign := [name for name in args.names if name.startswith(_OTHER_BACK_ENDS)]:
        raise CommandError(f"{foreign[0]} belongs to another back end, which keeps its own models")
    pair = reverie_models.MULTILINGUAL
    return [*args.names, *([pair.embedder, pair.reranker] if args.multilingual else [])]


def _configured() -> list[str]:
    settings = LenientSettings(Home())
    warn_each(settings.problems)
    english = reverie_models.ENGLISH
    names = []
    for setting, automatic in (("models.embedder", english.embedder), ("models.reranker", english.reranker)):
        name = settings.text(setting)
        if name != "none" and not name.startswith(_OTHER_BACK_ENDS):
            names.append(automatic if name == "auto" else name)
    if not names:
        raise CommandError(
            "the settings use no model that Reverie downloads; name one, or use --multilingual"
        )
    return names


def _report(args: Namespace, names: list[str], what_happened: str) -> None:
    if args.json:
        say_json({"models": names})
    else:
        say(f"{what_happened}: {', '.join(names)}")
