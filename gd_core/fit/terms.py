"""From a table's inputs to the terms that a regression weighs: their products, and their scaling."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from numbers import Integral
from typing import Self

import numpy as np

from gd_core.errors import DataError
from gd_core.objective import Array, Mask

MAX_DEGREE = 15
MAX_TERMS = 250
MAX_NUMBERS = 1_000_000  # rows × terms
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Scaling:
    """What standardises each column. A constant column becomes all zeros."""

    mean: Array
    deviation: Array
    constant: Mask

    @classmethod
    def of(cls, columns: Array) -> Self:
        constant = np.ptp(columns, axis=0) < 1e-100
        mean, deviation = columns.mean(axis=0), columns.std(axis=0)
        return cls(np.where(constant, columns[0], mean), np.where(constant, 1, deviation), constant)

    def apply(self, columns: Array) -> Array:
        return (columns - self.mean) / self.deviation

    def to_raw(self, weights: Array) -> Array:
        """Weights of the standardised columns as weights of the raw ones. The intercept comes first in both."""
        slopes = weights[..., 1:] / self.deviation
        return np.concatenate([weights[..., :1] - (slopes @ self.mean)[..., None], slopes], axis=-1)

    def from_raw(self, weights: Array) -> Array:
        slopes = weights[..., 1:]
        return np.concatenate([weights[..., :1] + (slopes @ self.mean)[..., None], slopes * self.deviation], axis=-1)


def highest_degree(rows: int, inputs: int) -> int:
    """The highest degree that is within the limits for a table of this size."""
    most = min(MAX_TERMS, MAX_NUMBERS // rows)
    return sum(comb(inputs + degree, degree) - 1 <= most for degree in range(1, MAX_DEGREE + 1))


def check_degree(rows: int, inputs: int, degree: int) -> None:
    if not (isinstance(degree, Integral) and 1 <= degree <= MAX_DEGREE):
        raise DataError("The degree must be a whole number from 1 to {most}.", most=MAX_DEGREE)
    if degree > (most := max(highest_degree(rows, inputs), 1)):
        raise DataError(
            "Degree {degree} makes {terms} terms of these columns, too many for {rows} rows here. "
            "Use degree {most} at most, or fewer columns.",
            degree=degree,
            terms=comb(inputs + degree, degree) - 1,
            rows=rows,
            most=most,
        )


def factors(inputs: int, degree: int) -> list[tuple[int, ...]]:
    """Which inputs each term multiplies, lowest degree first."""
    return [term for power in range(1, degree + 1) for term in combinations_with_replacement(range(inputs), power)]


@np.errstate(over="ignore", invalid="ignore")
def expand(x: Array, degree: int) -> Array:
    """A column for each term."""
    return np.array([x[:, term].prod(axis=1) for term in factors(x.shape[1], degree)]).T


def term_names(inputs: tuple[str, ...], degree: int) -> tuple[str, ...]:
    """
    >>> term_names(("a", "floor area"), 2)
    ('a', 'floor area', 'a²', 'a·(floor area)', '(floor area)²')
    """

    def power(name: str, exponent: int) -> str:
        base = name if name.isidentifier() else f"({name})"
        return base + str(exponent).translate(SUPERSCRIPTS) * (exponent > 1)

    products = factors(len(inputs), degree)[len(inputs) :]
    return inputs + tuple("·".join(power(inputs[i], n) for i, n in Counter(term).items()) for term in products)
