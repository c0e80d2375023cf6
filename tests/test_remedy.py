import numpy as np
import pytest
from samples import SHARP

import gd_core as gd
from gd_core.explore.remedy import remedy, standing
from gd_core.explore.rounding import log_stops

RATES = log_stops(1e-3, 3, (1, 2, 4, 7))
STARTS = np.arange(-4.0, 5)[:, None]


def advice(formula, start, rate, steps=50, **options):
    sweep = gd.descend_many(gd.parse(formula), start, RATES, steps)
    return remedy(sweep[RATES.index(rate)], sweep, STARTS, **options)


def rerun(run, cure):
    start, rate, steps = cure.start or run.points[0], cure.rate or run.rate, cure.steps or run.plan.steps
    return gd.descend(run.f, start, rate, steps, optimizer=run.plan.optimizer, schedule=cure.redo)


@pytest.mark.parametrize("optimizer", [gd.Plain(), gd.Momentum()], ids=str)
@pytest.mark.parametrize(
    ("formula", "start"), [(SHARP, 10), ("x^4-3x^3+2", -1), ("x^3-3x", -2), ("x^4", 1), ("|x|", 1.05), ("x log(x)", 2)]
)
def test_every_remedy_cures_or_at_least_helps(formula, start, optimizer):
    sweep = gd.descend_many(gd.parse(formula), [start], RATES, 50, optimizer=optimizer)
    any_converged = any(run.outcome == "converged" for run in sweep)
    for run in sweep:
        if cure := remedy(run, sweep, STARTS):
            again = rerun(run, cure)
            if any_converged or cure.steps or cure.start:
                assert again.outcome == "converged"
            else:
                assert again.outcome in ("converged", "slow", "oscillating")
                assert standing(again) < standing(run) or again.losses[-2:].mean() < run.losses[-2:].mean()


def test_blue_keeps_its_early_steps():
    redo = advice(SHARP, [10], 0.4).redo
    assert redo.after >= 1
    assert redo.late_rate < 0.4
    assert advice(SHARP, [10], 0.4, may_redo=False).rate < 0.4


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


def test_a_run_that_oscillates_is_not_sent_to_a_wider_swing():
    i = np.arange(200)
    f = gd.logistic_loss(gd.Dataset(20 + i % 10, i % 10 + 7 * i % 6 > 7))
    sweep = gd.descend_many(f, [0, 0], [0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.08, 0.09], 3000)
    for run in sweep:
        if run.outcome is gd.Outcome.OSCILLATING:
            cure = remedy(run, sweep, np.zeros((1, 2)), {"rate"})
            assert cure.rate < run.rate
