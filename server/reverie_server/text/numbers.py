"""Small numbers as English and Chinese spell them."""

import re

_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_ONTHS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_TENTHS = _TENS.replace("y", "ieth")
_VALUES = (
    {word: value for words in (_ONES, _ONTHS) for value, word in enumerate(words.split(), 1)}
    | {word: value * 10 for words in (_TENS, _TENTHS) for value, word in enumerate(words.split(), 2)}
    | {"couple": 2, "few": 3, "several": 4}
)
_HAN_DIGITS = {character: value for value, character in enumerate("〇一二三四五六七八九")} | {
    "两": 2,
    "几": 3,
}


def _any(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


CARDINAL = rf"(?:\d{{1,3}}|(?:{_any(_TENS)})(?:[- ](?:{_any(_ONES)}))?|{_any(_ONES)})"
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|(?:(?:{_any(_TENS)})[- ])?(?:{_any(_ONTHS)})|{_any(_TENTHS)})"
COUNT = rf"(?:{CARDINAL}|(?:a )?couple(?: of)?|(?:a )?few|several|an?)"
HAN_NUMBER = r"(?:\d{1,3}|[二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九几])"


def number(text: str) -> int:
    """The value of a match of one of the patterns above."""
    if digits := re.match(r"\d+", text):
        return int(digits[0])
    if text.isascii():
        return sum(_VALUES.get(word, 0) for word in re.split("[- ]", text.lower())) or 1
    tens, ten, ones = text.rpartition("十")
    return (_HAN_DIGITS.get(tens, 1) * 10 if ten else 0) + _HAN_DIGITS.get(ones, 0)


def is_rough(text: str) -> bool:
    """Whether a count is a guess, as in "a few"."""
    return bool(re.search("couple|few|several|几", text, re.IGNORECASE))
