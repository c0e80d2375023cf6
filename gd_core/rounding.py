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
