"""The shipped models, with their outputs kept on disk between runs."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from bench.data import CACHE
from reverie_models import ENGLISH, MULTILINGUAL, load_embedder, load_reranker


class CachedModels:
    def __init__(self, multilingual: bool) -> None:
        pair = MULTILINGUAL if multilingual else ENGLISH
        self.embedder = load_embedder(pair.embedder)
        self.reranker = load_reranker(pair.reranker)
        CACHE.mkdir(exist_ok=True)
        self._outputs = sqlite3.connect(CACHE / "outputs.db", isolation_level=None, timeout=60)
        self._outputs.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS outputs (input BLOB PRIMARY KEY, output BLOB)"
        )

    def query(self, text: str) -> np.ndarray:
        return self._kept(("query", self.embedder.space, text), lambda: self.embedder.embed_query(text))

    def passages(self, texts: Sequence[str]) -> np.ndarray:
        return np.stack([self._passage(text) for text in texts])

    def score(self, query: str, passage: str) -> float:
        key = ("pair", self.reranker.name, query, passage)
        return float(self._kept(key, lambda: self.reranker.score(query, passage))[0])

    def _passage(self, text: str) -> np.ndarray:
        return self._kept(
            ("passage", self.embedder.space, text), lambda: self.embedder.embed_passages([text])
        )

    def _kept(self, key: tuple[str, ...], compute: Callable[[], object]) -> np.ndarray:
        digest = hashlib.blake2b("\0".join(key).encode(), digest_size=16).digest()
        row = self._outputs.execute("SELECT output FROM outputs WHERE input = ?", [digest]).fetchone()
        if row is None:
            row = [np.asarray(compute(), np.float32).tobytes()]
            self._outputs.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", [digest, row[0]])
        return np.frombuffer(row[0], np.float32)


models = cache(CachedModels)
