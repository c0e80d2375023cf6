import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, cases
from scipy.optimize import approx_fprime, linprog

import gd_core as gd
from gd_core.fit import Separation, minibatches

CASES = ROOT / "tests/cases"
LOSSES = {"squared": gd.squared_loss, "logistic": gd.logistic_loss}
SEEDS = st.integers(0, 2**31)


def flats(y="price", x=("size", "rooms", "age")):
    return gd.read_dataset(CASES / "tables/flats.csv", x=list(x), y=y)


@pytest.mark.parametrize("case", cases("regressions"))
def test_the_best_weights_in_the_tables_units(case):
    f = LOSSES[case["model"]](flats(case["y"], case["x"]), True, case["degree"], case["ridge"])
    assert f.in_data_units(f.minimum) == pytest.approx(case["weights"], rel=1e-7)
    assert f.from_data_units(case["weights"]) == pytest.approx(f.minimum, rel=1e-6)


@pytest.mark.parametrize("loss", LOSSES.values())
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("ridge", [0, 3])
def test_derivatives_minimum_and_source(loss, standardise, ridge):
    dice = np.random.RandomState(0)
    f = loss(gd.Dataset(dice.normal(1, 2, (60, 2)), dice.randint(0, 2, 60)), standardise, 2, ridge)
    point = dice.normal(0, 0.3, 6)
    assert f.gradient(point) == pytest.approx(approx_fprime(point, f.value, 1e-8), rel=1e-4, abs=1e-5)
    assert f.hessian(point) == pytest.approx(approx_fprime(point, f.gradient, 1e-8), rel=1e-4, abs=1e-5)
    assert f.gradient(f.minimum) == pytest.approx(0, abs=1e-12)
    script = {"np": np, "x": f.x, "y": f.y}
    exec("from __future__ import annotations\n" + f.source, script)
    assert script["J"](point) == pytest.approx(f.value(point), rel=1e-14)
    assert script["ddJ"](point) == pytest.approx(f.hessian(point), rel=1e-14)
    batches = minibatches(script["loss"], f.x, f.y, 20, 1)
    assert np.mean([next(batches)(point) for _ in range(3)], axis=0) == pytest.approx(f.gradient(point))


def test_terms_predictions_and_rows_right():
    data = flats("sold", ["size", "age"])
    f = gd.logistic_loss(data, True, degree=2, ridge=1)
    assert f.terms == ("size", "age", "size²", "size·age", "age²")
    a, b = data.x.T
    chances = 1 / (1 + np.exp(-f.in_data_units(f.minimum) @ [a**0, a, b, a * a, a * b, b * b]))
    assert f.predict([f.minimum] * 2, data.x) == pytest.approx(np.array([chances] * 2))
    assert f.correct(f.minimum) == (((chances > 0.5) == data.labels).sum(), len(a))
    assert gd.squared_loss(data).correct([0, 0, 0]) is None


def test_standardising_keeps_the_model_and_the_batches():
    f = gd.squared_loss(flats()).with_noise(0.5).in_batches(4, seed=2)
    bowl = f.standardised
    assert bowl.in_data_units(bowl.minimum) == pytest.approx(f.minimum)
    assert (bowl.batch_size, bowl.seed, bowl.with_ridge(1).noise, bowl.standardised) == (4, 2, 0.5, None)
    assert bowl.with_ridge(2).with_ridge(0) == bowl != bowl.with_ridge(2)


def test_held_out_rows_teach_the_model_nothing():
    train, held = flats().split(0.25, seed=3)
    assert sorted(train.row_numbers + held.row_numbers) == list(flats().row_numbers)
    assert set(held.row_numbers) < set(flats().split(0.5, seed=3)[1].row_numbers)
    f = gd.squared_loss(train, True, ridge=2)
    assert f.x.mean(axis=0) == pytest.approx(0)
    errors = np.c_[np.ones(len(held.y)), held.x] @ f.in_data_units(f.minimum) - held.y
    assert f.on(held).value(f.minimum) == pytest.approx(np.mean(errors**2) / 2)


def test_a_part_with_one_class_remembers_which():
    for seed in range(4):
        _, held = gd.Dataset([1, 2, 3, 4], [1, 1, 2, 2]).split(0.25, seed)
        assert held.labels == held.y - 1


def separation_by_linear_programs(x, y):
    rows = np.c_[np.ones(len(x)), x] * (2 * y - 1)[:, None]
    zeros, free = np.zeros(len(y)), (None, None)
    if np.ptp(y) == 0:
        return Separation.ONE_CLASS
    if linprog(0 * rows[0], -rows, zeros - 1, bounds=free).success:
        return Separation.SEPARABLE
    return Separation.TIED if linprog(-rows.sum(0), -rows, zeros, bounds=(-1, 1)).fun < -1e-7 else "overlapping"


@given(SEEDS)
def test_separation_against_linear_programming(seed):
    dice = np.random.RandomState(seed)
    x = dice.randint(-3, 4, (dice.randint(3, 40), dice.randint(1, 5))).astype(float)
    x[:2, 0] = 0, 1
    y = (x @ dice.randint(-1, 2, x.shape[1]) + dice.normal(0, dice.choice([0.01, 1]), len(x)) > 0) * 1.0
    f = gd.logistic_loss(gd.Dataset(x * 10.0 ** dice.randint(0, 4, x.shape[1]) + dice.choice([0, 2000]), y))
    assert f.separation == separation_by_linear_programs(x, y)
    assert (f.minimum is not None) == (f.separation == "overlapping")
    assert (f.with_ridge(0.1).minimum is None) == (f.separation == "one class")


@pytest.mark.parametrize(
    ("x", "separation"), [([1, 2, 2, 3], "tied"), ([1, 2, 2.0001, 3], "separable"), ([1, 2, 1.9999, 3], "overlapping")]
)
def test_a_tie_on_the_threshold_is_not_separable(x, separation):
    assert gd.logistic_loss(gd.Dataset(x, [0, 0, 1, 1])).separation == separation


@pytest.mark.parametrize("standardise", [False, True])
def test_columns_that_add_nothing(standardise):
    a, b, y = np.random.RandomState(0).normal(size=(3, 30))
    f = gd.squared_loss(gd.Dataset(np.c_[a, b, 0 * a + 0.1, 1.8 * a + 32], y, x_names=tuple("CbkF")), standardise)
    assert (f.constant_terms, f.duplicated_terms) == (("k",), (("C", "F"),))
    assert (f.dependent_terms, f.underdetermined) == (("C", "k", "F"), False)
    assert f.minimum == pytest.approx(np.linalg.lstsq(np.c_[a**0, f.x], y)[0])
    assert f.value(f.nearest_minimum(np.ones(5))) == pytest.approx(f.value(f.minimum))
    assert len(f.with_ridge(1).flat_directions) == 0


def test_more_weights_than_rows_fit_exactly():
    f = gd.squared_loss(gd.Dataset([1, 2, 4, 7], [3, 1, 4, 1]), True, degree=6)
    assert f.underdetermined
    assert f.predict(f.minimum, [1, 2, 4, 7]) == pytest.approx([3, 1, 4, 1])


@pytest.mark.parametrize(
    "method",
    [
        {},
        *({"optimizer": o} for o in (gd.AdamW(), gd.Newton(), gd.BFGS())),
        *({"schedule": s} for s in (gd.BoldDriver(), gd.Backtracking(), gd.ExactSearch())),
    ],
)
@pytest.mark.parametrize("batch", [None, 5])
def test_many_ridges_in_one_batch_are_the_single_runs(method, batch):
    f, ridges = gd.logistic_loss(flats("sold"), True, ridge=7).in_batches(batch), [0, 0.5, 1000]
    sweep = gd.descend_ridges(f, ridges, np.zeros(4), 0.5, 8, **method)
    for ridge, run, verdict in zip(ridges, sweep, sweep.verdicts, strict=True):
        alone = gd.descend(f.with_ridge(ridge), np.zeros(4), 0.5, 8, **method)
        assert run.losses == pytest.approx(alone.losses)
        assert (run.f, verdict.outcome) == (alone.f, alone.outcome)


def test_the_largest_table_takes_little_memory():
    dice = np.random.RandomState(0)
    x = dice.normal(50, 9, (10_000, 20))
    data = gd.Dataset(x, x[:, 0] + dice.normal(0, 9, len(x)) > 50)
    tracemalloc.start()
    f = gd.logistic_loss(data, True)
    fits = [f.with_ridge(ridge) for ridge in range(40)]
    minimum = fits[0].minimum
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert f.gradient(minimum) == pytest.approx(0, abs=1e-12)
    assert peak < 30e6
    with pytest.raises(gd.DataError, match=r"230 terms.*degree 1 at most"):
        gd.logistic_loss(data, degree=2)


@pytest.mark.parametrize("bad", [{"degree": 0}, {"degree": 1.5}, {"degree": 10**9}, {"ridge": -1}, {"ridge": np.nan}])
def test_bad_settings_are_named(bad):
    with pytest.raises(gd.DataError, match=next(iter(bad))):
        gd.squared_loss(flats(), **bad)
