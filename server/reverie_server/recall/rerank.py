"""The cross-encoder's part: which hits it reads, what it reads, and how much it counts."""

from reverie_server.domain.memory import Content
from reverie_server.index.arrays import Array
from reverie_server.recall.search import Ranking
from reverie_server.text import chunks

PAIRS = {"fast": 0, "normal": 3, "deep": 32}
_CONTEXT_CHARACTERS = 160
# A lead, in fused score, that the cross-encoder seldom overturns.
_SAFE_LEAD = 2.0
_SURE = 0.9


def in_doubt(ranking: Ranking, relevance: Array) -> bool:
    """Whether a second opinion could change which hit leads, or whether any is returned."""
    close = len(ranking.scores) > 1 and ranking.scores[0] - ranking.scores[1] < _SAFE_LEAD
    return bool(close or relevance[0] < _SURE)


def passage(content: Content, span: tuple[int, int], previous: Content | None) -> str:
    """The chunk that matched, after the end of the turn before, which often holds a reply's subject."""
    own = chunks.passage(content.text[span[0] : span[1]], content.title, content.speaker)
    return f"{previous.text[-_CONTEXT_CHARACTERS:]}\n{own}" if previous and span[0] == 0 else own
