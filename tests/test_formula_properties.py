"""Random formulas: they survive a round trip through LaTeX, and nonsense only ever raises FormulaError."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gd_core.errors import FormulaError
from gd_core.formula import parse

# Python spelling, so that Python itself can say what each one means.
FORMS = [
    *("({} + {})", "({} - {})", "({} * {})", "({} / {})", "(-{})", "({})**2", "({})**3", "({})**-1", "2**({})"),
    *("sin({})", "atan({})", "tanh({})", "cosh({})", "exp({})", "sqrt(1 + ({})**2)", "log(exp({}) + exp({}))"),
    *("(1 / (1 + exp({})))", "log(2 + abs({}))"),
]
formulas = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "2", "0.3", "pi"]),
    lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts),
    max_leaves=12,
)
POINT = (0.6180339, -1.3247179)


def read(text):
    try:
        return parse(f"f(x, y) = {text}")
    except FormulaError as error:
        assume(not any(cause in str(error) for cause in ("no variable", "by zero", "too large")))
        raise


@settings(max_examples=150)
@given(formulas)
def test_round_trip_through_latex(text):
    f = read(text)
    again = read(f.latex)
    assert again.latex == f.latex
    np.testing.assert_allclose(again.value(POINT), f.value(POINT), rtol=1e-9, atol=1e-12)


@settings(max_examples=150)
@given(formulas)
def test_values_and_gradients_agree_with_mpmath(text):
    f = read(text)
    assume(abs(f.value(POINT)) < 1e6)
    exact = eval(f"lambda x, y: {text}", dict(vars(mp)))
    with mp.workdps(40):
        value = float(exact(*map(mp.mpf, POINT)))
        gradient = [float(mp.diff(exact, POINT, order)) for order in ((1, 0), (0, 1))]
    assert f.value(POINT) == pytest.approx(value, rel=1e-7, abs=1e-9)
    assert f.gradient(POINT) == pytest.approx(gradient, rel=1e-7, abs=1e-9)
    for shown, slope in zip(f.gradient_latex or (), gradient, strict=False):
        assert read(f"0x + ({shown})").value(POINT) == pytest.approx(slope, rel=1e-7, abs=1e-9)


SCRAPS = [
    *"xyxeπθ012+-*/^()[]{}|,_=²⁻₁½√$:!（），\\",
    *(".5", "1e308", "**", "sin", "ln", "log", "max", "exp", "cosh", "f(x)=", "lambda"),
    *(r"\frac", r"\sqrt", r"\left", r"\right", r"\mathrm"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*SCRAPS, " "]), max_size=10).map("".join) | st.text(max_size=20))
def test_nonsense_only_raises_formula_errors(text):
    try:
        f = parse(text)
    except FormulaError as error:
        assert error.position is None or 0 <= error.position <= len(text)
    else:
        points = np.ones((3, len(f.variables)))
        assert (f.value(points).shape, f.gradient(points).shape) == ((3,), points.shape)
        assert len(f.gradient_latex) == len(f.variables)
