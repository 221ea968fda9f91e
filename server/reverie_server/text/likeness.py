"""Tells when two texts say the same thing."""

import re

from reverie_server.domain.memory import Content
from reverie_server.text import terms

_SIGNS = r"[<>=%$~/*]|!=|-(?=\d)|\?"
_TOKEN = re.compile(rf"[{terms.UNSPACED}]|[^\W{terms.UNSPACED}]+[+#]*|{_SIGNS}")
_ASCII_TOKEN = re.compile(rf"\w+[+#]*|{_SIGNS}", re.ASCII)
# Adding or dropping one of these leaves the meaning alone. Any other word may be a name, number or negation.
_SLIGHT = frozenset(
    """
    a an the this that our my we i it is are be have has will ve ll s re m so just really also please ok okay
    well oh yes yeah note fyi remember reminder again btw too very always
    的 了 是 我 们 啊 呀 吧 哦 嗯 就 都 也 要
    """.split()  # noqa: SIM905
)


def gist(content: Content) -> int:
    """A hash that is equal for texts that differ only in case, width, punctuation and slight words."""
    text = content.text
    tokens = _ASCII_TOKEN.findall(text.lower()) if text.isascii() else _TOKEN.findall(terms.fold(text))
    telling = [token for token in tokens if token not in _SLIGHT] or [text.strip()]
    return terms.digest(content.speaker, content.title, *telling)
