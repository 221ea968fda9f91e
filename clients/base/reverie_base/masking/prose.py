"""The secret that a sentence gives, in English or Chinese."""

from collections.abc import Iterator

from reverie_base.masking import literals
from reverie_base.masking.assignments import is_secret
from reverie_base.masking.literals import Literal
from reverie_base.masking.names import ANY_VALUE, RANDOM_VALUE, UNWORDLIKE_VALUE
from reverie_base.masking.patterns import HIDDEN, compiled
from reverie_base.masking.values import (
    is_code,
    is_common,
    is_mixed,
    is_placeholder,
    is_unlike_name,
    is_worded_password,
    looks_like_password,
    looks_random,
)
from reverie_base.masking.vocabulary import FUNCTION_WORDS, HASH_OR_ID

REACH = 120

# A plain word before a space is the commonest case, and needs no more reading.
_WORD_START = (
    r"(?P<plain>(?<![=:])[A-Za-z\d]{1,40}+(?= ))|"
    r"""[`"'“‘「『【]|\*\*(?=\w)|[\w!@#$%^&*+~<{\[/.０-９Ａ-Ｚａ-ｚ\x1a]"""
)
_SENTENCE_END = r"[.!?](?:\s|$)|[。！？]|(?<![:：\s])[ \r]*\n|\n\s*\n[^`]"
_FILLER = r"(?: (?:now|still|just|actually|currently|always|simply|literally|probably|set to|back to|again))"
_IS = rf"(?:\b(?:is|was|are|be|becomes|remains)|['’]s){_FILLER}{{0,2}}"
_CHANGE = r"(?:set|chang|updat|rotat|default|switch)"
_OWNER = (
    r"(?: (?:for|of|to|on|in|at)(?: (?!that |which |and |if |when )[\w@.'/`-]{1,40}){1,6}?"
    r"| \([^()]{1,40}\)|, [^,.]{1,40},)?"
)
# All that stands between the name and the value, when a sentence states it outright.
_STATES = (
    rf"(?i){_OWNER}(?: ?{_IS}|(?: (?:has|been|was|is|got|will|should|must)){{0,3}} (?:be|"
    rf"(?:re)?{_CHANGE}\w* to)"
    r"|(?: ?[:：=]| ?[-=]>| ?[—–→]| -))[:：]?\s{0,4}(?:```\w{0,9}\n)?"
    r"|(?:[（(][^（()）]{1,20}[）)])? ?(?:[已经现在目前就都也还仍然依旧默认统一暂时先被我给一直应该是]){0,6}"
    r"(?:是|为|為|(?:[改换设置定更新修重调整变]){1,3}[成为為了到]{1,2}|用的?是?"
    r"|[:：=＝])[:：]?\s{0,4}(?:```\w{0,9}\n)?"
)
# The end of it, when the link is looser.
_LEADS_UP = rf"(?i)(?:{_IS}|\b(?:to|as|use|using|try|with)|[:：=→是为為成用和的]|->)\s{{0,4}}$"
_ANSWER = (
    r"(?i)\s{0,3}(?:(?:now )?it(?:['’]s| is)|(?:the )?new (?:one|value)(?:['’]s| is)|here it is|use"
    r"|try|新的是"
    r"|现在是|就是|是|(?=[\w!@#$%^&*-]{0,30}\d[\w!@#$%^&*-]{0,30}+\s{0,4}$))[ :：]{0,2}"
)
_UNIT = (
    r"(?i) ?(?:位|个|天(?!天)|次|分钟|小时|年|月|字|加密|哈希|编码|算法|格式|里(?!面有)|中(?!间)"
    r"|文件|变量|字段|(?:char|digit|bit|byte|day|time|second|iteration|round|user|request))"
)
_SIGNS = (":", "=", "==", "!=", "===", "!==")
_CHINESE_VALUE = (
    r"(?:是|为|[:：]){1,2} ?((?![^\d]{0,8}[的是用在于到第])[\u4e00-\u9fff]{2,8}\d{3,12})(?![\w\u4e00-\u9fff])"
)


def value_after(text: str, start: int, end: int, limit: int, need: int) -> Literal | None:
    """The secret told by the rest of the sentence, which starts before `limit`."""
    name = text[start:end]
    if need == RANDOM_VALUE and not compiled(r"[\w+/-]{16}").search(text, end, limit + 16):
        return None
    if need == ANY_VALUE and (chinese := compiled(_CHINESE_VALUE).match(text, end)):
        return *chinese.span(1), False
    for position, literal in _words(text, end, limit):
        lead = text[end:position]
        value = text[literal[0] : literal[1]]
        if lead in _SIGNS and name.isascii() and literal[1] >= limit and not _phrase(text, name, position):
            break  # judged as an assignment, and the last word
        stated = compiled(_STATES).fullmatch(lead) or (
            lead.endswith(" to ") and _was_changed(text, start) and compiled(_OWNER + " to ").fullmatch(lead)
        )
        if HIDDEN in value or (stated and is_placeholder(value)):
            break
        if not lead and name.isascii():  # the rest of `password.length` or `user:password@host`
            continue
        if stated and need == ANY_VALUE and (phrase := _phrase(text, name, position)):
            return phrase
        if name.isascii() and lead.strip(" ") in _SIGNS:  # judged as an assignment
            continue
        if not stated and not literal[2] and value.isalpha() and len(value) < 12:
            if lead == " " and need == ANY_VALUE and _ends_a_listing(text, start, literal):
                return literal
            continue
        if len(value) >= 3 and _is_told(text, name, lead, literal, need, stated=bool(stated)):
            return literal
    return None


def _words(text: str, position: int, limit: int) -> Iterator[tuple[int, Literal]]:
    """The words and quotations up to the end of the sentence, or of the next if that is the answer."""
    while word := compiled(_WORD_START).search(text, position, limit):
        start = word.start()
        width = 1 if word["plain"] else len(word[0])
        stop = text[position:start] != " " and compiled(_SENTENCE_END).search(
            text, position, start + width + 1
        )
        if stop and stop.start() <= start:
            answer = compiled(_ANSWER).match(text, stop.end(), limit + 80)
            if not answer:
                return
            position = answer.end()
        elif word["plain"]:
            position = word.end()
            yield start, (start, position, False)
        elif skipped := compiled(r"(?<=\w)'s\b|```\w{0,9}\n|(?<=\w)[\"'`]").match(text, word.start()):
            position = skipped.end()
        elif literal := literals.read(text, word.start()):
            yield word.start(), literal
            position = max(literal[1] + literal[2], word.end())
        else:
            position = word.end()


def _is_told(text: str, name: str, lead: str, literal: Literal, need: int, *, stated: bool) -> bool:
    start, end, quoted = literal
    value = text[start:end]
    is_quantity = compiled(_UNIT).match(text, end) and not looks_random(value)
    if (is_code(value) or is_quantity) and not is_mixed(value):
        return False
    is_password = bool(compiled(r"(?i)pass?(?:w|ph|c)|p/?w|[码碼]|口令|暗号|^codes?$").search(name))
    is_adjacent = lead in ("", " ") or (lead == ", " and name == "PIN")
    if stated or is_adjacent:
        if is_password and stated and need == ANY_VALUE and not looks_like_password(value):
            return (
                is_secret(value, need)
                and not is_common(value)
                and (quoted or _is_whole_answer(text, name, literal))
            )
        if is_password and quoted and is_adjacent and text[start - 1] != "*":  # bold is mere emphasis
            return is_secret(value, need) and not is_common(value) and not value.startswith(("-", "_"))
        if quoted and stated and need == ANY_VALUE:
            return is_secret(value, need) and not is_common(value)
        if value.isdigit():
            is_pin = name.lower().endswith(("pin", "passcode", "码")) or name == "口令"
            return (is_pin or is_password) and len(value) >= (4 if stated or is_pin else 6)
        if is_password or (stated and need < RANDOM_VALUE and len(value) >= 6):
            is_code_word = name.lower().startswith("code")
            return is_secret(value, max(need, UNWORDLIKE_VALUE), name) and (
                stated or is_code_word or is_unlike_name(value)
            )
        if need < RANDOM_VALUE and (is_mixed(value) or (name == "pass" and is_worded_password(value))):
            return is_secret(value, UNWORDLIKE_VALUE, name)
        return len(value) >= 16 and is_secret(value, RANDOM_VALUE, name)
    if compiled(HASH_OR_ID).search(lead):
        return False
    if not compiled(_LEADS_UP).search(lead):
        ends_clause = compiled(r"(?m)$|[,.，。]").match(text, end) and is_worded_password(value)
        return is_password and bool(is_mixed(value) or ends_clause) and is_secret(value, UNWORDLIKE_VALUE)
    if is_password:
        return len(value) >= 6 and is_unlike_name(value) and is_secret(value, UNWORDLIKE_VALUE)
    if (
        need < RANDOM_VALUE
        and name.lower() == "secret"
        and lead.endswith(" is ")
        and compiled(r"\d{3}").search(value)
    ):
        return len(value) >= 10 and is_secret(value, UNWORDLIKE_VALUE)
    return len(value) >= 16 and is_secret(value, RANDOM_VALUE, name)


def _ends_a_listing(text: str, start: int, literal: Literal) -> bool:
    """Whether a plain word is the last of "login ann password swordfish", as in .netrc."""
    account = compiled(r"(?:\b(?:login|user|username|connect) \S{1,40},?\s{1,9}(?:and )?|(?i:wi-?fi) ?)$")
    value = text[literal[0] : literal[1]]
    if len(value) < 6 or text[literal[1] : literal[1] + 1] not in "\r\n" or is_common(value):
        return False
    return bool(account.search(text, max(0, start - 64), start)) and is_secret(value, ANY_VALUE)


def _was_changed(text: str, start: int) -> bool:
    return bool(compiled(f"(?i){_CHANGE}").search(text, max(0, start - 40), start))


def _is_whole_answer(text: str, name: str, literal: Literal) -> bool:
    """A plain word counts only where it ends the clause, as in "the password is swordfish"."""
    start, end, _ = literal
    if end - start < 4 or is_common(text[start:end]) or name.lower().endswith("s"):
        return False
    if not compiled(r"[A-Za-z][A-Za-z_-]+").fullmatch(text, start, end):
        return False
    ending = r"(?m)\s?(?:$|[.,;!)]|[^\0-\x7f])| (?:and|but|so|if|for|btw|lol|now|until|with|-)(?!\S)"
    ending += r"| (?:I think|I believe|on (?:staging|prod|dev|both|all)|as usual|by default|in case)\b"
    return bool(compiled(ending).match(text, end))


def _phrase(text: str, name: str, position: int) -> Literal | None:
    """Several plain words as the password: "correct horse battery staple"."""
    pattern = r"(?m)[A-Za-z]{2,15}(?: [A-Za-z\d]{1,15}){2,23}(?=$|[.,;]|[^\0-\x7f]| [-(])"
    phrase = compiled(pattern).match(text, position)
    if not phrase or not compiled("(?i)pass(?:word|phrase)$|密码|口令").search(name):
        return None
    parts = phrase[0].lower().split()
    # A passphrase may be a sentence, but one that starts with a small word is about the passphrase.
    is_wordy = name.lower() == "passphrase" and len(parts) > 4 and not is_common(parts[0])
    if is_wordy and 2 * sum(map(is_common, parts)) < len(parts):
        return *phrase.span(), True
    if FUNCTION_WORDS.intersection(parts) or 3 * sum(map(is_common, parts)) > len(parts):
        return None
    return *phrase.span(), True
