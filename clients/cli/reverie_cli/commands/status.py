"""Reports on the service, its models and its backlog. Never starts it: with none running, exits with 1.

examples:
  reverie status
  reverie status --wait
"""

from argparse import ArgumentParser, Namespace

from reverie.v1.admin_pb2 import ModelStatus, StatusResponse
from reverie_base.home import Home
from reverie_base.lock import is_held
from reverie_cli.service import connect
from reverie_cli.terminal import CommandError, counted, say_reply, say_table, warn_each


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--wait", action="store_true", help="show progress until every memory is indexed")


def run(args: Namespace) -> int:
    if not is_held(Home().lock):
        raise CommandError(f"the service for {Home().path} is not running; it starts when it is needed")
    complete = True
    with connect(args, start=False) as client:
        if args.wait:
            from reverie_cli.progress import follow_indexing

            complete = follow_indexing(client).complete
        status = client.status()
    if args.json:
        say_reply(status)
    else:
        _say_status(status)
    return 0 if complete else 1


def _say_status(status: StatusResponse) -> None:
    estimate = f", about {max(status.backlog_seconds, 1):,.0f} s to go" if status.backlog_seconds else ""
    say_table(
        [
            ("service", f"{status.version} at {status.address}, pid {status.pid}, since {status.start_time}"),
            ("home", f"{Home().path}{' (encrypted)' * status.encrypted}"),
            ("http", status.http_url),
            *[("tls", status.tls_address)] * bool(status.tls_address),
            (
                "memories",
                f"{status.memories:,} active, {status.archived:,} archived, {status.forgotten:,} forgotten, "
                f"{status.trashed:,} in the trash",
            ),
            ("review", f"{status.pending:,} waiting" + "; see `reverie review`" * bool(status.pending)),
            ("projects", f"{status.projects:,}"),
            ("embedder", _describe(status.embedder)),
            ("reranker", _describe(status.reranker)),
            ("backlog", f"{counted(status.backlog, 'memory', 'memories')} without vectors{estimate}"),
        ]
    )
    warn_each(status.degraded, "degraded")


def _describe(model: ModelStatus) -> str:
    if model.state == "off":
        return "off"
    if model.state == "downloading" and model.download_size:
        return f"{model.name}, downloading ({model.downloaded / model.download_size:.0%})"
    return f"{model.name}, {model.state}" + (f": {model.detail}" if model.detail else "")
