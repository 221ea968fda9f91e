"""The keyword and BM25 channels. Every statistic counts only what the view holds."""

from functools import cached_property

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.postings import Postings
from reverie_server.index.view import View
from reverie_server.recall.query import Query, Sort

K1 = 1.2
B = 0.6
# Chunks imagined to hold none of the terms. Without them, a word in all of three memories would be worthless.
UNSEEN_CHUNKS = 30
# A long query keeps its most telling terms, which bounds the work on each candidate.
_MOST_TERMS = 160
_MEMBERSHIP = np.eye(len(Sort))


def saturated(counts: Array, relative_length: Array) -> Array:
    """BM25's worth of a term's count, in a text of this length relative to the mean."""
    worth: Array = counts * (K1 + 1) / (counts + (K1 * (1 - B) + K1 * B * relative_length))
    return worth


class Lexical:
    """A query's matches. Per-term arrays hold only the terms that were found."""

    def __init__(self, query: Query, postings: Postings, view: View) -> None:
        self.terms = query.terms
        self._rows = view.rows.size
        term, chunk, counts = postings.find(query.terms)
        visible = view.chunk_mask[chunk]
        if not visible.all():
            term, chunk, counts = term[visible], chunk[visible], counts[visible]
        holders = np.bincount(term, minlength=len(query.terms))
        weights = np.log1p((view.chunk_count + UNSEEN_CHUNKS - holders + 0.5) / (holders + 0.5)) * np.sqrt(
            query.repeats
        )

        self.asked = np.bincount(query.sorts, weights, len(Sort))
        """The weight of each sort of term in the query, found or not."""
        kept = holders.nonzero()[0]
        self.known = np.bincount(query.sorts[kept], weights[kept], len(Sort))
        if len(kept) > _MOST_TERMS:
            kept = kept[best(weights[kept] * np.where(query.sorts[kept] == Sort.PAIR, 0.5, 1), _MOST_TERMS)]
            wanted = np.isin(term, kept)
            term, chunk, counts = term[wanted], chunk[wanted], counts[wanted]
        place = np.zeros(len(query.terms), np.intp)
        place[kept] = np.arange(len(kept))

        self.term, self.counts = place[term], counts.astype(np.float64)
        self.row = view.chunks.row[chunk].astype(np.intp)
        self.weights = _MEMBERSHIP[query.sorts[kept]] * weights[kept, None]
        """A row for each term, with its weight in its sort's column."""
        self.word_weights = self.weights[:, Sort.WORD] + self.weights[:, Sort.MINOR]

        worth = saturated(self.counts, view.chunks.words[chunk] / view.chunk_words)
        self.bm25 = np.bincount(chunk, worth * self.word_weights[self.term], view.chunks.size)
        """By chunk, as is `keyword`."""
        exact = self.weights[:, Sort.EXACT] + self.weights[:, Sort.LABEL]
        self.keyword = np.bincount(chunk, exact[self.term], view.chunks.size) if exact.any() else None

    @cached_property
    def coverage(self) -> Array:
        """By row, the share of the weight of the query's known words that it holds."""
        shares = self.weights[:, Sort.WORD] / max(self.known[Sort.WORD], 1e-9)
        return np.minimum(np.bincount(self.row, shares[self.term], self._rows), 1)

    def table(self, slots: Array, size: int) -> Array:
        """Term counts summed into `size` rows. `slots` gives each match's row, and row 0 stays empty."""
        width = len(self.weights)
        table = np.bincount(slots * width + self.term, self.counts, size * width).reshape(size, width)
        table[0] = 0
        return table
