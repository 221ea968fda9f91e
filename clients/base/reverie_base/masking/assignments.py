"""The value given to a secret's name in code, in settings or on a command line."""

from reverie_base.masking import literals
from reverie_base.masking.literals import Literal
from reverie_base.masking.names import ANY_VALUE, RANDOM_VALUE, UNWORDLIKE_VALUE
from reverie_base.masking.patterns import compiled
from reverie_base.masking.values import (
    is_code,
    is_common,
    is_location,
    is_placeholder,
    is_sentence,
    looks_like_password,
    looks_random,
)
from reverie_base.masking.vocabulary import COMMON_WORDS

_PUBLIC = r"ssh-[a-z\d]+ |ecdsa-|pk_(?:live|test)_|AAAA[BCE]\w{3}a|-----BEGIN|sha\d{1,3}[:-]|SHA256:"
_IDENTIFIER = r"[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+|[A-Z]\w*(?:Str|String|Key|Type|Field|Password|Secret)"
_ARN = r"arn:aws[\w:-]*$"
_QUOTE_AHEAD = r"""(?=[bfru@]?\\?["'`])"""
_JOINT = "|".join(
    (
        # name: Type = "value", and Go's name string = "value"
        rf"(?:\??: ?[&A-Za-z][\w\[\]<>|.' ]{{0,30}}| string|\[\d{{0,4}}\]) ?= ?{_QUOTE_AHEAD}",
        # Kubernetes' and XML's name and value pairs
        r"""["']?,?\s{1,40}["']?value["']? ?[:=] ?""",
        r"""(?:\\?["'`]\]?|\*\*|\])?[ \t]{0,40}(?P<sign>=>|:=|[!=]==?|\?=|::(?= )|[:=：＝])"""
        r"(?:\*\*)?[ \t]{0,40}(?:[|>]-?\n {1,20}|(?:\[\]byte|Secret[A-Za-z]{0,6})?[(\[](?=[\"']))?",
        r'"? \{[^{}]{0,200}?\bdefault += ',  # a Terraform variable
        r"""["']?>(?:<!\[CDATA\[|\s{0,20}(?=[^<\n]{1,200}+\s{0,20}</))""",
        r"\t",
        # setPassword("value"), define("NAME", "value"), and a default for a missing variable
        rf"""(?P<call>(?:\.assign|\.equals)?\(| (?="[^"\n]{{1,200}}";)|"""
        rf"""["'], ?(?:default=)?|["']?[)\]]? (?:\|\||\?\?|or) ){_QUOTE_AHEAD}""",
        r"(?P<cell>[`*]{0,2} {1,20}\| {1,20})",
    )
)


def value_after(text: str, start: int, end: int, need: int) -> Literal | None:
    """The secret assigned to the name at `start:end`."""
    name = text[start:end]
    if joint := compiled(_JOINT).match(text, end):
        position = joint.end()
        if joint["call"] or joint["cell"]:
            is_getter = joint["call"] == "(" and not compiled("(?i)set|with|pass|secret").match(name)
            need = RANDOM_VALUE if is_getter else max(need, UNWORDLIKE_VALUE)
        elif joint["sign"] == ":" and text.endswith("${", 0, start):
            return _shell_default(text, position, need)
    elif _takes_argument(text, start, name) and (space := compiled(r" +(?!-)").match(text, end, end + 20)):
        position = space.end()
    else:
        return None
    if text.endswith("CDATA[", 0, position) and (data := compiled(r"[^\]]{1,200}").match(text, position)):
        return (*data.span(), True) if is_secret(data[0], need, name) else None
    literal = literals.read(text, position)
    if not literal or (
        text.endswith(":", 0, start) and compiled(_ARN).search(text, max(0, start - 80), start)
    ):
        return None
    value = text[literal[0] : literal[1]]
    if literal[2]:
        if name == "secret" and joint and joint["sign"] and not _is_saying(text, start, value):
            need = ANY_VALUE
        return literal if is_secret(value, need, name) else None
    is_odd = looks_like_password(value)
    if not is_odd and (
        need == UNWORDLIKE_VALUE or not _is_word_in_settings(text, name, text[end:position], literal)
    ):
        return None
    if not is_secret(value, need, name) or is_common(value):
        return None
    if is_code(value) and ("(" in value or "[" in value or not looks_random(value)):
        return None
    if is_odd:
        is_compared = bool(joint and joint["sign"] in ("==", "!=", "===", "!=="))
        is_argument = text.startswith((",", ")"), literal[1]) or text.startswith(" = ", end)
        return None if _is_variable(value) and (is_compared or is_argument) else literal
    return literal


def is_secret(value: str, need: int, name: str = "") -> bool:
    """Whether a value that is known to be data, not code, suits a name that needs this much of it."""
    if len(value) < 3 or value.lower() == name.lower():
        return False
    if need == RANDOM_VALUE and (len(value) < 12 or " " in value or not looks_random(value)):
        return False
    if need == UNWORDLIKE_VALUE and not looks_like_password(value):
        return False
    if len(value) < 8 and name.lower().endswith("token"):
        return False
    if is_placeholder(value) or is_location(value) or is_sentence(value):
        return False
    if compiled(_PUBLIC).match(value):
        return False
    if need == ANY_VALUE:
        is_constant = compiled(r"[A-Z]+(?:_[A-Z]+)+").fullmatch(value)
        return not (is_constant or value[0] == " " or value.lower() in COMMON_WORDS)
    if need == RANDOM_VALUE:
        return not _is_id(value, name)
    return not is_common(value)


def _is_saying(text: str, start: int, value: str) -> bool:
    """Whether the words after "secret:" are confided in a sentence, not set in code."""
    in_sentence = compiled(r"[A-Za-z] $").search(text, max(0, start - 2), start)
    return value.count(" ") >= 3 and bool(in_sentence or not value.islower())


def _is_id(value: str, name: str) -> bool:
    """A UUID, or a path of parts such as `user:42:cart`, under a name that could be a table's or a map's."""
    is_plain_name = name.lower() in ("key", "session") or name.lower().endswith("id")
    is_uuid = compiled(r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}").fullmatch(value)
    is_fingerprint = compiled(r"[\dA-F]{40}|[\dA-F]{16}").fullmatch(value)
    return is_plain_name and bool(is_uuid or is_fingerprint or compiled(r"[a-z]{3,}[:/]").match(value))


def _takes_argument(text: str, start: int, name: str) -> bool:
    """Whether a space is enough after the name: a flag, a directive, or a Dockerfile's ENV."""
    if name.startswith("-"):
        return not name.startswith(("--no-", "--ask-", "--prompt-"))
    return name in ("requirepass", "masterauth") or text.endswith(("ENV ", "setx ", "setenv "), 0, start)


def _shell_default(text: str, position: int, need: int) -> Literal | None:
    default = compiled(r"[-=]?([^\s{}?+][^\s{}]{0,200})\}").match(text, position)
    return (*default.span(1), True) if default and is_secret(default[1], need) else None


def _is_variable(value: str) -> bool:
    pattern = r"(?:[a-z]+\d{0,2}_)*(?:[a-z]+(?=[A-Z]))?(?i:password|pwd|pw|key|token|secret)_?\d?"
    return bool(compiled(pattern).fullmatch(value))


def _is_word_in_settings(text: str, name: str, joint: str, literal: Literal) -> bool:
    """A bare word is a value in a settings file, but a variable in code and just a word in a sentence."""
    start, end, _ = literal
    value, sign = text[start:end], joint.strip("\"'* \t")
    if len(value) < 4 or not (sign in ("=", ":", "：", ">", "") or sign.endswith("value:")):
        return False
    if compiled(r" ?[)(]|,(?! [a-z]+[ :])| (?:[-+*/|&?]|if|or) ").match(text, end):
        return False
    if name.isupper() and joint in ("=", ": "):
        return True
    if compiled(_IDENTIFIER).fullmatch(value):
        return False
    if sign == ":" and text.startswith(";", end):
        return False
    if joint in ("=", ">") or (not sign and text.startswith((" -", " \\"), end)):
        return True
    return bool(compiled(r"""(?m) *(?:\r?$|[#,`"']|\\n|\.(?:\s|$)|[^\0-\x7f]|and |but )""").match(text, end))
