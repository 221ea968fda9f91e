"""Settings: config.toml in the home, overridden by REVERIE_<SECTION>__<KEY>."""

import difflib
import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from reverie_base.home import Home

Value = str | int


class Setting(NamedTuple):
    default: Value
    help: str
    bounds: range | None = None
    secret: bool = False
    choices: tuple[str, ...] = ()


SETTINGS = {
    "grpc.host": Setting("127.0.0.1", "The address to listen on. Any but loopback needs TLS."),
    "grpc.port": Setting(0, "The port for gRPC; 0 picks a free one.", range(65536)),
    "http.port": Setting(0, "The loopback port for JSON over HTTP; 0 picks a free one.", range(65536)),
    "tls.cert": Setting("", "A PEM file with the service's certificate chain."),
    "tls.key": Setting("", "A PEM file with its private key."),
    "policy.file": Setting("", "The policy for writes; by default policy.toml in the home, if it exists."),
    "review.mode": Setting("flagged", "Which cards wait for review.", choices=("flagged", "all", "none")),
    "review.exempt_authors": Setting("", "Tokens whose cards never wait, separated by commas."),
    "review.exempt_kinds": Setting("", "Kinds that never wait, separated by commas."),
    "retention.trash_days": Setting(30, "When trash is erased; 0 is never.", range(36_501)),
    "retention.turn_days": Setting(0, "When turns are erased, after storing; 0 is never.", range(36_501)),
    "retention.session_cards": Setting(
        "keep", "What deleting a session does to its cards.", choices=("keep", "forget")
    ),
    "models.embedder": Setting("auto", "auto, none, a hub name, a folder, or a back end's model."),
    "models.reranker": Setting("auto", "auto, none, a hub name, a folder, or a back end's model."),
    "models.api_base": Setting("", "The address of a remote embedder."),
    "models.api_key": Setting("", "The key for a remote embedder.", secret=True),
    "models.threads": Setting(1, "CPU threads for one run of a local model.", range(1, 257)),
    "models.timeout_ms": Setting(
        2000, "How long a recall waits for one run of a model before doing without.", range(1, 600_001)
    ),
}


class SettingsError(Exception):
    """A setting is unknown, or has a value that cannot be used."""


class Settings:
    """Every setting's value, and where it came from: default, file or environment."""

    def __init__(self, home: Home, environment: Mapping[str, str] = os.environ) -> None:
        self._home = home
        self.values = {name: setting.default for name, setting in SETTINGS.items()}
        self.sources = dict.fromkeys(SETTINGS, "default")
        for name, value in _flatten(_read(home)):
            self._set(name, value, "file", str(home.config))
        for variable, value in environment.items():
            if variable.startswith("REVERIE_") and "__" in variable and value:
                self._set(
                    variable.removeprefix("REVERIE_").replace("__", "."), value, "environment", variable
                )

    def text(self, name: str) -> str:
        return str(self.values[name])

    def number(self, name: str) -> int:
        return int(self.values[name])

    def names(self, name: str) -> list[str]:
        return split_names(self.text(name))

    def path(self, name: str) -> Path | None:
        """A relative one starts in the home."""
        return self._home.path / os.path.expanduser(self.text(name)) if self.text(name) else None  # noqa: PTH111

    def _set(self, name: str, value: object, source: str, place: str) -> None:
        try:
            name = known_name(name)
            self.values[name] = checked_value(name, value)
        except SettingsError as error:
            raise SettingsError(f"{place}: {error}") from None
        self.sources[name] = source


def split_names(text: str) -> list[str]:
    return [each.strip().lower() for each in text.replace("，", ",").split(",") if each.strip()]


def known_name(name: str) -> str:
    folded = name.strip().lower().replace("-", "_")
    if folded not in SETTINGS:
        nearest = difflib.get_close_matches(folded, SETTINGS, n=1, cutoff=0)[0]
        raise SettingsError(f"unknown setting {name!r}; the nearest known one is {nearest!r}")
    return folded


def checked_value(name: str, value: object) -> Value:
    bounds = SETTINGS[name].bounds
    if bounds is not None:
        if not str(value).strip().isdecimal() or int(str(value)) not in bounds:
            raise SettingsError(f"{name} must be a whole number from {bounds[0]} to {bounds[-1]}")
        return int(str(value))
    if name.startswith("review.exempt") and isinstance(value, list):
        value = ", ".join(map(str, value))
    if not isinstance(value, str):
        raise SettingsError(f"{name} must be text, in quotes")
    text = value.strip()
    if choices := SETTINGS[name].choices:
        if text.lower() not in choices:
            raise SettingsError(f"{name} must be one of: {', '.join(choices)}")
        return text.lower()
    if SETTINGS[name].default == "auto" and text.lower() in ("", "auto", "none"):
        return text.lower() or "auto"
    return text


def _read(home: Home) -> dict[str, Any]:
    try:
        return tomllib.loads(home.config.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise SettingsError(f"{home.config} is not readable as UTF-8 TOML: {error}") from None


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
