"""Trains the networks of `recall.network` with torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch


@dataclass
class Listed:
    """One question's candidates: a feature table as `recall.network.table` makes it, and which are evidence."""

    values: np.ndarray
    labels: np.ndarray
    weight: float
    offset: np.ndarray | float = 0.0


class _Net(torch.nn.Module):
    def __init__(self, values: np.ndarray, hidden: int) -> None:
        super().__init__()
        self.mean = torch.tensor(values.mean(axis=0))
        # Rare features keep a modest scale, or their few examples would earn huge weights.
        self.scale = torch.tensor(np.maximum(values.std(axis=0), 0.2))
        self.linear = torch.nn.Linear(values.shape[1], 1)
        self.hidden = torch.nn.Parameter(torch.randn(hidden, values.shape[1]) * 0.1)
        self.hidden_bias = torch.nn.Parameter(torch.zeros(hidden))
        self.output = torch.nn.Parameter(torch.randn(hidden) * 0.1)
        torch.nn.init.zeros_(self.linear.weight)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        standard = (values - self.mean) / self.scale
        return (
            self.linear(standard)[..., 0]
            + torch.relu(standard @ self.hidden.T + self.hidden_bias) @ self.output
        )

    def penalty(self, linear: float, hidden: float) -> torch.Tensor:
        bent = self.hidden.square().sum() + self.output.square().sum()
        return linear * self.linear.weight.square().sum() + hidden * bent

    def export(self, names: Sequence[str]) -> dict:
        """With the standardising folded into the weights, and unused hidden units left out."""
        used = self.output.abs() * self.hidden.norm(dim=1) > 1e-3
        linear, hidden = self.linear.weight[0] / self.scale, self.hidden[used] / self.scale
        parts = {
            "linear": linear,
            "bias": self.linear.bias[0] - linear @ self.mean,
            "hidden": hidden,
            "hidden_bias": self.hidden_bias[used] - hidden @ self.mean,
            "output": self.output[used],
        }
        return {"features": list(names)} | {
            k: v.detach().double().round(decimals=4).tolist() for k, v in parts.items()
        }


def fit_ranker(
    names: Sequence[str], lists: Sequence[Listed], hidden: int, decay: float = 2e-3, steps: int = 900
) -> dict:
    """Listwise softmax: each piece of evidence should outscore everything that is not evidence."""
    lists = [each for each in lists if each.labels.any() and not each.labels.all()]
    width = max(len(each.labels) for each in lists)
    values = torch.zeros(len(lists), width, len(names))
    labels, offsets = torch.zeros(len(lists), width), torch.full((len(lists), width), -1e4)
    for row, each in enumerate(lists):
        size = len(each.labels)
        values[row, :size], labels[row, :size] = torch.tensor(each.values.T), torch.tensor(each.labels)
        offsets[row, :size] = torch.as_tensor(each.offset)
    weights = torch.tensor([float(each.weight) for each in lists])

    def loss(net: _Net) -> torch.Tensor:
        batch = torch.multinomial(weights, 128, replacement=True)
        scores, wanted = net(values[batch]) + offsets[batch], labels[batch]
        rest = (scores - 1e4 * wanted).logsumexp(dim=1, keepdim=True)
        each = (torch.nn.functional.softplus(rest - scores) * wanted).sum(dim=1) / wanted.sum(dim=1)
        return each.mean() + net.penalty(1e-3, decay)

    return _train(np.concatenate([each.values.T for each in lists]), hidden, loss, steps).export(names)


def fit_classifier(
    names: Sequence[str], values: np.ndarray, labels: np.ndarray, weights: np.ndarray, hidden: int
) -> dict:
    """Logistic, with both classes given equal weight. `values` has a row for each example."""
    weights = weights / np.where(labels, weights[labels].sum(), weights[~labels].sum()) / 2
    inputs, wanted, shares = (torch.tensor(array, dtype=torch.float32) for array in (values, labels, weights))

    def loss(net: _Net) -> torch.Tensor:
        errors = torch.nn.functional.binary_cross_entropy_with_logits(
            net(inputs), wanted, shares, reduction="sum"
        )
        return errors + net.penalty(2e-4, 5e-4)

    return _train(values, hidden, loss, 600).export(names)


def _train(values: np.ndarray, hidden: int, loss: Callable[[_Net], torch.Tensor], steps: int) -> _Net:
    torch.manual_seed(0)
    net = _Net(values, hidden)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        optimiser.zero_grad()
        loss(net).backward()
        optimiser.step()
        schedule.step()
    return net
