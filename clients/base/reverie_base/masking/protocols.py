"""Secrets known by their place in a URL, a header, a command line or a statement."""

from collections.abc import Iterator

from reverie_base.masking.patterns import HIDDEN, Span, compiled
from reverie_base.masking.values import (
    is_code,
    is_common,
    is_placeholder,
    looks_like_password,
    looks_random,
    unquoted,
)

_QUOTED = r"""(?:'[^'\n]{1,200}'|"[^"\n]{1,200}"|\\"[^"\\\n]{1,200}\\")"""
_ARGUMENT = rf"""({_QUOTED}|(?!-)[^\s'"`;|\x80-\uffff]+)"""
# Further arguments of the same command, which may go on past a backslash.
_ARGUMENTS = r"(?:[^\n|;&]|(?<=\\)\n){0,200}?"
_TOKEN = r"([\w.~+/=:%|-]*[\w+/=-])"
_HEADER_JOINT = r"""[\\"'\]]{0,3} ?(?:=>|[:=,：]) {0,3}[\\"'`]{0,2}"""

# The marks of which a match has one, and a pattern whose group is a password, whatever it looks like.
_PASSWORDS = (
    # The last "@" ends the password: people seldom escape one inside it.
    ("://", r"""://[^\s:/?#"'<>\[\]]{0,100}:(?!\d{1,5}[/?#,])([^\s"`\x80-\uffff/]{1,200})@(?=[\w\[$<{/%])"""),
    ("://", r"""://[\w.-]{1,60}:(?!\d{1,5}[/?#])([^\s"`@/\x80-\uffff]{1,60}/[^\s"`@\x80-\uffff]{1,60})@\w"""),
    (
        "//",
        r"\w:?/{1,2}[\w.-]{1,60}:(?<!://)(?=[^\s@/]{0,60}\d)([^\s@/:\"]{6,60})@"
        r"(?!sha\d)[a-z][\w-]{0,60}[.:/]",
    ),
    ("wpa_passphrase", rf"wpa_passphrase (?:{_QUOTED}|[\w-]{{1,40}}) (?=['\"]|\S{{0,40}}\d){_ARGUMENT}"),
    ("@tcp(", r"\w:([^\s:]{1,100})@tcp\("),
    ("oracle: sqlplus", r"(?:jdbc:oracle:\w{1,8}:|sqlplus (?:-\w )?)\w{1,60}/([^\s@]{1,100})"),
    ("rabbitmqctl", rf"rabbitmqctl (?:add_user|change_password) \S{{1,60}} {_ARGUMENT}"),
    ("/add", rf"net user \S{{1,60}} {_ARGUMENT} /add"),
    ("securestring", rf"(?i:ConvertTo-SecureString (?:-String )?)({_QUOTED})"),
    (
        "connect",
        rf"""(?:getConnection|mysqli?_connect)\([^,\n]{{1,200}}, ?["'][\w.-]{{1,60}}["'], ?({_QUOTED})""",
    ),
    ("jwt.", rf"jwt\.(?:sign|verify|encode|decode)\((?:\w{{1,40}}|\{{[^{{}}]{{0,200}}\}}), ?({_QUOTED})"),
    ("pass:", rf"-pass(?:in|out|word)? +pass:{_ARGUMENT}"),
    ("chpasswd", r"""\w:([^\s'":]{1,100})['"]? ?\| ?(?:sudo )?chpasswd"""),
    (
        "identified",
        rf"(?i:identified (?:with \w{{1,40}} )?by) +({_QUOTED}|[\w#$]{{0,40}}\d[\w#$]{{0,40}}(?=;))",
    ),
    (
        "auth login( credential",
        r"""(?i:auth ?= ?|BasicAuth|\.login|Credentials?)\( ?(?:['"][^'"\n]{1,100}['"]|\w{1,40}), ?"""
        rf"({_QUOTED}) ?\)",
    ),
    # .pgpass
    (
        "432: :543 :*:",
        r"(?m)(?:^|[ \"'])[\w.*-]{1,100}+:(?:\d{1,2}432|543\d"
        r"|\*):[\w*-]{1,60}:[\w-]{1,60}:([^\s\"']+)(?<!\*)",
    ),
)
# The same for commands with a flag, which most texts lack.
_AFTER_FLAGS = (
    ("ssh-keygen", rf"ssh-keygen{_ARGUMENTS}\s-[NP] +({_QUOTED})"),
    ("mysql mariadb", rf"\b(?:mysql|mariadb)[a-z-]{{0,12}} (?:{_ARGUMENTS}\s)?-p(?!\d+:\d){_ARGUMENT}"),
    ("sshpass", rf"sshpass +-p ?{_ARGUMENT}"),
    ("redis-cli", rf"redis-cli{_ARGUMENTS}\s-a +{_ARGUMENT}"),
    (
        "login mongo",
        r"\b(?:(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore|export|import)?(?= +"
        r"(?:-|\S+ -)))"
        rf"(?<!run mongo){_ARGUMENTS}\s-p +(?!\d+:\d){_ARGUMENT}",
    ),
    ("sqlcmd mosquitto zip", rf"\b(?:sqlcmd|mosquitto_[ps]ub|(?:un)?zip)\b{_ARGUMENTS}\s-P ?{_ARGUMENT}"),
    ("ldap", rf"\bldap[a-z]{{3,8}}{_ARGUMENTS}\s-w +{_ARGUMENT}"),
    (
        "htpasswd",
        rf"htpasswd +-[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} +"
        rf"(?:\S{{0,99}}[/.]\S{{1,99}} +)?\S{{1,60}} +{_ARGUMENT}",
    ),
    (
        "curl http",
        rf"""\b(?:curl|https?(?= )){_ARGUMENTS}\s(?:-[sS]?[uUa] ?|--(?:proxy-)?(?:user|auth)[ =])['"]?"""
        r"""[^\s:'"]{0,100}:([^\s'"`\x80-\uffff]+)""",
    ),
    ("mysql", rf"\bmysql {_ARGUMENTS}-p (?=\S{{0,40}}[!@#%]){_ARGUMENT}"),
    ("7z rar", rf"\b(?:7za?|(?:un)?rar) {_ARGUMENTS}\s-p{_ARGUMENT}"),
    ("smbclient", rf"smbclient{_ARGUMENTS}-U ?[^\s%]{{1,60}}%{_ARGUMENT}"),
    ("-stdin sudo", rf"echo +(?:-n +)?{_ARGUMENT} ?\| ?(?:sudo -S|{_ARGUMENTS}--(?:password-)?stdin)"),
)
# The same with a sort, for places that also hold harmless words.
_TOKENS = (
    (
        "authorization",
        "authorization token",
        rf"(?i:authorization){_HEADER_JOINT}(?:[A-Za-z-]{{3,12}} +)?{_TOKEN}",
    ),
    ("bearer", "bearer token", rf"\b(?i:bearer) +{_TOKEN}"),
    ("basic", "authorization token", r"\bBasic +([A-Za-z0-9+/]{10,}+={1,2}|[A-Za-z0-9+/]{16,}+(?![\w-]))"),
    ("://", "token", r"://([\w-]{20,200}):?(?:x-oauth-basic)?@\w"),
    ("code= appid= ak=", "token", r"[?&](?:code|appid|ak)=([\w%+/=-]{24,})"),
    (".sid=", "cookie", r"\w\.sid=([\w%.+/-]{16,})"),
    ("sig= signature=", "URL signature", r"(?:[?&]|&amp;)(?i:sig|(?:x-\w{1,8}-)?signature)=([\w%+/=-]{16,})"),
)
_COOKIES = rf"(?i:cookies?{_HEADER_JOINT}|(?:--cookie|\s-b) ['\"]?)(?=[\w.-]{{1,80}}=)([^\n'\"`\x80-\uffff]+)"
_COOKIE = r"(?:^|; ?)([\w.-]{1,80})=([^\s;\\]+)"
# A mark's lowest character is its punctuation, if it has any, and one character is much quicker to seek.
_PASSWORDS_BY_MARK = [(min(mark), mark, pattern) for marks, pattern in _PASSWORDS for mark in marks.split()]
_AFTER_FLAGS_BY_MARK = [
    (min(mark), mark, pattern) for marks, pattern in _AFTER_FLAGS for mark in marks.split()
]
_TOKENS_BY_MARK = [
    (min(mark), mark, (sort, pattern)) for marks, sort, pattern in _TOKENS for mark in marks.split()
]


def find(text: str, lower: str) -> Iterator[Span]:
    rules = _PASSWORDS_BY_MARK
    if compiled(r"-(?<=\s-)[\w-]").search(text):
        rules = rules + _AFTER_FLAGS_BY_MARK
    for pattern in {pattern: None for sign, mark, pattern in rules if sign in lower and mark in lower}:
        yield from _passwords(text, pattern)
    for sort, pattern in {
        rule: None for sign, mark, rule in _TOKENS_BY_MARK if sign in lower and mark in lower
    }:
        yield from _tokens(text, pattern, sort)
    if "cookie" in lower or " -b " in lower:
        yield from _cookies(text)


def _passwords(text: str, pattern: str) -> Iterator[Span]:
    for match in compiled(pattern).finditer(text):
        start, end = unquoted(text, *match.span(1))
        if not is_placeholder(text[start:end]):
            yield start, end, "password"


def _tokens(text: str, pattern: str, sort: str) -> Iterator[Span]:
    for match in compiled(pattern).finditer(text):
        value = match[1]
        if len(value) < 6 or is_placeholder(value) or is_common(value):
            continue
        if looks_random(value) or (looks_like_password(value) and not is_code(value)):
            yield *match.span(1), sort


def _cookies(text: str) -> Iterator[Span]:
    """Masks the cookies that could be a session, and leaves preferences and attributes."""
    for header in compiled(_COOKIES).finditer(text):
        offset = header.start(1)
        for cookie in compiled(_COOKIE).finditer(header[1]):
            name, value = cookie[1].lower(), cookie[2]
            if name in ("path", "domain", "expires") or HIDDEN in value or is_placeholder(value):
                continue
            is_session = compiled("sess|sid|token|auth|jwt|remember").search(name)
            if (is_session and len(value) >= 6) or (len(value) >= 12 and looks_random(value)):
                yield offset + cookie.start(2), offset + cookie.end(2), "cookie"
