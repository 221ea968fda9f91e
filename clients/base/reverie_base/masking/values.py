"""Judges a value by its own shape."""

import string

from reverie_base.masking.patterns import HIDDEN, compiled
from reverie_base.masking.vocabulary import COMMON_WORDS, FUNCTION_WORDS, STAND_IN_WORDS

# The start of a value tells enough, and a bound keeps the patterns below cheap.
_SAMPLE = 200
_SHAPES = bytes.maketrans((string.ascii_letters + string.digits + "/").encode(), b"a" * 52 + b"0" * 10 + b"+")
_CHUNK = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_REFERENCE = (
    r"\$[{(]|\{\{|[#%]\{|\{[\w.\[\]'\"() ]*\}$|<[^<>]*>|<\w+$|\[[^\[\]\d]*\]$|%\(\w+\)s|%[sdvq]$"
    r"|%\w+%$|__\w+__$"
    r"|\$(?:[A-Z_]+\d?|[A-Z\d]+_[A-Z\d_]+|[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+|\d|env:\w+)$|ENC[(\[]|!"
    r"(?:Ref|Sub|vault)"
    r"|(?:op|vault|env|file|arn|secret):(?://|aws|[A-Za-z_/]+$)|\$(?:2[aby]|argon2\w*|[156y]|apr1)\$"
)
_FILLER = (
    r"x{5}|X{5}|\*{3}|•{3}|0{16}|\$\{\w|\{[a-z_]{3,}\}|<[a-z_-]{4,}>|\{\{ ?[\w.]|EXAMPLE|(?:^"
    r"|[-_])(?:x{3,}|X{3,})(?:$|[-_])"
    r"|(?i:(?:^|[-_ ])(?:your|replace|insert|placeholder|redacted)[-_ ](?![a-z]+.?\d+!?$)|[-_]"
    r"(?:here|placeholder|redacted)$)"
    r"|^(?:your|Your)[A-Z][a-z]+[A-Za-z]*$|^(?i:change[-_]?(?:me|this)[-_][a-z_-]+$)|你的|您的|请"
    r"|填|替换|示例"
)
_NOT_A_PASSWORD = (
    r"(?i:(?:sha|aes|rsa|hs|rs|es|utf|md|sm|tls|wpa|x\.?|rfc|cve|pkcs#?|base|iso|scram-sha|python"
    r"|utc\+)-?\d[\d.-]{0,10}"
    r"(?:-[a-z\d]+){0,2}|v?\d{1,3}(?:\.\d{1,3}){1,3}(?::\d+)?|v\d+|\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?"
    r"(?:t[\d:.z]+)?"
    r"|[\d.,:+~<>=/-]{1,7}(?:%|x|st|nd|rd|th|[ap]m|m?s|min|[hdk]|[kmg]b|-?(?:char|digit|bit|byte"
    r"|day|hour)[a-z]*)"
    r"|\d{1,3}[-~:/]\d{1,3}\+?|\d{1,3}\+|#\d+|\$[\d.,]+(?:[-/][$\w.]+)?|\d{1,3}(?:,\d{3})+|[a-z]+"
    r"(?:'[a-z]+|(?:/[a-z]+)+|\(s\))|[\w.+-]{2,}@[a-z\d-]+(?:\.[a-z]{2,})+"
    r"|(?:[a-z]\.)+[a-z]?)"
)
_LOCATION = (
    r"[a-z][a-z\d+]*://|(?:~|\.{1,2})/|/[a-z.][a-z\d_.-]*(?:/|$)|[A-Z]:\\|\.[a-z]+(?:\.[a-z]+)?$"
    r"|[a-z][a-z\d_-]*(?:/[a-z][a-z\d_.-]*){2,}$|[a-z_-]+/[a-z_-]+$"
    r"|[\w./-]+\.(?:pem|key|pub|json|ya?ml|toml|txt|env|ini|conf|cfg|py|[jt]sx?|go|sh|md|html|p12"
    r"|com|io|org)(?::\d+)?$"
)
_CODE = (
    r"[&*!@:$]?[A-Za-z_][A-Za-z_]*\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]\w*)*!?(?:[(\[](?:$|[)\]'\"]"
    r"|[\w.$&*:=+%-]*(?:$|[)\](\[,'\"]))"
    r"|<[A-Za-z]\w*[>,])|[&*$]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,2}[A-Za-z_]*)+!?$|[(\[{<][^\d]*$"
    r"|[A-Z]+\d?[A-Z]*(?:_[A-Z]+\d{0,2})+$|[&*@:][a-z_]+$"
)


def unquoted(text: str, start: int, end: int) -> tuple[int, int]:
    width = 2 if text.startswith('\\"', start) else int(text[start] in "'\"")
    return start + width, end - width


def is_placeholder(value: str) -> bool:
    """Whether the value stands in for a secret: a variable, a blank to fill, or something already hidden."""
    if HIDDEN in value:
        return True
    value = value[:_SAMPLE]
    if not value.strip("xX*.•●…_-#?\\/|'\"`,;:()[]{}<>=+$ ") or compiled(_REFERENCE).match(value):
        return True
    if compiled(_FILLER).search(value):
        return True
    if ("..." in value or "…" in value) and len(value) < 24:
        return True
    if not compiled(r"[A-Za-z _-]+").fullmatch(value):
        return False
    return all(word.lower() in STAND_IN_WORDS for word in compiled(_CHUNK).findall(value))


def is_code(value: str) -> bool:
    """Whether an unquoted value is an expression or the name of a constant."""
    return bool(compiled(_CODE).match(value[:_SAMPLE]))


def is_location(value: str) -> bool:
    """Whether the value says where a secret is kept."""
    return bool(compiled(_LOCATION).match(value[:_SAMPLE]))


def is_common(value: str) -> bool:
    """Whether the value is something people say of a secret: "wrong", "hashed", "SHA-256", "12-character"."""
    value = value[:_SAMPLE]
    if compiled(_NOT_A_PASSWORD).fullmatch(value):
        return True
    parts = value.lower().split("-")
    return (
        value.lower() in COMMON_WORDS
        or (
            len(parts) == 2
            and (parts[1] in COMMON_WORDS or parts[0] in FUNCTION_WORDS)
            and parts[1].isalpha()
        )
        or (len(parts) <= 2 and bool(compiled(r"[a-z]{2,}(?:ed|ing|ly|tion|ment|able)").fullmatch(parts[-1])))
    )


def is_sentence(value: str) -> bool:
    """Whether a quoted value is a message, such as "Password is required", and not a passphrase."""
    if compiled(r"[\u4e00-\u9fff]").search(value):
        return bool(compiled("[，。！？：]|[密码碼令钥不必错误无空]").search(value)) or len(value) > 16
    parts = [part.strip(".,:!?") for part in value.lower().split()]
    if len(parts) < 2:
        return False
    parts = parts[:20]
    common = sum(part in STAND_IN_WORDS or is_common(part) for part in parts)
    return 2 * common > len(parts) or bool({"password", "token", "key"} & set(parts))


def looks_random(value: str) -> bool:
    """Whether the value mixes digits and cases more than names do, or lacks their vowels."""
    value = value[:_SAMPLE]
    shape = value.encode("ascii", "replace").translate(_SHAPES)
    if shape.count(b"a0") + shape.count(b"0a") >= 4:
        return True
    if b"a" * 12 not in shape.replace(b"0", b"a").replace(b"+", b"a"):
        return False
    if compiled(r"[a-z]{24}|[A-Z]{24}|\d{16}|(?:[a-z]{12}|[A-Z]{12})\d{4}|\d{8}[a-zA-Z]{6}").search(value):
        return True
    for run in compiled(r"[A-Za-z\d+/]{12,}").findall(value):
        chunks = compiled(_CHUNK).findall(run)
        vowels = len(compiled("[aeiouAEIOU]").findall(run))
        if (len(run) < 2.9 * len(chunks) and not run.islower()) or (
            len(run) >= 16 and 4.5 * vowels < len(run)
        ):
            return True
    return False


def looks_like_password(value: str) -> bool:
    """Whether the value has what words lack: digits, symbols, or capitals in odd places."""
    value = value[:_SAMPLE]
    if len(value) < 4:
        return False
    odd = compiled(r"[\d!@#$%^&*+=~?](?:(?<=\d)|.|(?<=[A-Za-z][!@#$%^&]))")
    return bool(odd.search(value)) or looks_random(value)


def is_mixed(value: str) -> bool:
    """Letters with both digits and symbols, or with digits and both cases: unlike any word or name."""
    if (
        len(value) < 8
        or not compiled(r"[\w!@#$%^&*+~?.-]+").fullmatch(value)
        or not compiled(r"\d").search(value)
    ):
        return False
    if compiled(r"[A-Za-z\d][!@#$%^&*]").search(value):
        return bool(compiled("[A-Za-z]").search(value))
    return (
        not value.islower()
        and not value.isupper()
        and (looks_random(value) or bool(compiled(r"[a-z]\d{3}").search(value)))
    )


def is_unlike_name(value: str) -> bool:
    """Rules out hosts and things such as `db-01` or `user_2`, which stand near the word "password" too."""
    if len(value) >= 8 and compiled(r"(?=.*[A-Z][a-z]{2})(?=.*(?:[a-z]\d|\d\d))[\w-]+").fullmatch(value):
        return True
    return is_mixed(value) or not compiled(
        r"[A-Za-z][A-Za-z\d]*(?:[-_.][A-Za-z\d]+)*[-_.]\w{0,9}(?<!\d{3})|.*[=(<>].*|\w+!"
    ).fullmatch(value)


def is_worded_password(value: str) -> bool:
    """As in `maple7river` or `wang0426`, but not `python3`, `html2text`, `Base64Encoder` or a short hash."""
    technical = r"[\da-f]+$|\D+(?:[0-3]|16|32|64|86|128|256|512|[45]0\d)(?!\d)"
    pattern = rf"(?=.{{8}})(?!{technical})[A-Za-z]{{2,}}(?:\d+[A-Za-z]{{2,}}\d*|\d{{2,}})"
    return bool(compiled(pattern).fullmatch(value))
