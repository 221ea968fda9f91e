"""Reads settings and edits config.toml, keeping its comments. A bad setting stops neither."""

import os
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from reverie_base.home import Home, write_private
from reverie_base.settings import Settings, SettingsError, Value, checked_value, known_name, split_names
from reverie_cli.terminal import CommandError

Table = MutableMapping[str, Any]


class LenientSettings(Settings):
    """Settings that list their bad entries in `problems`, rather than refuse to load."""

    def __init__(self, home: Home) -> None:
        self.problems: list[str] = []
        try:
            super().__init__(home)
        except SettingsError as error:
            raise CommandError(str(error)) from None

    def _set(self, name: str, value: object, source: str, place: str) -> None:
        try:
            super()._set(name, value, source, place)
        except SettingsError as error:
            self.problems.append(str(error))


def variable_for(name: str) -> str:
    return f"REVERIE_{name.upper().replace('.', '__')}"


def value_to_store(name: str, typed: str) -> Value:
    """Checks a value. A path becomes absolute, since the service does not run in this folder."""
    value = checked_value(name, typed)
    if name in ("models.embedder", "models.reranker") and value not in ("auto", "none"):
        folder = Path(os.path.expanduser(str(value)))  # noqa: PTH111 (Path's raises on an unknown user)
        if folder.is_dir():
            return str(folder.resolve())
    if name == "review.exempt_kinds":
        from reverie_server.domain.memory import KINDS

        if unknown := set(split_names(str(value))) - set(KINDS):
            raise SettingsError(f"unknown kind {min(unknown)!r}; use any of: {', '.join(KINDS)}")
    if name in ("policy.file", "tls.cert", "tls.key") and value:
        return os.path.abspath(os.path.expanduser(str(value)))  # noqa: PTH100, PTH111
    return value


def write_setting(home: Home, name: str, value: Value) -> None:
    document = _load(home)
    entries = _entries_named(document, name)
    for table, key in entries:
        table[key] = value
    if not entries:
        section, _, key = name.partition(".")
        section = next((written for written in document if written.lower() == section), section)
        if not isinstance(document.get(section), dict):
            document[section] = tomlkit.table()
        table_of_section: Any = document[section]
        table_of_section[key] = value
    _save(home, document)


def remove_setting(home: Home, name: str) -> bool:
    """Removes an entry, even one that is no known setting. False if the file has none of that name."""
    document = _load(home)
    entries = _entries_named(document, name)
    for table, key in entries:
        del table[key]
    if entries:
        _save(home, document)
    return bool(entries)


def _entries_named(document: Table, name: str) -> list[tuple[Table, str]]:
    return [(table, key) for written, table, key in _entries(document) if _fold(written) == _fold(name)]


def _entries(table: Table, prefix: str = "") -> Iterator[tuple[str, Table, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, table, key


def _fold(name: str) -> str:
    try:
        return known_name(name)
    except SettingsError:
        return name.lower()


def _load(home: Home) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(home.config.read_text("utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except (TOMLKitError, ValueError) as error:
        raise CommandError(
            f"{home.config} is not readable as UTF-8 TOML; fix it in an editor: {error}"
        ) from None


def _save(home: Home, document: tomlkit.TOMLDocument) -> None:
    home.create()
    # Resolved, so that a link into the user's dotfiles stays a link.
    write_private(home.config.resolve(), tomlkit.dumps(document))
