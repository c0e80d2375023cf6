"""What descent needs to know of a loss."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.errors import InputError

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def norm(vectors: Array) -> Array:
    """Length along the last axis. Unlike the root of a sum of squares, it neither overflows nor underflows."""
    return reduce(np.hypot, (vectors[..., i] for i in range(1, vectors.shape[-1])), np.abs(vectors[..., 0]))


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.vecdot(a, b))


@dataclass(frozen=True, kw_only=True)
class Objective:
    """A loss and its gradient. The last axis of a point is the variables; batch axes go before it.

    Where either is undefined it is NaN, and where it overflows it is infinite.
    """

    variables: tuple[str, ...]
    key: str  # equal keys mean equal losses, so results can be cached
    # The bare functions, for inner loops: they neither check their input nor silence NumPy.
    J: Callable[[Array], Array] = field(compare=False, repr=False)
    dJ: Callable[[Array], Array] = field(compare=False, repr=False)
    source: str = field(compare=False, repr=False)  # NumPy code that defines J(θ) and dJ(θ)
    calls: int = field(repr=False)  # NumPy calls in one gradient
    work: float = field(repr=False)  # rough nanoseconds for one value and gradient, in a large batch
    smooth: bool = True  # False with abs, max and the like: only then can the ground be exactly flat

    def value(self, points: ArrayLike) -> Array:
        return self._evaluate(self.J, points)

    def gradient(self, points: ArrayLike) -> Array:
        return self._evaluate(self.dJ, points)

    def hessian(self, points: Array, scale: ArrayLike = 1.0) -> Array:
        """Second derivatives, from differences of the gradient over a tiny part of `scale`."""
        h = (1e-6 * np.asarray(scale) + 1e-10 * norm(points))[..., None, None]
        here, nudges = points[..., None, :], h * np.eye(len(self.variables))
        with np.errstate(all="ignore"):
            bends: Array = (self.dJ(here + nudges) - self.dJ(here - nudges)) / (2 * h)
        return np.nan_to_num(bends, posinf=0, neginf=0)

    def gradients(self) -> Iterator[Callable[[Array], Array]]:
        """The gradient to use at each step. Mini-batches make it a different one every time."""
        return repeat(self.dJ)

    @property
    def ground(self) -> str:
        """Names the landscape, however its gradient is sampled."""
        return self.key

    @property
    def noisy(self) -> bool:
        return False

    def seconds(self, runs: int, steps: int) -> float:
        """Roughly how long a batch takes. It is counted, not timed, so limits are the same on every machine."""
        return steps * ((self.calls + 6) * 0.7e-6 + runs * (self.work + 20) * 1e-9)

    @np.errstate(all="ignore")
    def _evaluate(self, function: Callable[[Array], Array], points: ArrayLike) -> Array:
        array = np.asarray(points, dtype=float)
        if array.shape[-1:] != (len(self.variables),):
            raise InputError("A point needs one number for each of: {names}.", names=", ".join(self.variables))
        if (blocks := int(array.size * self.work / 2e6)) < 2:
            return function(array)
        # A costly loss needs much memory for each point, so take a block of points at a time.
        rows = array.reshape(-1, array.shape[-1])
        results = np.concatenate([function(block) for block in np.array_split(rows, min(blocks, len(rows)))])
        return results.reshape(array.shape[:-1] + results.shape[1:])
