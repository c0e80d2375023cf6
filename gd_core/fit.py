"""The losses of a line fitted to data: logistic and linear regression, in the weights (w0, w1)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from inspect import getsource

import numpy as np
from numpy.typing import ArrayLike

from gd_core.dataset import Dataset
from gd_core.errors import DataError
from gd_core.objective import Array, Objective
from gd_core.terrain import settle

Function = Callable[[Array], Array]
Model = Callable[[Array, Array], tuple[Function, Function]]


def logistic(x: Array, y: Array) -> tuple[Function, Function]:
    """Mean log-loss and its gradient. A row's margin is positive where the model gets it wrong."""
    rows = np.c_[np.ones_like(x), x] * (1 - 2 * y)[:, None]
    half, share = rows.T / 2, rows / (2 * len(x))
    one = np.array(1.0)  # NumPy would convert a plain 1 anew at every step

    def J(θ: Array) -> Array:
        margins = θ @ rows.T
        softplus = np.maximum(margins, 0) + np.log1p(np.exp(-np.abs(margins)))  # ln(1 + e^m), without overflow
        return np.asarray(softplus @ np.full(len(x), 1 / len(x)))

    def dJ(θ: Array) -> Array:
        g: Array = (np.tanh(θ.dot(half)) + one).dot(share)  # sigmoid(m) = (tanh(m/2) + 1) / 2
        return g

    return J, dJ


def squared(x: Array, y: Array) -> tuple[Function, Function]:
    """Half the mean squared error and its gradient. Three rows of a QR factor stand in exactly for all the data."""
    r = np.linalg.qr(np.c_[np.ones_like(x), x, y], mode="r") / np.sqrt(len(x))
    rows, targets = r[:, :2], r[:, 2]

    def J(θ: Array) -> Array:
        return np.asarray(((θ @ rows.T - targets) ** 2).sum(axis=-1) / 2)

    def dJ(θ: Array) -> Array:
        return np.asarray((θ @ rows.T - targets) @ rows)

    return J, dJ


def minibatches(model: Model, x: Array, y: Array, size: int, seed: int) -> Iterator[Function]:
    """The gradient on one handful of rows after another, shuffled anew on each pass through the data."""
    shuffler = np.random.RandomState(seed)  # its sequence never changes, so neither does a shared link
    while True:
        order = shuffler.permutation(len(x))
        for first in range(0, len(x), size):
            chosen = order[first : first + size]
            yield model(x[chosen], y[chosen])[1]


@dataclass(frozen=True, kw_only=True)
class Fit(Objective):
    """A convex loss, so all runs share one minimum, or all lack it."""

    model: Model = field(compare=False, repr=False)
    x: Array = field(compare=False, repr=False)
    y: Array = field(compare=False, repr=False)
    find_minimum: Callable[[], Array] | None = field(compare=False, repr=False, default=None)
    weight: float = 1  # 1 for a mean over the rows, their number for a sum
    batch_size: int | None = None
    seed: int = 0

    @property
    def minimum(self) -> Array | None:
        return self.find_minimum() if self.find_minimum else None

    def in_batches(self, size: int, seed: int = 0) -> "Fit":
        """The same loss, with each step's gradient taken from `size` rows only."""
        if size < 1:
            raise DataError("A batch needs at least one row.")
        if size >= len(self.x):
            return self
        return replace(self, key=f"{self.key} {size} {seed}", batch_size=size, seed=seed, calls=self.calls + 40)

    def gradients(self) -> Iterator[Function]:
        if self.batch_size is None:
            return super().gradients()
        return (_times(self.weight, dJ) for dJ in minibatches(self.model, self.x, self.y, self.batch_size, self.seed))

    @property
    def ground(self) -> str:
        return self.key.removesuffix(f" {self.batch_size} {self.seed}")

    @property
    def noisy(self) -> bool:
        return self.batch_size is not None

    def hessian(self, points: Array, scale: ArrayLike = 1.0) -> Array:
        """Exact, because differences fail where w0 and w1 are of very different sizes."""
        rows = np.c_[np.ones_like(self.x), self.x]
        scores = points @ rows.T
        bends = (1 - np.tanh(scores / 2) ** 2) / 4 if self.model is logistic else np.ones_like(scores)
        return np.asarray((rows.T * bends[..., None, :]) @ rows * self.weight / len(rows))


def logistic_loss(data: Dataset, *, standardise: bool = False) -> Fit:
    """The mean log-loss of p = sigmoid(w0 + w1·x). Separable data, or one class alone, has no minimum."""
    x, y = data.x, data.labels
    zeros, ones = x[y == 0], x[y == 1]
    overlap = len(zeros) > 0 and len(ones) > 0 and zeros.max() > ones.min() and ones.max() > zeros.min()
    return _fit(logistic, x, y, standardise, 1, has_minimum=bool(overlap))


def squared_loss(data: Dataset, *, standardise: bool = False, summed: bool = False) -> Fit:
    """Half the mean, or half the sum, of the squared errors of y = w0 + w1·x."""
    return _fit(squared, data.x, data.y, standardise, len(data.x) if summed else 1, has_minimum=True)


def _fit(model: Model, x: Array, y: Array, standardise: bool, weight: int, has_minimum: bool) -> Fit:
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    if np.ptp(x) < 1e-30:
        raise DataError("Every row has the same x, so no slope can be fitted. Add a row with another x.")
    mean, deviation = x.mean(), x.std()

    def bowl() -> Fit:
        return _objective(model, (x - mean) / deviation, y, weight)

    @cache
    def find_minimum() -> Array:
        """It is sought on the round bowl of standardised x, then carried over."""
        w0, w1 = settle(bowl(), np.zeros((1, 2)), np.abs(y).max() or 1).points[0]
        return np.array([w0, w1] if standardise else [w0 - w1 * mean / deviation, w1 / deviation])

    fit = bowl() if standardise else _objective(model, x, y, weight)
    return replace(fit, find_minimum=find_minimum) if has_minimum else fit


def _objective(model: Model, x: Array, y: Array, weight: int) -> Fit:
    J, dJ = model(x, y)
    summed = "" if weight == 1 else f"\nJ, dJ = (lambda θ, f=f: {weight} * f(θ) for f in (J, dJ))"
    return Fit(
        variables=("w0", "w1"),
        key=f"{model.__name__} {weight} {sha256(x.tobytes() + y.tobytes()).hexdigest()}",
        J=_times(weight, J),
        dJ=_times(weight, dJ),
        source=f"{_SOURCES[model]}\n\nJ, dJ = {model.__name__}(x, y){summed}",
        calls=5,
        work=12.0 * len(x) if model is logistic else 40.0,
        model=model,
        x=x,
        y=y,
        weight=weight,
    )


def _times(weight: float, function: Function) -> Function:
    return function if weight == 1 else lambda θ: weight * function(θ)


_SOURCES: dict[Model, str] = {model: getsource(model) for model in (logistic, squared)}
