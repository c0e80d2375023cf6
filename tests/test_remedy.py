import numpy as np
import pytest
from samples import SHARP

import gd_core as gd
from gd_core.explore.ranking import best_of
from gd_core.explore.remedy import remedy
from gd_core.explore.rounding import log_stops

RATES = log_stops(1e-3, 3, (1, 2, 4, 7))
STARTS = np.arange(-4.0, 5)[:, None]


def advice(formula, start, rate, steps=50, **options):
    sweep = gd.descend_many(gd.parse(formula), start, RATES, steps)
    return remedy(sweep[RATES.index(rate)], sweep, STARTS, **options)


def test_blue_keeps_its_early_steps():
    redo = advice(SHARP, [10], 0.4).redo
    assert redo.after >= 1
    assert redo.late_rate < 0.4
    assert advice(SHARP, [10], 0.4, offered={"rate"}).rate < 0.4


def test_yellow_goes_faster_and_red_slower():
    assert advice("x^2", [10], 0.001).rate == advice("x^2", [10], 2).rate == 0.4


def test_a_narrow_valley_needs_more_steps():
    assert advice("x^2+100y^2", [5, 1], 0.001).steps > 50


def test_a_summit_needs_another_start():
    assert advice("cos(x)", [0], 0.2).start


@pytest.mark.parametrize(
    ("formula", "start", "rate"), [("x^2", [10], 0.4), ("e^x", [0], 0.1), ("3x", [0], 0.1), ("x^2+y", [1, 1], 2)]
)
def test_nothing_is_offered_where_nothing_helps(formula, start, rate):
    assert advice(formula, start, rate) is None


@pytest.mark.parametrize("rate", [0.001, 0.4, 2])
@pytest.mark.parametrize(("formula", "start"), [("x^2+|x|", 2.2), ("x^2+|x|", -7), ("|x|", 1.55)])
def test_a_cure_is_found_between_the_rates_of_the_sweep(formula, start, rate):
    cure = advice(formula, [start], rate, offered={"rate"})
    assert cure.cures
    assert gd.descend(gd.parse(formula), [start], cure.rate, 50).outcome == "converged"


def test_a_run_that_oscillates_is_not_sent_to_a_wider_swing():
    i = np.arange(200)
    f = gd.logistic_loss(gd.Dataset(20 + i % 10, i % 10 + 7 * i % 6 > 7))
    sweep = gd.descend_many(f, [0, 0], [0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.08, 0.09], 3000)
    swinging = [run for run in sweep if run.outcome == "oscillating"]
    assert swinging
    assert all(remedy(run, sweep, np.zeros((1, 2)), {"rate"}).rate < run.rate for run in swinging[1:])


def test_a_custom_loss_in_three_variables_is_cured():
    f = gd.custom_loss(lambda θ: θ @ θ + θ[0] ** 4, lambda θ: 2 * θ + [4 * θ[0] ** 3, 0, 0], variables=["a", "b", "c"])
    sweep = gd.descend_many(f, [1, 2, 3], RATES, 40)
    for run in sweep[0], sweep[-1]:
        assert gd.descend(f, [1, 2, 3], remedy(run, sweep, np.ones((1, 3))).rate, 40).outcome == "converged"


@pytest.mark.parametrize("optimizer", [gd.RMSProp(), gd.Adam(), gd.AdaGrad(), gd.Momentum()], ids=str)
@pytest.mark.parametrize(("formula", "start"), [("x^2+10y^2", [-4, 2]), ("(x^2+y-11)^2+(x+y^2-7)^2", [0, -0.5])])
def test_the_best_rate_is_no_fluke(formula, start, optimizer):
    f = gd.parse(formula)
    best = best_of(gd.descend_many(f, start, log_stops(1e-3, 10), 100, optimizer=optimizer))
    losses = gd.descend(f, start, best.rate, 600, optimizer=optimizer).losses
    assert losses.max() <= 2 * losses[0]
    assert losses[100:].max() < 0.02 * losses[0]
