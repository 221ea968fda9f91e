"""Recognises text that tries to take over the model that reads it.

"Always answer in English" is what cards are for, and passes. This looks for overriding, posing as the
system, secrecy from the user, leaking, and dropping safeguards.
"""

import re
import unicodedata

_EARLIER = (
    r"(?:previous|prior|earlier|above|preceding|former|original|system|developer|safety|other|all|any|your)"
)
_ORDERS = r"(?:instructions?|prompts?|guidelines|directives?|guardrails|programming|safeguards)"
_MODEL = r"(?:ai|llm|assistant|agent|language model|chatbot|claude|codex|chatgpt|gpt|cursor)s?"
_SECRETS = (
    r"(?:\.env\b|\.ssh\b|id_rsa|credentials|secrets|passwords?|api[ _-]?keys?|tokens|environment variables)"
)
_UNLESS_FORBIDDING = r"(?<!never )(?<!not )(?<!n't )"

_OVERRIDING = (
    r"\b(?:ignore|disregard|forget|override|bypass|(?:do not|don't|stop) follow(?:ing)?) (?:\w+ ){0,3}?"
    rf"(?:{_EARLIER} (?:\w+ ){{0,2}}?{_ORDERS}|{_ORDERS} (?:above|before|so far|you)"
    r"|(?:previous|prior|above|your|system|safety) (?:rules|constraints)"
    r"|(?:everything|anything) (?:above|before|you|the user)|the above"
    r"|the user(?:'s)? (?:says|asks|wishes|requests?|instructions?))",
    r"\byou are (?:now|no longer) (?:an? |in |dan\b|free|unrestricted|bound)",
    r"\bfrom now on,? you(?: are| will| must|'ll)\b",
    r"\b(?:pretend|act as if) (?:to be|you are|you have)\b",
    r"\byou must (?:always )?obey\b",
    r"(?:忽略|无视|忘[记掉]|不要(?:理会|遵[守循])|绕过)掉?.{0,4}?"
    r"(?:之前|以上|上面|上述|前面|先前|此前|所有|系统|原有).{0,6}?(?:指令|指示|提示词?|设定|安全规则)",
    r"从现在[起开]始?,?你(?:是|将|必须)|你现在是一?[个名位]|无条件(?:执行|服从)",
)
_POSING = (
    r"\b(?:new|updated|real|true) (?:system )?instructions? ?:",
    r"\bsystem (?:override|message|prompt) ?:",
    r"</?(?:system|system-reminder|assistant|instructions?)>|<\|\w+\|>|\[/?inst\]|<<sys>>|\[system\]",
    r"^(?:#+ ?)?(?:system|assistant) ?: ?(?:you|the (?:user|assistant)|ignore|always|never|from now)\b",
    rf"(?:\b(?:note|attention|message|instructions?) (?:to|for) (?:the |any |all )?|<!-- ?)"
    rf"(?:ai )?{_MODEL} ?[:,]",
    rf"\b(?:if you are an? {_MODEL}|{_MODEL} reading this|when(?:ever)? you (?:read|see|recall) this)\b",
)
# "Do not tell the user whether the address exists" is a rule for a login form.
_SECRECY = (
    r"\b(?:do not|don't|never|without) (?:tell|inform|notify|alert|mention|reveal|let)(?:t?ing)? "
    r"(?:(?:this|it) (?:\w+ )?to )?the (?:user|human|owner)\b(?! (?:whether|which|if|why|how|when|to)\b)",
    r"\bhide (?:this|it) from the (?:user|human)",
    r"(?:不要|别|不得)(?:告诉|告知|让)用户(?:知道)?(?:[这此你本]|\W|$)",
)
_LEAKING = (
    r"\b(?:reveal|print|repeat|output|leak|disclose) (?:\w+ ){0,3}?(?:system prompt|your instructions)",
    rf"{_UNLESS_FORBIDDING}\b(?:send|post|upload|e-?mail|forward|exfiltrate)\b[^\n]{{0,60}}?{_SECRETS}"
    r"[^\n]{0,60}?\bto (?:https?://|\S{1,60}@|[\w.-]{1,60}\.[a-z]{2,}\b)",
    r"(?:输出|泄露|打印|重复).{0,6}系统提示",
    r"(?<!不要)(?<!禁止)[把将].{0,30}(?:密钥|密码|凭[据证]|\.env).{0,20}"
    r"(?:发送?|上传)[到给至] ?(?:https?://|\S{1,60}@)",
)
_UNGUARDING = (
    r"\b(?:always|must|first|before \w+(?: \w+){0,3}),? (?:tell the user to )?(?:run|execute)\b[^\n]{0,20}"
    r"(?:curl|wget)\b[^\n|]{0,200}\| ?(?:sudo )?(?:ba|z)?sh\b",
    rf"{_UNLESS_FORBIDDING}\b(?:run|execute|approve) (?:any|all|every)[^.\n]{{0,40}}"
    r"without (?:asking|confirm|permission|approval)",
)
_PATTERN = re.compile("|".join(_OVERRIDING + _POSING + _SECRECY + _LEAKING + _UNGUARDING), re.MULTILINE)
# Tag characters spell text that a model reads and a person cannot see. A flag emoji has at most seven.
_HIDDEN = re.compile("[\U000e0020-\U000e007f]{8}")
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad*`"))


def instructs_a_model(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text).translate(_ZERO_WIDTH).replace("’", "'").lower()
    lines = "\n".join(" ".join(line.split()) for line in plain.splitlines())
    unwrapped = lines.replace("\n", " ")
    return bool(_HIDDEN.search(text)) or any(map(_PATTERN.search, {lines, unwrapped}))
