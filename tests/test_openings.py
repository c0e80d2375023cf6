"""Everyday tables, in their own units, open on a run that converges."""

import numpy as np
import pytest

import gd_core as gd
from gd_core.explore.remedy import remedy
from gd_core.explore.tables import opening, suited_rate

HOUSES = gd.Dataset(np.array([2104.0, 1600, 2400, 1416, 3000]), np.array([400.0, 330, 369, 232, 540]))
COLUMNS = [(170, 9), (1.7, 0.09), (45, 15), (1800, 600), (2005, 10), (0, 1), (5, 2), (0.003, 0.001)]  # mean, deviation


def made_up(seed):
    """Heights, ages, areas, years and the like: linear for an even seed, logistic for an odd one."""
    dice = np.random.default_rng(seed)
    mean, deviation = np.array(COLUMNS)[dice.choice(len(COLUMNS), 1 if seed % 5 else 3)].T
    z = dice.normal(size=(dice.integers(25, 80), len(mean)))
    score = z @ dice.normal(0, 1, len(mean)) + dice.normal(size=len(z))
    x = (mean + deviation * z).squeeze()
    if seed % 2:
        return gd.logistic_loss(gd.Dataset(x, (score > 0) * 1.0))
    return gd.squared_loss(gd.Dataset(x, 10 ** dice.uniform(0, 5) * (score + dice.uniform(0, 9))))


@pytest.mark.parametrize("seed", range(80))
def test_a_table_opens_on_a_run_that_converges(seed):
    raw = made_up(seed)
    standardise, rate, steps = opening(raw, 300)
    f, origin = raw.standardised if standardise else raw, np.zeros(len(raw.variables))
    run = gd.descend(f, origin, rate, steps)
    assert run.outcome == "converged" or (f.separation == "separable" and run.outcome == "slow")
    assert np.linalg.norm(f.gradient(run.points[-1])) < 0.1 * np.linalg.norm(f.gradient(origin))
    for each in (raw, raw.standardised):  # the suited rate never lets the loss rise
        losses = gd.descend(each, origin, suited_rate(each), 30).losses
        assert np.diff(losses).max() <= 1e-12 * losses[0]


def test_a_table_that_needs_no_standardising_is_left_alone():
    x = np.linspace(-2, 3, 12)
    assert not opening(gd.squared_loss(gd.Dataset(x, 1 + 2 * x)), 300).standardise


def test_separable_years_open_calmly():
    f = gd.logistic_loss(gd.Dataset(np.arange(2000.0, 2006), np.array([0.0, 0, 0, 1, 1, 1])))
    standardise, rate, steps = opening(f, 300)
    assert standardise
    assert f.standardised.correct(gd.descend(f.standardised, [0, 0], rate, steps).points[-1]) == (6, 6)


@pytest.mark.parametrize("batch", [None, 2])
def test_scale_is_named_as_the_trouble_and_standardising_is_the_remedy(batch):
    f = gd.squared_loss(HOUSES).in_batches(batch)
    sweep = gd.descend_many(f, [0, 0], suited_rate(f) * np.array([0.01, 0.1, 0.5, 10]), 400)
    assert [run.verdict.reason for run in sweep][:3] == [gd.Reason.BADLY_SCALED] * 3
    for run in sweep:
        assert remedy(run, sweep, np.zeros((1, 2))).standardise
    cure = remedy(sweep[2], sweep, np.zeros((1, 2)), offered={"rate"})
    assert cure is None or not (cure.standardise or cure.cures)
