"""A loss made of your own Python functions, and a check of its gradient."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike

from gd_core.errors import InputError
from gd_core.objective import Array, Function, Objective, norm, second_differences

EPSILON = float(np.finfo(float).eps)
CALL_NANOSECONDS = 4000  # a guess, for a few lines of Python


def custom_loss(
    J: Callable[[Array], Any],
    dJ: Callable[[Array], Any] | None = None,
    *,
    variables: Sequence[str],
    smooth: bool = True,
) -> Objective:
    """A loss from functions of one point. Without dJ, the gradient is measured by differences.

    >>> f = custom_loss(lambda p: p[0] ** 2 + 3 * p[1], variables=["a", "b"])
    >>> f.gradient([2, 5]).round(6).tolist()
    [4.0, 3.0]
    """
    names = (variables,) if isinstance(variables, str) else tuple(variables)
    if not names or len(set(names)) < len(names) or not all(isinstance(name, str) for name in names):
        raise InputError("Give each variable a name of its own.")
    if not callable(J) or not (dJ is None or callable(dJ)):
        raise InputError("J and dJ must be functions of one point.")
    value = _PointByPoint(J, "J", ())
    gradient: Function = _PointByPoint(dJ, "dJ", (len(names),)) if dJ else partial(differences, value)
    return Objective(
        variables=names,
        key=f"custom {uuid4()}",
        J=value,
        dJ=gradient,
        # Differences of differences need a wider step, or rounding drowns them.
        ddJ=None if dJ else partial(second_differences, gradient, scale=100.0),
        source="",
        calls=10,
        work=CALL_NANOSECONDS * (2 if dJ else 1 + 2 * len(names)),
        smooth=smooth,
    )


def differences(J: Function, points: Array, share: float = EPSILON ** (1 / 3)) -> Array:
    """The gradient, from the loss a little ahead of each point and a little behind it."""
    sizes = np.abs(points).clip(min=1)
    nudges = share * sizes[..., None] * np.eye(points.shape[-1])
    ahead, behind = points[..., None, :] + nudges, points[..., None, :] - nudges
    return np.asarray((J(ahead) - J(behind)) / np.diagonal(ahead - behind, axis1=-2, axis2=-1))


class GradientCheck(float):
    """How far a gradient is from the differences, as a share of the longer one. It also tells where."""

    variable: str  # whose slope is furthest out
    given: Array
    measured: Array

    def __repr__(self) -> str:
        if self < 1e-6:
            return f"{float(self):.2g} (the gradient agrees with the differences)"
        return f"{float(self):.2g} (look at the slope along {self.variable}: {self.given} should be {self.measured})"


@np.errstate(all="ignore")
def check_gradient(f: Objective, point: ArrayLike) -> GradientCheck:
    """Below 1e-6 if the gradient is right at this point, and up to 2 if it is wrong."""
    loss, given = f.value(point), f.gradient(point)
    if given.ndim > 1 or not np.isfinite(loss):
        raise InputError("Check the gradient at one point, where the loss has a value.")
    θ = np.asarray(point, dtype=float)
    # No one step suits every loss. For each variable, trust the one whose answer is in least doubt.
    shares = 10.0 ** -np.arange(2, 14)
    slopes = np.array([differences(f.J, θ, share) for share in shares])
    rounding = 4 * EPSILON * np.abs(loss) / (shares[1:, None] * np.maximum(np.abs(θ), 1))
    doubts = np.nan_to_num(np.abs(np.diff(slopes, axis=0)) + rounding, nan=np.inf, posinf=np.inf)
    best, each = doubts.argmin(axis=0), np.arange(len(θ))
    measured, doubt = slopes[best + 1, each], doubts[best, each]
    if not np.isfinite(doubt).all():
        raise InputError("Check the gradient at one point, where the loss has a value.")
    gaps = np.where(np.isfinite(given), np.maximum(np.abs(given - measured) - doubt, 0), np.inf)
    size = np.maximum(norm(given), norm(measured))
    check = GradientCheck(np.nan_to_num(norm(gaps) / size, nan=2) if gaps.any() else 0)
    check.variable, check.given, check.measured = f.variables[gaps.argmax()], given, measured
    return check


class _PointByPoint:
    """Makes a function of one point behave like NumPy's: many points at once, NaN off its domain, ∞ on overflow."""

    def __init__(self, function: Callable[[Array], Any], name: str, shape: tuple[int, ...]) -> None:
        self.function, self.name, self.shape = function, name, shape
        self.has_worked = False

    def __call__(self, points: Array) -> Array:
        rows = np.array(points, dtype=float).reshape(-1, points.shape[-1])  # a copy, which the function may change
        answers = np.full((len(rows), *self.shape), np.nan)
        for i in np.flatnonzero(np.isfinite(rows).all(axis=1)).tolist():
            answers[i] = self._at(rows[i])
        return answers.reshape(points.shape[:-1] + self.shape)

    def _at(self, point: Array) -> Any:
        try:
            answer = self.function(point)
        except OverflowError:
            return self._overflow_sign(point) * np.exp(1000.0)  # NumPy's overflow, which verdicts listen for
        except ZeroDivisionError:
            return np.nan
        except ValueError as error:
            # The math module's words for "outside my domain". Any other error is a bug, unless other points work.
            if self.has_worked or str(error).startswith(("math domain", "expected a")):
                return np.nan
            raise
        self.has_worked = True
        return answer if isinstance(answer, float) and not self.shape else self._checked(answer)

    def _overflow_sign(self, point: Array) -> Any:
        """Python does not say whether it was +∞ or −∞. The last value on the way out from the origin does."""
        sign, inside, outside = 1, -1024.0, 0.0  # powers of 2 to scale the point by
        for _ in range(12):
            middle = (inside + outside) / 2
            try:
                sign, inside = np.copysign(1, self._checked(self.function(point * 2**middle))), middle
            except OverflowError:
                outside = middle
            except (ValueError, ZeroDivisionError):
                inside = middle
        return sign

    def _checked(self, answer: Any) -> Any:
        count = self.shape[0] if self.shape else 1
        try:
            numbers = np.asarray(answer)
        except ValueError:  # lists of unequal lengths
            numbers = np.asarray(None)
        if numbers.dtype.kind not in "biufc" or numbers.size != count:
            raise InputError(
                "{name} must return {count} number(s), but it returned {answer}.",
                name=self.name,
                count=count,
                answer=repr(answer)[:60],
            )
        if numbers.dtype.kind == "c":  # Python's (-1) ** 0.5
            numbers = np.where(numbers.imag == 0, numbers.real, np.nan)
        return numbers.reshape(self.shape)
