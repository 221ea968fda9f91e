"""Passwords that nothing calls a password: beside an account, at a prompt, or as an argument."""

import string
from collections.abc import Iterator

from reverie_base.masking import literals
from reverie_base.masking.assignments import is_secret
from reverie_base.masking.names import UNWORDLIKE_VALUE
from reverie_base.masking.patterns import HIDDEN, Span, compiled
from reverie_base.masking.values import is_code, is_mixed, is_unlike_name, is_worded_password

_USER = r"[\w.@+\\-]{1,60}+"
_CLAUSE = r"(?:[^\n。.]|\.(?=\w))"
_TEXT = r"""["'][^"'\n]{1,60}["']"""
_QUOTE_AHEAD = r"""(?=b?["'])"""
# The marks of which a lead has one, and the lead, in lower case, that ends where the password starts.
_LEADS = (
    (
        "log sign cred account user wifi wi-fi 账 帐 登 用户 测试号",
        r"(?:log(?:ged)?[ -]?in|sign[ -]?in|creds|credentials|account|user(?:name)?\b|wi-?fi"
        r"|[账帐][号户]|登[录陆]"
        rf"|用户|测试号)[^\n。]{{0,40}}?(?<![\w./:@-]){_USER}(?: ?/ ?|:)(?!/)",
    ),
    ("@", r"@[a-z\d-]{1,40}(?:\.[a-z]{2,12}){1,3}(?: ?[/|,] ?|:| and | with )"),
    ("admin root", r"(?<![\w/-])(?:admin|administrator|root)(?: ?/ ?|:| )"),
    ("ssh", r"\bssh [\w-]{1,30}@[\w.-]{1,60}(?: -p ?\d{1,5})?[ ,，]{1,3}(?:with )?"),
    (
        "log sign connect auth",
        rf"\b(?:log(?:ged)?[ -]?in|sign(?:ed)?[ -]?in|connect|authenticate)\b{_CLAUSE}{{0,30}}?"
        rf"(?:\b(?:as|with) {_USER},? (?:with|using|and) |(?<=in) (?:with|using) )",
    ),
    (
        "sudo prompt ask",
        rf"\b(?:sudo|prompt(?:s|ed)?|asks|asked)\b{_CLAUSE}{{0,40}}?\b(?:type|enter|use|give it"
        rf"|it['’]s)(?: in)?:? ",
    ),
    (
        "protected crypt lock unzip",
        rf"\b(?:protected|(?:en|de)crypt(?:ed|s)?|(?:un)?lock(?:ed|s)?|unzip)\b{_CLAUSE}{{0,30}}?\b"
        rf"(?:with|using) ",
    ),
    ("输", r"(?:sudo|ssh|提示|登[录陆]|解[压锁密]|连接)[^\n。]{0,20}?输入?[ :：]?"),
    ("解 登", r"用 ?(?=[!-~]{6,40} ?(?:就能|就可以|来|去)?(?:解[压锁密]|登[录陆]))"),
    (" p: p=", rf"\bu[:=] ?{_USER}[ ,/]{{1,3}}p[:=] ?"),
    (" -u", rf" (?:-u|--user(?:name)?)[ =]?{_USER}(?:,|(?: -\w \S{{1,60}}){{0,3}} -[pw][ =]?)"),
    ("auth", r"(?:(?<![^\n])|> )auth (?:[a-z]{1,20} )?"),
    ("setuser", r"\bacl setuser [^\n>]{1,80}>"),
    ("identified", r"identified by "),
    ("secret", r"\benable secret (?:0 )?"),
    ("snmp", r"\bsnmp[^\n]{0,60}? (?:-c|community) "),
    ("openssl", r"\bopenssl [^\n]{0,100}? -k "),
    ("alias", r"\bmc alias set \S{1,40} \S{1,100} \S{1,60} "),
    (
        "secret securestring",
        r"\b(?:secrets? (?:set|put|create)|securestring|put-secret-value|create-secret)[^\n]{0,100}?"
        r" (?:--body|-b|--value|--secret-string)[ =]",
    ),
    ("--from-literal", r"\bcreate secret [^\n]{0,150}?--from-literal=(?!user|host|name)[\w.-]{1,40}="),
    ("echo printf", r"(?:echo(?: -n)?|printf) (?=\S{6,60} ?\| ?(?:base64(?! -+d)|\w{1,12} secrets? ))"),
    (
        "credential connect login auth pdo( begin( sign_in signin",
        rf"(?:connect(?:ion)?|credentials?|login|auth(?:enticate)?|pdo|wifi\.begin|sign_?in)\("
        rf"(?:[^,()\n]{{1,80}}, ?){{0,2}}?"
        rf"{_TEXT}, ?{_QUOTE_AHEAD}(?={_TEXT}[),])",
    ),
    (
        "crypt. hashpw checkpw password",
        rf"(?:bcrypt\.\w{{1,12}}|hashpw|checkpw|password_?(?:hash|encoder\.encode)|hash_?password"
        rf"""|password["']\)\)?\.(?:fill|type|send_?keys))\({_QUOTE_AHEAD}""",
    ),
)
_LEADS_BY_MARK = [(mark, lead) for marks, lead in _LEADS for mark in marks.split()]
# A digit beside a letter or a symbol. Every password found here has one, and few texts do.
_SHAPES = bytes.maketrans(f"{string.ascii_lowercase}!@#$%&*_{string.digits}".encode(), b"a" * 34 + b"0" * 10)
_JOINT = r"\d(?:(?<=[A-Za-z!@#%&*_]\d)|[A-Za-z!@#$&*_]|(?<=[a-z]-\d))"
_STRONG = r"(?<![\w!-&*+./:=?@\\^-])[A-Za-z\d_]{1,30}+[!@#$&][\w!@#$%&*]{0,30}+(?![(/=-]|\.\w)"
# `Issue#12`, `React@18`, `Object@1b6d3586`, `Base64#encode` and `Sheet1!A10`.
_NOTATION = r"\w+#\d+|\w+@(?:\d\d?|v\d+|[\da-f]{7,})|\w+[#$][a-z_A-Z]+|\w+![$A-Z]{1,3}\$?\d+"
# These commands take a database or a path where others take a password.
_OTHER_USE = r"\b(?:(?:mysql|mariadb|psql|docker (?:run|exec))[^\n]* -[pw] |(?:scp|rsync|git)\b[^\n]*:)$"
# A word with digits is far commoner than a strong password, so it needs a link and talk of signing in.
_LINKED = (
    r"(?:\b(?:is|was|it's|and|with|to|try|tried|typed?|entered|use|using|pass) "
    r"|[,，是用] ?)[`\"']?([a-z]{2,20}+\d[a-z\d]{1,20}+)(?![\w@(/=:-]|\.\w)"
)
_SIGNING_IN = (
    r"passw|\blog(?:ged)? ?in|\bsign in|\bcreds|credentials|\bsudo\b|access denied|\bwi-?fi"
    r"|\bunlock|opens with"
    r"|\b(?:auth|root)\b ?的?是|密码|口令|登[录陆一]|账号"
)
_NAMES_ACCOUNT = (
    r"(?:\b(?:user|username|name|login|account|host|server|database|db|ssid|id|branch|connect\w*"
    r"|ssh) (?:is |was |to )?|(?:[账帐][号户]|用户名?|名字?|库)[是用] ?)[`\"']?$"
)
_ACCESS = (
    r"\b(?:try|tried|use|using|with|type|enter|it['’]s|ssh|sudo|admin|root|user)\b|log ?in|[用试登账密输]"
)


def find(text: str, lower: str) -> Iterator[Span]:
    shape = lower.encode("ascii", "replace").translate(_SHAPES)
    if b"a0" not in shape and b"0a" not in shape and b"a-0" not in shape:
        return
    for lead in {lead: None for mark, lead in _LEADS_BY_MARK if mark in lower}:
        for match in compiled(lead).finditer(lower):
            literal = literals.read(text, match.end())
            if not literal or not _could_be_password(text[literal[0] : literal[1]]):
                continue
            if not compiled(_OTHER_USE).search(lower, max(0, match.end() - 100), match.end()):
                yield *literals.whole(text, literal), "password"
    if compiled("[!@#$&]").search(text):
        yield from _strong_words(text, lower)
    if compiled(r"\d(?<=[a-z]{2}\d)[a-z\d]").search(lower):
        yield from _linked_words(text, lower)


def _strong_words(text: str, lower: str) -> Iterator[Span]:
    for match in compiled(_STRONG).finditer(text):
        start, end = match.span()
        if _is_strong(match[0]) and compiled(_ACCESS).search(lower, max(0, start - 50), end + 20):
            yield start, end, "password"


def _linked_words(text: str, lower: str) -> Iterator[Span]:
    for match in compiled(_LINKED).finditer(lower):
        start, end = match.span(1)
        if not is_worded_password(text[start:end]) or compiled(_NAMES_ACCOUNT).search(
            lower, max(0, start - 20), start
        ):
            continue
        around = (
            lower[max(0, start - 60) : start].rpartition("\n")[2] + lower[start : end + 30].partition("\n")[0]
        )
        # Beside a password that is named outright, the word is more likely the account.
        is_account = compiled(r"(?:,|，| and| /)? ?(?:pass|pw|密码|口令)").match(lower, end)
        if compiled(_SIGNING_IN).search(around) and not is_account and HIDDEN not in around:
            yield start, end, "password"


def _could_be_password(value: str) -> bool:
    if len(value) < 8 or not compiled(_JOINT).search(value) or not compiled("[A-Za-z]{2}").search(value):
        return False
    # Paths, addresses, versioned names such as `python3` or `v2beta1`, and hashes.
    if compiled(r".*[/ :=].*|.*\.[a-z]{2,4}|[A-Z]*[a-z_-]*\d|v\d.*|[\da-f-]{32,}").fullmatch(value):
        return False
    return (
        is_unlike_name(value)
        and (is_mixed(value) or not is_code(value))
        and is_secret(value, UNWORDLIKE_VALUE)
    )


def _is_strong(word: str) -> bool:
    """Both cases, digits and a symbol, as password rules demand and little else has."""
    if word.islower() or word.isupper() or not compiled(r"\d.*\d").search(word):
        return False
    return not compiled(_NOTATION).fullmatch(word) and _could_be_password(word)
