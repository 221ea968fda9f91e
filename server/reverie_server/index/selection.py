"""Which models serve a tenant: the English pair, until it holds enough of another language."""

import threading
from typing import NamedTuple

import numpy as np

from reverie_models import Embedder, Reranker
from reverie_server.domain.access import Filter
from reverie_server.index.indexes import Indexes
from reverie_server.index.models import Models, Slot
from reverie_server.store.store import Store
from reverie_server.text.traits import Trait

_RECENT = 200
_FOREIGN_SHARE = 0.1


class Pair(NamedTuple):
    embedder: Slot[Embedder]
    reranker: Slot[Reranker]


class Selection:
    def __init__(self, store: Store, indexes: Indexes, models: Models, foreign_locale: bool) -> None:
        self._store, self._indexes, self._models = store, indexes, models
        self._foreign_locale = foreign_locale
        self._multilingual: dict[int, bool] = {}
        self._choosing = threading.Lock()

    def serving(self, tenant: int) -> Pair:
        with self._choosing:
            if tenant not in self._multilingual:
                with self._store.read(tenant) as reader:
                    self._multilingual[tenant] = reader.is_multilingual()
                if self._foreign_locale and not self._multilingual[tenant] and self._is_empty(tenant):
                    self._move(tenant)
        return self._pair(self._multilingual[tenant])

    def wanted(self, tenant: int) -> Pair:
        """The pair that should serve. The old one stays until the new embedder has loaded."""
        serving = self.serving(tenant)
        if self._multilingual[tenant] or not self._holds_other_languages(tenant):
            return serving
        wanted = self._pair(multilingual=True)
        if wanted.embedder.model or wanted.embedder is serving.embedder:
            self._move(tenant)
        return wanted

    def _pair(self, multilingual: bool) -> Pair:
        return Pair(self._models.embedder(multilingual), self._models.reranker(multilingual))

    def _move(self, tenant: int) -> None:
        with self._store.write(tenant, "index") as transaction:
            transaction.set_multilingual()
        self._multilingual[tenant] = True
        if all(self._multilingual.get(each) for each in self._store.tenants()):
            self._models.keep_only(self._pair(multilingual=True))

    def _is_empty(self, tenant: int) -> bool:
        with self._indexes.current(tenant) as index:
            return not index.row_of

    def _holds_other_languages(self, tenant: int) -> bool:
        with self._indexes.current(tenant) as index:
            foreign = index.rows.traits[index.view(Filter(None)).members] & Trait.FOREIGN.value
        # One pasted line is not enough, however small the store.
        return any(
            np.count_nonzero(part) >= max(2, _FOREIGN_SHARE * len(part))
            for part in (foreign[-_RECENT:], foreign)
        )
