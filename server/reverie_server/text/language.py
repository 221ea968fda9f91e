"""Tells prose that the English models can read from prose that they cannot."""

import re

from reverie_server.text.english import STOP_WORDS

_CODE = re.compile(r"```.*?(?:```|$)|`[^`\n]*`|\S*[/_=(){}]\S*", re.DOTALL | re.ASCII)
_LATIN_WORD = re.compile(r"[a-zà-ɏḀ-ỿ]+")
_OTHER_LETTER = re.compile(r"[^\W\d_\x00-ɏḀ-ỿ]")
# Frequent in Latin-script languages other than English, and rare in English.
_FUNCTION_WORDS = frozenset(
    """
    aber al auch auf aux avec che como con dans das dass del della den der des det di du een ein eine el
    en es est esta et för für há het ich il ist jest la las le les los mais mit na nicht nie non nous não
    och og para pas pero por pour que qui se się sono sur um uma un una und une van và vous wir yang zu é
    """.split()  # noqa: SIM905
)
_SAMPLE = 2000


def is_foreign(text: str) -> bool:
    """Whether a fair part of the text's prose is not English. Code and paths do not count."""
    prose = _CODE.sub(
        lambda code: " " if code[0].isascii() or "`" in code[0] else code[0], text[:_SAMPLE]
    ).lower()
    words = _LATIN_WORD.findall(prose)
    other_letters = 0 if prose.isascii() else len(_OTHER_LETTER.findall(prose))
    if other_letters >= max(min(3, len(words) + 1), len(words) / 2):
        return True
    foreign = len(_FUNCTION_WORDS.intersection(words))
    return foreign >= 2 and foreign > len(STOP_WORDS.intersection(words))
