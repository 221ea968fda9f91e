"""Private keys in PEM, OpenSSH, PGP and PuTTY form, whole or cut short."""

from collections.abc import Iterator

from reverie_base.masking.patterns import Span, compiled
from reverie_base.masking.values import looks_random

_LABEL = r"(?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)?"
_BEGIN = rf"(?:-{{1,5}} ?)?BEGIN {_LABEL}(?: ?-{{1,5}})?"
_END = rf"(?:-{{1,5}} ?)?END {_LABEL}(?: ?-{{1,5}})?"
# Between two lines of a key: real or escaped breaks, quoting, diff marks, line numbers or string joints.
_GAP = (
    r"""(?:[\s"',>#]|\\{1,4}[nr]|\\|\+(?=[\s"'])|(?<=\n)(?:-(?!-{4}[BE ])|\d{1,5}[\t :→|])|\.\.\."""
    r"""|…){0,80}+"""
)
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Hash|Charset): [^\r\n\\]{0,120}"
_LINE = r"(?:[A-Za-z0-9+/=]|\\/)++"
_PUTTY_FIELD = r"(?:Encryption|Comment|P\w{5,6}-(?:Lines|MAC|Hash)|Key-Derivation|Argon2-\w{1,12})"
_PUTTY = (
    r"PuTTY-User-Key-File-\d: ?[\w@.-]{1,60}"
    rf"(?:{_GAP}(?:{_PUTTY_FIELD}: [^\r\n\\]{{0,200}}|[A-Za-z0-9+/=]{{16,}}+"
    rf"|[A-Za-z0-9+/=]++(?={_GAP}Private-)))++"
)
# "-----BEGIN " and a private key's label in base64, as Kubernetes stores them.
_ENCODED = r"LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI|FTkNSWVBU)[A-Za-z0-9+/]{16,}=*"


def find(text: str, lower: str) -> Iterator[Span]:
    if "private key" in lower:
        yield from _armoured(text)
        yield from _tails(text)
    for mark, pattern in (("PuTTY-User", _PUTTY), ("LS0tLS1CRUdJTiB", _ENCODED)):
        if mark in text:
            for match in compiled(pattern).finditer(text):
                yield *match.span(), "private key"


def _armoured(text: str) -> Iterator[Span]:
    step = compiled(rf"{_GAP}(?:(?P<end>{_END})|{_HEADER}|(?!BEGIN )(?P<line>{_LINE}))")
    position = 0
    while begin := compiled(_BEGIN).search(text, position):
        position = end = begin.end()
        short_lines = 0
        while short_lines < 3 and (match := step.match(text, position)):
            position, line = match.end(), match["line"]
            if match["end"]:
                end = position if end > begin.end() else end
                break
            if not line:
                continue
            # With no END line, the key stops where words resume.
            if len(line) >= 20 or line.startswith(("MII", "MHc", "b3Bl")) or _is_last_line(line, short_lines):
                end, short_lines = position, 0
            else:
                short_lines += 1
        # A BEGIN line with no key under it is only a mention.
        if end > begin.end():
            yield begin.start(), end, "private key"


def _is_last_line(line: str, short_lines: int) -> bool:
    return not short_lines and len(line) >= 4 and (line.endswith("=") or looks_random(line))


def _tails(text: str) -> Iterator[Span]:
    """Keys whose beginning was cut off, as by `tail`."""
    for match in compiled(
        rf"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{{40,}}+=*+(?:(?:\s|\\[nr]){{1,20}}+[A-Za-z0-9+/=]{{40,}}+)*+"
        rf"(?P<end>(?:\s|\\[nr]){{0,20}}+(?:[A-Za-z0-9+/=]++(?:\s|\\[nr]){{1,20}}+){{0,2}}{_END})?"
    ).finditer(text):
        if match["end"]:
            yield *match.span(), "private key"
