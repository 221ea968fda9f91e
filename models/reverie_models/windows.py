"""Fitting text of any length into a model's window."""

import math
import re
from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import islice, pairwise
from typing import TypeVar

import numpy as np

from reverie_models.interface import Side, Vectors

MAX_TOKENS = 256
"""The most that a window, a whole query or a reranked pair may hold. Cost grows faster than length."""
MAX_CHARACTERS = 16 * MAX_TOKENS
"""More than MAX_TOKENS can cover, so that the rest of a huge text need not be tokenized."""

Item = TypeVar("Item")
Window = TypeVar("Window", bound=Sized)

_UNENCODABLE = re.compile("[\0\ud800-\udfff]")


def clean(text: str) -> str:
    """Tokenizers and JSON encoders raise on lone surrogates."""
    return _UNENCODABLE.sub(" ", text)


def readable_part(text: str, side: Side) -> str:
    return clean(text.lstrip()[:MAX_CHARACTERS] if side == "query" else text)


def split_tokens(tokens: Sequence[Item], side: Side, window: int, reserved: int) -> list[Sequence[Item]]:
    """One or more runs of even length that each leave `reserved` places of the window free."""
    room = max(1, window - reserved)
    if side == "query":
        tokens = tokens[: room * min(2, MAX_TOKENS // window)]
    count = max(1, math.ceil(len(tokens) / room))
    edges = [len(tokens) * index // count for index in range(count + 1)]
    return [tokens[start:end] for start, end in pairwise(edges)]


def split_text(text: str, limit: int) -> Iterator[str]:
    """One or more pieces of at most `limit` characters, cut before a space where there is one."""
    start = 0
    while len(text) - start > limit:
        space = text.rfind(" ", start + limit // 2, start + limit)
        end = space if space > start else start + limit
        yield text[start:end]
        start = end
    yield text[start:]


def pair_lengths(query: int, passage: int, room: int) -> tuple[int, int]:
    """How many tokens of each fit. A long query leaves the passage three quarters of the room."""
    query = min(query, max(room // 4, room - passage))
    return query, min(passage, room - query)


def embed_and_pool(texts: Sequence[Sequence[Window]], embed: Callable[[list[Window]], Vectors]) -> Vectors:
    """Embed the windows of all texts, and give each text their mean, weighted by length."""
    vectors = iter(unit(embed([window for windows in texts for window in windows])))
    pooled = [
        np.array([max(1, len(window)) for window in windows], np.float32)
        @ np.array(list(islice(vectors, len(windows))))
        for windows in texts
    ]
    return unit(np.array(pooled))


def unit(rows: Vectors) -> Vectors:
    lengths = np.sqrt((rows * rows).sum(axis=-1, keepdims=True))
    return np.asarray(rows / np.maximum(lengths, 1e-12), np.float32)
