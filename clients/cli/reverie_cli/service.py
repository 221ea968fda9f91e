"""A command's way to the service."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import grpc

from reverie import Client, ReverieError
from reverie_cli.terminal import CommandError, has_terminal, warn


def is_owner(args: argparse.Namespace) -> bool:
    """Agents have a shell but no terminal. This stops their accidents, not a hostile process."""
    return bool(args.owner) or has_terminal()


def require_owner(args: argparse.Namespace, doing: str) -> None:
    if not is_owner(args):
        raise CommandError(f"only the owner may {doing}; without a terminal, add --owner")


@contextmanager
def connect(args: argparse.Namespace, *, start: bool = True) -> Iterator[Client]:
    owner = is_owner(args)
    try:
        with Client(role="owner" if owner else "agent", start=start) as client:
            yield client
    except ReverieError as error:
        hints = {
            grpc.StatusCode.PERMISSION_DENIED: "" if owner else "; without a terminal, add --owner",
            grpc.StatusCode.FAILED_PRECONDITION: " (--override)" * error.details().endswith("an override"),
        }
        raise CommandError(error.details() + hints.get(error.code(), "")) from error


def mention_missing_models(client: Client) -> None:
    """Says after a write that recall is weaker for now. The write stands whether or not this works."""
    with suppress(ReverieError):
        status = client.status(timeout=0.5)
        for model in (status.embedder, status.reranker):
            if model.state == "downloading":
                warn(f"{model.name} is downloading; recall works meanwhile. See `reverie status --wait`.")
                return
            if model.state == "failed":
                warn(f"recall is working without {model.name}: {model.detail}")
                return
