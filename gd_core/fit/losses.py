"""The losses of regression, with their gradients. The first weight is the intercept.

An exported script holds these functions as they stand, so they use nothing but NumPy.
"""

import numpy as np

from gd_core.fit.model import Loss
from gd_core.objective import Array, Function


def logistic(x: Array, y: Array) -> tuple[Function, Function]:
    """Mean log-loss and its gradient. A row's margin is positive where the model gets it wrong."""
    rows = np.c_[np.ones(len(x)), x] * (1 - 2 * y)[:, None]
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
    """Half the mean squared error and its gradient. The few rows of a QR factor stand in exactly for all the data."""
    r = np.linalg.qr(np.c_[np.ones(len(x)), x, y], mode="r") / np.sqrt(len(x))
    rows, targets = r[:, :-1], r[:, -1]

    def J(θ: Array) -> Array:
        return np.asarray(((θ @ rows.T - targets) ** 2).sum(axis=-1) / 2)

    def dJ(θ: Array) -> Array:
        return np.asarray((θ @ rows.T - targets) @ rows)

    return J, dJ


def curvature(x: Array, logistic: bool) -> Function:
    """Either mean loss's Hessian. It is exact, because differences fail where weights are of very different sizes."""

    def ddJ(θ: Array) -> Array:
        rows = np.c_[np.ones(len(x)), x]
        if not logistic:
            return np.asarray(np.zeros((*θ.shape, 1)) + rows.T @ rows / len(x))
        points = θ.reshape(-1, θ.shape[-1])
        blocks = np.array_split(points, 1 + len(points) * rows.size // 1_000_000)  # to bound the memory
        sums = [(rows.T * (1 - np.tanh(block @ rows.T / 2) ** 2)[:, None]) @ rows for block in blocks]
        return np.asarray(np.concatenate(sums).reshape(*θ.shape, θ.shape[-1]) / (4 * len(x)))

    return ddJ


def penalised(J: Function, dJ: Function, penalties: Array) -> tuple[Function, Function]:
    """A loss plus half of each weight's square times that weight's penalty."""
    return lambda θ: J(θ) + (penalties * θ * θ).sum(axis=-1) / 2, lambda θ: dJ(θ) + penalties * θ


def times(loss: Loss, factor: float) -> Loss:
    """A mean times the number of rows is a sum."""

    def multiplied(x: Array, y: Array) -> tuple[Function, Function]:
        J, dJ = loss(x, y)
        return lambda θ: factor * J(θ), lambda θ: factor * dJ(θ)

    return multiplied
