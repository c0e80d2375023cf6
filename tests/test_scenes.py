import csv
import json
import runpy
import tracemalloc
from decimal import Decimal

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import EXAM, SHARP
from test_descent import SCHEDULES
from test_links import opened

import gd_core as gd
from gd_core.explore.remedy import remedy
from gd_core.optimizers import OPTIMIZERS
from gd_ui import engine, exports, figures, wire
from gd_ui.text.numerals import number
from gd_ui.charts.columns import Columns, frames_of
from gd_ui.player.projector import Projector
from gd_ui.scenes import crowd, race, rates, valley
from gd_ui.text.verdicts import WORDS, full_card

SCENES = [rates.four_curves, rates.ladder, rates.schedules, crowd.many_starts, race.surface]
AWKWARD = [
    *("1/x", "tan(x)", "log(x)", "sqrt(-1-x^2)", "x-x", "3x", "e^(e^x)", "|x|", "x^2+1e12", "1e-30x^2", "1e30x^2"),
    *("(x-1e6)^2", "x^2-y^2", "log(x y)", "|x|+|y|", "(x+y)^2", "sqrt(x^2+y^2)", "sin(50x)cos(50y)", "x/y"),
]


def unpacked(part):
    """A figure as Plotly's validator wants it."""
    end = 4 + int.from_bytes(part.packed[:4], "little")

    def revive(item):
        if "$array" not in item:
            return item
        kind, offset, size, width = item["$array"]
        flat = np.frombuffer(part.packed[end + offset : end + offset + size], kind)
        return flat.reshape(-1, width) if width else flat

    text = part.packed[4:end].decode()
    for name in ("ink", "paper", "accent", "ghost", "grid", "contour", "none", "valley", "summit", "grey", *gd.Outcome):
        text = text.replace(f'"${name}"', '"black"')
    return json.loads(text, object_hook=revive)


def shown(scene):
    described = Projector(scene, settings=["redo"]).describe("page")
    return wire.message(described)[0], described


@pytest.mark.parametrize("formula", AWKWARD)
def test_every_lesson_draws_an_awkward_formula(formula):
    for build in SCENES:
        page = {crowd.many_starts: "local_minima", race.surface: "surfaces"}.get(build, "learning_rate")
        scene = build(
            opened(f"{page}?f={formula}&field=1&solid={int(len(formula) % 2)}&race={int(len(formula) % 3 == 0)}")
        )
        message, described = shown(scene)
        assert len(message) < 1e6
        for slider in described["sliders"]:
            assert slider["value"] in unpacked(slider["stops"])


@pytest.mark.parametrize(
    ("build", "url"),
    [
        *((build, "learning_rate?log=1") for build in (*SCENES[:3], rates.data_size)),
        (crowd.many_starts, "local_minima?f=x^2%2By^2"),
        (valley.valley, "logistic_valley?solid=1"),
        (valley.valley, "logistic_valley?model=linear&batch=2&data=1,5;2,5;3,5"),
        (valley.valley, "logistic_valley?data=1,1;2,1"),
        (race.surface, "surfaces?field=1"),
    ],
)
def test_figures_are_valid_plotly(build, url):
    scene = build(opened(url))
    shown(scene)
    for panel in scene.panels:
        assert go.Figure(unpacked(panel.figure)).layout.margin.l is not None


def test_a_part_is_sent_once():
    first, known = wire.message(shown(race.surface(opened("surfaces?rate=0.1")))[1])
    second, _ = wire.message(shown(race.surface(opened("surfaces?rate=0.2")))[1], known)
    assert len(second) < len(first) / 8


def test_a_typed_rate_leaves_the_sweep_as_it_is():
    first, known = wire.message(shown(race.surface(opened("surfaces?rate=0.1")))[1])
    second, _ = wire.message(shown(race.surface(opened("surfaces?rate=0.123")))[1], known)
    assert len(second) < len(first) / 8


@pytest.mark.parametrize(
    ("build", "url"),
    [
        (rates.four_curves, "learning_rate"),
        (rates.data_size, "learning_rate?view=rows"),
        (crowd.many_starts, "local_minima?count=20"),
        (valley.valley, "logistic_valley"),
        (race.surface, "surfaces?f=x^2%2Bx y%2B3y^2"),
        (race.surface, "surfaces?race=1"),
    ],
)
def test_a_scene_of_the_usual_size_is_light(build, url):
    assert len(shown(build(opened(url)))[0]) < 250_000


def test_the_track_has_the_outcome_of_each_stop_and_marks_the_limit():
    e = opened("surfaces?rate=0.123")
    (slider,) = shown(race.surface(e))[1]["sliders"]
    stops = [float(stop) for stop in unpacked(slider["stops"])]
    assert unpacked(slider["tones"]) == [gd.descend(e.f, e.start, rate, e.steps).outcome for rate in stops]
    assert slider["ticks"][0]["at"] == pytest.approx(stops.index(0.5))


@given(lengths=st.lists(st.integers(0, 30_000), min_size=1, max_size=4), most=st.integers(16, 400))
def test_thinning_keeps_both_ends_and_the_zigzag(lengths, most):
    for steps, length in zip(frames_of(np.array(lengths), most).T, lengths, strict=True):
        steps = steps[: length + 1]
        assert (steps[0], steps[-1]) == (0, length)
        assert len(steps) <= most
        assert (np.diff(steps) > 0).all()
        assert (np.diff(steps)[:-1] % 2 == 1).all()


@given(
    formula=st.sampled_from(["x^2", "x^4-3x^3+2", "(x-1000)^2", "sin(x)"]),
    start=st.floats(-8, 8),
    rate=st.sampled_from([1e-5, 0.013, 0.4, 0.49, 0.5, 1.1]),
)
def test_the_arithmetic_checks_as_it_is_shown(formula, start, rate):
    batch = gd.descend_many(gd.parse(formula), [round(start, 3)], rate, 12)
    with np.errstate(all="ignore"):
        lines = Columns(batch, np.array([0]), 1, ((-1, 1),), 20).arithmetic[1:, 0, :4]
    for line, (before, after) in zip(
        lines, zip(batch[0].points[:, 0], batch[0].points[1:, 0], strict=False), strict=True
    ):
        a, b, c, result = (Decimal(f"{value:.15g}").normalize() for value in line)
        unit = Decimal(1).scaleb(min(result.as_tuple().exponent, result.adjusted() - 4))
        assert abs(a - b * c - result) <= unit * Decimal("0.5001") + abs(a) * Decimal("1e-13")
        assert float(result) == pytest.approx(after, rel=1e-4, abs=1e-12 * abs(before))


@pytest.mark.parametrize(
    ("formula", "gaps"),
    [("1/(x-0.0123)", 1), ("tan(x)", 2), ("log(|x-0.5551|)", 1), ("x^4", 0), ("|x|", 0), ("tanh(9x)", 0)],
)
def test_poles_are_drawn_as_gaps(formula, gaps):
    assert np.isnan(figures.samples(gd.parse(formula), ((-4, 4),))[1]).sum() == gaps


def test_every_reason_has_words_and_evidence_shows_a_small_change():
    assert set(WORDS) == set(gd.Reason)
    assert "1000100 → 1000082" in full_card(gd.descend(gd.parse("x^2+1e6"), [10], 0.001, 50)).text
    assert [number(x) for x in (-0.0, 123456.7, -1.5e-7, 2e20)] == ["0", "123500", "−1.5e−7", "2e20"]


def test_only_a_run_that_dropped_is_told_to_redo_its_late_steps():
    for f, start, rate, dropped in [(gd.parse(SHARP), [10], 0.4, True), (gd.logistic_loss(EXAM), [0, 0], 30, False)]:
        sweep = gd.descend_many(f, start, [rate / 100, rate / 50, rate], 300)
        assert sweep[2].outcome == "oscillating"
        assert ("late steps" in full_card(sweep[2]).advice) == dropped
        assert (remedy(sweep[2], sweep, np.array([start])).redo is not None) == dropped


def test_balls_that_run_away_are_red():
    scene = crowd.many_starts(opened("local_minima?starts=1;9&rate=0.02"))
    film = crowd.Crowd(sweeps.run(scene.runners[0].trial.alone()), np.arange(2), 2, scene.window, 30)
    colours = {mark.group: mark.colour for mark in scene.panels[0].marks}
    assert [colours[group] for group in film.column("group").ravel()] == ["own1", "diverged"]


def test_a_crowd_shows_the_arithmetic_of_a_ball_that_took_the_step():
    batch = gd.descend_many(gd.parse("x^4"), [[90], [1]], 0.02, 20)
    assert batch[0].steps < 20
    with np.errstate(all="ignore"):
        after = Columns(batch, np.arange(2), 2, ((-1, 1),), 30).arithmetic[1:, 0, 3]
    assert after == pytest.approx(batch[1].points[1:, 0], rel=1e-4)


def test_the_two_scalings_are_compared_fairly():
    exam = valley.comparison(opened("logistic_valley?rate=1"))
    assert (
        "**never** at rate 1 (condition number 549); standardised, **472 steps** at rate 1 (condition number 5.77)"
        in exam
    )
    prices = valley.comparison(opened("logistic_valley?data=120000,0;200000,1;310000,0;450000,1;500000,1"))
    assert prices.count("over 3,000") == 1


@pytest.mark.parametrize(
    ("query", "counts"),
    [
        ("rate=0.1&steps=22000", ["21,714 steps", "4,772 steps"]),  # as a loop over Python floats counts them
        ("model=linear&data=-1,1;0,-2;1,1&rate=0.9", ["0 steps", "0 steps"]),  # (0, 0) is the minimum
        ("data=0.1,0;0.2,1;0.3,1;0.4,0&rate=30", ["0 steps", "0 steps"]),
        ("model=linear&data=1,1;2,3;3,2&rate=1", ["never", "1 step"]),
        ("model=linear&data=1,1e-8;2,3e-8;3,2e-8&rate=0.1", ["0 steps, short of the minimum"] * 2),
    ],
)
def test_the_steps_to_level_ground(query, counts):
    assert valley.comparison(opened(f"logistic_valley?{query}")).split("**")[1::2] == counts


def test_a_costly_loss_is_evaluated_in_little_memory():
    x = np.linspace(0, 1, 10_000)
    f, points = gd.logistic_loss(gd.Dataset(x, np.arange(10_000) % 2)), np.random.RandomState(0).randn(30, 20, 2)
    tracemalloc.start()
    values = f.value(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert values[7] == pytest.approx(f.J(points[7]))


RUNS = [
    *(("(1-x)^2+10(y-x^2)^2", {"optimizer": kind(), "schedule": each}) for kind in OPTIMIZERS for each in SCHEDULES),
    ("log(1+e^x)+sigmoid(900y)+|x|", {"schedule": gd.Redo(3, 0.5), "tolerance": 0.1}),
    (gd.logistic_loss(EXAM).in_batches(2, 5), {}),
    (gd.squared_loss(EXAM, standardise=True, summed=True), {}),
]


@pytest.mark.parametrize(("loss", "options"), RUNS)
def test_the_script_prints_the_same_result(loss, options, tmp_path, capsys):
    run = gd.descend(gd.parse(loss) if isinstance(loss, str) else loss, [-1.2, -1], 0.01, 30, **options)
    (tmp_path / "run.py").write_text(exports.script(run), encoding="utf-8")
    with np.errstate():
        runpy.run_path(str(tmp_path / "run.py"))
    point, value = (json.loads(line[4:]) for line in capsys.readouterr().out.splitlines())
    assert [*point, value] == pytest.approx([*run.points[-1], run.losses[-1]], rel=1e-12)
    assert "gd_core" not in exports.script(run)


def test_the_csv_has_full_precision():
    run = gd.descend(gd.parse("x^4-3x^3+2"), [6], 0.01, 5000, 1e-5)
    rows = list(csv.DictReader(exports.steps_csv({"": exports.columns(run)}).decode("utf-8-sig").splitlines()))
    assert [float(row["x"]) for row in rows] == run.points[:, 0].tolist()
    assert rows[0] == {
        "Step": "0",
        "x": "6",
        "J": "650",
        "∂J/∂x": "540",
        "‖∇J‖": "540",
        "Step length": "",
        "Learning rate": "",
    }
