"""Turns text into hashed terms. Memories and queries go through the same functions."""

import hashlib
import itertools
import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from reverie_server.text.english import BASE_FORMS, STOP_WORDS

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
# Scripts that are written without spaces or glue particles on: Han, kana, Hangul, Thai, Lao, Khmer, Burmese.
UNSPACED = _HAN + "\u3005\u3041-\u30fa\u30fc\uac00-\ud7af\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
# Python's \w leaves out the vowel signs of the Indic scripts.
_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_TOKEN = re.compile(rf"([{UNSPACED}]+)|({_LETTER}+(?:(?:[-./\\:@]|::){_LETTER}+)*(?:\+\+|#(?!\w))?)")
_ASCII_TOKEN = re.compile(r"()(\w+(?:(?:[-./\\:@]|::)\w+)*(?:\+\+|#(?!\w))?)", re.ASCII)
_SEPARATOR = re.compile(r"[-./\\:@_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{2})(?=\d+$)")
_CODE_LIKE = re.compile(r"[./\\:@_+#]|[a-z][A-Z]|\d\D|\D\d|\d{3}|-.*-")
_LINE_NUMBER = re.compile(r"(?<=[a-z])(?::\d+)+$")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_ACCENT = re.compile("[\u0300-\u036f]")
_HAN_RUN = re.compile(f"[{_HAN}]{{2,}}")
_IS_HAN = re.compile(f"[{_HAN}]")
# Characters that carry grammar or ask a question. They still count inside pairs.
_HAN_STOP = frozenset("的了是在我你他她它们这那有和与及就都也还吗呢吧啊么什哪怎个些为被把对从于之其并或而")
NO_HAN_STOP = dict.fromkeys(map(ord, _HAN_STOP), " ")
"""For `str.translate`."""
_MASK = (1 << 63) - 1
_LONGEST_TOKEN = 200

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()
STEMMER_VERSION = str(Stemmer.version())


def digest(*parts: str) -> int:
    """A 63-bit hash: the index holds these and never words."""
    return int.from_bytes(hashlib.blake2b("\0".join(parts).encode(), digest_size=8).digest()) & _MASK


def join(first: int, second: int) -> int:
    """The term for two terms in a row."""
    return (first * 0x9E3779B97F4A7C15 + second + (first >> 29)) & _MASK


def fold(text: str) -> str:
    """Text without differences of case or width."""
    return unicodedata.normalize("NFKC", text).casefold()


class Terms:
    """A text's words in order, their adjacent pairs, and its identifiers, paths and numbers as written."""

    __slots__ = ("exact", "pairs", "words")

    def __init__(self, text: str, *, leave_out: frozenset[int] | None = frozenset()) -> None:
        """`leave_out` names words to skip besides the stop words; None keeps even those."""
        self.words: list[int] = []
        self.exact: list[int] = []
        sequence: list[int] = []
        plain = text.isascii()
        tokens = _ASCII_TOKEN.findall(text) if plain else _TOKEN.findall(unicodedata.normalize("NFKC", text))
        for run, token in tokens:
            words, exact, ordered = (
                _unspaced(run) if run else _spaced(token[:_LONGEST_TOKEN], leave_out is None)
            )
            if not (leave_out and len(words) == 1 and words[0] in leave_out):
                self.words += words
                self.exact += exact
                sequence += ordered
        self.pairs = [join(*pair) for pair in itertools.pairwise(sequence)]


_Analysed = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]


@lru_cache(maxsize=20_000)
def _spaced(token: str, keep_stop_words: bool) -> _Analysed:
    """A token's words, exact forms, and the words that take part in pairs."""
    if not token.isascii():
        token = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", token)))
    pieces = [piece for piece in _SEPARATOR.split(token) if piece]
    parts = [part.casefold() for piece in pieces for part in _HUMP.split(piece)]
    ordered = tuple(_stem(part) for part in parts if keep_stop_words or part not in STOP_WORDS)
    # "GitHub" must meet "github", and "e-mail" "email".
    wholes = {piece.casefold() for piece in pieces} - set(parts)
    if len(pieces) > 1 and all(piece.isalpha() for piece in pieces):
        wholes.add("".join(parts))
    exact: set[str] = set()
    if _CODE_LIKE.search(token) and not _ORDINAL.fullmatch(token):
        # A path is also found by its tail, and a qualified name by its parts.
        steps = re.split(r"[/\\]", _LINE_NUMBER.sub("", token).casefold())
        exact = {"/".join(steps[start:]) for start in range(len(steps))}
        exact |= {part.casefold() for part in re.split(r"[./\\:@]+", token) if _CODE_LIKE.search(part)}
    words = ordered + tuple(_stem(whole) for whole in sorted(wholes))
    return words, tuple(digest("exact", form) for form in sorted(exact)), ordered


def _stem(word: str) -> int:
    with _stemmer_lock:
        return digest(_stemmer.stemWord(BASE_FORMS.get(word, word)))


def _unspaced(run: str) -> _Analysed:
    """Overlapping pairs of characters find any word without a dictionary; single Han ones find the rest."""
    characters = [_character(character) for character in run]
    doubles = tuple(join(*pair) for pair in itertools.pairwise(characters))
    singles = tuple(
        term
        for term, character in zip(characters, run, strict=True)
        if character not in _HAN_STOP and (len(run) == 1 or _IS_HAN.match(character))
    )
    return doubles + singles, (), doubles or singles


@lru_cache(maxsize=10_000)
def _character(character: str) -> int:
    return digest(character)


def single_characters(text: str) -> set[int]:
    """The terms for Han characters that stand in longer runs, where each alone says little."""
    return {_character(character) for run in _HAN_RUN.findall(text) for character in run}


def han_characters(text: str) -> set[int]:
    return set(map(_character, _IS_HAN.findall(text)))


def label(word: int) -> int:
    """The term for a word of a title or tag."""
    return join(1, word)


def speaker_word(word: int) -> int:
    """The term for a word of a speaker's name."""
    return join(2, word)


def tag_facet(tag: str) -> int:
    return digest("tag", fold(tag))


def metadata_facet(key: str, value: str) -> int:
    return digest("metadata", key, value)
