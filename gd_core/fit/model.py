"""What all losses over the rows of a table share: predictions, and mini-batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.dataset import Dataset
from gd_core.errors import DataError
from gd_core.objective import SAMPLED, Array, Function, Objective

type Loss = Callable[[Array, Array], tuple[Function, Function]]  # from rows x and y to J and dJ


def minibatches(loss: Loss, x: Array, y: Array, size: int, seed: int) -> Iterator[Function]:
    """The gradient on one handful of rows after another, shuffled anew on each pass through the data."""
    shuffler = np.random.RandomState(seed)  # its sequence never changes, so neither does a shared link
    while True:
        order = shuffler.permutation(len(x))
        for first in range(0, len(x), size):
            chosen = order[first : first + size]
            yield loss(x[chosen], y[chosen])[1]


@dataclass(frozen=True, kw_only=True)
class Model(Objective):
    """The loss of a model on some rows. Given `x` and `y`, its `source` defines `loss`, `J` and `dJ`."""

    data: Dataset = field(compare=False, repr=False)  # in the table's own units
    x: Array = field(compare=False, repr=False)  # as descent sees it
    y: Array = field(compare=False, repr=False)
    loss: Loss = field(compare=False, repr=False)
    classifies: bool = True
    batch_size: int | None = None
    seed: int = 0

    def scores(self, points: ArrayLike, x: ArrayLike) -> Array:
        """The model's output before any sigmoid, for each point, then each row of x in the table's units."""
        raise NotImplementedError

    def predict(self, points: ArrayLike, x: ArrayLike) -> Array:
        """Like `scores`, but a classifier gives the probability of label 1."""
        scores = self.scores(points, x)
        return (np.tanh(scores / 2) + 1) / 2 if self.classifies else scores

    def correct(self, point: ArrayLike) -> tuple[int, int] | None:
        """How many rows a classifier gets right, and of how many. A probability of ½ or more says 1."""
        if not self.classifies:
            return None
        scores = self.scores(point, self.data.x)
        return int(np.where(self.y == 1, scores >= 0, scores < 0).sum()), len(self.y)

    def in_batches(self, size: int | None, seed: int = 0) -> Self:
        """The same loss, with each step's gradient taken from `size` rows only."""
        if size is not None and size < 1:
            raise DataError("A batch needs at least one row.")
        if size is None or size >= len(self.x):
            return self
        key, calls = f"{self.ground}{SAMPLED}batch {size} {seed}", self.calls + 40 * (self.batch_size is None)
        return replace(self, key=key, batch_size=size, seed=seed, calls=calls).with_noise(self.noise, self.noise_seed)

    def batches(self) -> Iterator[Function]:
        if self.batch_size is None:
            return super().batches()
        return minibatches(self.loss, self.x, self.y, self.batch_size, self.seed)

    def sampled_like(self, other: "Model") -> Self:
        """With the same mini-batches and noise as another loss."""
        return self.in_batches(other.batch_size, other.seed).with_noise(other.noise, other.noise_seed)


def as_rows(x: ArrayLike, data: Dataset) -> Array:
    """x with a row for each case and a column for each of the data's inputs."""
    array, names = np.asarray(x, dtype=float), data.x_names
    if len(names) > 1 and array.shape[-1:] != (len(names),):
        raise DataError("Each row needs one number for each of: {names}.", names=", ".join(names))
    return array.reshape(-1, len(names))


def fingerprint(data: Dataset, *arrays: Array) -> str:
    """The same text for the same table, made into the same arrays."""
    digest = sha256(data.key.encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()
