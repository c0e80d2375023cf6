import csv
import json
import re
import tracemalloc
import xml.etree.ElementTree as ET
from decimal import Decimal
from urllib.parse import parse_qsl, quote

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_ui.charts import figures, packing
from gd_ui.charts.columns import Columns
from gd_ui.charts.crowd import Crowd
from gd_ui.charts.frames import frames_of
from gd_ui.charts.svg import PAPER, SCREEN, svg
from gd_ui.compute import sweeps
from gd_ui.export import table
from gd_ui.lessons import LESSONS
from gd_ui.player.prepared import PreparedScene
from gd_ui.settings.values import link_from

VIEWS = ["learning_rate?", "learning_rate?view=ladder", "learning_rate?view=schedules", "local_minima?", "surfaces?"]
AWKWARD = [
    *("1/x", "tan(x)", "log(x)", "sqrt(-1-x^2)", "x-x", "3x", "e^(e^x)", "|x|", "x^2+1e12", "1e-30x^2", "1e30x^2"),
    *("(x-1e6)^2", "x^2-y^2", "log(x y)", "|x|+|y|", "(x+y)^2", "sqrt(x^2+y^2)", "sin(50x)cos(50y)", "x/y"),
]


def opened(url, **settings):
    """As in a browser, a bare address is the lesson's opening."""
    path, _, query = url.partition("?")
    lesson = LESSONS[path]
    link = dict(parse_qsl(query)) | settings
    return lesson(link if "f" in link else link_from(lesson.opening) | link)


def unpacked(part):
    return packing.unpack(part.packed)


def described(e, **options):
    return PreparedScene(e.scene(), settings=e.settings.keys(), **options).describe(e.path)


def own_card(e, **options):
    return unpacked(next(iter(described(e, **options)["runners"].values()))["own"])["cards"][0]


@pytest.mark.parametrize("formula", AWKWARD)
def test_every_lesson_draws_an_awkward_formula(formula):
    for view in VIEWS:
        e = opened(view, f=formula, field="1", solid=str(len(formula) % 2), race=str(int(len(formula) % 3 == 0)))
        assert e.f.text == formula
        scene = described(e)
        assert len(packing.message(scene)[0]) < 1e6
        for slider in scene["sliders"]:
            assert slider["value"] in unpacked(slider["stops"])


@pytest.mark.parametrize(
    "url",
    [
        *(f"learning_rate?log=1&view={view}" for view in ("curves", "ladder", "rows", "schedules")),
        "local_minima?f=x^2%2By^2",
        "logistic_valley?solid=1",
        "logistic_valley?model=linear&batch=2&data=1,5;2,5;3,5",
        "logistic_valley?data=1,1;2,1",
        "surfaces?field=1",
    ],
)
def test_every_panel_is_valid_plotly_and_can_be_drawn_as_svg(url):
    e = opened(url)
    described(e)
    for panel in (scene := e.scene()).panels:
        figure = unpacked(panel.figure)
        text = json.dumps([figure["data"], figure["layout"]], default=np.ndarray.tolist)
        assert go.Figure(*json.loads(re.sub(r'"\$\w+"', '"black"', text))).layout.margin.l is not None
        drawing = svg(scene, panel, (300, 200), SCREEN)
        assert ET.fromstring(drawing).findall(".//{*}path")
        assert "nan" not in drawing


def test_svg_contours_are_level_and_the_path_is_the_run():
    e = opened("surfaces?steps=5")
    scene = e.scene()
    drawing = ET.fromstring(
        svg(scene, scene.panels[0], (1200, 800), PAPER | {"converged": "green", "slow": "green"}, labelled=False)
    )

    def lines(colour):
        for path in drawing.findall(f".//{{*}}path[@stroke='{colour}']"):
            pixels = np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d")), dtype=float)
            yield pixels * [0.01, -0.01] + [-6, 4]

    levels = figures.contour_levels(e.f, e.window)[0]
    for line, level in zip(list(lines(PAPER["contour"]))[1::2], levels, strict=True):
        distances = (line**2 @ [1, 2] - level) / np.hypot(*(line * [2, 4]).T)
        assert np.abs(distances).max() < 0.05  # half a cell of the grid
    assert next(lines("green")) == pytest.approx([-4.5, -2.5] * np.array([0.8, 0.6]) ** np.c_[:6], abs=0.001)


@pytest.mark.parametrize("formula", ["x^2+2y^2", "sin(x)cos(y)", "x^2-y^2+1000", "1e-9(x^2+y^2)"])
def test_a_contour_is_labelled_with_its_height(formula):
    f, window = gd.parse(formula), ((-3, 3), (-2, 2))
    labels, (low, high) = (
        unpacked(figures.contours(f, window, True, True, False))["labels"],
        figures.height_range(f, window),
    )
    assert len(labels) >= 4
    for label in labels:
        heights = f.value(np.c_[label["x"], label["y"]])
        assert heights == pytest.approx(float(label["text"].replace("−", "-")), abs=1e-3 * (high - low))
        assert len(label["text"]) <= 7


@pytest.mark.parametrize("rate", ["0.2", "0.123"])
def test_another_rate_leaves_the_sweep_as_it_is(rate):
    first, known = packing.message(described(opened("surfaces?rate=0.1")))
    second, _ = packing.message(described(opened("surfaces", rate=rate)), known)
    assert len(second) < len(first) / 8


@pytest.mark.parametrize(
    "url",
    [
        "learning_rate",
        "learning_rate?view=rows",
        "local_minima?count=20",
        "logistic_valley",
        f"surfaces?f={quote('x^2+x*y+3y^2')}",
        "surfaces?race=1",
    ],
)
def test_a_scene_of_the_usual_size_is_light(url):
    assert len(packing.message(described(opened(url)))[0]) < 250_000


def test_the_track_has_the_outcome_of_each_stop_and_marks_the_limit():
    e = opened("surfaces?rate=0.123")
    (slider,) = described(e)["sliders"]
    stops = [float(stop) for stop in unpacked(slider["stops"])]
    assert unpacked(slider["tones"]) == [gd.descend(e.f, e.start, rate, e.steps).outcome for rate in stops]
    assert slider["ticks"][0]["at"] == pytest.approx(stops.index(0.5))
    for optimizer, labels in (("momentum", ["Cannot settle above 0.95"]), ("adam", [])):  # 2(1 + β) / 4
        (slider,) = described(opened("surfaces", optimizer=optimizer))["sliders"]
        assert [tick["label"] for tick in slider["ticks"]] == labels


def test_advice_names_a_rate_that_converges_but_not_in_a_challenge():
    e = opened("descent?rate=0.001")
    (rate,) = re.findall(r"\d\.\d+", own_card(e)["advice"])
    assert gd.descend(e.f, e.start, float(rate), e.steps).outcome == "converged"
    assert not re.search(r"\d", own_card(e, hints=False)["advice"])
    assert not any(runner["choose"] for runner in described(opened("surfaces?race=1"), hints=False)["runners"].values())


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
        lines = Columns(batch, np.array([0]), 1, ((-1, 1),), 20).arithmetic[:-1, 0, :5]
    for (*line, level), (before, after) in zip(
        lines, zip(batch[0].points[:, 0], batch[0].points[1:, 0], strict=False), strict=True
    ):
        a, b, c, result = (Decimal(f"{value:.15g}").normalize() for value in line)
        unit = Decimal(1).scaleb(min(result.as_tuple().exponent, result.adjusted() - 4))
        assert abs(a - b * c - result) <= unit * Decimal("0.5001") + abs(a) * Decimal("1e-13")
        allowed = 1e-5 * max(abs(start), abs(batch[0].points[1, 0])) if level else 1e-12 * abs(before)
        assert float(result) == pytest.approx(after, rel=1e-4, abs=allowed)


@pytest.mark.parametrize(
    ("formula", "gaps"),
    [("1/(x-0.0123)", 1), ("tan(x)", 2), ("log(|x-0.5551|)", 1), ("x^4", 0), ("|x|", 0), ("tanh(9x)", 0)],
)
def test_poles_are_drawn_as_gaps(formula, gaps):
    assert np.isnan(figures.samples(gd.parse(formula), ((-4, 4),))[1]).sum() == gaps


def test_balls_that_run_away_are_red():
    scene = opened("local_minima?starts=1;9&rate=0.02").scene()
    crowd = Crowd(sweeps.run(scene.runners[0].trial.alone()), np.arange(2), 2, scene.window, 30)
    colours = {mark.group: mark.colour for mark in scene.panels[0].marks}
    assert [colours[group] for group in crowd.column("group").ravel()] == ["own1", "diverged"]


def test_equal_minima_tie_on_the_card_and_the_chart():
    e = opened("local_minima?f=sin(x)&window=-20,20&starts=-14;-8;-2;4;5;11;17&rate=0.5&steps=100")
    assert own_card(e)["text"] == "★ Loss −1 at 6 equally low minima, reached from 7 starts.\n"
    columns = unpacked(described(e)["runners"]["crowd"]["own"])["columns"]
    assert np.sin(columns["rank1_x"]["rows"][0]) == pytest.approx([-1] * 6)
    assert np.isnan(columns["rank2_x"]["rows"]).all()


def test_a_map_of_basins_takes_little_memory_however_short_the_runs():
    tracemalloc.start()
    described(opened("local_minima?f=x^2%2By^2&steps=3"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80e6


def test_a_crowd_shows_the_arithmetic_of_a_ball_that_took_the_step():
    batch = gd.descend_many(gd.parse("x^4"), [[90], [1]], 0.02, 20)
    assert batch[0].steps < 20
    with np.errstate(all="ignore"):
        after = Columns(batch, np.arange(2), 2, ((-1, 1),), 30).arithmetic[:-1, 0, 3]
    assert after == pytest.approx(batch[1].points[1:, 0], rel=1e-4)


def test_the_two_scalings_are_compared_fairly():
    here, there = opened("logistic_valley?rate=1").remark().split("With x standardised")
    assert "**never** at rate 1 (condition number 549)" in here
    assert re.search(r"\*\*\d\d steps\*\* at rate \d \(condition number 5.77\)", there)


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("rate=0.1&steps=22000", "21,714 steps"),  # as a loop over Python floats counts them
        ("rate=0.1&steps=22000&standardise=1", "4,772 steps"),
        ("model=linear&data=-1,1;0,-2;1,1&rate=0.9", "0 steps"),  # (0, 0) is the minimum
        ("data=0.1,0;0.2,1;0.3,1;0.4,0&rate=30", "0 steps"),
        ("model=linear&data=1,1;2,3;3,2&rate=1", "never"),
        ("model=linear&data=1,1;2,3;3,2&rate=1&standardise=1", "1 step"),
        ("model=linear&data=1,1e-8;2,3e-8;3,2e-8&rate=0.1", "0 steps, short of the minimum"),
    ],
)
def test_the_steps_to_level_ground(query, count):
    assert f"level ground: **{count}**" in opened(f"logistic_valley?{query}").remark()


def test_a_costly_loss_is_evaluated_in_little_memory():
    x = np.linspace(0, 1, 10_000)
    f, points = gd.logistic_loss(gd.Dataset(x, np.arange(10_000) % 2)), np.random.RandomState(0).randn(30, 20, 2)
    tracemalloc.start()
    values = f.value(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert values[7] == pytest.approx(f.J(points[7]))


def test_the_csv_has_full_precision():
    run = gd.descend(gd.parse("x^4-3x^3+2"), [6], 0.01, 5000, 1e-5)
    rows = list(csv.DictReader(table.steps_csv({"": table.columns(run)}).decode("utf-8-sig").splitlines()))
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
