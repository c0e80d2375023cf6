"""Losses that students write in Python."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.explore.remedy import remedy


def J(θ):
    a, b, c = θ
    return (a - 1) ** 2 + 2 * (b + 2) ** 2 + math.cosh(c)


def dJ(θ):
    a, b, c = θ
    return [2 * (a - 1), 4 * (b + 2), math.sinh(c)]


@pytest.mark.parametrize("gradient", [dJ, None])
def test_verdicts_and_remedies_in_three_variables(gradient):
    f = gd.custom_loss(J, gradient, variables=["a", "b", "c"])
    sweep = gd.descend_many(f, [3, 1, 1], [0.001, 0.1, 0.2, 0.5, 0.6], 60)
    assert [run.outcome for run in sweep] == ["slow", "converged", "converged", "oscillating", "diverged"]
    assert sweep[0].verdict.minimum == pytest.approx([1, -2, 0], abs=1e-5)
    assert remedy(sweep[4], sweep, np.zeros((1, 3))).rate in (0.1, 0.2)


@pytest.mark.parametrize("given_gradient", [True, False])
@pytest.mark.parametrize(
    ("formula", "value", "slope", "start", "rate"),
    [
        ("x-log(x)", lambda θ: θ[0] - math.log(θ[0]), lambda θ: 1 - 1 / θ[0], 3, 20),
        ("x-log(x)", lambda θ: θ[0] - math.log(θ[0]), lambda θ: 1 - 1 / θ[0], -3, 1),
        ("x-log(x)", lambda θ: θ[0] - math.log(θ[0]), lambda θ: 1 - 1 / θ[0], 3, 0.5),
        ("sqrt(x)", lambda θ: float(θ[0]) ** 0.5, lambda θ: 0.5 * float(θ[0]) ** -0.5, 1, 0.3),
        ("cosh(x)", lambda θ: math.cosh(θ[0]), lambda θ: math.sinh(θ[0]), 3, 2),
        ("x^3", lambda θ: θ**3, lambda θ: 3 * θ**2, -1, 0.1),
        ("-e^x", lambda θ: -math.exp(θ[0]), lambda θ: -math.exp(θ[0]), 1, 0.5),
        ("x^2+1000", lambda θ: θ**2 + 1000, lambda θ: 2 * θ, 5, 0.2),
        ("cos(x)", lambda θ: math.cos(θ[0]), lambda θ: -math.sin(θ[0]), 0, 0.2),
    ],
)
def test_a_function_is_judged_like_the_same_formula(formula, value, slope, start, rate, given_gradient):
    f = gd.custom_loss(value, slope if given_gradient else None, variables=["x"])
    assert gd.descend(f, [start], rate, 40).outcome == gd.descend(gd.parse(formula), [start], rate, 40).outcome


def test_a_function_may_change_its_point_and_reuse_its_answer():
    answer = np.zeros(1)

    def value(θ):
        θ -= 1
        return θ @ θ

    def slope(θ):
        θ -= 1
        return np.multiply(θ, 2, out=answer)

    batch = gd.descend_many(gd.custom_loss(value, slope, variables=["x"]), [[5], [9]], 0.25, 2)
    assert batch.runs.points[..., 0].T.tolist() == [[5, 3, 2], [9, 5, 3]]


@pytest.mark.parametrize(
    ("value", "slope", "names", "cause"),
    [
        (lambda θ: θ**2, None, ["a", "b"], "J must return 1 number"),
        (lambda θ: None, None, ["a", "b"], "returned None"),
        (sum, lambda θ: 1.0, ["a", "b"], "dJ must return 2 number"),
        (sum, lambda θ: [1, [2, 3]], ["a", "b"], "dJ must return 2 number"),
        (J, dJ, ["a", "b"], "not enough values to unpack"),
        (sum, None, ["a", "a"], "a name of its own"),
        ("a+b", None, ["a", "b"], "must be functions"),
    ],
)
def test_mistakes_name_their_cause(value, slope, names, cause):
    with pytest.raises(ValueError, match=cause):
        gd.descend(gd.custom_loss(value, slope, variables=names), [1, 2], 0.1, 3)


@given(st.lists(st.floats(-20, 20), min_size=3, max_size=3))
def test_a_right_gradient_passes_the_check(point):
    assert gd.check_gradient(gd.custom_loss(J, dJ, variables=["a", "b", "c"]), point) < 1e-6


@pytest.mark.parametrize(
    ("formula", "point"), [("log(x)", 1e-7), ("sin(10000x)", 3), ("x^2+1e9", 1), ("x^2", 1e9), ("x^3", 0), ("x^2", 0)]
)
def test_the_check_holds_at_any_scale(formula, point):
    f = gd.parse(formula)
    assert gd.check_gradient(f, [point]) < 1e-6
    wrong = gd.custom_loss(f.value, lambda θ: 1.1 * f.gradient(θ) + 1e-3, variables=["x"])
    assert gd.check_gradient(wrong, [point]) > 0.05


def test_the_check_says_which_slope_is_wrong():
    f = gd.custom_loss(J, lambda θ: np.array(dJ(θ)) * [1, 0.5, 1], variables=["a", "b", "c"])
    check = gd.check_gradient(f, [1, 1, 0])
    assert (check, check.variable, check.measured[1]) == (pytest.approx(0.5), "b", pytest.approx(12))
