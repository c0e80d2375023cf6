"""Optimizers and line searches, against known points, textbook loops and theory."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import EXAM, cases

import gd_core as gd
from gd_core import anatomy
from gd_core.objective import norm
from gd_core.optimizers import OPTIMIZERS
from gd_core.plan import Plan

VALLEY = gd.parse("x1^2+50x2^2")
BANANA = gd.parse("(1-x)^2+100(y-x^2)^2")
BOYD = gd.parse("exp(x+3y-0.1)+exp(x-3y-0.1)+exp(-x-0.1)")
SEARCHES = [gd.Backtracking(), gd.ExactSearch()]


def bowl(seed, size):
    """A quadratic with its minimum at 1, 1, …"""
    root = np.random.default_rng(seed).normal(size=(size, size))
    A = root @ root.T + np.eye(size)
    names = [f"w{i}" for i in range(size)]
    return gd.custom_loss(lambda θ: (θ - 1) @ A @ (θ - 1) / 2, lambda θ: A @ (θ - 1), variables=names)


@pytest.mark.parametrize("case", cases("methods"), ids=lambda case: case["optimizer"] + case.get("schedule", ""))
def test_methods_give_the_known_points(case):
    method = {
        "optimizer": getattr(gd, case["optimizer"])(),
        "schedule": getattr(gd, case.get("schedule", "Schedule"))(),
    }
    run = gd.descend(gd.parse(case["formula"]), case["start"], case["rate"], max(map(int, case["points"])), **method)
    for step, point in case["points"].items():
        assert run.points[int(step)] == pytest.approx(point, abs=1e-7)


@pytest.mark.parametrize("schedule", [gd.Schedule(), *SEARCHES], ids=repr)
@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_a_run_is_the_same_in_any_batch(kind, schedule):
    f, starts, rates = BANANA.with_noise(0.01, 3), [[-1.2, 1], [0, 0], [1, 1], [1e70, 3]], [1e-3, 0.1, 1, 30]
    batch = gd.descend_many(f, starts, rates, 8, 1e-4, optimizer=kind(), schedule=schedule)
    for together, start, rate in zip(batch, starts, rates, strict=True):
        alone = gd.descend(f, start, rate, 8, 1e-4, optimizer=kind(), schedule=schedule)
        assert np.array_equal(together.points, alone.points)


@pytest.mark.parametrize("schedule", SEARCHES, ids=repr)
@pytest.mark.parametrize("kind", [gd.Newton, gd.BFGS, gd.ConjugateGradient])
def test_a_run_stays_at_the_minimum_once_its_numbers_underflow(kind, schedule):
    for f, bottom in ((VALLEY, [0, 0]), (BOYD, [-np.log(2) / 2, 0])):
        run = gd.descend(
            f, [-1, 1], 1, 150 if kind is not gd.ConjugateGradient else 30, optimizer=kind(), schedule=schedule
        )
        assert run.steps == run.plan.steps
        assert (np.diff(run.losses) <= 1e-13 * run.losses[1:]).all()
        if schedule == gd.ExactSearch() or kind is not gd.ConjugateGradient:
            assert run.points[-1] == pytest.approx(bottom, abs=1e-6)


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(1, 5), st.sampled_from([1e-6, 1, 1e6]))
def test_a_quadratic_takes_newton_one_step_and_the_others_one_for_each_variable(seed, size, rate):
    f, start = bowl(seed, size), np.arange(size) - 3
    assert gd.descend(f, start, 1, 1, optimizer=gd.Newton()).points[-1] == pytest.approx(1, abs=1e-7)
    for kind in (gd.BFGS, gd.ConjugateGradient):
        run = gd.descend(f, start, rate, size, optimizer=kind(), schedule=gd.ExactSearch())
        assert run.points[-1] == pytest.approx(1, abs=1e-6)


def test_newton_climbs_to_a_maximum_and_a_line_search_refuses_to():
    f = gd.parse("cos(x)")
    assert gd.descend(f, [0.5], 1, 6, optimizer=gd.Newton()).points[-1] == pytest.approx([0])
    for search in SEARCHES:
        run = gd.descend(f, [0.5], 1, 3, 1e-3, optimizer=gd.Newton(), schedule=search)
        assert (run.points.ravel().tolist(), run.undone.tolist()) == ([0.5] * 4, [True] * 3)


def test_newton_without_curvature_ends_only_that_run():
    straight, bent = gd.descend_many(gd.parse("x+max(x,0)^2"), [[-1], [3]], 0.1, 2, optimizer=gd.Newton())
    assert (straight.steps, bent.steps) == (0, 2)


@pytest.mark.parametrize("start", [[-1, 1], [8, 8], [-30, 0.5]])
def test_exact_steps_are_at_right_angles_however_steep_the_ground(start):
    run = gd.descend(BOYD, start, 1, 4, schedule=gd.ExactSearch())
    g = BOYD.gradient(run.points)
    assert np.abs(np.vecdot(g[1:], g[:-1]) / norm(g[:-1]) ** 2).max() < 1e-7


@pytest.mark.parametrize(("formula", "start", "end"), [("|x-1|", 4.3, 1), ("x-log(x)", 30, 1), ("x^4", 2, 0)])
def test_an_exact_search_copes_with_kinks_edges_and_flat_bottoms(formula, start, end):
    for run in gd.descend_many(gd.parse(formula), [start], [1e-6, 1, 1e6], 2, schedule=gd.ExactSearch()):
        assert run.points[-1] == pytest.approx([end], abs=1e-4)


def test_backtracking_tries_what_the_textbook_does_and_counts_it():
    run = gd.descend(BOYD, [-1, 1], 2, 10, schedule=gd.Backtracking(sufficient=0.3, shrink=0.7))
    for θ, trials in zip(run.points, run.trials, strict=False):
        g, tried = BOYD.gradient(θ), [2]
        while BOYD.value(θ - tried[-1] * g) > BOYD.value(θ) - 0.3 * tried[-1] * g @ g:
            tried.append(0.7 * tried[-1])
        assert trials == pytest.approx(tried)
    assert run.rates.tolist() == [trials[-1] for trials in run.trials]
    assert np.array_equal(run.evaluations, [list(map(len, run.trials)), [1] * 10, [0] * 10])


@pytest.mark.parametrize("search", SEARCHES, ids=repr)
def test_trials_are_bounded_and_count_as_work(search):
    misleading = gd.custom_loss(lambda θ: θ[0], lambda θ: -1, variables=["x"])
    run = gd.descend(misleading, [0], 1, 3, schedule=search)
    assert run.points.ravel() == pytest.approx([0] * 4)
    assert 10 < max(map(len, run.trials)) <= search.most_trials
    assert Plan(3, schedule=search).seconds(misleading, 1) > search.most_trials * Plan(3).seconds(misleading, 1)


@pytest.mark.parametrize("optimizer", [gd.Plain(), gd.Momentum(0.5), gd.Nesterov(0.7), gd.Newton()], ids=repr)
def test_the_stability_limit_and_the_factor_are_what_runs_show(optimizer):
    plan = Plan(300, optimizer=optimizer)
    rates = plan.limit(100) * np.array([0.02, 0.97, 1.03])
    runs = gd.descend_many(VALLEY, [3, 1], rates, 300, optimizer=optimizer)
    assert [run.losses[-1] > run.losses[0] for run in runs] == [False, False, True]
    for run in runs:
        late, early = (norm(run.points[step - 20 : step]).max() for step in (300, 150))
        assert (late / early) ** (1 / 150) == pytest.approx(plan.factor(run.rate, [2, 100]), rel=0.01)


def test_other_plans_claim_no_limit():
    for plan in (Plan(1, optimizer=gd.Adam()), Plan(1, schedule=gd.Backtracking()), Plan(1, optimizer=Clipped())):
        assert (plan.limit(2), plan.factor(0.1, [2])) == (None, None)


@pytest.mark.parametrize(
    ("optimizer", "fresh"),
    [(gd.Momentum(), 1), (gd.Nesterov(0.5), 1.5), (gd.ConjugateGradient(), 1), (gd.AdaGrad(), 1), (gd.RMSProp(), 1),
     (gd.AdaDelta(), 1), *((kind(), 0.1 / (1 - 0.9 ** np.arange(1, 11)[:, None])) for kind in (gd.Adam, gd.RAdam))],
)  # fmt: skip
def test_the_parts_of_a_step_add_up_to_it(optimizer, fresh):
    run = gd.descend_many(VALLEY.with_noise(2, 1), [3, 1], [0.5, 0.004], 10, optimizer=optimizer)[1]
    carried = np.zeros((10, 2)) if run.carried is None else run.carried
    scales = 1 if run.scales is None else run.scales
    assert carried[0] == pytest.approx([0, 0])
    assert -np.diff(run.points, axis=0) == pytest.approx(0.004 * (carried + scales * fresh * run.gradients))


def test_nothing_is_counted_past_the_end_of_a_run():
    batch = gd.descend_many(VALLEY, [3, 1], [1, 0.5], 9, 1e-6, optimizer=gd.Newton())
    counts = anatomy.evaluations(batch.runs)
    assert counts.hessians.sum(axis=0).tolist() == counts.gradients.sum(axis=0).tolist() == [2, 9]


def test_a_run_of_no_steps_has_no_parts():
    run = gd.descend(VALLEY, [3, 1], 1, 0, optimizer=gd.Adam(), schedule=gd.ExactSearch())
    assert (run.trials, run.scales.shape, run.evaluations.losses.shape) == ([], (0, 2), (0,))


def test_noise_is_seeded_and_leaves_the_landscape_alone():
    f = VALLEY.with_noise(0.5, seed=1)
    run = gd.descend(f, [3, 1], 0.005, 500)
    noise = np.random.RandomState(1).normal(0, 0.5, (500, 2))
    assert -np.diff(run.points, axis=0) / 0.005 == pytest.approx(VALLEY.gradient(run.points[:-1]) + noise)
    assert (f.noisy, f.ground, f.with_noise(0)) == (True, VALLEY.key, VALLEY)
    assert len({f.key, VALLEY.key, f.with_noise(0.5, 2).key, f.with_noise(1, 1).key}) == 4


def test_noise_and_mini_batches_combine():
    f = gd.logistic_loss(EXAM)
    batched = gd.descend(f.in_batches(2, 1), [0, 0], 0.1, 1).gradients
    for both in (f.in_batches(2, 1).with_noise(3, 5), f.with_noise(3, 5).in_batches(2, 1)):
        noise = gd.descend(both, [0, 0], 0.1, 1).gradients - batched
        assert noise == pytest.approx(np.random.RandomState(5).normal(0, 3, (1, 2)))
        assert both.ground == f.key


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: VALLEY.with_noise(-1), "0 or more"),
        (lambda: VALLEY.with_noise(1, -1), "seed"),
        (lambda: gd.RAdam(beta2=1), "below 1"),
        (lambda: gd.Backtracking(shrink=1), "between 0 and 1"),
        (lambda: gd.descend(VALLEY, [1, 1], 1, 1, optimizer=gd.Adam), "init and update"),
        (lambda: gd.descend(VALLEY, [1, 1], 1, 1, optimizer=gd.Backtracking()), "init and update"),
        (lambda: gd.descend(VALLEY, [1, 1], 1, 1, schedule=gd.Newton()), "A schedule is"),
        (lambda: gd.descend(VALLEY, [1, 1], 1, 1, optimizer=Forgetful()), "and a state"),
        (lambda: gd.descend_many(bowl(0, 200), np.zeros(200), [1] * 10, 100_000), "at most 200000"),
    ],
)
def test_mistakes_name_their_cause(make, cause):
    with pytest.raises(gd.InputError, match=cause):
        make()


# Optimizers as students write them.


class Forgetful:
    def init(self, θ):
        return None

    def update(self, g, state, θ, f):
        return g


class MyRMSProp:
    """It keeps its state on itself, and changes what it is given."""

    def init(self, θ):
        self.v = np.zeros(len(θ))
        return 0

    def update(self, g, state, θ, f):
        self.v = 0.99 * self.v + (1 - 0.99) * g * g
        g /= np.sqrt(self.v) + 1e-8
        θ[:] = 0
        return g, state


@dataclass(frozen=True)
class Clipped(gd.Momentum):
    def update(self, g, m, θ, f):
        return super().update(g / max(1, np.linalg.norm(g)), m, θ, f)


class Polyak(Forgetful):
    def update(self, g, state, θ, f):
        return f.value(θ) / (g @ g) * g, None


def test_a_copy_of_rmsprop_runs_and_is_judged_like_it():
    for f, start in ((VALLEY, [3, 1]), (gd.parse("x^4-3x^3+2"), [6]), (gd.parse("x^2"), [1e-3])):
        ours, theirs = (
            gd.descend_many(f, start, np.geomspace(1e-3, 100, 6), 40, optimizer=kind())
            for kind in (gd.RMSProp, MyRMSProp)
        )
        assert np.array_equal(ours.runs.points, theirs.runs.points)
        assert [run.verdict.reason for run in ours] == [run.verdict.reason for run in theirs]


def test_an_optimizer_for_one_point_never_mixes_runs():
    batch = gd.descend_many(VALLEY, [[3, 4 / 50], [0, 90]], 1, 1, optimizer=Clipped())
    assert batch.runs.points[1] == pytest.approx(np.array([[2.4, 0.08 - 0.8], [0, 89]]))


def test_an_optimizer_may_ask_for_the_loss():
    run = gd.descend(gd.parse("x^2"), [8], 1, 3, optimizer=Polyak())
    assert run.points.ravel().tolist() == [8, 4, 2, 1]
    assert run.evaluations.losses.tolist() == [1, 1, 1]


def test_which_plans_are_memoryless():
    assert all(Plan(1, optimizer=each).memoryless for each in (gd.Plain(), gd.Newton(), Polyak()))
    assert not any(Plan(1, optimizer=each).memoryless for each in (gd.Momentum(), gd.BFGS(), MyRMSProp()))
    assert [Plan(1, schedule=each).memoryless for each in (gd.Backtracking(), gd.BoldDriver())] == [True, False]


@given(st.integers(1, 200), st.sampled_from([1e-200, 1, 1e200]))
def test_lengths_neither_overflow_nor_underflow(size, scale):
    vectors = np.random.default_rng(size).normal(size=(3, size))
    assert norm(vectors * scale) / scale == pytest.approx(np.linalg.norm(vectors, axis=1))
    assert norm(vectors[0] * scale) / scale == pytest.approx(np.linalg.norm(vectors[0]))
