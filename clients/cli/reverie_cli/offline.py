"""What the commands that open the store themselves have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from reverie_base.settings import SettingsError
from reverie_cli.terminal import CommandError


@contextmanager
def store_errors_as_messages() -> Iterator[None]:
    from reverie_server.domain.errors import ReverieError

    try:
        yield
    except (ReverieError, SettingsError) as error:
        raise CommandError(str(error)) from error
