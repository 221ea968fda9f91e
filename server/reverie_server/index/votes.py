"""What users said of earlier hits, by the words of the questions that found them."""

from collections import defaultdict
from collections.abc import Iterable

from reverie_server.text.asking import Subject
from reverie_server.text.terms import Terms

# The share of words that two questions need in common to count as similar.
_SIMILAR = 0.45
_MOST = 2.0


def _words(query: str) -> frozenset[int]:
    return frozenset(Subject(query).terms.words or Terms(query, leave_out=None).words)


class Votes:
    def __init__(self) -> None:
        self._by_memory: dict[int, dict[frozenset[int], float]] = {}
        self._by_word: dict[int, set[int]] = defaultdict(set)

    def replace(self, keys: Iterable[int], votes: Iterable[tuple[int, str, bool]]) -> None:
        """Drops these memories' votes, then takes (memory key, query, useful) in the order cast."""
        for key in keys:
            self._by_memory.pop(key, None)
        for key, query, useful in votes:
            words, vote = _words(query), 1.0 if useful else -1.0
            tallies = self._by_memory.setdefault(key, {})
            # A change of mind starts the count afresh.
            tallies[words] = vote + tallies.get(words, 0) * (tallies.get(words, 0) * vote > 0)
            for word in words:
                self._by_word[word].add(key)

    def on(self, query: str) -> dict[int, float]:
        """By memory key, from -2 to 2: the votes on similar questions, weighed by similarity."""
        if not self._by_memory:
            return {}
        words = _words(query)
        totals = {}
        for key in {key for word in words for key in self._by_word.get(word, ())}:
            total = 0.0
            for earlier, tally in self._by_memory.get(key, {}).items():
                similarity = len(words & earlier) / max(len(words) * len(earlier), 1) ** 0.5
                total += tally * similarity * (similarity >= _SIMILAR)
            if total:
                totals[key] = min(max(total, -_MOST), _MOST)
        return totals
