"""A fitted model as an equation, in the table's own units and column names."""

from collections.abc import Sequence

from gd_ui.text.numerals import number


def weighted_sum(weights: Sequence[float], terms: Sequence[str]) -> str:
    """The intercept, then a weight for each term.

    >>> weighted_sum([26.78, -0.1654], ["size"])
    '26.78 − 0.1654 × size'
    """
    rest = (
        f"{'−' if weight < 0 else '+'} {number(abs(weight))} × {term}"
        for weight, term in zip(weights[1:], terms, strict=True)
    )
    return " ".join([number(weights[0]), *rest])


def equation(weights: Sequence[float], terms: Sequence[str], target: str, *, logistic: bool) -> str:
    total = weighted_sum(weights, terms)
    return f"P({target} = 1) = σ({total})" if logistic else f"{target} = {total}"
