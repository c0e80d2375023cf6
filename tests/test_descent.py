import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ROOT, SHARP, cases, run_case

import gd_core as gd
from gd_core.explore.basins import basin_map, census, nearest, spread
from gd_core.explore.survey import grid, minima
from gd_core.optimizers import OPTIMIZERS

QUARTIC = gd.parse("x^4-3x^3+2")
SCHEDULES = [gd.Schedule(), gd.StepDecay(), gd.ExponentialDecay(), gd.FractionalDecay(), gd.Cosine(30), gd.BoldDriver()]


@pytest.mark.parametrize("case", cases("worked_examples"))
def test_worked_examples(case):
    run = run_case(case)
    assert run.points[-1] == pytest.approx(case["end"], abs=1e-6)
    assert run.steps == case.get("steps_taken", case["steps"]) == len(run.losses) - 1


@pytest.mark.parametrize("case", cases("optimizers"), ids=lambda case: case["optimizer"])
def test_optimizers_match_pytorch(case):
    run = gd.descend(
        gd.parse(case["formula"]), case["start"], case["rate"], 50, optimizer=getattr(gd, case["optimizer"])()
    )
    for step, point in case["points"].items():
        assert run.points[int(step)] == pytest.approx(point, rel=1e-9, abs=1e-15)


def test_the_syllabus_quartic():
    lucky, flat, lost = (gd.descend(QUARTIC, [start], 0.01, 5000, 1e-5) for start in (5, 7, 8))
    assert lucky.points.ravel().tolist() == [5, 2.25, 2.25]
    assert flat.points[-1, 0] == pytest.approx(-0.0105, abs=5e-5)
    assert lost.steps < 10
    assert np.isfinite(lost.losses).all()


def test_the_syllabus_loss_curves():
    blue, yellow = gd.descend_many(gd.parse(SHARP), [10], [0.4, 0.003], 50)
    assert (blue.losses[0], blue.losses[-1], yellow.losses[-1]) == pytest.approx((177.2, 25.67, 88.6), rel=1e-3)


def test_the_bold_driver():
    run = gd.descend(gd.parse("x^2"), [10], 1.1, 4, tolerance=1e-3, schedule=gd.BoldDriver())
    assert run.points[1:, 0] == pytest.approx([10, -1, 0.155, -0.03297625])
    assert run.rates == pytest.approx([1.1, 0.55, 0.5775, 0.606375])
    assert run.undone.tolist() == [True, False, False, False]


def test_an_undone_step_is_never_short_enough_to_stop():
    run = gd.descend(gd.parse("x^2"), [1], 8, 50, tolerance=100, schedule=gd.BoldDriver())
    assert run.undone.tolist() == [True, True, True, False]


def test_the_bold_driver_steps_back_onto_the_domain():
    run = gd.descend(gd.parse("x-log(x)"), [3], 20, 60, schedule=gd.BoldDriver())
    assert run.points[-1] == pytest.approx([1], abs=1e-4)


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        (gd.StepDecay(2, 0.1), [1, 1, 0.1, 0.1, 0.01]),
        (gd.ExponentialDecay(0.5), [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16]),
        (gd.FractionalDecay(1), [1, 1 / 2, 1 / 3, 1 / 4, 1 / 5]),
        (gd.Cosine(steps=5, warmup=2), [1 / 2, 1, 1, 3 / 4, 1 / 4]),
        (gd.Redo(2, 0.05), [1, 1, 1 / 2, 1 / 2, 1 / 2]),
    ],
)
def test_schedules(schedule, shares):
    run = gd.descend(gd.parse("3x"), [0], 0.1, 5, schedule=schedule)
    assert -np.diff(run.points[:, 0]) == pytest.approx(0.3 * np.array(shares))


@given(start=st.integers(-20, 20), rate=st.integers(1, 150), steps=st.integers(0, 300))
def test_against_exact_fractions(start, rate, steps):
    run = gd.descend(gd.parse("x^2"), [start], rate / 100, steps)
    assert run.points[-1, 0] == pytest.approx(float(start * (1 - Fraction(rate, 50)) ** steps), rel=1e-9, abs=1e-200)


@given(
    runs=st.lists(st.tuples(st.floats(-9, 9), st.floats(1e-4, 1)), min_size=1, max_size=5),
    optimizer=st.sampled_from(OPTIMIZERS),
    schedule=st.sampled_from(SCHEDULES),
    tolerance=st.sampled_from([None, 1e-3]),
)
def test_a_batch_equals_its_runs_done_singly(runs, optimizer, schedule, tolerance):
    options = {"steps": 150, "tolerance": tolerance, "optimizer": optimizer(), "schedule": schedule}
    batch = gd.descend_many(QUARTIC, [[start] for start, _ in runs], [rate for _, rate in runs], **options)
    for together, (start, rate) in zip(batch, runs, strict=True):
        alone = gd.descend(QUARTIC, [start], rate, **options)
        assert np.array_equal(together.points, alone.points)
        assert np.isfinite(together.losses).all()
        assert together.outcome == alone.outcome


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([np.nan], 0.1, 5), "finite"),
        (([1], 0, 5), "above 0"),
        (([1], -1, 5), "above 0"),
        (([1], np.nan, 5), "above 0"),
        (([1, 2], 0.1, 5), "one number for each of: x"),
        ((["one"], 0.1, 5), "must be numbers"),
        (([1], 0.1, 10**9), "from 0 to 100000"),
        (([1], 0.1, 2.5), "whole number"),
        (([1], 0.1, 5, -1), "tolerance"),
        (([1], [0.1, 0.2], 5), "descend_many"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        gd.descend(QUARTIC, *arguments)


def test_two_valleys_and_their_ridge():
    f, window = gd.parse("x^4-4x^2+x"), ((-2.4, 2.4),)
    found = census(gd.descend_many(f, [[0.1261], [0.1259], [2], [50]], 0.02, 300).verdicts, window)
    assert found.minima.ravel() == pytest.approx([-1.472998, 1.346997], abs=1e-6)
    assert found.losses == pytest.approx([-5.444192, -2.618556], abs=1e-6)
    assert found.ranks.tolist() == [1, 0, 1, -1]


@pytest.mark.parametrize(
    ("formula", "rate"),
    [
        *(("x^4-4x^2+x", rate) for rate in (0.0005, 0.02, 0.09, 0.13, 0.5)),
        *[("|x|", 0.031), ("x^4", 0.08), ("1-e^(-x^2-2y^2)", 0.05), ("1-e^(-x^2-2y^2)", 0.3)],
    ],
)
def test_the_basin_map_agrees_with_the_verdicts(formula, rate):
    f = gd.parse(formula)
    window = ((-2.4, 2.4),) * len(f.variables)
    starts, known = grid(window, *((60,) if len(window) == 1 else (8, 8))), minima(f, window)
    expected = [
        np.abs(known - run.verdict.minimum).sum(axis=1).argmin() if run.outcome == "converged" else -1
        for run in gd.descend_many(f, starts, rate, 100)
    ]
    # On a flat bottom, the two rules part ways for a start that is on the very edge of arriving.
    assert (basin_map(f, starts, np.array([rate]), 100, known)[0] != expected).sum() <= 2 * (formula == "x^4")


def test_any_point_of_a_line_of_minima_counts():
    f, window = gd.parse("(x+y)^2"), ((-5, 5), (-4, 5))
    assert (basin_map(f, grid(window, 9, 8), np.array([0.1]), 60, minima(f, window)) >= 0).all()


def test_close_minima_stay_apart_in_a_wide_window():
    found = census(gd.descend_many(gd.parse("x^4-4x^2+x"), [[-0.2], [2.2]], 0.02, 60).verdicts, ((-3000, 3000),))
    assert found.losses == pytest.approx([-5.444192, -2.618556])


def test_end_points_keep_no_paths():
    f, starts = gd.parse("(x^2+y-11)^2+(x+y^2-7)^2"), grid(((-5, 5), (-5, 5)), 200, 200)
    tracemalloc.start()
    ends = gd.end_points(f, starts, 0.01, 200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * starts.nbytes
    assert np.array_equal(ends[12345], gd.descend(f, starts[12345], 0.01, 200).points[-1])


def test_random_starts_never_change():
    assert spread(((0, 1),), 2, seed=1).ravel() == pytest.approx([0.417022004702574, 0.7203244934421581])


def test_the_engine_loads_no_interface():
    code = "import sys, gd_core; print([name for name in ('streamlit', 'plotly', 'pandas') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"


@given(st.integers(0, 999), st.integers(1, 150), st.sampled_from([1e-90, 1, 1e90]), st.sampled_from([0, 1e6]))
def test_the_nearest_minimum_is_found_at_any_scale_and_offset(seed, count, scale, offset):
    dice = np.random.default_rng(seed)
    points, bottoms = ((dice.normal(size=(n, 2)) + offset) * scale for n in (700, count))
    assert (nearest(points, bottoms) == np.linalg.norm(points[:, None] - bottoms, axis=-1).argmin(axis=1)).all()
