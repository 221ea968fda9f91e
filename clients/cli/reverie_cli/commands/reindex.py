"""Rebuilds terms and vectors from the text alone. The service must be stopped.

If it is interrupted, running it again goes on from where it was.

examples:
  reverie stop && reverie reindex
  reverie reindex --embedder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
"""

from argparse import ArgumentParser, Namespace

from reverie_base.home import Home
from reverie_cli.config_file import LenientSettings, value_to_store, variable_for, write_setting
from reverie_cli.offline import store_errors_as_messages
from reverie_cli.progress import Progress
from reverie_cli.terminal import CommandError, counted, say, say_json

_SETTING = "models.embedder"
_STAGES = {"download": "Downloading the model", "terms": "Rebuilding terms", "vectors": "Embedding"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--embedder", metavar="MODEL", help=f"switch to this model, and save it as {_SETTING}"
    )


def run(args: Namespace) -> None:
    from reverie_server.offline import reindex

    home = Home()
    embedder = None if args.embedder is None else _embedder_to_switch_to(home, args.embedder)
    with store_errors_as_messages(), Progress() as bars:

        def show(stage: str, done: int, total: int) -> None:
            bars.show(_STAGES.get(stage, stage), done, total, unit="B" if stage == "download" else "memories")

        result = reindex(home, embedder=embedder, progress=show)
    if embedder is not None:
        write_setting(home, _SETTING, embedder)
    if args.json:
        say_json(result)
        return
    resumed = ", going on from an interrupted run" if result["resumed"] else ""
    say(f"Reindexed {counted(result['memories'], 'memory', 'memories')}{resumed}.")
    if result["embedded"]:
        say(f"Embedded {result['embedded']:,} with {result['embedder']}.")


def _embedder_to_switch_to(home: Home, argument: str) -> str:
    embedder = str(value_to_store(_SETTING, argument))
    settings = LenientSettings(home)
    if settings.sources[_SETTING] == "environment" and settings.text(_SETTING) != embedder:
        raise CommandError(
            f"{variable_for(_SETTING)} is {settings.text(_SETTING)!r}, so the service would switch back; "
            "unset it first"
        )
    return embedder
