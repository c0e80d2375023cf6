"""A fitted model as an equation, in the table's own units and column names."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

import gd_core as gd
from gd_core.fit.terms import term_names
from gd_core.objective import Array
from gd_ui.text.numerals import exact, number

_terms = lru_cache(8)(term_names)  # a sweep writes the same terms a hundred times


def class_names(table: gd.Dataset) -> tuple[str, str]:
    """What the table calls the label that counts as 0, and the one that counts as 1."""
    values = np.unique(table.y)
    return table.classes or ((exact(values[0]), exact(values[1])) if len(values) == 2 else ("0", "1"))


def weighted_sum(weights: Sequence[float], terms: Sequence[str], digits: int = 4) -> str:
    """The intercept, then a weight for each term.

    >>> weighted_sum([26.78, -0.1654], ["size"])
    '26.78 − 0.1654 × size'
    """
    rest = (
        f"{'−' if weight < 0 else '+'} {number(abs(weight), digits)} × {term}"
        for weight, term in zip(weights[1:], terms, strict=False)
    )
    return " ".join([number(weights[0], digits), *rest]) + " + …" * (len(weights) > 1 + len(terms))


def equation(f: gd.Fit, point: Array, most_terms: int | None = None) -> str:
    (weights, digits), data = _as_written(f, f.in_data_units(point)), f.data
    total = weighted_sum(weights.tolist(), _terms(data.x_names, f.degree)[:most_terms], digits)
    if not f.classifies:
        return f"{data.y_name} = {total}"
    return f"P({data.y_name} = {class_names(data)[1]}) = σ({total})"


@np.errstate(all="ignore")
def _as_written(f: gd.Fit, weights: Array) -> tuple[Array, int]:
    """The weights without mere rounding noise, and how many digits they need.

    That is enough for the equation to predict as the model does where its terms nearly cancel, as powers of a year do.
    """
    scaling = f.design.scaling
    effects = np.abs(weights * np.r_[1, np.abs(scaling.mean) + scaling.deviation])
    spread = 1 if f.classifies else max(float(f.y.std()), 1e-9 * abs(f.y[0]))
    if not 0 < effects.max() < 1e12 * spread:  # it has not begun, or it has run away
        return weights, 4
    return np.where(effects < 1e-13 * effects.max(), 0, weights), max(4, int(3 + np.log10(effects.max() / spread)))
