"""Judges a name: does it call for a secret, and how surely?"""

from functools import lru_cache

from reverie_base.masking.patterns import compiled, words

# How much the value's own shape must add.
ANY_VALUE, UNWORDLIKE_VALUE, RANDOM_VALUE = range(3)
Meaning = tuple[str, int]  # the sort, and one of the above

CHINESE: dict[str, Meaning] = {
    **dict.fromkeys(
        ("密码", "密碼", "口令", "pin码", "提取码", "授权码", "解锁码", "恢复码", "激活码", "暗号"),
        ("password", ANY_VALUE),
    ),
    **dict.fromkeys(("密钥", "秘钥", "密鑰", "金鑰", "私钥"), ("secret", UNWORDLIKE_VALUE)),
    **dict.fromkeys(("令牌", "凭证", "凭据"), ("token", RANDOM_VALUE)),
}
# A pattern for the part that every such name has. Short stems must not go on as another word.
STEM = (
    r"p(?:as[sw]|w|sk|in(?![abd-z])|/w)|s(?:e(?:cret|ss|ed)|k\b(?<!\wsk))|token|key|auth|mima|c(?:red|ontrase"
    r"|ode(?:(?<=(?:door|gate|lock) code)|(?<=alarm code)|(?<=(?:access|backup) code)|(?<=recovery code)))|"
) + "|".join(CHINESE)

_PASSWORD = (
    r"(?:pass?word|passw(?:or|rod|rd|d)|passphrase|passcode|contrase(?:na)?|pwd)s?$"
    r"|^(?:db|key|store|require|ssh|user)pass$"
)
_SHORT_FOR_PASSWORD = words("pass pw mima psk pin pincode rootpw bindpw masterauth")
_ACCOUNTS = words(
    "admin become database db ftp keystore login mail mysql pg proxy redis root smtp ssh sudo user vpn wifi"
)
_CODES = words("access alarm backup door gate lock recovery unlock")
_SECRET_KEYS = words("""
    access account admin aes api app application auth client consumer database db decryption deploy developer
    encrypt encryption hmac jwt licence license master priv private secret service shared sign signing
    subscription
""")
_SECRET_TOKENS = words("""
    access admin api app auth authentication bearer bot client deploy github gitlab jwt npm oauth personal
    private refresh secret security service session slack vault webhook
""")
# Before "key", "token" or "pass", these make it something else.
_HARMLESS_KINDS = words("""
    boarding bos cache cls continuation dedup dedupe eos first foreign gpg host hot idempotency issue lock
    lookup map mask next object pad page pagination partition pgp primary project pub public publishable
    render routing row s3 second sep shard site sort sync unique unk
""")
# After the telling word, these say which secret it is.
_VARIANTS = words("""
    again b64 base base64 confirm confirmation default dev hex live local new old plain prod production raw
    staging str string test text val value
""")
# After the telling word, these make the name one for a fact about the secret.
_ATTRIBUTES = words("""
    address algorithm arn at attempts chars checksum class cmd command count digest dir endpoint env error
    expiration expires expiry field file fingerprint format hash hashed header hint id ids input label len
    length limit location manager max message method min mode msg name names param path pattern placeholder
    policy prefix prompt provider ref regex reset rounds selector sha sha256 size store timeout ttl type uri
    url var version
""")


@lru_cache(maxsize=1024)
def meaning(name: str, word_before: str = "") -> Meaning | None:
    """Reads `DB_PASSWORD`, `apiKey` or `x-auth-token`. In prose, the word before tells the kind of key."""
    parts = [part.lower() for part in compiled(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*").findall(name)]
    parts = [part if part in ("s3", "sha256", "b64") else part.rstrip("0123456789") for part in parts]
    while len(parts) > 1 and parts[-1] in _VARIANTS:
        parts.pop()
    if not parts or name in ("PWD", "OLDPWD", "NOPASSWD"):
        return ("password", UNWORDLIKE_VALUE) if name == "PWD" else None
    if "".join(parts).endswith(("secretid", "sessionid", "sessid", "sessdata", "authsalt")):
        return "token", RANDOM_VALUE
    if name.lower() in ("code", "codes"):  # the stem is found only after "door", "recovery" and the like
        return ("password", UNWORDLIKE_VALUE) if word_before in _CODES else None
    if name.lower() == "p/w":
        return "password", ANY_VALUE
    if parts[-1] == "seed" and {"totp", "otp", "mfa", "2fa"} & {word_before, parts[0]}:
        return "secret", UNWORDLIKE_VALUE
    if name in ("SK", "sk"):  # the usual short form in Chinese, beside AK
        return "secret", RANDOM_VALUE
    for position in reversed(range(len(parts))):
        kind = parts[position - 1] if position else word_before
        if found := _meaning_of_word(parts[position], kind, is_setting=name.isupper() and len(parts) > 1):
            sort, need = found
            if position == len(parts) - 1:
                return found
            if parts[position] not in ("auth", "session"):
                return sort, UNWORDLIKE_VALUE if need == ANY_VALUE and sort != "token" else RANDOM_VALUE
        if parts[position] in _ATTRIBUTES:
            break
    return None


def _meaning_of_word(word: str, kind: str, *, is_setting: bool) -> Meaning | None:
    if compiled(_PASSWORD).search(word):
        return "password", ANY_VALUE
    if word.endswith("secret"):
        is_plain = word == "secret" and not is_setting and kind not in _SECRET_KEYS
        return "secret", UNWORDLIKE_VALUE if is_plain else ANY_VALUE
    if word in ("credential", "credentials", "cred", "creds"):
        return "password", UNWORDLIKE_VALUE
    if word in ("auth", "session"):
        return "token", RANDOM_VALUE
    if word in _SHORT_FOR_PASSWORD and kind not in _HARMLESS_KINDS:
        is_sure = word != "pin" and (is_setting or kind in _ACCOUNTS or not kind.isalpha())
        return "password", ANY_VALUE if is_sure else UNWORDLIKE_VALUE
    if word.endswith("token") and (kind := word.removesuffix("token") or kind) not in _HARMLESS_KINDS:
        return "token", ANY_VALUE if kind in _SECRET_TOKENS else UNWORDLIKE_VALUE
    if word.endswith("key") and (kind := word.removesuffix("key") or kind) not in _HARMLESS_KINDS:
        if kind in _SECRET_KEYS:
            return {"api": "API key", "private": "private key"}.get(kind, "secret"), ANY_VALUE
        if word == "key" or is_setting:
            return "secret", RANDOM_VALUE
    return None
