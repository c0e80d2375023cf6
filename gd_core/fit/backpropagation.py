"""A network's loss and its gradient. An exported script holds all that follows the imports, so it uses only NumPy.

Signals have a row for each unit and a column for each row of the data. Any axes before those are separate runs.
"""

import numpy as np

from gd_core.fit.model import Loss
from gd_core.objective import Array, Function


@np.errstate(over="ignore")
def squash(z: Array, height: float = 1) -> Array:
    """height / (1 + e^(-height·z)), written over z, which is quicker than making new arrays."""
    z *= -height
    np.exp(z, out=z)
    z += 1
    return np.divide(height, z, out=z)


# Each activation, and its slope in terms of its own output. np.tanh takes twice as long as this way to it.
ACTIVATIONS: dict[str, tuple[Function, Function]] = {
    "tanh": (lambda z: np.subtract(squash(z, 2), 1, out=z), lambda a: np.subtract(1, square := a * a, out=square)),
    "relu": (lambda z: np.maximum(z, 0, out=z), lambda a: (a > 0).astype(float)),
    "sigmoid": (squash, lambda a: (1 - a) * a),
}


def unpack(θ: Array, sizes: tuple[int, ...]) -> list[tuple[Array, Array]]:
    """Cut θ into each layer's weights and biases."""
    layers = []
    for i, units in enumerate(sizes[1:]):
        count = units * sizes[i]
        layers.append((θ[..., :count].reshape(*θ.shape[:-1], units, sizes[i]), θ[..., count : count + units]))
        θ = θ[..., count + units :]
    return layers


def forward(layers: list[tuple[Array, Array]], x: Array, activation: str) -> list[Array]:
    """The inputs, each hidden layer's output, and last the score."""
    signals = [np.ascontiguousarray(x.T)]
    for number, (weights, biases) in enumerate(layers, 1):
        sums = weights @ signals[-1]
        sums += biases[..., None]
        signals.append(ACTIVATIONS[activation][0](sums) if number < len(layers) else sums)
    return signals


def backward(layers: list[tuple[Array, Array]], signals: list[Array], errors: Array, activation: str) -> list[Array]:
    """The chain rule: from how the loss changes with the score, to how it changes with each layer's sums."""
    deltas = [errors]
    for i in range(len(layers) - 1, 0, -1):
        delta, weights = ACTIVATIONS[activation][1](signals[i]), layers[i][0]
        if weights.shape[-2] > 1:
            delta *= weights.mT @ deltas[0]
        else:  # the same, but there is nothing to sum, and @ is slow at that
            delta *= weights.mT
            delta *= deltas[0]
        deltas.insert(0, delta)
    return deltas


def backpropagate(θ: Array, x: Array, y: Array, sizes: tuple[int, ...], activation: str) -> tuple[Array, Array]:
    """The scores, and the gradient of their mean log-loss."""
    layers = unpack(θ, sizes)
    signals = forward(layers, x, activation)
    errors = (squash(signals[-1].copy()) - y) / len(y)
    parts, ones = [], np.ones(len(y))
    for delta, signal in zip(backward(layers, signals, errors, activation), signals[:-1], strict=True):
        parts += [(delta @ signal.mT).reshape(*θ.shape[:-1], delta.shape[-2] * signal.shape[-2]), delta @ ones]
    return signals[-1], np.concatenate(parts, axis=-1)


def log_loss(scores: Array, y: Array) -> Array:
    margins = scores[..., 0, :] * (1 - 2 * y)
    return np.asarray((np.maximum(margins, 0) + np.log1p(np.exp(-np.abs(margins)))).mean(axis=-1))


def network(sizes: tuple[int, ...], activation: str) -> Loss:
    """The mean log-loss of a network with layers of these sizes."""

    def loss(x: Array, y: Array) -> tuple[Function, Function]:
        def J(θ: Array) -> Array:
            return log_loss(forward(unpack(θ, sizes), x, activation)[-1], y)

        def dJ(θ: Array) -> Array:
            return backpropagate(θ, x, y, sizes, activation)[1]

        return J, dJ

    return loss
