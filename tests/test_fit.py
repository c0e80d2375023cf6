import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import EXAM
from scipy.optimize import approx_fprime

import gd_core as gd
from gd_core.objective import norm
from gd_core.terrain import curvatures, stability_limit

TYPED = "(ln(1+e^(w0+2w1))+ln(1+e^(-w0-7w1))+ln(1+e^(-w0-4w1))+ln(1+e^(w0+w1))+ln(1+e^(-w0-5w1))+ln(1+e^(w0+4.5w1)))/6"
POINTS = st.tuples(st.floats(-10, 10), st.floats(-5, 5))


@pytest.mark.parametrize(
    ("standardise", "minimum", "eigenvalues", "counts"),
    [
        (False, [-6.188842770, 1.529179239], [0.00415282, 2.28018862], {0.1: 21_714, 0.8: 2673}),
        (True, [-0.19955742, 3.00749383], [0.02060012, 0.11883702], {1: 472, 10: 43}),
    ],
)
def test_the_syllabus_valley(standardise, minimum, eigenvalues, counts):
    f = gd.logistic_loss(EXAM, standardise=standardise)
    assert f.minimum == pytest.approx(minimum, abs=1e-8)
    assert f.value(f.minimum) == pytest.approx(0.350079542)
    assert curvatures(f, f.minimum[None])[0] == pytest.approx(eigenvalues, abs=1e-8)
    for rate, count in counts.items():
        assert np.argmax(norm(f.gradient(gd.descend(f, [0, 0], rate, count + 9).points)) < 1e-6) == count


@given(POINTS)
def test_the_logistic_loss_is_the_syllabus_formula(point):
    assert gd.logistic_loss(EXAM).value(point) == pytest.approx(gd.parse(TYPED).value(point))


@given(POINTS, st.sampled_from([gd.logistic_loss(EXAM), gd.squared_loss(EXAM), gd.squared_loss(EXAM, summed=True)]))
def test_gradients_against_finite_differences(point, f):
    assert f.gradient(point) == pytest.approx(approx_fprime(point, f.value, 1e-7), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(("rows", "limit"), [(10, 0.157), (100, 0.0158), (1000, 0.00158)])
def test_a_sum_over_more_rows_needs_a_smaller_rate(rows, limit):
    x = np.linspace(0, 1, rows)
    f = gd.squared_loss(gd.Dataset(x, 2 * x), summed=True)
    assert stability_limit(f, f.minimum) == pytest.approx(limit, rel=4e-3)


def test_house_prices():
    dice = np.random.RandomState(0)
    x = dice.uniform(1e5, 9e5, 300)
    y = 40 + x / 5000 + dice.normal(0, 9, 300)
    f = gd.squared_loss(gd.Dataset(x, y))
    assert f.minimum == pytest.approx(np.polyfit(x, y, 1)[::-1], rel=1e-7)
    assert f.value([1, 0]) == pytest.approx(np.mean((1 - y) ** 2) / 2)


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [1, 1, 1, 1], [0, 0, 0, 0], [1, 0, 1, 1], [1, 1, 0, 0]])
def test_no_minimum_where_a_threshold_makes_no_error(labels):
    assert gd.logistic_loss(gd.Dataset([1, 1, 3, 4], labels)).minimum is None


def test_mini_batches_are_seeded_and_use_each_row_once_a_pass():
    f = gd.logistic_loss(EXAM)
    first, again, other = (gd.descend(f.in_batches(2, seed), [0, 0], 0.1, 30).points for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    gradients, point = f.in_batches(2, 1).gradients(), np.array([0.3, -0.2])
    assert np.mean([next(gradients)(point) for _ in range(3)], axis=0) == pytest.approx(f.gradient(point))
