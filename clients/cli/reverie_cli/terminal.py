"""Prints for people and for programs. Nothing printed here can carry a terminal control sequence."""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from google.protobuf.message import Message

# C0 and C1 controls but for tab and line feed, and the marks that reorder a line.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Tag characters spell text that a model reads and a person cannot see. A flag emoji has at most seven.
_HIDDEN = re.compile("[\U000e0020-\U000e007f]{8,}")


class CommandError(Exception):
    """An expected failure, shown as its message alone."""


def printable(text: str) -> str:
    text = _HIDDEN.sub(lambda run: f"[hidden: {''.join(chr(ord(tag) & 127) for tag in run[0])}]", text)
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(f"reverie: {printable(text)}", file=sys.stderr)


def warn_each(texts: Iterable[str], label: str = "") -> None:
    for text in texts:
        warn(f"{label}: {text}" if label else text)


def say_table(rows: Sequence[Sequence[object]]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def say_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def say_reply(reply: "Message") -> None:
    from google.protobuf.json_format import MessageToDict

    say_json(
        MessageToDict(reply, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
    )


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def ask(question: str) -> str:
    """A line from the person, in lower case. Empty at the end of the input."""
    print(f"{question} ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower()


def has_terminal() -> bool:
    """Whether a person seems to be there. `isatty` would not do: on Windows it is true of NUL."""
    for descriptor in (0, 2):
        try:
            os.get_terminal_size(descriptor)
        except OSError:
            continue
        return True
    return False
