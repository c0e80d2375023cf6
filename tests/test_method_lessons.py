"""The method on every lesson, the log plot, the parts of a step, and the lesson on optimizers."""

from hashlib import sha256

import numpy as np
import pytest

import gd_core as gd
from gd_ui.app import jobs
from gd_ui.charts.columns import Columns
from gd_ui.charts.packing import unpack
from gd_ui.compute import sweeps
from gd_ui.lessons import LESSONS
from gd_ui.lessons.optimizers import OFFERED, Optimizers
from gd_ui.player.prepared import PreparedScene
from gd_ui.practice.sets import Set
from gd_ui.settings.choices import Choices
from gd_ui.settings.values import link_from
from gd_ui.text.methods import OPTIMIZERS, SCHEDULES, caveats

VALLEY = "f=x1^2+50x2^2&start=-5,-1.5&window=-6,2,-2.5,2.5"


def opened(url):
    path, _, query = url.partition("?")
    e = LESSONS[path](link_from(query))
    assert not e.check()
    return e


def runs(e):
    return PreparedScene(e.scene(), draft=True).runs()


def columns(url):
    e = opened(url)
    return Columns(sweeps.run(e.trial.alone()), np.arange(1), 1, e.window, 400)


def row(batch, name, stop):
    rows = batch["columns"][name]["rows"]
    return rows[min(stop, len(rows) - 1)]


# One method, on every lesson


def test_every_optimizer_of_the_engine_can_be_chosen_and_raced():
    assert {entry.kind for entry in OPTIMIZERS.values()} == set(gd.optimizers.OPTIMIZERS)
    assert {racer.partition("/")[0] for group in OFFERED.values() for racer in group} == set(OPTIMIZERS)


@pytest.mark.parametrize("path", LESSONS)
def test_optimizer_schedule_and_noise_combine_on_every_lesson(path):
    view = "view=schedules&" * (path == "learning_rate")
    e = opened(f"{path}?{view}optimizer=adamw&adamw=0.8,0.9,0.1&schedule=cosine:2&noise=0.1&seed=3&rate=0.05&steps=9")
    scene = e.scene()
    run = sweeps.run(scene.runners[scene.focus].trial.alone())[0]
    assert (run.plan.optimizer, run.plan.schedule) == (gd.AdamW(0.8, 0.9, weight_decay=0.1), gd.Cosine(9, 2))
    assert (run.f.noise, run.f.noise_seed) == (0.1, 3)
    assert e.method_in_words() == ["AdamW (β₁ = 0.8, β₂ = 0.9, λ = 0.1)", "Cosine with warm-up (2)", "noise 0.1"]


def test_a_link_with_no_method_says_nothing_of_one():
    e = opened("descent?f=x^2&start=10&rate=0.2&steps=10&window=-12,12")
    assert list(e.shortened(e.link)) == ["f", "start", "rate", "steps", "window"]
    assert not e.method_in_words()
    assert not opened("learning_rate?schedule=bold").method_in_words()  # its four curves have no schedule


def test_the_script_repeats_a_combination(capsys):
    e = opened("logistic_valley?batch=2&optimizer=adam&schedule=cosine:5&rate=0.1&steps=40")
    program = {}
    exec(jobs.program(e, ""), program)
    assert program["θ"] == pytest.approx(runs(e)["1"].points[-1])


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimizer_opens_on_a_rate_that_gets_somewhere_and_can_be_drawn(optimizer):
    schedule = list(SCHEDULES)[list(OPTIMIZERS).index(optimizer) % len(SCHEDULES)]
    e = opened(f"descent?f=x^2+2y^2&start=-4,2&steps=60&optimizer={optimizer}&schedule={schedule}&log=1&evaluations=1")
    assert runs(e)["1"].losses[-1] < 1  # from 24
    assert jobs.picture(e, jobs.NO_SERVER, set(), True)[0]


@pytest.mark.parametrize(
    ("method", "limit"),
    [
        ("optimizer=plain", "0.02"),
        ("optimizer=momentum&momentum=0.5", "0.03"),
        ("optimizer=newton", "2"),
        ("optimizer=adam", None),
        ("schedule=backtracking", None),
        ("noise=1", None),
    ],
)
def test_the_stability_mark_is_the_method_s_or_absent(method, limit):
    (slider,) = PreparedScene(opened(f"descent?{VALLEY}&{method}").scene()).describe("")["sliders"]
    assert [tick["label"].split()[-1] for tick in slider["ticks"]] == [limit] * bool(limit)


def test_a_line_search_counts_toward_the_limit_on_work():
    assert "steps" in LESSONS["descent"](link_from("steps=40000&schedule=exact")).check()
    assert opened("surfaces?steps=30000&optimizer=adam&rate=0.1").steps == 30_000


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("optimizer=adam&schedule=exact", "uphill"),
        ("optimizer=bfgs&noise=1", "means nothing"),
        ("optimizer=conjugategradient", "line search"),
        ("f=|x|&optimizer=newton", "straight pieces"),
        ("optimizer=adam&schedule=cosine&noise=1", ""),
    ],
)
def test_choices_that_work_against_each_other_are_explained(method, cause):
    e = opened(f"descent?rate=1&{method}")
    assert [cause in text for text in caveats(e.plan, e.loss)] == [True] * bool(cause)


def test_basins_are_those_of_the_method():
    e = opened("local_minima?optimizer=momentum&momentum=0.8&rate=0.03&steps=200&window=-2.4,2.4")
    runner = e.scene().runners[0]
    cells = runner.columns(sweeps.run(runner.trial.alone()), np.arange(2), 2, e.window, 10).map[0]
    starts = gd.explore.survey.grid(e.window, len(cells), len(cells))
    ends = gd.descend_many(e.f, starts, 0.03, 200, optimizer=gd.Momentum(0.8)).runs.ends[:, 0]
    assert cells.tolist() == (ends > 0).tolist()
    assert cells[starts[:, 0] > 1].min() == 0  # it rolls over the ridge, as plain descent would not


# The log plot


@pytest.mark.parametrize("method", ["rate=0.019", "rate=0.01&optimizer=momentum&momentum=0.5"])
def test_theory_gives_the_slope_of_the_log_plot(method):
    progress = columns(f"descent?{VALLEY}&steps=200&{method}").progress
    assert progress.gap[-1] / progress.gap[-2] == pytest.approx(progress.factor[0], rel=1e-4)


def test_the_log_plot_goes_down_to_rounding_error_above_the_run_s_own_minimum():
    gaps = columns("descent?f=x^4-4x^2+x&start=2&rate=1&steps=12&optimizer=newton").progress.gap[:, 0]
    assert gaps[0] == pytest.approx(2 + 2.618556)
    assert 0 < gaps[-1] < 2e-15


def test_evaluations_count_every_try():
    progress = columns("descent?f=x^2&start=1&rate=3&steps=2&schedule=backtracking").progress
    assert progress.evaluations[:, 0].tolist() == [0, 4, 8]  # a gradient, then the rates 3, 1.5 and 0.75


# Why a step goes where it does


def test_a_step_with_momentum_is_the_new_push_plus_a_share_of_the_last_step():
    why = columns(f"descent?{VALLEY}&rate=0.01&steps=6&optimizer=momentum&momentum=0.5").why
    _, step, downhill, carried, _ = np.array(why.enlarged)[:, :, 1:-1]
    assert step == pytest.approx(downhill + carried)
    assert np.array(why.arrows.carried)[:, 1] == pytest.approx(0.5 * np.array(why.arrows.step)[:, 0])
    ball, *tips, _ = np.array(why.enlarged)
    assert np.nanmax(np.abs(ball + tips)) == pytest.approx(1)


def test_adam_first_scales_each_axis_by_its_own_slope():
    scale = columns(f"descent?{VALLEY}&rate=0.1&optimizer=adam").why.scale
    assert [scale.x[0, 0], scale.y[0, 0]] == pytest.approx([1 / 10, 1 / 150])


def test_the_points_that_backtracking_tried():
    why = columns("descent?f=x^2&start=1&rate=3&steps=2&schedule=backtracking").why
    assert why.tried.x[0, 0].tolist() == [-5, -2, -0.5]
    assert (why.tried_change[0, 0] <= -0.1 * why.tried_share[0, 0]).tolist() == [False, False, True]


def test_on_a_bowl_newton_s_ellipse_is_the_contour_through_the_ball():
    table = columns("descent?f=x^2+xy+3y^2-x&start=2,1&rate=0.5&steps=3&optimizer=newton")
    centre, first, second = (
        np.array(each)[:, 0, 0] for each in (table.why.to_level, table.why.first_axis, table.why.second_axis)
    )
    around = np.linspace(0, 6, 9)[:, None]
    assert table.f.value([2, 1] + centre + np.cos(around) * first + np.sin(around) * second) == pytest.approx(7)


# The lesson


def test_what_the_examples_say_happens():
    ran = {example.name: runs(opened(f"optimizers?{example.query}")) for example in Optimizers.examples}
    outcomes = {name: [str(run.outcome) for run in each.values()] for name, each in ran.items()}
    plain, momentum = ran["Momentum cuts through"].values()
    assert (plain.points[1:, 1] * plain.points[:-1, 1] < 0).all()
    assert momentum.verdict.arrival < 30 and plain.verdict.arrival is None
    assert outcomes["Too much momentum"][-1] == "oscillating"
    assert outcomes["Adam, along an axis"] + outcomes["The same valley, aslant"] == ["converged", "slow"]
    assert outcomes["A race of six"] == ["converged"] * 6
    assert outcomes["Noise makes a cloud"] == ["oscillating", "converged"]
    assert next(iter(ran["Exact line search"].values())).verdict.arrival == 2
    assert outcomes["Curvature on the banana"] == ["slow", "converged", "converged"]
    assert outcomes["Newton climbs a hill"] == ["converged", "stuck"]
    assert outcomes["Newton flies off"] == ["converged", "diverged"]


def test_each_cell_of_the_map_and_each_stop_of_kappa_is_its_own_run():
    described = PreparedScene(opened(f"optimizers?{VALLEY}&rate=0.01&momentum=0.5&steps=20").scene()).describe("")
    (rate, beta, kappa), panel = described["sliders"], described["panels"][1]
    rates, betas = ([float(stop) for stop in stops] for stops in panel["pointer"].stops)
    swept, fine, kappas = ([float(stop) for stop in unpack(each["swept"].packed)] for each in (rate, beta, kappa))
    grid = unpack(panel["grid"]["batch"].packed)
    memories, bowls = (unpack(each["sweeps"]["momentum"].packed) for each in (beta, kappa))
    assert set(rates) <= set(swept)  # so plain descent follows the map too
    for i, j in ((0, 0), (20, 5), (len(rates) - 1, len(betas) - 1)):
        run = gd.descend(gd.parse("x1^2+50x2^2"), [-5, -1.5], rates[i], 20, optimizer=gd.Momentum(betas[j]))
        assert row(grid, "y", i + j * len(rates)) == pytest.approx(run.points[:, 1], rel=1e-5)
        assert grid["cards"][i + j * len(rates)]["tone"] == run.outcome
    run = gd.descend(run.f, [-5, -1.5], 0.01, 20, optimizer=gd.Momentum(fine[7]))
    assert row(memories, "x", 7) == pytest.approx(run.points[:, 0], rel=1e-5)
    run = gd.descend(gd.parse(f"x1^2+{kappas[4]}x2^2"), [-5, -1.5], 0.01, 20, optimizer=gd.Momentum(0.5))
    assert row(bowls, "y", 4) == pytest.approx(run.points[:, 1], rel=1e-5)


def test_the_picture_goes_ahead_of_the_map_which_is_then_sent_once():
    def picture(rate, known, *wanted):
        e = opened(f"optimizers?{VALLEY}&rate={rate}&momentum=0.5&steps=20")
        return jobs.picture(e, jobs.NO_SERVER, known, False, set(wanted))[:2]

    first, known = picture(0.01, set())
    with_map, known = picture(0.01, known, "tuning")
    dragged, _ = picture(0.0123, known)
    assert [b"heatmap" in message for message in (first, with_map, dragged)] == [False, True, False]
    assert [b'"awaits":"tuning"' in message for message in (first, with_map, dragged)] == [True, False, False]


def test_kappa_and_the_formula_follow_each_other():
    choices = Choices(Optimizers)
    choices.load(link_from(Optimizers.opening))
    before = dict(choices.link)
    choices.change({"kappa": "7"})
    assert choices.link == before | {"f": "x1^2+7x2^2", "kappa": "7"}
    choices.change({"kappa": "-1"})
    assert (choices.link["f"], list(choices.problems)) == ("x1^2+7x2^2", ["kappa"])
    choices.change({"f": "x1^2 + 12 x2^2"})
    assert choices.link["kappa"] == "12"
    choices.change({"f": "x^4+y^2"})
    assert "kappa" not in choices.link


def test_choosing_a_rival_changes_no_run():
    def ends():
        return {runner.id: runner.trial.key for runner in choices.experiment.scene().runners}

    choices = Choices(Optimizers)
    choices.load(link_from(f"{Optimizers.opening}&rivals=plain;adam;bfgs/backtracking;plain/cosine:3"))
    before = ends()
    for racer in [*before, *before]:
        choices.change(choices.experiment.choosing(racer))
        assert (choices.experiment.chosen, ends()) == (racer, before)


@pytest.mark.parametrize("damage", ["rivals=adamm", "rivals=adam/often", "rival_rates=0.1", "rival_rates=adam@-1"])
def test_a_damaged_race_is_named_and_still_opens(damage):
    choices = Choices(Optimizers)
    choices.open(link_from(f"{VALLEY}&rivals=adam&{damage}"))
    assert list(choices.problems) == [damage.partition("=")[0]]
    assert len(runs(choices.experiment)) == 2


def test_links_to_these_practice_topics_never_change():
    sets = [Set(seed, topic) for seed in range(4) for topic in ("noise", "momentum", "newton")]
    questions = [each.question(number) for each in sets for number in each.numbers]
    facts = [(q.setup.link, [round(float(blank.answer), 6) + 0.0 for blank in q.blanks]) for q in questions]
    assert sha256(repr(facts).encode()).hexdigest()[:12] == "c41feadc65ef"
