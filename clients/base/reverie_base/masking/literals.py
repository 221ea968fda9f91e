"""Reads the value that starts at a place in a text."""

from reverie_base.masking.patterns import compiled

Literal = tuple[int, int, bool]  # start, end, and whether it was in quotes

_QUOTED = (
    r"""(?:[bfruN@]?(?:"{3}([^"]{1,400})"{3}|"((?:[^"\\\n]|\\.){0,400}+)"|'((?:[^'\\\n]"""
    r"""|\\.){0,400}+)'(?![a-z]))"""
    r"""|\\"([^"\\\n]{0,400}+)\\"|`([^`\n]{1,400}+)`|\*\*([^\s*]{1,100}+)\*\*"""
    r"""|[“‘「『【]([^“‘「『【”’」』】\n]{1,200}+)[”’」』】])"""
)
# Printable ASCII and full-width letters and digits, without quotes, up to an escaped break or a closing tag.
_BARE = (
    r"(?:[\w=+/.:-]++|(?!\\[nr\"]|</|&[\w.-]{1,30}="
    r"|[;,][\w. -]{1,30}=[^=\s])[!#-&(-_a-~０-９Ａ-Ｚａ-ｚ＠\x1a]"
    r"|['！＃＄％＊](?=\w))++"
)
_WRAPPED_LINES = r"(?:\r?\n *[A-Za-z0-9+/]{40,}+=*)*+"
# Google shows an app password as four groups of four letters.
_APP_PASSWORD = r"(?m)(?<=[=:])[a-z]{4}(?: [a-z]{4}){3}$"
_JUDGED_LENGTH = 120
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}


def read(text: str, position: int) -> Literal | None:
    """A long bare value is read only in part; `whole` finds its end once it is known to be a secret."""
    if quoted := compiled(_QUOTED).match(text, position):
        return *quoted.span(quoted.lastindex or 0), True
    if grouped := compiled(_APP_PASSWORD).match(text, position):
        return *grouped.span(), True
    start = position + text.startswith(('"', "'", "`", "“"), position)  # a quote that never closes
    bare = compiled(_BARE).match(text, start, start + _JUDGED_LENGTH)
    if not bare:
        return None
    end = bare.end()
    if end - start < _JUDGED_LENGTH:
        end = start + len(_without_punctuation(bare[0]))
    return (start, end, False) if end > start else None


def whole(text: str, literal: Literal) -> tuple[int, int]:
    start, end, quoted = literal
    if not quoted and end - start == _JUDGED_LENGTH and (rest := compiled(_BARE).match(text, end)):
        end += len(rest[0].rstrip(".,;:"))
    if not quoted and end - start >= 60 and (wrapped := compiled(_WRAPPED_LINES).match(text, end)):
        end = wrapped.end()
    return start, end


def _without_punctuation(value: str) -> str:
    """Drops what belongs to the sentence or the code around the value."""
    if "..." in value:
        return value
    value = value.rstrip(".,;:?\\")
    if value.count("*") == 2:  # the end of bold text
        value = value.removesuffix("**").rstrip(".,;:?")
    while value[-1:] in _CLOSERS and value.count(value[-1]) > value.count(_CLOSERS[value[-1]]):
        value = value[:-1].rstrip(".,;:?")
    return value
