"""Fits the linear models of `recall.weights`.

Each weight is the sum of a shared part and a part for short or for long queries, so that the two kinds
differ only where the data insists.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

Fitted = dict[str, list[float]]
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]


@dataclass
class Listed:
    """One question's candidates: a table as `recall.weights.table` makes it, and a label for each."""

    values: np.ndarray
    labels: np.ndarray
    length: float
    weight: np.ndarray | float = 1.0
    offset: np.ndarray | float = 0.0


def fit_ranker(names: Sequence[str], lists: Sequence[Listed], is_signed: Callable[[str], bool]) -> Fitted:
    """Listwise softmax: each piece of evidence should outscore everything that is not evidence."""
    lists = [each for each in lists if each.labels.any() and not each.labels.all()]
    sizes = np.array([len(each.labels) for each in lists])
    starts, question = sizes.cumsum() - sizes, np.arange(len(lists)).repeat(sizes)
    labels = np.concatenate([each.labels for each in lists])
    offsets = np.concatenate(
        [np.broadcast_to(each.offset, size) for each, size in zip(lists, sizes, strict=True)]
    )
    asker = question[labels]
    shares = np.array([each.weight / each.labels.sum() for each in lists])[asker]
    shares /= shares.sum()

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        scores = scores + offsets
        others = np.exp(np.minimum(scores, 60)) * ~labels
        totals = np.add.reduceat(others, starts) + 1e-12
        behind = np.log(totals)[asker] - scores[labels]
        pull = shares * expit(behind)
        slope = others * (np.bincount(asker, pull, len(lists)) / totals)[question]
        slope[labels] -= pull
        return shares @ np.logaddexp(0, behind), slope

    values = np.concatenate([each.values.T - each.values.mean(axis=1) for each in lists])
    return _fit(names, values, np.repeat([each.length for each in lists], sizes), loss, is_signed, decay=3e-3)


def fit_classifier(
    names: Sequence[str], lists: Sequence[Listed], is_signed: Callable[[str], bool], prior_odds: float = 1
) -> Fitted:
    """Logistic, with the classes weighed as `prior_odds` says. An offset is another judge's log odds:
    the two judges' odds add up."""
    labels = np.concatenate([each.labels for each in lists])
    weights, others, lengths = (
        np.concatenate([np.broadcast_to(getattr(each, name), len(each.labels)) for each in lists])
        for name in ("weight", "offset", "length")
    )
    weights = weights * np.where(labels, prior_odds / weights[labels].sum(), 1 / weights[~labels].sum())
    weights /= weights.sum()

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        joint = np.logaddexp(scores, others)
        slope = weights * (expit(joint) - labels) * np.exp(scores - joint)
        return weights @ np.logaddexp(0, np.where(labels, -joint, joint)), slope

    return _fit(
        names, np.concatenate([each.values.T for each in lists]), lengths, loss, is_signed, decay=2e-5
    )


def _fit(
    names: Sequence[str],
    values: np.ndarray,
    lengths: np.ndarray,
    loss: Loss,
    is_signed: Callable[[str], bool],
    decay: float,
) -> Fitted:
    # Rare features keep a modest scale, or their few examples would earn huge weights.
    scale = np.maximum(values.std(axis=0), 0.1)
    values = (values / scale).astype(np.float32)
    mix = np.stack([np.ones(len(lengths)), 1 - lengths, lengths], axis=1).astype(np.float32)
    decays = decay * np.array([1, 2, 2])

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        parts = flat.reshape(-1, 3)
        value, slope = loss(((values @ parts.astype(np.float32)) * mix).sum(axis=1, dtype=np.float64))
        gradient = values.T @ (mix * slope[:, None].astype(np.float32)) + 2 * decays * parts
        return value + (decays * parts**2).sum(), gradient.ravel()

    bounds = [(None if is_signed(name) else 0, None) for name in names for _ in range(3)]
    best = minimize(objective, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7)
    parts = best.x.reshape(-1, 3) / scale[:, None]
    return dict(zip(names, (parts[:, :1] + parts[:, 1:]).round(3).tolist(), strict=True))
