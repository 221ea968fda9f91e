"""Retrieval scores for one question."""

import math
from collections.abc import Collection, Sequence


def recall(found: Sequence[str], evidence: Collection[str], k: int) -> float:
    return len(set(found[:k]) & set(evidence)) / len(evidence)


def ndcg(found: Sequence[str], evidence: Collection[str], k: int) -> float:
    gain = sum(1 / math.log2(rank + 2) for rank, each in enumerate(found[:k]) if each in evidence)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(k, len(evidence))))


def f1(found: Collection[str], evidence: Collection[str]) -> float:
    return 2 * len(set(found) & set(evidence)) / (len(found) + len(evidence))


def covers_sessions(
    found: Sequence[str], evidence: Collection[str], session_of: dict[str, str], k: int
) -> float:
    """Whether the first k sessions among the hits include every session that holds evidence."""
    leading = list(dict.fromkeys(session_of[each] for each in found))[:k]
    return float({session_of[each] for each in evidence} <= set(leading))
