"""Numbers that a person would pick."""

import numpy as np
from numpy.typing import ArrayLike

from gd_core.objective import Array

RATE_DIGITS = (1, 1.1, 1.2, 1.3, 1.5, 1.7, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)


@np.errstate(all="ignore")
def significant(values: ArrayLike, digits: ArrayLike) -> Array:
    """Round to significant digits, to within a float's last bit."""
    x = np.asarray(values, dtype=float)
    unit = 10.0 ** (np.floor(np.log10(np.abs(x))) + 1 - np.asarray(digits))
    return np.where(np.abs(x) > 1e-290, np.round(x / unit) * unit, x)


@np.errstate(all="ignore")
def checkable(before: Array, rate: Array, direction: Array) -> Array:
    """The four numbers of before − rate × direction = after, along a new last axis.

    They are rounded, but keep as many digits as it takes for the sum to check as it is shown.
    """
    shape = np.broadcast_shapes(before.shape, rate.shape, direction.shape)
    terms = np.reshape(np.broadcast_arrays(before, rate, direction), (3, -1))
    move = terms[1] * terms[2]
    after = terms[0] - move
    # A step that changes only the seventh digit needs seven digits.
    digits = np.clip(np.nan_to_num(np.ceil(np.log10(np.abs(after / move))) + 2, nan=0), 5, 8)
    fewest, result = np.array(np.broadcast_arrays(digits, 6, 5)), significant(after, digits)
    shown, wrong = terms.copy(), np.arange(len(result))
    for extra in (0, 1, 2, 4, 7, 10):
        a, b, c = shown[:, wrong] = significant(terms[:, wrong], np.minimum(fewest[:, wrong] + extra, 15))
        # A hair either way: a sum that ends in a 5 could be rounded up or down.
        sums = significant(np.multiply.outer([1 - 1e-13, 1 + 1e-13], a - b * c), digits[wrong])
        if not len(wrong := wrong[(sums != result[wrong]).all(axis=0)]):
            break
    else:  # nearly all digits cancel, and what is left of the float is rounding noise
        result[wrong] = significant(shown[0, wrong] - shown[1, wrong] * shown[2, wrong], digits[wrong])
    result[np.abs(result) < 1e-14 * np.abs(terms[0])] = 0
    return np.stack([*shown, result], axis=-1).reshape(*shape, 4)


def tidy(value: float, digits: int = 12) -> float:
    """The float nearest to the value's leading digits: 0.3, not 0.30000000000000004."""
    return float(f"{value:.{digits}g}") + 0.0


def round_up(value: float, digits: tuple[float, ...] = (1, 2, 5)) -> float:
    """The next of 1, 2, 5, 10, 20, …"""
    decade = 10.0 ** np.floor(np.log10(value))
    return next(tidy(digit * decade) for digit in (*digits, 10) if digit * decade >= value * (1 - 1e-9))


def log_stops(low: float, high: float, digits: tuple[float, ...] = RATE_DIGITS) -> tuple[float, ...]:
    """Round numbers from low to high, about evenly spaced on a log scale."""
    decades = range(int(np.floor(np.log10(low))) - 1, int(np.log10(high)) + 1)
    return tuple(stop for power in decades for digit in digits if low <= (stop := float(f"{digit}e{power}")) <= high)


def even_stops(low: float, high: float, most: int) -> tuple[float, ...]:
    gap = round_up((high - low) / most, (1, 2, 2.5, 5))
    return tuple(tidy(k * gap) for k in range(int(np.ceil(low / gap - 1e-9)), int(np.floor(high / gap + 1e-9)) + 1))
