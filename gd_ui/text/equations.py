"""A fitted model as an equation, in the table's own units and column names."""

from collections.abc import Sequence

import numpy as np

import gd_core as gd
from gd_core.objective import Array
from gd_ui.text.numerals import exact, number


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
    weights, data = f.in_data_units(point), f.data
    total = weighted_sum(weights.tolist(), f.terms[:most_terms], _digits(f, weights))
    if not f.classifies:
        return f"{data.y_name} = {total}"
    return f"P({data.y_name} = {class_names(data)[1]}) = σ({total})"


@np.errstate(all="ignore")
def _digits(f: gd.Fit, weights: Array) -> int:
    """Enough for the equation to predict as the model does, though its terms nearly cancel, as powers of a year do."""
    scaling = f.design.scaling
    largest = np.abs(weights * np.r_[1, np.abs(scaling.mean) + scaling.deviation]).max()
    spread = 1 if f.classifies else max(float(f.y.std()), 1e-9 * abs(f.y[0]))
    cancelled = np.nan_to_num(np.log10(largest / spread))
    return int(np.clip(3 + cancelled, 4, 15)) if largest < 1e12 * spread else 4
