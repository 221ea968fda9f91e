"""Answers a question that names a time and no topic, from what each memory of that time has to tell."""

import numpy as np

from reverie_server.index.arrays import Array, best
from reverie_server.index.vectors import Vectors
from reverie_server.index.view import View

_CONSIDERED = 1500
_SMALL_TALK_WORDS = 1


def in_order(view: View, rows: Array) -> Array:
    """As they happened. Sessions that share a time stay whole."""
    columns = view.rows
    ordered: Array = rows[
        np.lexsort((columns.key[rows], columns.position[rows], columns.group[rows], columns.time[rows]))
    ]
    return ordered


def most_telling(
    view: View, vectors: Vectors | None, rows: Array, hint: Array, *, spread: bool
) -> tuple[Array, Array]:
    """Rows and their scores, best first. `hint` is each row's match with what the question hints at.

    With `spread`, every session gets its turn; otherwise small talk is left out.
    """
    columns = view.rows
    if not spread and (substantial := columns.substance[rows] > _SMALL_TALK_WORDS).any():
        rows = rows[substantial]
    rows = in_order(view, rows[best(columns.substance[rows] + 100 * hint[rows], _CONSIDERED)])
    substance = np.log1p(np.minimum(columns.substance[rows], 24), dtype=np.float64)
    says_something = columns.substance[rows] > _SMALL_TALK_WORDS + 1
    _, session = np.unique(columns.group[rows], return_inverse=True)

    # A session usually opens with what it is about, and somebody chose to keep a card.
    opening = says_something / (1 + _place_in_session(session, np.lexsort((~says_something,))))
    scores = substance + 1.5 * opening + 0.5 * ~view.in_conversation[rows] + 3 * hint[rows]
    if vectors and columns.embedded[rows].all():
        scores += 4 * _centrality(vectors.of(columns.first_chunk[rows]), session, substance)
    if spread:
        scores -= 1.5 * np.log1p(_place_in_session(session, np.argsort(-scores)))
    order = best(scores, len(rows))
    return rows[order], scores[order]


def _place_in_session(session: Array, order: Array) -> Array:
    """How many of its session's rows come before each, in the given order."""
    grouped = order[session[order].argsort(kind="stable")]
    places = np.empty(len(session), np.intp)
    places[grouped] = np.arange(len(session)) - session[grouped].searchsorted(session[grouped])
    return places


def _centrality(vectors: Array, session: Array, weights: Array) -> Array:
    """Each vector's cosine with the rest of its session."""
    weighted = vectors * weights[:, None].astype(np.float32) ** 2
    sums = np.zeros((session.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, session, weighted)
    rest = sums[session] - weighted
    cosines: Array = (vectors * rest).sum(axis=1) / (np.linalg.norm(rest, axis=1) + 1e-3)
    return cosines
