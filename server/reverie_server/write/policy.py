"""The first gate: masks secrets, and applies the rules of the user's policy file."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reverie_base.masking import mask, mask_field
from reverie_server.domain.errors import InvalidInputError, WrongStateError, one_of
from reverie_server.domain.memory import KINDS, TURN, Content, Draft
from reverie_server.text.terms import UNSPACED

# Stands for every kind but turns.
_CARDS = "cards"
_BOUNDARY = re.compile(rf"(?<=[{UNSPACED}])(?=[!-~])|(?<=[!-~])(?=[{UNSPACED}])")


def masked(content: Content) -> tuple[Content, tuple[str, ...]]:
    """The content without its secrets, and a reason for each sort that it had."""
    sorts: dict[str, None] = {}

    def noted(result: tuple[str, tuple[str, ...]]) -> str:
        sorts.update(dict.fromkeys(result[1]))
        return result[0]

    content = replace(
        content,
        text=noted(mask(content.text)),
        title=noted(mask(content.title)),
        speaker=noted(mask(content.speaker)),
        tags=tuple(dict.fromkeys(noted(mask(tag)) for tag in content.tags)),
        metadata={noted(mask(key)): noted(mask_field(key, value)) for key, value in content.metadata.items()},
    )
    return content, tuple(f"masked a secret: {sort}" for sort in sorts)


@dataclass(frozen=True, slots=True)
class Rules:
    """Patterns by their names. `required` has a set for each kind."""

    forbidden: dict[str, re.Pattern[str]] = field(default_factory=dict)
    required: dict[str, dict[str, re.Pattern[str]]] = field(default_factory=dict)

    def refusals(self, draft: Draft) -> tuple[str, ...]:
        content = draft.content
        parts = (content.text, content.title, content.speaker, *content.tags, *content.metadata)
        parts += (*content.metadata.values(), content.source_id, draft.session)
        readings = [each for part in parts if part and self.forbidden for each in _readings(part)]
        reasons = [
            f"the policy forbids: {name}"
            for name, pattern in self.forbidden.items()
            if any(map(pattern.search, readings))
        ]
        required = (self.required.get(_CARDS, {}) if draft.kind != TURN else {}) | self.required.get(
            draft.kind, {}
        )
        lines = _readings(content.text) if required else ()
        if missing := [name for name, pattern in required.items() if not any(map(pattern.search, lines))]:
            reasons.append(f"the policy requires of a {draft.kind}: {', '.join(missing)}")
        return tuple(reasons)


class Policy:
    """Follows the file as it is edited. Only the default one may be absent."""

    def __init__(self, path: Path, *, optional: bool) -> None:
        self._path, self._optional = path, optional
        self._read: tuple[bytes, Rules] = (b"", Rules())

    def rules(self) -> Rules:
        """Fails while the file is unusable, since writing without it could let in what it forbids."""
        try:
            absent = self._optional and not (self._path.is_symlink() or self._path.exists())
            data = b"" if absent else self._path.read_bytes()
            known, rules = self._read
            if data != known:
                rules = _parse(tomllib.loads(data.decode("utf-8-sig")))
                self._read = (data, rules)
        except (OSError, ValueError, InvalidInputError, RecursionError) as error:
            raise WrongStateError(
                f"all writes are refused until the policy {self._path} is fixed (UTF-8 TOML): {error}"
            ) from None
        return rules

    @property
    def problem(self) -> str:
        try:
            self.rules()
        except WrongStateError as error:
            return f"policy: {error}"
        return ""


def _readings(text: str) -> set[str]:
    """As written; and with full-width forms folded and Chinese set apart, so that `\\b` works."""
    text = text.replace("\r\n", "\n").removeprefix("\ufeff")
    return {text} if text.isascii() else {text, _BOUNDARY.sub(" ", unicodedata.normalize("NFKC", text))}


def _parse(document: dict[str, Any]) -> Rules:
    rules = Rules()
    for section, table in document.items():
        if one_of("section", section, ("forbidden", "required")) == "forbidden":
            rules.forbidden.update(_patterns(section, table))
            continue
        for kind, patterns in _table(section, table).items():
            own = rules.required.setdefault(one_of("kind", kind, (_CARDS, *KINDS)), {})
            own.update(_patterns(f"{section}.{kind}", patterns))
    return rules


def _table(place: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{place} must be a table, as in [{place}]")
    return value


def _patterns(place: str, table: object) -> dict[str, re.Pattern[str]]:
    patterns = {}
    for name, source in _table(place, table).items():
        if not isinstance(source, str) or not source:
            raise ValueError(f"{name!r} in [{place}] must be a regular expression, in quotes")
        if "\b" in source:
            raise ValueError(f"{name!r} in [{place}] holds a backspace; to mean \\b, use single quotes")
        try:
            patterns[name] = re.compile(source, re.IGNORECASE | re.MULTILINE)
        except (re.error, OverflowError) as error:
            raise ValueError(f"{name!r} in [{place}] is not a regular expression: {error}") from None
    return patterns
