"""A small neural network that tells two classes apart, and its gradient by backpropagation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from inspect import getsource
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_core.dataset import Dataset
from gd_core.errors import InputError
from gd_core.fit.backpropagation import ACTIVATIONS, backpropagate, backward, forward, log_loss, network, unpack
from gd_core.fit.model import Model, as_rows, fingerprint
from gd_core.fit.terms import Scaling
from gd_core.objective import Array, Function

MAX_LAYERS = 3
MAX_UNITS = 8
MAX_KEPT = 256  # losses of recent steps

_CODE = (
    getsource(import_module(network.__module__)).rpartition(" import ")[2].partition("\n")[2].strip()
)  # what follows its imports


class Place(NamedTuple):
    """Where a weight sits. Layer 0 takes the inputs; a bias has no source."""

    layer: int
    unit: int
    source: int | None


class Chain(NamedTuple):
    """The chain rule for one weight, with a number for each row. The gradient is the mean of the four's product."""

    error: Array  # ∂loss/∂score: the probability less the label
    onward: Array  # ∂score/∂output of the weight's unit, summed over all paths; 1 in the last layer
    slope: Array  # ∂output/∂sum: the activation's slope; 1 in the last layer
    signal: Array  # ∂sum/∂weight: what the weight multiplies; 1 for a bias

    @property
    def products(self) -> Array:
        return self.error * self.onward * self.slope * self.signal


@dataclass(frozen=True, kw_only=True)
class Network(Model):
    """θ lists each layer's weights, a row for each unit, and then its biases."""

    sizes: tuple[int, ...]  # inputs, each hidden layer, and the one output
    activation: str
    scaling: Scaling | None = field(compare=False, repr=False)
    _kept: dict[int, Array] = field(init=False, compare=False, repr=False, default_factory=dict)

    def batches(self) -> Iterator[Function]:
        """A gradient's forward pass gives the loss as well, so that is kept until `value` is asked for it."""

        def dJ(θ: Array) -> Array:
            scores, gradient = backpropagate(θ, self.x, self.y, self.sizes, self.activation)
            if len(self._kept) >= MAX_KEPT:
                self._kept.clear()
            self._kept[hash((θ.shape, θ.tobytes()))] = log_loss(scores, self.y)
            return gradient

        return super().batches() if self.batch_size else repeat(dJ)

    def value(self, points: ArrayLike) -> Array:
        array, afresh = np.asarray(points, dtype=float), super().value
        kept = [self._kept.pop(hash((θ.shape, θ.tobytes())), None) for θ in array] if array.ndim == 3 else []
        if all(losses is None for losses in kept):
            return afresh(array)
        return np.array([afresh(θ) if losses is None else losses for θ, losses in zip(array, kept, strict=True)])

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.sizes[1:-1]

    @property
    def places(self) -> list[Place]:
        """One for each number in θ."""
        return _places(self.sizes)

    def initial(self, seed: int = 0) -> Array:
        """Random weights, sized so that signals neither fade nor swell from layer to layer, and small biases."""
        dice, parts = np.random.RandomState(seed), []
        gain = {"tanh": 1, "relu": 2, "sigmoid": 4}[self.activation]
        for inputs, units in pairwise(self.sizes):
            parts += [dice.normal(0, np.sqrt(gain / inputs), units * inputs), dice.uniform(-0.2, 0.2, units)]
        return np.concatenate(parts)

    def layers(self, points: ArrayLike) -> list[tuple[Array, Array]]:
        """Each layer's weights (…, units, inputs) and biases (…, units)."""
        θ = np.asarray(points, dtype=float)
        if θ.shape[-1:] != (len(self.variables),):
            raise InputError("This network has {count} weights, and a point needs them all.", count=len(self.variables))
        return unpack(θ, self.sizes)

    def activations(self, points: ArrayLike, x: ArrayLike) -> list[Array]:
        """What each hidden layer makes of the rows of x: (…, units, rows)."""
        return self._signals(points, x)[1:-1]

    def scores(self, points: ArrayLike, x: ArrayLike) -> Array:
        return self._signals(points, x)[-1][..., 0, :]

    def chain(self, point: ArrayLike, index: int) -> Chain:
        """How the gradient for θ[index] comes about, on each training row."""
        layer, unit, source = self.places[index]
        layers, signals, ones = self.layers(point), self._signals(point, self.data.x), np.ones(len(self.y))
        onward = slope = ones
        if layer < len(self.hidden):
            above = backward(layers, signals, ones[None], self.activation)[layer + 1]
            onward = layers[layer + 1][0][:, unit] @ above
            slope = ones * ACTIVATIONS[self.activation][1](signals[layer + 1][unit])
        error = self.predict(point, self.data.x) - self.y
        return Chain(error, onward, slope, ones if source is None else signals[layer][source])

    def on(self, data: Dataset) -> "Network":
        """The loss of the same weights on other rows, scaled as the training rows were."""
        return _network(data, self.hidden, self.activation, self.scaling)

    @cached_property
    def standardised(self) -> "Network | None":
        """The loss on standardised inputs, in the same batches. None if they already are."""
        if self.scaling:
            return None
        return network_loss(self.data, self.hidden, self.activation, True).sampled_like(self)

    @np.errstate(all="ignore")
    def _signals(self, points: ArrayLike, x: ArrayLike) -> list[Array]:
        rows = as_rows(x, self.data)
        return forward(self.layers(points), self.scaling.apply(rows) if self.scaling else rows, self.activation)


def network_loss(
    data: Dataset, hidden: Sequence[int] = (4,), activation: str = "tanh", standardise: bool = False
) -> Network:
    """The mean log-loss of a network with so many units in each hidden layer. With none, it is logistic regression."""
    sizes = np.ravel(hidden).tolist()
    if len(sizes) > MAX_LAYERS or not all(isinstance(size, int) and 1 <= size <= MAX_UNITS for size in sizes):
        raise InputError(
            "A network may have up to {layers} hidden layers, each of 1 to {units} units.",
            layers=MAX_LAYERS,
            units=MAX_UNITS,
        )
    if activation not in ACTIVATIONS:
        raise InputError("The activation must be one of: {names}.", names=", ".join(ACTIVATIONS))
    data.check()
    return _network(data, tuple(sizes), activation, Scaling.of(data.inputs) if standardise else None)


def _network(data: Dataset, hidden: tuple[int, ...], activation: str, scaling: Scaling | None) -> Network:
    x, y = scaling.apply(data.inputs) if scaling else data.inputs, data.labels
    sizes = (x.shape[1], *hidden, 1)
    loss = network(sizes, activation)
    J, dJ = loss(x, y)
    names = [
        f"b{layer + 1}_{unit + 1}" if source is None else f"w{layer + 1}_{unit + 1}_{source + 1}"
        for layer, unit, source in _places(sizes)
    ]
    code = f"network({sizes}, {activation!r})"
    return Network(
        variables=tuple(names),
        key=f"{code} {fingerprint(data, x, y)}",
        J=J,
        dJ=dJ,
        source=f"{_CODE}\n\nloss = {code}\nJ, dJ = loss(x, y)",
        calls=20 * len(sizes) - 20,
        work=len(x) * (15 + 6 * sum(hidden) + len(names) / 4),
        smooth=activation != "relu" or not hidden,
        searchable=False,
        data=data,
        x=x,
        y=y,
        loss=loss,
        sizes=sizes,
        activation=activation,
        scaling=scaling,
    )


def _places(sizes: tuple[int, ...]) -> list[Place]:
    places = []
    for layer, (inputs, units) in enumerate(pairwise(sizes)):
        places += [Place(layer, unit, source) for unit in range(units) for source in range(inputs)]
        places += [Place(layer, unit, None) for unit in range(units)]
    return places
