"""The wording of questions: which words name a subject, and which only frame the asking."""

import re
from enum import Enum

from reverie_server.text.terms import NO_HAN_STOP, UNSPACED, Terms

_UNSPACED = re.compile(f"[{UNSPACED}]+")


def _words(text: str) -> frozenset[int]:
    return frozenset(Terms(text).words)


# These frame a question about anything, so they are never worth matching.
TALK = _words(
    "discuss discussion talk chat say speak mention tell remind remember thing stuff "
    "previously formerly currently"
)
_ACTIVITY = _words("""
    done happen work cover accomplish achieve tackle handle deal finish focus touch spend busy go get make
    summarize summarise summary recap rundown overview review recall catch ask conversation convo session
""")
_FILLER = _words("""
    show list give bring pull sort kind type topic subject everything anything something exactly briefly quick
    quickly earlier previously ago since around last past first whole weird annoying strange odd
    nasty tricky little big hit run face encounter find come figure try pick continue resume left together
    cause caused reason deal end happen result
    up off out over back day time hi hey ok okay please thanks let need want know help look see keep start
""")
# A word that points at a matter without naming it, and the words that such a matter is spoken of in.
_TROUBLE = (
    "bug error fail failure crash exception broke broken fix wrong cause traceback timeout "
    "报错 错误 失败 异常 崩溃 修复 原因 故障 超时"
)
_CHOICE = "decide decision choose agree settle instead switch plan 决定 选择 改成 方案 就用"
_HINTS = {
    **dict.fromkeys(_words("bug issue problem error trouble fix solve debug"), _TROUBLE),
    **dict.fromkeys(_words("decide decision agree conclude plan idea approach"), _CHOICE),
    **dict.fromkeys(_words("task matter change"), ""),
}
_HAN_TALK = re.compile(
    "讨论|聊到|提到|说到|谈到|告诉|记得|请问|什么|哪些|东西|事情|我们|咱们|[聊说谈讲]的?[了过]"
)
_HAN_FRAME = re.compile(
    "总结|回顾|概括|发生|进行|完成|处理|"
    "没[弄做干搞]完|后来|最后|原因|[咋怎]么?回事|[出留][的了到]|情况|状况|"
    "遇到|碰到|出现|内容|话题|工作|主要|一下|一起|帮我|继续|接着|时候|来着|怎么样|"
    "那[个件]事?儿?|[聊说谈讲做干搞弄忙啥事儿里中期间请给再又到]|哪里?"
)
_HAN_HINTS = {
    re.compile("问题|报错|错误|故障|修复?|解决|毛病"): _TROUBLE,
    re.compile("决定|方案|想法|结论|定"): _CHOICE,
}
_POINTS = re.compile(
    r"\b(?:that|the) (?:\w+ )?(?:thing|stuff|one|matter|task|topic)\b|(?:^|about )that |那[个件回]|那事",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(
    r"\b(?:that|(?:did|were|was|have|had) (?:we|i|you)|(?:we|i|you) (?:[a-z]+ed|were|was|had|hit|did)|"
    r"the thing)\b"
    r"|那|[我咱]们?.*(?:了|过|来着)",
    re.IGNORECASE,
)
_DID = re.compile(r"\b(?:did|done)\b|[做干]了", re.IGNORECASE)
TIME_OF_DAY = re.compile(
    r"\b(?:\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d|morning|afternoon|evening|noon)\b"
    r"|[上中下]午|[早晚]上|\d\d?点半?",
    re.I,
)
_HAPPENED = re.compile(
    r"\b(?:do|doing|done|happen\w*|going on|went on|due|planned)\b|发生|[做干]", re.IGNORECASE
)


class Subject:
    """What is left of a question once its time words are cut out."""

    def __init__(self, text: str) -> None:
        plain = text.isascii()
        self.text = text if plain else _HAN_TALK.sub(" ", text)
        self.terms = Terms(self.text, leave_out=TALK)
        words, hints, unspaced = self.terms.words, [], ""
        if not plain:
            rest = self.text
            for pattern, hint in _HAN_HINTS.items():
                rest, count = pattern.subn(" ", rest)
                hints += [hint] * bool(count)
            rest = _HAN_FRAME.sub(" ", rest).translate(NO_HAN_STOP)
            words, unspaced = Terms(rest, leave_out=TALK).words, " ".join(_UNSPACED.findall(rest))
        hints += [_HINTS[word] for word in words if word in _HINTS]
        self.hints = " ".join(hints)
        self.words = {word for word in words if word not in _FRAME}
        """The words that name something."""
        self.size = len(self.words.difference(Terms(unspaced).words)) + len(unspaced.replace(" ", "")) / 2.5
        """About how many those are: Chinese makes several terms of a word."""
        self.points = bool(hints) or bool(_POINTS.search(text))
        """Whether it points at one matter, as in "that thing" or "the bug"."""
        self._original = text
        if self.points and self.words and self.refers_back:
            self.terms = Terms(
                self.text if plain else _HAN_FRAME.sub(" ", self.text), leave_out=TALK | _ACTIVITY | _FILLER
            )

    @property
    def refers_back(self) -> bool:
        """Whether it takes for granted that the matter came up before: "that Redis bug we hit"."""
        return self.points and len(self._original) < 120 and bool(_LOOKS_BACK.search(self._original))

    @property
    def recalls_us(self) -> bool:
        """Whether, with no time named, it can only mean the last session: "what were we working on?"."""
        text = self._original
        framed = (
            not (TALK | _ACTIVITY).isdisjoint(Terms(text).words)
            or _HAN_TALK.search(text)
            or _HAPPENED.search(text)
        )
        asks = self.points or bool(framed and re.search(r"\bwhat\b|什么|啥|哪", text, re.IGNORECASE))
        return asks and not self.words and bool(_LOOKS_BACK.search(text))

    @property
    def asks_what_happened(self) -> bool:
        """As against what was said: then a memory that only speaks of the time belongs to it too."""
        return bool(_HAPPENED.search(self._original)) or not self._original.strip(" ?？.!")

    @property
    def asks_of_plans(self) -> bool:
        """Whether what was said of a time beforehand belongs to it."""
        return not _DID.search(self._original)


_FRAME = _ACTIVITY | _FILLER | _HINTS.keys()


class Tense(Enum):
    PRESENT = "present"
    FORMER = "former"
    ORIGINAL = "original"


_ORIGINAL = re.compile(
    r"\b(?:original(?:ly)?|initial(?:ly)?|at first|at the start)\b|最初|一开始|起初|最早|最开始", re.I
)
_FORMER = re.compile(
    r"\b(?:(?:did|was|were|had|used)\b.*\bbefore|previous(?:ly)?|former(?:ly)?|"
    r"(?<!is )(?<!are )used? to (?:be|use|have|run|live)|"
    r"(?:did|was|were)\b.*\bprior to|did \w+(?: \w+)? use to|(?:the|our|my) old|back then|in the past)\b"
    r"|以前|之前(?!说|讨论|聊|定|提)|原来|原先|过去|曾经|旧的|原本|老[的版口方]|[改换迁切].{1,16}前(?=[是用的有走怎])",
    re.I,
)
_BEFORE = re.compile(
    r"\b(?:before|prior to) (?:(?:we|i|you|it|they) \w+(?: it)?(?: over)?(?: to)? |\w+ing to )?"
    r"([^?,]{2,40}?)\W*$"
    r"|(?:[改换迁切上用][成为到至用]?)([^改换迁切，？]{1,16}?)[之以]?前",
    re.I,
)
_NOW = re.compile(
    r"\b(?:now|current(?:ly)?|latest|these days|nowadays|still|at the moment|"
    r"end(?:ed)? up|final(?:ly)?|in the end)\b|现在|目前|当前|最新|如今|最后|最终",
    re.I,
)
_EVENT = re.compile(r"\b(?:did|why|who|ha(?:s|ve) \w+ \w+(?:ed|n))\b|为什么|为啥|谁|[过了]吗", re.I)
_SETTLED = re.compile(r"\b(?:decide|choose|pick|settle|agree|go with|use)\b", re.I)
_ASKS_WHEN = re.compile(
    r"\b(?:when|how long|what (?:time|date|day|year|month))\b|什么时候|哪一?天|何时|多久", re.I
)


def tense(text: str) -> Tense:
    if _NOW.search(text):
        return Tense.PRESENT
    return (
        Tense.ORIGINAL if _ORIGINAL.search(text) else Tense.FORMER if _FORMER.search(text) else Tense.PRESENT
    )


def successor(text: str) -> str:
    """What a question about the past names as having come afterwards: "Kafka" in "… before Kafka?"."""
    match = _BEFORE.search(text)
    return (match[1] or match[2]).strip() if match else ""


def asks_for_an_event(text: str) -> bool:
    """What happened ("why did it fail?") has the same answer for ever, whatever has changed since."""
    settled = _SETTLED.search(text) and not re.search(r"\bwhy\b", text, re.IGNORECASE)
    return bool(_EVENT.search(text)) and not _NOW.search(text) and not settled


def asks_when(text: str) -> bool:
    return bool(_ASKS_WHEN.search(text))
