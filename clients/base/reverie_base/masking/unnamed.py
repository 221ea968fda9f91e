"""Keys with neither a known prefix nor a name, told from ids and hashes by what stands around them."""

from collections.abc import Iterator

from reverie_base.masking.patterns import Span, compiled, long_runs
from reverie_base.masking.values import is_placeholder, looks_random
from reverie_base.masking.vocabulary import HASH_OR_ID, ISSUERS

_REACH = 90
_WORD = r"(?<![\w+/.@#$%\\-])[A-Za-z\d][\w+/-]{19,199}+(?:\.[A-Za-z\d]{16}\b)?={0,2}+(?![\w+/(@=-]|\.\w)"
_IN_URL = r"(?<=/)[A-Za-z\d][\w-]{19,199}+(?![\w=%]|\.(?!send)\w)"
_KEYED_URL = (
    r"(?i)://\S*(?:infura\.io|alchemy(?:api)?\.|quiknode|ankr\.com|ftqq\.com|api\.day\.app|exchangerate-api"
    r"|hc-ping|hooks?[./]|/(?:(?:api[_-]?)?key|token|secret|reset(?:-password)?|magic-link)/)(?:\S*/)?$"
)
_CREDENTIAL = (
    r"key(?![a-z])|token|secret|cred|auth(?!or\b)|log ?in|\bsalt|pepper|licen[cs]e|\b40[13]\b|fernet|hmac"
    r"|cipher|crypt|client\(|\s-k[ =]|\b[as]k\b|密钥|秘钥|令牌|鉴权|认证|凭证|加签|授权"
)
_IDENTIFIES = (
    rf"{HASH_OR_ID}|ID\b|[a-z]Ids?[A-Z]|(?i:\b(?:trace|span|event|nonce|etag|integrity|h1|rev|revision"
    r"|build|version|release|tag|image|container|cache|idempotency|(?:spread)?sheet|doc|document|folder|file"
    r"|video|playlist|address|wallet|tx|transaction|cursor|page|slug|serial|gpg|pgp|pub|site|publishable"
    r"|decodes?|encodes?|encoded|blob|job|order|record|branch|checkout|partition|object)s?(?![a-z])"
    r"|base64|thumbprint|\bgit |recv-key|signingkey|sitekey|pubkey|next_?page|dedup)"
    r"|编号|单号|地址|版本|指纹|摘要|缓存|文档|镜像|容器"
)
# Prefixed ids such as `cus_…`, content addresses, and the bodies of public keys and certificates.
_NO_KEY = r"[a-z]{2,10}[_-]|0x|Qm\w{44}$|bafy|AAAA|MI[IG]|sha\d|[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-"


def find(text: str) -> Iterator[Span]:
    for start, end in long_runs(text, 20):
        for match in compiled(_WORD).finditer(text, start, end + 1):
            if _is_random(match[0]) and _stands_as_key(text, *match.span()):
                yield *match.span(), "token"
        for match in compiled(_IN_URL).finditer(text, start, end + 1):
            reach = max(0, match.start() - _REACH)
            if _is_random(match[0]) and compiled(_KEYED_URL).search(text, reach, match.start()):
                yield *match.span(), "token"


def _is_random(word: str) -> bool:
    if not compiled(r"\d").search(word) or word.isdigit() or compiled(_NO_KEY).match(word):
        return False
    in_words = sum(map(len, compiled(r"[A-Z][a-z]{3,}|(?<![^_/-])[A-Za-z][a-z]{2,}(?![^_/-])").findall(word)))
    if compiled(r"[A-Z][a-z]{4,}(?:Key|Token|Secret)$").search(word):  # a class
        return False
    longest = max(map(len, compiled(r"[_-]").split(word)))
    return 2 * in_words < len(word) and longest >= 13 and looks_random(word) and not is_placeholder(word)


def _stands_as_key(text: str, start: int, end: int) -> bool:
    word, before = text[start:end], text[max(0, start - _REACH) : start]
    after = text[end : end + 40].partition("\n")[0]
    # The line above counts only where it introduces this one.
    lead = before.rstrip().rpartition("\n")[2]
    # In `client(account_id, "…")` the id is the other argument.
    label = "" if compiled(r"\([^()]*, ?[\"']$").search(lead) and "[" not in lead else lead[-45:]
    if compiled(r"[?&][\w-]+=$").search(lead):  # tracking, mostly; parameters for keys have their own rules
        return False
    if compiled(_IDENTIFIES).search(label) or compiled(r"[A-Za-z\d+/]{40}\s+$").search(before):
        return False
    around = f"{lead} {after}".lower()
    is_credential = bool(compiled(_CREDENTIAL).search(around))
    is_hex = bool(compiled(r"[\da-fA-F]+").fullmatch(word))
    if is_hex or word.islower() or word.isupper():
        if compiled(_IDENTIFIES).search(after) or compiled(r"(?:\b(?:in|at|on|since|by)|在) ?`?$").search(
            lead
        ):
            return False
        if is_hex and (len(word) < 32 or (word.isupper() and len(word) == 40)):  # short ids, fingerprints
            return False
        return is_credential or (len(word) >= 30 and _names_issuer(around))
    if is_credential or _names_issuer(around):
        return True
    # With no sign at all, only the usual size of a key in letters of both cases will do.
    return 32 <= len(word) <= 56 and not compiled("[+/=]").search(word)


def _names_issuer(around: str) -> bool:
    return not ISSUERS.isdisjoint(compiled("[a-z]+").findall(around)) or bool(
        compiled("高德|百度|腾讯|阿里|华为|智谱|讯飞|千帆|七牛|和风|火山|微信|飞书|钉钉").search(around)
    )
