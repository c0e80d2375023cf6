import numpy as np
import pytest
from samples import EXAM, SHARP

import gd_core as gd
from gd_core.explore import survey
from gd_core.explore.basins import census, spread
from gd_core.explore.rounding import log_stops
from gd_core.terrain import stability_limit


def first_look(f, steps=50):
    window = survey.find_window(f)
    start = survey.find_start(f, window)
    rates = survey.rate_range(f, window, survey.minima(f, window))
    return window, start, rates, survey.find_rate(f, start, rates, steps)


@pytest.mark.parametrize(
    ("formula", "minima"),
    [
        ("x^4-4x^2+x", [[-1.472998], [1.346997]]),
        ("x^4-3x^3+2", [[2.25]]),
        ("x log(x)", [[1 / np.e]]),
        ("(x-1000000)^2+(y+3)^2", [[1e6, -3]]),
        ("(1-x)^2+100(y-x^2)^2", [[1, 1]]),
        ("|x-2|+|y|", [[2, 0]]),
        ("x^3", []),
        ("e^x", []),
        ("-1/x^2", []),
        ("x^2-y^2", []),
    ],
)
def test_the_window_holds_the_true_minima(formula, minima):
    f = gd.parse(formula)
    found = survey.minima(f, survey.find_window(f))
    assert found == pytest.approx(np.reshape(minima, (-1, len(f.variables))), abs=1e-5)


@pytest.mark.parametrize(
    "formula",
    ["x^2", "sin(x/1000)", "1e100(x^2+y^2)", "1e-30(x-3)^2", "x^2+1e15", "-e^(-(x-20)^2)", "(x^2+y-11)^2+(x+y^2-7)^2"],
)
def test_the_opening_run_converges_and_the_rates_reach_both_sides_of_it(formula):
    f = gd.parse(formula)
    window, start, rates, rate = first_look(f)
    assert survey.inside(np.array(start), window)
    slowest, chosen, fastest = gd.descend_many(f, start, [rates[0], rate, rates[1]], 50)
    assert (slowest.outcome, chosen.outcome) == ("slow", "converged")
    assert fastest.outcome not in ("slow", "converged")


@pytest.mark.parametrize("formula", ["log(x-50000)", "log(x-1e9)", "asin(100x)", "sqrt(1-x^2-y^2)"])
def test_the_window_finds_the_domain(formula):
    f = gd.parse(formula)
    window, start, _, _ = first_look(f)
    assert np.isfinite(f.value(start))
    assert np.isfinite(f.value(survey.grid(window, 20, 20))).mean() > 0.4


@pytest.mark.parametrize(
    "formula", ["log(-1-x^2)", "sqrt(-1-x^2-y^2)", "0x", "1e308x", "1e-320x", "e^(e^(e^x))", "x^100", "1/(x y)", "x^y"]
)
def test_hopeless_formulas_still_get_a_picture(formula):
    window, start, (low, high), rate = first_look(gd.parse(formula))
    assert all(a < x < b for (a, b), x in zip(window, start, strict=True))
    assert 0 < low <= rate <= high < np.inf


def test_each_regime_has_its_outcome():
    f = gd.parse(SHARP)
    found = survey.regimes(gd.descend_many(f, [10], log_stops(1e-3, 3), 50))
    assert [gd.descend(f, [10], rate, 50).outcome for rate in found.values()] == list(found)
    assert len(found) == 4


def test_the_stability_limit():
    f = gd.logistic_loss(EXAM)
    assert stability_limit(f, f.minimum) == pytest.approx(0.877, abs=1e-3)
    assert stability_limit(gd.parse("|x|"), np.zeros(1)) is None
    assert stability_limit(gd.parse("x^4"), np.zeros(1)) is None


def test_house_prices_get_rates_on_both_sides_of_the_limit():
    f = gd.squared_loss(gd.Dataset(1e5 * EXAM.x, EXAM.y))
    window = survey.find_window(f)
    assert survey.inside(f.minimum, window)
    rates = survey.rate_range(f, window, survey.minima(f, window))
    assert [run.outcome for run in gd.descend_many(f, [0, 0], rates, 100)] == ["slow", "diverged"]


@pytest.mark.parametrize(
    "formula", ["-cos(x)cos(y)exp(-((x-3)^2+(y-3)^2))", "-cos(x)e^(-(x-6)^2)", "x e^(-x^2-y^2)", "-e^(-50(x-1)^2)"]
)
def test_a_narrow_well_opens_on_a_run_that_falls_into_it(formula):
    f = gd.parse(formula)
    window, start, _, rate = first_look(f)
    run = gd.descend(f, start, rate, 50)
    assert run.outcome == "converged"
    assert run.verdict.floor <= f.value(survey.grid(window, 200, 200)).min()


def test_three_variables_get_a_first_look():
    f = gd.custom_loss(lambda θ: ((θ - [1, 2, 3]) ** 2).sum(), lambda θ: 2 * (θ - [1, 2, 3]), variables=["a", "b", "c"])
    window, start, _, rate = first_look(f)
    assert survey.minima(f, window) == pytest.approx(np.array([[1, 2, 3]]))
    assert gd.descend(f, start, rate, 50).outcome == "converged"


def test_equal_minima_share_a_place():
    def places(formula, window):
        return census(
            gd.descend_many(gd.parse(formula), spread(window, 30, seed=1), 0.1, 200).verdicts, window, 2
        ).places

    assert places("sin(x)", ((-20, 20),)).tolist() == [1] * 7
    assert places("x^2/10-cos(3x)", ((-2.9, 2.9),)).tolist() == [1, 2, 2]
