import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import EXAM, SHARP, cases, run_case

import gd_core as gd


@pytest.mark.parametrize("case", cases("outcomes"), ids=lambda case: f"{case['formula']}: {case['why']}")
def test_outcomes_a_lecturer_would_give(case):
    assert run_case(case).outcome == case["outcome"]


@pytest.mark.parametrize(
    ("formula", "start", "rate", "steps", "reason"),
    [
        ("θ^2", [1], 0.4, 4, "ARRIVED"),
        ("x^2", [10], 0.2, 10, "ARRIVED"),
        ("x^2", [10], 0.2, 2, "CREEPING"),
        ("x^2", [10], 0.5, 1, "ARRIVED"),
        ("x^2", [10], 0.99, 50, "DAMPED"),
        ("x^2", [10], 1.0, 1, "BOUNCING"),
        ("x^2", [10], 1.001, 50, "GROWING"),
        ("x^2", [10], 1.1, 1, "GROWING"),
        ("x^2", [10], 3, 5000, "OVERFLOW"),
        ("x^2", [10], 0.4, 5000, "ARRIVED"),
        ("x^2", [0], 5, 10, "ARRIVED"),
        ("x^2", [10], 1e-20, 10, "CREEPING"),
        ("(x-1000000)^2", [0], 0.001, 50, "CREEPING"),
        ("(x-1000000)^2", [0], 0.3, 200, "ARRIVED"),
        ("x^4/1000000-x^2", [1], 0.05, 30, "CREEPING"),
        ("x^4-3x^3+2", [5], 0.01, 2, "LUCKY"),
        ("x^4-3x^3+2", [7], 0.01, 5000, "FLAT"),
        ("x^4-3x^3+2", [0], 0.01, 10, "FLAT"),
        ("x^4-3x^3+2", [100], 2.52e-5, 100, "CREEPING"),
        ("x^4-4x^3+6x^2-4x+1", [1], 0.1, 10, "ARRIVED"),
        ("x^4", [1], 0.1, 20000, "ARRIVED"),
        ("x^4-4x^2+x", [2], 0.2, 200, "BOUNCING"),
        (SHARP, [0.1], 0.4, 3, "BOUNCING"),
        (SHARP, [1000], 0.4, 50, "BOUNCING"),
        (SHARP, [10], 0.9, 50, "BOUNCING"),
        (SHARP, [10], 1.0, 50, "GROWING"),
        ("x^3", [1], 0.1, 100, "FLAT"),
        ("x^3", [1], 0.01, 20, "FALLING"),
        ("x^3", [0], 0.1, 10, "FLAT"),
        ("x^3", [-1], 0.001, 10, "NO_FLOOR"),
        ("x^3-3x", [2], 0.1, 50, "ARRIVED"),
        ("x^3+x", [1], 0.01, 20, "NO_FLOOR"),
        ("3x", [0], 0.1, 10, "NO_FLOOR"),
        ("-x^2", [0], 0.1, 10, "SUMMIT"),
        ("-x^4", [0], 0.1, 10, "SUMMIT"),
        ("-x^2", [1], 1, 5000, "NO_FLOOR"),
        ("-e^x", [0], 1, 50, "NO_FLOOR"),
        ("-log(x)", [1], 0.1, 50, "NO_FLOOR"),
        ("log(x)", [5], 0.01, 10, "NO_FLOOR"),
        ("log(x)", [1], 0.3, 50, "NO_VALUE"),
        ("log(x)", [-1], 0.3, 50, "NO_VALUE"),
        ("1/x", [-2], 0.01, 10, "NO_FLOOR"),
        ("1/x", [1], 0.1, 50, "NO_MINIMUM"),
        ("-1/x^2", [2], 0.01, 10, "NO_FLOOR"),
        ("sqrt(x)", [4], 0.01, 10, "FALLING"),
        ("e^x", [0], 0.5, 200, "NO_MINIMUM"),
        ("log(1+e^x)", [2], 1, 500, "NO_MINIMUM"),
        ("-e^(-x^2)", [5], 0.1, 100, "FLAT"),
        ("-e^(-x^2)", [1], 100, 100, "FLAT"),
        ("-e^(-x^2)", [1], 0.3, 100, "ARRIVED"),
        ("sin(x)", [1], 0.5, 50, "ARRIVED"),
        ("sin(x)", [1], 10, 200, "BOUNCING"),
        ("cos(x)", [2 * np.pi], 0.1, 10, "SUMMIT"),
        ("x log(x)", [2], 0.2, 60, "ARRIVED"),
        ("relu(x)", [1], 0.3, 10, "ARRIVED"),
        ("min(x^2, 1)", [2], 0.3, 10, "FLAT"),
        ("|x|", [1], 0.25, 10, "ARRIVED"),
        ("|x|", [1], 0.1, 100, "BOUNCING"),
        ("|x|", [5], 0.01, 10, "CREEPING"),
        ("|x|+y^2", [1.05, 1], 0.1, 100, "BOUNCING"),
        ("x^2+2y^2", [-5, -2], 0.1, 20, "ARRIVED"),
        ("x^2+2y^2", [-5, -2], 0.5, 50, "BOUNCING"),
        ("x^2+2y^2", [-5, -2], 0.51, 10, "GROWING"),
        ("x^2+2y^2", [-5, 0], 0.6, 30, "ARRIVED"),
        ("x^2+100y^2", [5, 1], 0.009, 50, "CREEPING"),
        ("(x+y)^2", [1, 2], 0.1, 50, "ARRIVED"),
        ("(x^2+y^2-1)^2", [1, 1], 0.05, 100, "ARRIVED"),
        ("x^2+y", [1, 1], 0.1, 50, "NO_FLOOR"),
        ("xy", [1, 1], 0.1, 100, "SADDLE"),
        ("x^2-y^2", [1, 0.1], 0.1, 5000, "NO_FLOOR"),
        ("x^2-y^4", [1, 0], 0.1, 100, "SADDLE"),
        ("x^2+y^3", [1, 0], 0.1, 100, "FLAT"),
        ("x^3-3xy^2", [0, 0], 0.1, 10, "FLAT"),
        ("(1-x)^2+100(y-x^2)^2", [-1.2, 1], 0.001, 1000, "CREEPING"),
        ("(1-x)^2+100(y-x^2)^2", [-1.2, 1], 0.001, 20000, "ARRIVED"),
        ("(1-x)^2+100(y-x^2)^2", [-6.4, 5.2], 1e-7, 5, "CREEPING"),
        ("x^2+2y^2", [-5, -2], 0.501, 50, "GROWING"),
        ("x^2-y^2", [1, 0], 0.9, 100, "SADDLE"),
        ("x^2-y^2", [1, 0], 1.0, 100, "BOUNCING"),
        ("x^2+y^4-y^2", [10000, 0], 0.1, 200, "SADDLE"),
        ("x^2+y^3", [1, 1], 0.001, 10, "FALLING"),
        ("x^2+e^y", [1, 10], 0.1, 100, "NO_MINIMUM"),
        ("(x-y)^2+x+y", [1, 2], 0.1, 50, "NO_FLOOR"),
        ("x^4-3x^3+2", [1000], 1e-7, 10000, "CREEPING"),
        ("x^2-2000x+1000000", [0], 0.1, 300, "ARRIVED"),
        ("cos(x)", [1e-9], 0.1, 20, "SUMMIT"),
        ("tanh(x)", [10], 0.1, 50, "FLAT"),
        ("sqrt(x^2+1)-x", [0], 0.1, 50, "NO_MINIMUM"),
        ("e^x-2x", [90], 1e-45, 5, "CREEPING"),
        ("relu(x)", [-1], 0.1, 10, "ARRIVED"),
        ("relu(x)", [1], 2, 10, "ARRIVED"),
        ("|x-1|+|x+1|", [0.5], 0.1, 10, "ARRIVED"),
        ("sqrt(x)", [0], 0.1, 10, "NO_GRADIENT"),
        ("x-2sign(x)", [1], 0.01, 10, "FALLING"),
        ("e^x-2x", [30], 1, 5, "THROWN"),
        ("x^2y^2", [1, 2], 0.001, 10, "CREEPING"),
        ("x^2+50sin(3x)", [1], 1.05, 400, "GROWING"),
        ("x^3+y^3-3xy", [60.56, 44.43], 0.005, 10, "CREEPING"),
        ("(x^2+y^2-1)^2", [30, 36], 5e-5, 400, "CREEPING"),
        ("x^2+y^4", [1, 1.3], 0.02, 2000, "ARRIVED"),
        ("x^2", [10], 0.1, 0, "CREEPING"),
    ],
)
def test_more_of_each_kind(formula, start, rate, steps, reason):
    assert gd.descend(gd.parse(formula), start, rate, steps).verdict.reason.name == reason


@pytest.mark.parametrize(
    ("options", "rate", "steps", "outcome"),
    [
        ({"optimizer": gd.Momentum()}, 1.5, 1, "oscillating"),  # above the start, but only an overshoot
        ({"optimizer": gd.Momentum()}, 1.5, 300, "converged"),  # far beyond plain descent's limit
        ({"optimizer": gd.Momentum()}, 0.1, 20, "oscillating"),
        ({"optimizer": gd.Momentum()}, 2, 30, "diverged"),
        ({"optimizer": gd.Momentum()}, 1e-5, 30, "slow"),
        ({"optimizer": gd.Adam()}, 100, 3, "oscillating"),
        ({"optimizer": gd.Adam()}, 0.5, 300, "converged"),
        ({"optimizer": gd.AdaGrad()}, 0.1, 100, "slow"),
        ({"schedule": gd.BoldDriver()}, 1.1, 20, "converged"),
        ({"schedule": gd.StepDecay()}, 1.1, 8, "diverged"),
        ({"schedule": gd.StepDecay()}, 1.1, 40, "converged"),
        ({"schedule": gd.StepDecay()}, 20, 100, "diverged"),  # the decay came far too late
        ({"schedule": gd.ExponentialDecay(0.5)}, 0.1, 100, "slow"),
    ],
)
def test_optimizers_and_schedules(options, rate, steps, outcome):
    assert gd.descend(gd.parse("x^2"), [10], rate, steps, **options).outcome == outcome


RATES = np.geomspace(1e-5, 30, 60)


@pytest.mark.parametrize(
    ("formula", "start", "reasons"),
    [
        ("atan(x)", [1], "NO_MINIMUM"),
        ("-1/x^2", [2], "NO_FLOOR"),
        ("log(x)", [5], "NO_FLOOR NO_VALUE"),
        ("|x|", [5.03], "CREEPING BOUNCING"),
        ("relu(x)^2", [1], "CREEPING ARRIVED"),
        ("x^2+1/x^2", [90.3], "CREEPING ARRIVED DAMPED BOUNCING GROWING"),
        ("x^2+y", [1, 1], "NO_FLOOR GROWING"),
        ("x^2+e^y", [1, 1], "NO_MINIMUM DAMPED GROWING"),
        ("|x|+y", [1.03, 2], "NO_FLOOR"),
        ("max(|x|,|y|)", [1.03, 2.1], "CREEPING BOUNCING"),
        ("log(x^2+y^2)", [1, 2], "NO_FLOOR"),
        ("x^2+y^4", [1, 1.3], "CREEPING ARRIVED OVERFLOW"),
    ],
)
def test_a_sweep_has_no_strays(formula, start, reasons):
    sweep = gd.descend_many(gd.parse(formula), start, RATES, 50)
    assert {run.verdict.reason.name for run in sweep} <= set(reasons.split())


@pytest.mark.parametrize(
    ("formula", "start"),
    [("x^4-3x^3+2", [-1]), ("x+1/x", [3]), ("|x|+y^2", [1.05, 1]), ("(x^2+y-11)^2+(x+y^2-7)^2", [0, 0])],
)
@pytest.mark.parametrize("options", [{}, {"optimizer": gd.Adam()}, {"schedule": gd.BoldDriver()}], ids=str)
def test_a_run_is_judged_alone_as_in_a_batch(formula, start, options):
    f = gd.parse(formula)
    for run in gd.descend_many(f, start, RATES[::5], 40, 1e-6, **options):
        assert gd.descend(f, start, run.rate, 40, 1e-6, **options).verdict.reason is run.verdict.reason


def test_each_run_of_a_long_sweep_arrives_when_theory_says():
    rates = np.geomspace(0.001, 0.4, 80)
    sweep = gd.descend_many(gd.parse("x^2+y^2"), [3, -4], rates, 3000)
    assert [run.verdict.arrival for run in sweep] == np.ceil(np.log(0.02) / np.log(1 - 2 * rates)).tolist()


def test_the_minimum_and_arrival_are_the_true_ones():
    verdict = gd.descend(gd.parse("x^4-4x^2+x"), [-2], 0.01, 200).verdict
    assert (*verdict.minimum, verdict.floor) == pytest.approx((-1.472998, -5.444192), abs=1e-6)
    assert gd.descend(gd.parse("x^2"), [10], 0.25, 50).verdict.arrival == 6  # 1/64 is the first power under 2%


def test_a_small_swing_in_a_long_valley_is_slow():
    run = gd.descend(gd.parse("x^2+10000y^2"), [10, 0.1], 1e-5, 200, optimizer=gd.Momentum())
    assert run.outcome == "slow"


def test_bounded_steps_do_not_diverge():
    assert gd.descend(gd.parse(SHARP), [1.63], 20, 30, optimizer=gd.RMSProp()).outcome == "oscillating"


def test_momentum_passing_through_the_minimum_has_not_converged():
    run = gd.descend(gd.parse("x^2+2y^2"), [0, -2], 0.1, 2, optimizer=gd.Momentum())
    assert run.points[-1] == pytest.approx([0, 0])
    assert run.outcome != "converged"


@pytest.mark.parametrize(("rate", "outcome"), [(0.01, "slow"), (0.8, "converged"), (1.0, "oscillating")])
def test_the_logistic_valley(rate, outcome):
    assert gd.descend(gd.logistic_loss(EXAM), [0, 0], rate, 3000).outcome == outcome


def test_mini_batches_end_on_a_noise_floor():
    f = gd.logistic_loss(EXAM, standardise=True).in_batches(2, seed=1)
    assert gd.descend(f, [0, 0], 1, 1000).verdict.reason is gd.Reason.NOISY
    assert gd.descend(f, [0, 0], 0.001, 1000).outcome == "slow"


def test_separable_data_never_converges():
    f = gd.logistic_loss(gd.Dataset(np.arange(4.0), np.array([0.0, 0, 1, 1])))
    assert gd.descend(f, [0, 0], 0.5, 3000).verdict.reason is gd.Reason.NO_MINIMUM


# Runs that sit on a knife's edge are left out: there, rounding changes the run itself and not just its verdict.
STABLE = [case for case in cases("outcomes") if case["outcome"] != "undefined" or case["formula"] == "sqrt(x)"]


@given(
    case=st.sampled_from(STABLE),
    shift=st.floats(-1e5, 1e5),
    scale=st.integers(-30, 30).map(lambda power: 2.0**power),
    move=st.integers(-1000, 1000),
)
def test_shifting_scaling_and_moving_change_nothing(case, shift, scale, move):
    moved = case["formula"].replace("x", f"(x-({move}))")
    f = gd.parse(f"{scale!r}*({moved}+({shift!r}))")
    start = np.add(case["start"], [move, 0][: len(case["start"])])
    assert gd.descend(f, start, case["rate"] / scale, case["steps"], case.get("tolerance")).outcome == case["outcome"]


@given(rate=st.floats(1e-4, 3), start=st.floats(0.1, 100), steps=st.integers(5, 200))
def test_a_parabola_against_its_closed_form(rate, start, steps):
    factor = 1 - 2 * rate
    left, outcome = abs(factor) ** steps, gd.descend(gd.parse("x^2"), [start], rate, steps).outcome
    if left < 0.015:
        assert outcome == "converged"
    elif abs(factor) > 1.0001:
        assert outcome == "diverged"
    elif left > 0.025 and abs(factor) < 1:
        assert outcome == ("slow" if factor > 0 else "oscillating")


@pytest.mark.parametrize("case", cases("hard_verdicts"), ids=lambda case: f"{case['formula']}: {case['why']}")
def test_hard_cases(case):
    run = run_case(case)
    assert run.outcome == case["outcome"] if "outcome" in case else run.outcome not in case["never"]
    if "minimum" in case:
        assert run.verdict.minimum == pytest.approx(case["minimum"], abs=1e-3)


@pytest.mark.parametrize(
    ("formula", "reach"),
    [
        ("sin x+0.1x^2", 10),
        ("x^4-4x^2+x", 3),
        ("(x^2+y-11)^2+(x+y^2-7)^2", 5),
        ("sin(x+y)+(x-y)^2-1.5x+2.5y+1", 5),
        ("4x^2-2.1x^4+x^6/3+xy-4y^2+4y^4", 2),
    ],
)
def test_a_slow_run_names_the_minimum_that_it_reaches_if_it_goes_on(formula, reach):
    f, dice = gd.parse(formula), np.random.default_rng(1)
    starts = dice.uniform(-reach, reach, (300, len(f.variables)))
    batch = gd.descend_many(f, starts, 10 ** dice.uniform(-4, -2.7, 300), 20)
    ends = gd.end_points(f, gd.end_points(f, batch.runs.ends, 0.002, 1000), 0.01, 2500)
    slow = [run for run in batch if run.outcome == "slow"]
    assert len(slow) > 270
    assert sum(np.abs(run.verdict.minimum - ends[run.index]).max() > 0.1 for run in slow) <= 1  # one on a ridge


@pytest.mark.parametrize("start", [30, 137, 500])
def test_a_valley_before_a_pole_is_not_missed(start):
    assert gd.descend(gd.parse("x+1/(x-3)"), [start], 0.1, 10).verdict.minimum == pytest.approx([4])


@pytest.mark.parametrize(
    ("formula", "start"),
    [
        ("sin(x)", [-np.pi / 2]),
        ("cos(x+pi)", [0]),
        ("(x^2-2)^2", [2**0.5]),
        ("(x+0.1+0.2-0.3)^2", [0]),
        ("(x+y-0.3)^2+(x-y+0.1)^2", [0.1, 0.2]),
        ("e^x-3x", [np.log(3)]),
        ("sin(x+pi)^2+y^2", [0, 0]),
    ],
)
def test_a_start_on_the_minimum_does_not_bounce_by_rounding_error(formula, start):
    for run in gd.descend_many(gd.parse(formula), start, np.geomspace(1e-3, 5, 60), 30):
        if np.abs(run.points - start).max() < 1e-12:
            assert run.outcome == "converged", run.rate


def test_a_line_of_minima_is_met_where_the_run_meets_it():
    run = gd.descend(gd.parse("x^2y^2"), [-1.2, 2], 0.005, 40)  # y² − x² stays as it was, for a tiny rate
    assert run.verdict.minimum == pytest.approx([0, 1.6], abs=0.03)


def test_momentum_past_its_limit_is_not_slow():
    run = gd.descend(gd.parse("x^2+1000y^2"), [10, 1e-9], 0.00191, 20, optimizer=gd.Momentum())
    assert run.outcome in ("oscillating", "diverged")


def bowl(size):
    bends, centre = np.arange(1.0, size + 1), np.arange(size) - 1.0
    J, dJ = (lambda θ: bends @ (θ - centre) ** 2 / 2), (lambda θ: bends * (θ - centre))
    return gd.custom_loss(J, dJ, variables=[f"w{i}" for i in range(size)]), centre


@pytest.mark.parametrize("size", [1, 3, 8])
def test_any_number_of_variables(size):
    f, centre = bowl(size)
    runs = gd.descend_many(f, centre + 2, np.array([0.001, 1, 2, 2.2]) / size, 60)
    assert [run.outcome for run in runs] == ["slow", "converged", "oscillating", "diverged"]
    assert runs[0].verdict.minimum == pytest.approx(centre, abs=1e-6)


@pytest.mark.parametrize(
    ("J", "start", "reason"),
    [
        (lambda θ: θ[0] ** 2 + θ[1] ** 2 - θ[2] ** 2, [1, 1, 0], "SADDLE"),
        (lambda θ: θ[0] ** 2 + θ[1] ** 2 - θ[2] ** 2, [1, 1, 0.1], "NO_FLOOR"),
        (lambda θ: -(θ @ θ), [0, 0, 0], "SUMMIT"),
        (lambda θ: θ[0] ** 2 + θ[1] ** 2 + np.exp(θ[2]), [1, 1, 1], "NO_MINIMUM"),
        (lambda θ: ((θ**2 - 1) ** 2).sum(), [0.5, -0.5, 1.2], "ARRIVED"),
        (lambda θ: np.abs(θ).sum(), [1.03, -0.52, 0.25], "BOUNCING"),
    ],
)
def test_a_custom_loss_without_a_gradient(J, start, reason):
    assert gd.descend(gd.custom_loss(J, variables=["a", "b", "c"]), start, 0.1, 100).verdict.reason.name == reason


class Copy:
    """RMSProp, declaring nothing."""

    def init(self, θ):
        return np.zeros_like(θ)

    def update(self, g, v, θ, f):
        v = 0.99 * v + (1 - 0.99) * g * g
        return g / (np.sqrt(v) + 1e-8), v


@pytest.mark.parametrize("formula", ["x^2", SHARP])
@pytest.mark.parametrize("steps", [3, 30])
def test_an_optimizer_is_judged_by_what_it_does(formula, steps):
    known, copy = (
        [run.verdict.reason for run in gd.descend_many(gd.parse(formula), [1.63], RATES[::3], steps, optimizer=each)]
        for each in (gd.RMSProp(), Copy())
    )
    assert known == copy
    assert gd.Reason.GROWING not in copy


@pytest.mark.parametrize("optimizer", [gd.AdaGrad(), gd.RMSProp(), gd.Adam(), gd.NAdam(), gd.Lion()], ids=str)
@pytest.mark.parametrize("options", [{}, {"schedule": gd.Cosine(40)}], ids=str)
def test_steps_that_the_rate_bounds_never_diverge(optimizer, options):
    for steps in (5, 40, 400):
        sweep = gd.descend_many(gd.parse("x^2+10y^2"), [-4, 2], RATES, steps, optimizer=optimizer, **options)
        assert "diverged" not in {run.outcome for run in sweep}


@pytest.mark.parametrize(
    ("formula", "start", "rate", "steps", "schedule", "reason"),
    [
        ("cos(x)", [0.5], 1, 20, None, "CLIMBING"),
        ("cos(x)", [0.5], 0.05, 10, None, "CLIMBING"),
        ("cos(x)", [0.5], 1, 10, gd.Backtracking(), "CLIMBING"),
        ("x^2-y^2", [2, 0.5], 1, 5, None, "CLIMBING"),
        ("x^2-y^2", [2, 0.5], 0.1, 5, None, "CLIMBING"),
        ("cos(x)", [2.5], 1, 20, None, "ARRIVED"),
        ("x^2+100y^2", [5, 1], 1, 1, None, "ARRIVED"),
        ("x^2+100y^2", [5, 1], 0.01, 20, None, "CREEPING"),
        ("x^2+100y^2", [5, 1], 2, 20, None, "BOUNCING"),
        ("x^2+100y^2", [5, 1], 2.1, 20, None, "GROWING"),
        ("(1-x)^2+100(y-x^2)^2", [-1.2, 1], 1, 8, None, "ARRIVED"),
        ("sqrt(1+x^2)", [1.1], 1, 3, None, "GROWING"),
        ("sqrt(1+x^2)", [1.1], 1, 10, gd.Backtracking(), "ARRIVED"),
        ("|x|", [1], 1, 10, None, "NO_DIRECTION"),
    ],
)
def test_newton(formula, start, rate, steps, schedule, reason):
    run = gd.descend(gd.parse(formula), start, rate, steps, optimizer=gd.Newton(), schedule=schedule)
    assert run.verdict.reason.name == reason


@pytest.mark.parametrize("schedule", [gd.Backtracking(), gd.ExactSearch()], ids=str)
@pytest.mark.parametrize("optimizer", [gd.Plain(), gd.BFGS(), gd.ConjugateGradient(), gd.Newton()], ids=str)
def test_a_line_search_is_slow_or_converged_as_its_distance_says(optimizer, schedule):
    for run in gd.descend_many(gd.parse("x^2+10y^2"), [10, 1], RATES[::3], 15, optimizer=optimizer, schedule=schedule):
        left = np.hypot(*run.points[-1]) / np.hypot(10, 1)
        assert run.outcome in (["converged"] if left < 1e-3 else ["slow"] if left > 0.02 else ["converged", "slow"])


def test_gradient_noise():
    runs = gd.descend_many(gd.parse("x^2+y^2").with_noise(3), [5, 5], [1e-4, 0.4, 1.2], 200)
    assert [run.verdict.reason.name for run in runs] == ["CREEPING", "NOISY", "GROWING"]


def test_a_duplicated_column_has_a_line_of_minima():
    x = np.linspace(-1, 1, 9)
    f = gd.squared_loss(gd.Dataset(np.c_[x, x], 1 + 2 * x))
    run = gd.descend(f, [0, 3, -3], 0.5, 100)
    assert run.outcome == "converged"
    assert run.verdict.minimum == pytest.approx([1, 4, -2])


XOR = gd.Dataset(np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]]), np.array([0.0, 1, 1, 0]))


def test_a_network_has_the_four_colours_and_no_minimum():
    net = gd.network_loss(XOR, hidden=[6])
    runs = gd.descend_many(net, net.initial(seed=1), np.geomspace(1e-3, 1e4, 30), 300)
    assert {"slow", "converged", "oscillating"} <= {run.outcome for run in runs}
    assert runs[0].outcome == "slow"
    assert all(run.verdict.minimum is None for run in runs)
    assert all(net.correct(run.points[-1]) == (4, 4) for run in runs if run.outcome == "converged")
    relu = gd.network_loss(XOR, hidden=[6, 6], activation="relu")
    assert "diverged" in {run.outcome for run in gd.descend_many(relu, relu.initial(seed=1), [30, 100, 1000], 300)}


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
def test_a_network_of_zeros_is_stuck(activation):
    net = gd.network_loss(gd.Dataset(XOR.x[[0, 0, 1, 2, 3]], XOR.y[[0, 0, 1, 2, 3]]), hidden=[4], activation=activation)
    runs = gd.descend_many(net, np.zeros(len(net.variables)), [0.001, 0.1, 1], 100)
    assert {run.verdict.reason for run in runs} == {gd.Reason.ALIKE}


def test_no_hidden_layer_is_stuck_on_xor():
    net = gd.network_loss(XOR, hidden=[])
    assert gd.descend(net, net.initial(seed=1), 0.5, 300).outcome == "stuck"
