"""Groups the hits that state one thing, and decides which of them the question wants."""

from dataclasses import dataclass

import numpy as np

from reverie_server.domain import clock
from reverie_server.index.arrays import Array
from reverie_server.index.postings import Postings
from reverie_server.index.view import View
from reverie_server.recall.query import Query
from reverie_server.recall.when import When
from reverie_server.text.asking import Tense
from reverie_server.text.terms import Terms
from reverie_server.text.traits import Trait

_LEADING = 3
_MOST_RESTATEMENTS = 20
_OCCASION = 3 * 3600 * clock.SECOND


@dataclass(frozen=True, slots=True)
class History:
    """Rows that state one thing. `outdated` maps each that has been replaced to the one now current."""

    members: list[int]
    outdated: dict[int, int]
    wanted: int


def restatements(view: View, seeds: Array) -> list[tuple[int, int]]:
    """Pairs of rows, older and newer, that give a seed's subject different values."""
    rows = view.rows
    pairs = []
    for slot in set(rows.slot[seeds].tolist()) - {0}:
        same = ((rows.slot == slot) & view.mask).nonzero()[0]
        same = same[rows.time[same].argsort(kind="stable")]
        stated = same[np.isin(same, seeds) | (np.arange(len(same)) >= len(same) - _MOST_RESTATEMENTS)]
        pairs += [
            (int(older), int(newer))
            for place, newer in enumerate(stated)
            for older in stated[:place]
            if rows.value[older] != rows.value[newer]
        ]
    return pairs


def before_successor(query: Query, view: View, postings: Postings, rows: Array) -> Array | None:
    """For "what did we use before Kafka?": the rows from before that change, or that say what it ended."""
    named = Terms(query.successor)
    wanted = np.array(list(set(named.pairs or named.words)), np.int64)
    if not len(wanted):
        return None
    holders = view.chunks.row[postings.find(wanted).chunk]
    holders = (np.bincount(holders, minlength=view.rows.size) >= len(wanted)) & view.mask
    changes = (holders & (view.rows.traits & Trait.CHANGES.value > 0)).nonzero()[0]
    if not len(changes):
        return None
    earlier: Array = view.rows.time[rows] < view.rows.time[changes].min()
    return earlier & ~holders[rows] | (
        holders[rows] & (view.rows.traits[rows] & Trait.NAMES_THE_FORMER.value > 0)
    )


def histories(
    query: Query, view: View, when: When | None, ranked: list[int], pairs: set[tuple[int, int]]
) -> list[History]:
    """`ranked` holds rows, best first. Only what touches the first few is worth untangling."""
    found: list[History] = []
    for leader in ranked[:_LEADING]:
        if any(leader in history.members for history in found):
            continue
        # The leader, what replaces it or is replaced by it, and nothing further: links can be wrong.
        linked = {row for pair in pairs if leader in pair for row in pair}
        members = [row for row in ranked if row in linked and not any(row in each.members for each in found)]
        if len(members) > 1:
            replaces = np.array([[(older, newer) in pairs for newer in members] for older in members])
            found.append(_history(query, when, np.array(members), view.rows.time[members], replaces))
    return found


def _history(query: Query, when: When | None, members: Array, times: Array, replaces: Array) -> History:
    """`members` come best first, which settles ties between statements of one occasion."""

    def newest(among: Array) -> int:
        standing = among & ~replaces[:, among].any(axis=1)
        return int((standing & (times > times[standing].max() - _OCCASION)).argmax())

    def true_at(moment: int) -> int:
        return newest(times <= max(moment, times.min()))

    # A statement dated in the future has replaced nothing yet.
    now = clock.micros(query.as_of or query.now) + 60 * clock.SECOND
    wanted = current = true_at(now)
    replaced = np.asarray(replaces[:, times <= now].any(axis=1))
    if when and when.spans:
        start, end = min(when.spans)[0], max(end for _, end in when.spans)
        wanted = true_at(start if query.tense is Tense.FORMER else end - 1)
    elif query.tense is Tense.ORIGINAL:
        wanted = int(((times < times.min() + _OCCASION) & ~replaces.any(axis=0)).argmax())
    elif query.tense is Tense.FORMER and replaced.any():
        wanted = newest(replaced)
    outdated = dict.fromkeys(members[replaced].tolist(), int(members[current]))
    return History(members.tolist(), outdated, int(members[wanted]))
