"""Secrets in other turns of phrase than a name followed by its value."""

from collections.abc import Iterator

from reverie_base.masking import literals
from reverie_base.masking.assignments import is_secret
from reverie_base.masking.literals import Literal
from reverie_base.masking.names import RANDOM_VALUE, UNWORDLIKE_VALUE
from reverie_base.masking.patterns import HIDDEN, compiled
from reverie_base.masking.values import is_code, is_common, is_mixed, is_unlike_name
from reverie_base.masking.vocabulary import HASH_OR_ID

_PAIR = r"[\w.@-]{1,60}(?: ?/ ?|:)(?!/)"


def value_before(text: str, start: int, need: int) -> Literal | None:
    """The secret in "hunter2 is the password", "use hunter2 as its password" or `"hunter2" == password`."""
    if text[start - 1 : start].isascii() and not text.endswith((" ", "="), 0, start):
        return None
    reach = max(0, start - 60)
    link = compiled(
        r"(?: (?:is|was|as|for|(?:<-|-|—) (?:that's|that is|this is)|<-) (?:the|my|our|your|its|a)"
        r"(?: [\w-]{1,20}){0,2} | ?[!=]==? ?"
        r"|[ ，]?(?:[这那]个?)?(?:就?是|作为|当作?|做)(?:[\u4e00-\u9fff]{0,8}| ?\w{1,16} ?的?) ?)$"
    ).search(text, reach, start)
    if not link:
        return None
    word = compiled(r"""(?:["'`“「]([^"'`“”「」\n]{1,100})["'`”」]|(?<![!-~])([!-~]{1,100}))$""").search(
        text, max(0, link.start() - 102), link.start()
    )
    if not word or (word[2] and (is_code(word[2]) or "=" in link[0] or " for " in link[0])):
        return None
    value = word[1] or word[2]
    if word[2] and len(value) < 6:
        return None
    if not is_secret(value, need if "=" in link[0] else max(need, UNWORDLIKE_VALUE)):
        return None
    return *word.span(word.lastindex or 0), True


def successor(text: str, end: int) -> Literal | None:
    """The secret that replaced the one ending at `end`: "from A to B", "the new one is B"."""
    link = compiled(
        r"""["'`”]?(?: to | ?(?:->|→) ?|[,;.]? (?:and |but )?(?:[Tt]he )?(?:[Nn]ew one|[Nn]ow it)(?: is"""
        r"""|'s) """
        r"|，? ?(?:现在|已经?)?(?:[改换][成为]了?|新的是|现在是) ?)"
    ).match(text, end)
    if link and (literal := literals.read(text, link.end())):
        value = text[literal[0] : literal[1]]
        if len(value) >= 6 and is_unlike_name(value) and is_secret(value, UNWORDLIKE_VALUE):
            return literal
    return None


def token_nearby(text: str, end: int, limit: int) -> Literal | None:
    """A long random word soon after the name, however the sentence runs. Hashes and ids are exempt."""
    if not compiled(r"[\w+/-]{24}").search(text, end, limit + 24):
        return None
    word = compiled(r"(?<![\w./+:=@#-])[A-Za-z0-9][\w+/-]{23,}+=*(?![(@]|\.\w)").search(
        text, end, limit + 200
    )
    if not word or word.start() >= limit or compiled(HASH_OR_ID).search(text, end, word.start()):
        return None
    if HIDDEN in text[end : word.start()]:
        return None
    if compiled(r"[\da-f]{40}|[\da-f]{64}|[\da-fA-F-]{36}|[A-F\d]+|[a-z]{2,8}[_-].*").fullmatch(word[0]):
        return None
    is_token = (
        not compiled("[A-Z][a-z]{3,}" * 2).search(word[0])
        and compiled(r"\d").search(word[0])
        and is_secret(word[0], RANDOM_VALUE)
    )
    return literals.read(text, word.start()) if is_token else None


def app_passwords(text: str) -> Iterator[Literal]:
    """The four groups of four letters that Google and others issue."""
    lead = r"(?i:app(?:lication)?[ _-](?:specific )?password|专用密码)[^\n]{0,80}?"
    for match in compiled(lead + r"\b([a-z]{4}([ -])[a-z]{4}\2[a-z]{4}\2[a-z]{4})\b").finditer(text):
        if not any(map(is_common, match[1].split(match[2]))):
            yield *match.span(1), True


def listed_after(text: str, end: int) -> Iterator[Literal]:
    """The rest of a list of backup codes."""
    while code := compiled(r",?\s{1,4}((?=[a-zA-Z-]{0,9}\d)\w{4,6}-?\w{4,6})\b").match(text, end):
        end = code.end()
        yield *code.span(1), True


def seed_phrases(text: str) -> Iterator[Literal]:
    """A wallet's recovery words."""
    lead = r"""(?i:seed phrase|recovery phrase|mnemonic|助记词)(?: is|是|为)?["']? ?[:：=]? ?["'`“]?"""
    for match in compiled(lead + r"([a-z]{3,8}(?: [a-z]{3,8}){11,23})\b").finditer(text):
        if not {"the", "and", "for", "with", "are", "that"} & set(match[1].split()[:12]):
            yield *match.span(1), True


def logins(text: str) -> Iterator[Literal]:
    """The second half of "log in as admin / hunter2"."""
    lead = (
        rf"(?i:log(?:ged)?[ -]?in|sign[ -]?in|creds|credentials|账号|账户|登录)[^\n/。]{{0,40}}?"
        rf"(?<![\w./:@-]){_PAIR}"
    )
    for match in compiled(rf"{lead}|(?<![\w/-])(?:admin|root) ?/ ?").finditer(text):
        if (literal := literals.read(text, match.end())) and not match[0].endswith(("http:", "https:")):
            value = text[literal[0] : literal[1]]
            is_plausible = len(value) >= 6 and "/" not in value and not is_code(value)
            if is_plausible and is_secret(value, UNWORDLIKE_VALUE) and (" / " in match[0] or is_mixed(value)):
                yield literal
