from functools import cache

import numpy as np
import pytest

import gd_core as gd
from gd_ui.app import jobs
from gd_ui.charts import packing
from gd_ui.charts.boundary import CERTAINTY, grid_on
from gd_ui.compute import sweeps
from gd_ui.lessons.network import Network
from gd_ui.lessons.thumbnails import thumbnail
from gd_ui.player.prepared import PreparedScene
from gd_ui.practice.sets import Set
from gd_ui.settings.choices import Choices
from gd_ui.settings.values import link_from

SHORT = "steps=20&rate=2"


def opened(query, table=None):
    e = Network(link_from(query), table)
    assert not e.check()
    return e


def runs(query):
    return [sweeps.run(runner.trial.alone())[0] for runner in opened(query).scene().runners]


def right(run):
    return run.f.correct(run.points[-1])[0]


@cache
def sent(query, saved=False):
    """The own run and the sweep, as the browser gets them."""
    scene = PreparedScene(opened(query).scene()).describe("network", saved=saved)
    parts = scene["runners"]["ball"]["own"], scene["sliders"][0]["sweeps"]["ball"]
    return [packing.unpack(part.packed) for part in parts]


def frames(batch, name, stop=0):
    column = batch["columns"][name]
    return column["rows"][min(stop, len(column["rows"]) - 1)].reshape(-1, column["width"]).astype(float)


def probability(θ, x, rows):
    """A network of four tanh units, written out afresh."""
    units = np.tanh((x - rows.mean(axis=0)) / rows.std(axis=0) @ θ[:8].reshape(4, 2).T + θ[8:12])
    return 1 / (1 + np.exp(-(units @ θ[12:16] + θ[16])))


def test_the_shading_is_the_probability_at_every_frame_and_at_the_end_of_every_stop():
    e, (own, sweep) = opened(SHORT), sent(SHORT)
    x, start = grid_on(e.window, 40), e.loss.initial(1)
    points = gd.descend(e.loss, start, 2, 20).points[frames(own, "step")[:, 0].astype(int)]
    pictures = list(zip(points, frames(own, "shades"), frames(own, "contrast"), strict=True))
    for stop in range(0, e.stops.index(30) + 1, 6):  # at larger rates, a rounding error changes the whole run
        end = gd.descend(e.loss, start, e.stops[stop], 20).points[-1]
        pictures.append((end, *frames(sweep, "shades", stop), *frames(sweep, "contrast", stop)))
    for θ, shades, contrast in pictures:
        truth = probability(θ, x, e.data.inputs)
        depth = np.interp((shades / 127 - 1) ** 2 * contrast, np.linspace(0, 1, len(CERTAINTY)), CERTAINTY)
        assert ((shades > 127) == (truth > 0.5)).all()
        assert np.abs((1 + np.sign(shades - 127) * depth) / 2 - truth).max() < 0.02


def test_a_saved_sweep_can_be_played():
    _own, sweep = sent(SHORT, saved=True)
    assert len(frames(sweep, "shades", 3)) == len(frames(sweep, "step", 3)) > 10


@pytest.mark.parametrize("weight", [1, 11, 16, 21, 26])
def test_the_chain_multiplies_out_and_its_mean_is_the_slope_in_the_step(weight):
    query = f"steps=3&rate=2&hidden=3,2,2&chain=1&weight={weight}"
    f, own = opened(query).loss, sent(query)[0]
    factors = [frames(own, name) for name in ("error", "onward", "steepening", "signal")]
    assert np.prod(factors, axis=0) == pytest.approx(frames(own, "product"))
    θ, nudge = runs(query)[0].points[1], 1e-6 * np.eye(len(f.variables))[weight - 1]
    slope = (f.value(θ + nudge) - f.value(θ - nudge)) / 2e-6
    assert frames(own, "mean")[1, 0] == pytest.approx(slope, abs=1e-8)
    assert frames(own, "arithmetic")[1, :3] == pytest.approx([θ[weight - 1], 2, slope], rel=1e-3)


def test_the_examples_do_what_their_notes_say():
    xor, line, zeros, starts, _chain, colours, spiral, adam = (example.query for example in Network.examples)
    assert [right(*runs(query)) for query in (xor, spiral, adam)] == [200] * 3
    assert [runs(query)[0].verdict.reason for query in (line, zeros)] == [gd.Reason.STALLED, gd.Reason.ALIKE]
    assert [right(run) > 190 for run in runs(starts)] == [False, True, False, False]
    tones = {run.outcome.value for run in sweeps.run(opened(colours).trial.vary("rate", (0.01, 0.5, 15, 30, 50, 100)))}
    assert tones >= {"slow", "converged", "oscillating", "diverged"}


@pytest.mark.parametrize("query", ["hidden=4", "hidden=8,8,8&chain=1", "hidden=8,8,8&optimizer=adam", "seeds=1"])
def test_a_scene_stays_within_400_kb(query):
    few_rows = gd.Dataset(np.arange(16.0).reshape(8, 2) ** 2 % 7, np.arange(8) % 2)
    e = opened(f"data=file&rate=0.1&steps=170&{query}", few_rows)
    assert len(jobs.picture(e, jobs.NO_SERVER, set(), False)[0]) < 390_000  # which leaves room for more rows


def test_the_chapter_is_right_that_more_units_help():
    def ends(query, starts, rates):
        net = opened(query).loss
        return gd.descend_many(net, [net.initial(seed) for seed in starts], rates, 300)

    few, many = (sum(right(run) < 190 for run in ends(f"data=moons&hidden={n}", range(1, 9), 2)) for n in (3, 8))
    assert many < few
    narrow = ends("data=spiral&hidden=4", [1], (0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 20))
    assert gd.Outcome.CONVERGED not in {run.outcome for run in narrow}


def test_a_table_in_real_units_learns_as_it_opens():
    x = np.random.RandomState(0).normal([170, 30_000], [10, 9000], (80, 2))
    table = gd.Dataset(x, np.hypot(*((x - [170, 30_000]) / [10, 9000]).T) < 1)
    assert right(sweeps.run(opened("data=file", table).trial.alone())[0]) >= 78


@pytest.mark.parametrize("rows", ["1,5,0;2,5,1;3,5,0", "1,1,1;2,3,1", "0,0,0;0,0,1", "1e15,1e-9,3;-1e15,2e-9,7"])
def test_awkward_tables_and_rates_are_drawn(rows):
    for more in ("rate=1e90&activation=relu&chain=1", "hidden=0&seeds=1"):
        assert jobs.picture(opened(f"data={rows}&steps=5&{more}"), jobs.NO_SERVER, set(), False)[0]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        *((f"hidden={sizes}", "up to 3 layers of 1 to 8") for sizes in ("9", "2,2,2,2", "4,0", "x", "2.5")),
        ("steps=90000&hidden=8,8,8", "at most"),
        ("weight=18", "from 1 to 17"),
        ("data=1,0;2,1", "3 numbers"),
    ],
)
def test_a_refusal_says_what_fits(query, cause):
    (problem,) = Network(link_from(query)).check().values()
    assert cause in str(problem.error)


def test_newton_is_refused_where_it_would_hold_up_the_class():
    table = gd.Dataset(np.random.RandomState(0).normal(size=(5000, 2)), np.arange(5000) % 2)
    e = Network(link_from("data=file&hidden=8,8,8&optimizer=newton&rate=1"), table)
    assert "fewer units or rows" in str(e.check()["optimizer"].error)
    assert e.plan.plain
    small = opened("optimizer=newton&rate=1")
    assert small.plan.seconds(small.loss, len(small.stops)) < 2


def test_a_smaller_network_forgets_a_weight_that_it_lacks_and_keeps_the_rate():
    choices = Choices(Network)
    choices.load(link_from("hidden=8&chain=1"))
    for change in ({"rate": "0.7"}, {"weight": "30"}, {"hidden": "2"}, {"data": "moons"}):
        choices.change(change)
    assert (choices.problems, choices.link["weight"], choices.link["rate"]) == ({}, "1", "0.7")


def test_made_up_tables_and_starts_never_change():
    sums = [np.abs(opened(f"data={name}").data.x).sum().round(2) for name in Network.made_up]
    assert sums == [466.14, 292.3, 362.33, 345.87]
    assert runs("data=xor&rate=1")[0].losses[-1] == pytest.approx(0.033224, rel=1e-4)


def test_the_thumbnail_has_both_sides_of_the_boundary():
    assert thumbnail("network").count("fill-rule") == 2


def test_the_practice_topic_has_the_answers_that_a_teacher_would_give():
    cures = {"hidden": ("0", "hidden units"), "zeros": ("1", "random"), "rate": ("0.01", "rate")}
    curves = {
        "0.05": "still learning",
        "0.1": "still learning",
        "1": "has learnt",
        "2": "has learnt",
        "20": "overshoots",
    }
    for seed in range(1, 6):
        count, curve, _chain, mend = map(Set(seed, "network").question, (1, 2, 3, 4))
        first, second = map(int, count.setup.link["hidden"].split(","))
        assert count.blanks[0].answer == 3 * first + (first + 1) * second + second + 1
        assert curves[curve.setup.link["rate"]] in curve.blanks[0].key
        (cure,) = (cure for name, (fault, cure) in cures.items() if mend.setup.link[name] == fault)
        assert cure in mend.blanks[0].key
    assert [blank.answer for blank in Set(1, "network").question(3).blanks] == [-0.2046, -0.898]
