"""What descent needs to know of a loss."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import repeat
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.errors import InputError

type Array = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Indices = NDArray[np.intp]
type Function = Callable[[Array], Array]

SAMPLED = " ± "  # in a key, parts the landscape from how its gradient is sampled


def norm(vectors: Array) -> Array:
    """Length along the last axis. Unlike the root of a sum of squares, it neither overflows nor underflows."""
    if vectors.shape[-1] <= 3:  # NumPy is slow along a short axis
        return reduce(np.hypot, (vectors[..., i] for i in range(1, vectors.shape[-1])), np.abs(vectors[..., 0]))
    with np.errstate(all="ignore"):
        lengths = np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)), dtype=float)
        extreme = ~((lengths > 1e-140) & (lengths < 1e140))
        lengths[extreme] = np.hypot.reduce(vectors[extreme], axis=-1)
    return lengths


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.vecdot(a, b))


def second_differences(dJ: Function, points: Array, scale: ArrayLike = 1.0) -> Array:
    """The Hessian, from differences of the gradient over a tiny part of `scale`."""
    h = (1e-6 * np.asarray(scale) + 1e-10 * norm(points))[..., None, None]
    here, nudges = points[..., None, :], h * np.eye(points.shape[-1])
    ahead, behind = here + nudges, here - nudges
    widths = np.diagonal(ahead - behind, axis1=-2, axis2=-1)[..., None]  # 2h, as it was rounded
    return np.asarray((dJ(ahead) - dJ(behind)) / widths)


def shaken(gradients: Iterator[Function], size: float, seed: int, variables: int) -> Iterator[Function]:
    """Each gradient plus normal noise. All runs of a batch get the same, so none depends on the others."""
    dice = np.random.RandomState(seed)  # its sequence never changes, so neither does a shared link
    for dJ in gradients:
        noise = size * dice.standard_normal(variables)
        yield lambda θ, dJ=dJ, noise=noise: dJ(θ) + noise  # type: ignore[misc]


@dataclass(frozen=True, kw_only=True)
class Objective:
    """A loss and its gradient. The last axis of a point is the variables; batch axes go before it.

    Where either is undefined it is NaN, and where it overflows it is infinite.
    """

    variables: tuple[str, ...]
    key: str  # equal keys mean equal losses, so results can be cached
    # The bare functions, for inner loops: they neither check their input nor silence NumPy.
    J: Function = field(compare=False, repr=False)
    dJ: Function = field(compare=False, repr=False)
    ddJ: Function | None = field(compare=False, repr=False, default=None)  # the exact Hessian, if it is known
    source: str = field(compare=False, repr=False)  # NumPy code that defines those functions
    calls: int = field(repr=False)  # NumPy calls in one gradient
    work: float = field(repr=False)  # rough nanoseconds for one value and gradient, in a large batch
    smooth: bool = True  # False with abs, max and the like: only then can the ground be exactly flat
    convex: bool = False  # then all runs share one minimum, or all lack it
    searchable: bool = True  # False if no minimum can be named, as for a network
    noise: float = 0  # the deviation of what is added to each part of the gradient
    noise_seed: int = field(repr=False, default=0)

    @property
    def minimum(self) -> Array | None:
        """The minimum of a convex loss, if it has one."""
        return None

    def nearest_minimum(self, points: ArrayLike) -> Array | None:
        """The same, or if there are many, the one that is closest to each point."""
        return self.minimum

    @property
    def standardised(self) -> "Objective | None":
        """For a loss on data, the same loss on standardised columns."""
        return None

    def correct(self, point: ArrayLike) -> tuple[int, int] | None:
        """For a classifier, how many rows it gets right at this point, and how many there are."""
        return None

    def value(self, points: ArrayLike) -> Array:
        return self._evaluate(self.J, points)

    def gradient(self, points: ArrayLike) -> Array:
        return self._evaluate(self.dJ, points)

    @np.errstate(all="ignore")
    def hessian(self, points: ArrayLike, scale: ArrayLike = 1.0) -> Array:
        """Second derivatives, or 0 where there are none. If they must be measured, `scale` is a typical distance."""
        array = np.asarray(points, dtype=float)
        bends = self.ddJ(array) if self.ddJ else second_differences(self.dJ, array, scale)
        return np.where(np.isfinite(bends), bends, 0)

    def with_noise(self, size: float, seed: int = 0) -> Self:
        """The same loss, with normal noise of deviation `size` added to each step's gradient."""
        if not (isinstance(size, Real) and 0 <= size < np.inf):
            raise InputError("The noise must be a finite number, 0 or more.")
        if not (isinstance(seed, Integral) and 0 <= seed < 2**32):
            raise InputError("The seed must be a whole number from 0 to {most}.", most=2**32 - 1)
        kept = [part for part in self.key.split(SAMPLED) if not part.startswith("noise ")]
        key = SAMPLED.join([*kept, f"noise {float(size)} {seed}"] if size else kept)
        return replace(self, key=key, noise=float(size), noise_seed=int(seed) if size else 0)

    def gradients(self) -> Iterator[Function]:
        """The gradient to use at each step."""
        return (
            shaken(self.batches(), self.noise, self.noise_seed, len(self.variables)) if self.noise else self.batches()
        )

    def batches(self) -> Iterator[Function]:
        """The same before any noise is added. Mini-batches make it a different one every time."""
        return repeat(self.dJ)

    def among(self, runs: Indices) -> "Objective":
        """The loss for rows that belong to these runs of a batch. It matters only if each run has its own."""
        return self

    @property
    def ground(self) -> str:
        """Names the landscape, however its gradient is sampled."""
        return self.key.partition(SAMPLED)[0]

    @property
    def noisy(self) -> bool:
        return SAMPLED in self.key

    def seconds(self, runs: int, steps: int) -> float:
        """Roughly how long plain descent takes. It is counted, not timed, so limits are the same on every machine."""
        calls = self.calls + (11 if self.noise else 6)
        return steps * (calls * 0.7e-6 + runs * (self.work + 10 * max(len(self.variables), 2)) * 1e-9)

    @np.errstate(all="ignore")
    def _evaluate(self, function: Function, points: ArrayLike) -> Array:
        array = np.asarray(points, dtype=float)
        if array.shape[-1:] != (len(self.variables),):
            raise InputError("A point needs one number for each of: {names}.", names=", ".join(self.variables))
        if (blocks := int(array.size * self.work / 2e6)) < 2:
            return function(array)
        # A costly loss needs much memory for each point, so take a block of points at a time.
        rows = array.reshape(-1, array.shape[-1])
        results = np.concatenate([function(block) for block in np.array_split(rows, min(blocks, len(rows)))])
        return results.reshape(array.shape[:-1] + results.shape[1:])
