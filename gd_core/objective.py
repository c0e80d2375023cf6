"""What descent needs to know of a loss."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.errors import InputError

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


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
        with np.errstate(all="ignore"):
            return self.J(self._checked(points))

    def gradient(self, points: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return self.dJ(self._checked(points))

    def _checked(self, points: ArrayLike) -> Array:
        array = np.asarray(points, dtype=float)
        if array.shape[-1:] != (len(self.variables),):
            raise InputError("A point needs one number for each of: {names}.", names=", ".join(self.variables))
        return array
