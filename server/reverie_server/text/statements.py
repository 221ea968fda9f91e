"""Recognises a short statement of a value ("the release day is Tuesday"), and talk of change.

Two statements with one slot and different values cannot both be current. The rules are strict, because two
tickets or two hosts are two facts.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from reverie_server.text import quantities, terms
from reverie_server.text.terms import Terms

_LONGEST = 240
_SOURCE = re.compile(r"(?: (?!to\b)\S+){1,3}")
_AUXILIARY = frozenset(Terms("let ok okay done decide please go get need want over back up down").words)
# What follows "to" in "moved to X", as against "pushed myself to get better".
_VALUE = r"(?= (?:(?-i:[A-Z])|[\d`$]|an? |the |every |\S+[-_./]\w|\w+ \d|\w+[.,;!]|\w+$))"
_WORD = r"(?: [^\s.!?]+(?:\.\w+)*)"
_CHANGE = (
    r"no longer|any ?more|from (?:now|here) on|going forward|nowadays|these days|"
    r"instead(?! of \w+ing)|deprecated|"
    r"(?:dropp?|ditch|scrapp?|swapp?|retire?|remove?)(?:ed|ing)?(?= (?:the |(?-i:[A-Z])|`))|ripped out|"
    r"(?:wants?|make \w+) (?:shorter|longer|\d+)|from \S*\d\S* to|"
    r"now (?:[a-z]+s|use|run|ship|live|work|prefer)|(?:we|i|we're|it's|is|are) now|"
    r"(?:(?<=\d )|(?<=[ap]m )|(?<=day )|(?<=s ))now(?=[.,;!]|$)|"
    rf"switch(?:ed|ing)?{_WORD}{{0,4}} (?:to|from|over)|replac(?:e|ed|ing){_WORD}{{1,5}} (?:with|by)|"
    r"(?:(?:mov|migrat|chang|rais|increas|reduc|renam|upgrad|downgrad|updat|reschedul)(?:e|ed|ing)|"
    rf"(?:bump|lower|push|extend|shorten|cut)(?:ed)?){_WORD}{{0,7}}? (?:to|into|from){_VALUE}"
)
_HAN_CHANGE = (
    r"[改换调][成为用到至回]|改在|改由|[切转][换到成]|不再|现在[是用在住改]|迁移?[到至]|[搬挪][到去]|调整[为到]|以后.{0,6}?[都用只走从]|以后[推发]|更名|"
    r"(?:升级?|降低?|提高|增加|减少|缩短|延长|切换?|推迟|提前)[到至为]|"
    r"[加减扩缩涨放提压砍拉给][到成至]了?(?:每\w{1,3})? ?\d|"
    r"[换砍撤去]掉|不用.{1,20}了|弃用|废弃|下线|替换[成为]|作废|放宽|收紧|只留|统一[用改]|停用|取代"
)
CHANGES = re.compile(
    rf"\b(?<!not )(?<!n't )(?<!never )(?:{_CHANGE})\b|(?<![没不未别])(?<!没有)(?:{_HAN_CHANGE})",
    re.IGNORECASE,
)
_HAN_CHANGES = re.compile(_HAN_CHANGE)
_PROPER = re.compile(
    r"(?<=[\w,] )[A-Z]\w+|\b[A-Za-z][a-z]+[A-Z\d]\w*|\b[A-Z][a-z]+(?= (?:is|was|has|keeps)\b)"
)
_DROPPED = re.compile(r"(?:不再?用|弃用|停用|从)(\w{3,8}?)(?=[了换改迁切，。]|$)|把(\w{3,8})[换砍撤去]掉")
_PHRASE_END = re.compile(r"[,.;:!?，。；：！？\n]|(?<=[^\x00-\x7f]) ")
# Words, and overlapping pairs of Chinese characters.
_PIECE = re.compile(rf"(?=([{terms.UNSPACED}]{{2}}|(?<![A-Za-z\d_-])[A-Za-z][\w-]*))", re.ASCII)
_LATIN = re.compile(r"[A-Z][A-Za-z\d]+")
_WEEKDAY = re.compile(
    r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|(?:周|星期|礼拜)[一二三四五六日天]", re.IGNORECASE
)
_NUMBER = re.compile(
    r"(?<![a-z\d_-])v?\d+(?:[.,:]\d+)*(?: ?[ap]m\b)?|[一二两三四五六七八九十百]+(?=[点天分秒次个])",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\b(?:now|currently|these days|nowadays|from now on|going forward|actually|instead|still|"
    r"any ?more|no longer|not|"
    r"always|must|should|update|note|fyi|remember(?: that)?"
    r"|every|each)\b:?|现在|目前|已经?|以后|不再|每|必须|一律|统一",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"\b(?:not|no longer|never)\b|n't\b|不", re.IGNORECASE)
# Verbs that give their subject one value at a time, by what they have in common.
_VERBS = {
    "place": r"(?:is|are) +(?:deployed|hosted|stored|kept|located|based) (?:on|in|at|to)",
    "name": r"(?:is|are) +(?:called|named)|叫做?",
    "is": r"(?:(?:is|are|was|has been|have been) )?"
    r"(?:set|changed|moved|switched|raised|lowered|renamed|updated|bumped) to|"
    r"defaults? to|is|are|will be|=|[设改调换定][为成到在]|调整为|是|为",
    "use": r"uses?|(?:are|is|am|'re|'m) using|chose|picked|decided on|went with|runs? on|"
    r"使用|采用|选了|改用|用的是|用",
    "answer": r"(?:answer|reply|respond)s? in",
    "indent": r"indents?(?: code)? with",
    "live": r"lives? in|(?:am|'m) (?:living|based) in|住在|搬到了?",
    "work": r"works? (?:at|for)",
    "prefer": r"prefers?",
    "drive": r"drives?",
    "when": r"(?:starts?|happens?|runs?|ships?|listens?|expires?|meets?|deploys?|releases?|"
    r"times? out|requires?|needs?|go(?:es)? out)"
    r"(?: (?:on|at|after|in))?",
}
_VERB = re.compile(
    "|".join(rf"(?P<{name}_>(?<![a-z])(?:{verbs})(?![a-z]))" for name, verbs in _VERBS.items()), re.IGNORECASE
)
_PURPOSE = re.compile(r"\b(?:for|as|when|in|on|to)\b|来|做|作为", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!;]\s|[。！；，\n]|, | because | since | so ")
_REASON = re.compile(r"[,，]? ?(?:because|since|so|as|not|因为|所以)(?![a-z])")
_PERSON = re.compile(r"\s*(?!(?:It|This|That|Here|There)\b)[A-Z][a-z]+(?: [A-Z][a-z]+)?\s*")
_OWNER = re.compile(r"\b(?:i|my)\b|我(?!们)", re.IGNORECASE)
# A program runs on many of these, and a matter is told of in many tickets.
_PLATFORM = re.compile(r"\b(?:linux|windows|macos|ios|android)\b", re.IGNORECASE)
_STATE_ON_A_DAY = re.compile(r"(?!on |due |scheduled |held )[a-z]+ (?:\w+ )?on ", re.IGNORECASE)
_SETTING_NAME = re.compile(r"[A-Za-z]_[A-Za-z]")
_REFERENCE = re.compile(r"(?:\b(?:pr|ticket|issue|line|commit|page|step)\b|#) ?\d", re.IGNORECASE)
_NAME_ALONE = re.compile(r"(?:(?:on|at) )?(?:[A-Z][\w.+#-]*(?: [A-Z]\w*)*|\S*\w[._/@-]\w\S*)", re.ASCII)
# Nouns for what has one value, however that is spelt.
_SETTING = re.compile(
    r"\b(?:default|preferred|favou?rite|primary|main|current)\b|默认|首选|最喜欢|负责人|"
    r"(?:\b(?:name|manager|branch|editor|language|database|region|host|owner|lead|framework|provider|format|level)"
    r"|分支|数据库|语言|框架|名字)\s*$",
    re.IGNORECASE,
)
_NAME = re.compile(r"\b[A-Z]|[\d._/-]\w|[a-z][A-Z]|^[^ ]*[^\x00-\x7f]")


class Statement(NamedTuple):
    """`slot` is a hash of what is given a value, and 0 if nothing is."""

    slot: int = 0
    values: tuple[str, ...] = ()
    """Numbers and days as written, or else the value's words."""
    negated: bool = False
    is_exclusive: bool = False
    """Whether its subject surely has one value at a time: not so "the frontend uses React"."""
    is_typed: bool = False
    subject: frozenset[int] = frozenset()
    has_purpose: bool = False
    """False for a bare "we use Redis", which leaves room for another."""

    @property
    def value(self) -> int:
        return terms.digest(str(self.negated), *self.values) if self.slot else 0


def statement(text: str, speaker: str) -> Statement:
    """What the first clause gives a value to."""
    if len(text) > _LONGEST or "?" in text or "？" in text:
        return Statement()
    whole = _SENTENCE_END.split(text.strip(), maxsplit=1)[0].rstrip(".!")
    clause = _ASIDE.sub(" ", whole)
    verb = _VERB.search(clause)
    if verb is None:
        return Statement()
    subject, rest, family = clause[: verb.start()], clause[verb.end() :].strip(), verb.lastgroup
    if family == "is_" and _PERSON.fullmatch(subject) and rest.lower().startswith(("the ", "our ")):
        subject, rest = rest, subject  # "Alice is the on-call lead"
    typed = [
        (name, found)
        for name, pattern in (("day", _WEEKDAY), ("number", _NUMBER))
        if (found := pattern.findall(rest))
    ]
    if typed:
        value, about = (
            " ".join(" ".join(found) for _, found in typed),
            _NUMBER.sub(" ", _WEEKDAY.sub(" ", rest)),
        )
        is_exclusive = not _REFERENCE.search(rest) and (family != "prefer_" or bool(about.strip()))
        # A shop that is closed on Saturday may be closed on Sunday too.
        is_exclusive &= not (typed[0][0] == "day" and family == "is_" and _STATE_ON_A_DAY.match(rest))
        values = tuple(each.lower().removesuffix("s") for _, found in typed for each in found)
        family = " ".join(name for name, _ in typed)
        about = f"{about} {verb[0]}" if not Terms(subject).words else about
    else:
        purpose = _PURPOSE.search(rest, 1)
        value, about = (rest[: purpose.start()], rest[purpose.start() :]) if purpose else (rest, "")
        # "Ana is tall" and "Ana is a doctor" do not compete, so only a name counts as a plain value.
        is_value = family != "when_" and (
            family != "is_" or _NAME.search(value) or len(Terms(subject).words) > 1
        )
        if not is_value or len(value.split()) > 4:
            return Statement()
        values = tuple(map(str, Terms(value).words))
        is_name = bool(_NAME_ALONE.fullmatch(value.strip())) and not _PLATFORM.search(value)
        if family in ("use_", "prefer_"):
            is_exclusive = is_name and (about.lower().startswith(("for", "as")) or "run" in verb[0])
            is_exclusive |= about.startswith(("as", "作为")) and len(value.split()) == 1
        else:
            is_exclusive = is_name or family not in ("is_", "place_") or bool(_SETTING.search(subject))
            is_exclusive &= not value.lower().startswith(("a ", "an ")) or family == "drive_"
    named = sorted({*Terms(subject).words, *Terms(about).words})
    if not (Terms(value).words and (named or family in ("live_", "work_", "drive_", "answer_", "indent_"))):
        return Statement()
    owner = terms.fold(speaker) if _OWNER.search(subject) else ""
    slot = terms.digest(str(family), owner, *map(str, named))
    subject_terms = frozenset(Terms(subject).words)
    has_purpose = family != "use_" or bool(Terms(about).words) or not subject.isascii()
    negated = bool(_NEGATED.search(whole))
    return Statement(slot, values, negated, is_exclusive, bool(typed), subject_terms, has_purpose)


def beyond_the_statement(text: str) -> set[int]:
    """The words after the first clause, unless they only give its reason."""
    end = _SENTENCE_END.search(text)
    return set() if end is None or _REASON.match(text, end.start()) else subject_words(text[end.end() :])


def subject_words(text: str) -> set[int]:
    """The words that may name a subject: no quantities, no words for change, no lone Han characters."""
    text = _ASIDE.sub(" ", quantities.without(text))
    text = text if text.isascii() else _HAN_CHANGES.sub(" ", text).translate(terms.NO_HAN_STOP)
    return set(Terms(text, leave_out=_AUXILIARY).words) - terms.han_characters(text)


def change_clause(text: str) -> str:
    """The clause that tells of a change, or all of a text that has none."""
    change = CHANGES.search(text)
    if change is None:
        return text
    before, after = _SENTENCE_END.split(text[: change.start()]), _SENTENCE_END.split(text[change.end() :])
    return f"{before[-1]}{change[0]}{after[0]}"


def changed_words(text: str) -> set[int]:
    """The words for what a change applies to: "billing" and "MySQL" in "billing moved from MySQL to X"."""
    change = CHANGES.search(text)
    if change is None:
        return set()
    before = _SENTENCE_END.split(text[: change.start()])[-1]
    between = change[0].partition(" ")[2] if change[0].endswith((" to", " from", " with", " by")) else ""
    source = _SOURCE.match(text, change.end()) if change[0].endswith(" from") else None
    return subject_words(f"{before} {between} {source[0] if source else ''}")


def names(text: str) -> set[int]:
    """The terms of what is written like the name of a product or a place."""
    return set(Terms(" ".join((_PROPER if text.isascii() else _LATIN).findall(text))).words)


def dropped(text: str) -> set[int]:
    """The terms for three Chinese characters in a row that are said to be given up."""
    return {pair for parts in _DROPPED.findall(text) for pair in Terms("".join(parts)).pairs}


def differ_in_subject(first: str, second: str, asked: Collection[int]) -> bool:
    """Whether they qualify the words asked about differently: "staging" or "production" database."""
    first_words, second_words = set(Terms(first).words), set(Terms(second).words)
    shared = first_words & second_words & set(asked)
    # "Staging runs on port 8080" and "the dashboard now runs on port 3001", asked about staging.
    lacks_ours = _subjects(first).intersection(asked) - second_words
    has_its_own = _subjects(second) - first_words - set(asked)
    # A setting's name is another word for its subject, and the old value gives the subject away.
    if lacks_ours and has_its_own and not (_SETTING_NAME.search(second) or quantities.former(second)):
        return True

    def qualifiers(text: str) -> set[int]:
        found: set[int] = set()
        for phrase in _PHRASE_END.split(quantities.without(text).translate(terms.NO_HAN_STOP)):
            words = [set(Terms(token, leave_out=_AUXILIARY).words[:1]) for token in _PIECE.findall(phrase)]
            first_shared = next((place for place, word in enumerate(words) if word & shared), 0)
            found.update(*words[:first_shared][-1:])
        return found

    ones, others = qualifiers(first), qualifiers(second)
    return bool(ones and others) and not ones & second_words and not others & first_words


def differ_in_name(first: str, second: str) -> bool:
    """Whether each names something that the other does not, as two hosts or two tickets do."""
    ones, others = (set(Terms(quantities.without(text)).exact) | names(text) for text in (first, second))
    return bool(ones - others and others - ones)


def _subjects(text: str) -> set[int]:
    clauses = _SENTENCE_END.split(text)[:4]
    return {word for clause in clauses for word in statement(clause, "").subject} & subject_words(text)
