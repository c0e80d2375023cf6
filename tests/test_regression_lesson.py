"""The regression lesson and the tables that it shares with the valley, without a browser."""

import re
from hashlib import sha256

import numpy as np
import pytest

import gd_core as gd
from gd_core.explore.plane import Plane
from gd_ui.app import jobs
from gd_ui.app.uploads import Upload
from gd_ui.charts.packing import unpack
from gd_ui.lessons import LESSONS
from gd_ui.lessons.regression import Regression
from gd_ui.lessons.regression_tables import TABLES
from gd_ui.player.prepared import PreparedScene
from gd_ui.practice import paper
from gd_ui.practice.sets import Set
from gd_ui.settings import tables
from gd_ui.settings.choices import Choices
from gd_ui.settings.values import link_from
from gd_ui.text.equations import equation

HARVEST = "data=harvest&standardise=1&degree=6&holdout=0.5&rate=0.3&steps=600"


def opened(query):
    e = Regression(link_from(query))
    assert not e.check()
    return e


def described(e):
    return PreparedScene(e.scene(), settings=e.settings).describe(e.path)


def run_of(e):
    return e.trial.descend(e.trial.starts, e.rate)[0]


def everyday(seed, inputs, labelled):
    """Heights, ages, areas and years."""
    random = np.random.RandomState(seed)
    means, spreads = np.roll([[170, 9], [40, 12], [1800, 600], [2005, 8]], seed, axis=0)[:inputs].T
    z = random.normal(size=(40, inputs))
    y = z.sum(axis=1) + random.normal(0, 1.5, 40)
    return gd.Dataset((means + spreads * z).round(), y > 0 if labelled else (300 + 40 * y).round())


@pytest.mark.parametrize(("path", "inputs"), [("logistic_valley", 1), ("regression", 1), ("regression", 4)])
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_an_everyday_table_opens_on_a_run_that_converges_and_each_scaling_has_its_rate(path, inputs, model):
    for seed in range(3):
        choices = Choices(LESSONS[path])
        choices.open(tables.linked(everyday(seed, inputs, model == "logistic")) | {"model": model, "steps": "300"})
        choices.change(choices.experiment.converging(), by_user=False)
        first = dict(choices.link)
        assert run_of(choices.experiment).outcome is gd.Outcome.CONVERGED
        choices.change({"standardise": str(1 - int(first["standardise"]))})
        assert (np.diff(run_of(choices.experiment).losses) <= 1e-9).all()
        choices.change({"standardise": first["standardise"]})
        assert choices.link == first


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_equation_as_written_predicts_as_least_squares_does(degree):
    years = np.arange(1990.0, 2021)
    y = np.sin(years / 5) * 10 + 50
    f = gd.squared_loss(gd.Dataset(years, y, "year", "sales"), standardise=True, degree=degree)
    text = equation(f, f.minimum).replace("− ", "-").replace("−", "-")
    weights = [float(each) for each in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", re.sub("[²³]", "", text))]
    assert text.startswith("sales = ")
    assert np.polyval(weights[::-1], years) == pytest.approx(
        np.polynomial.Polynomial.fit(years, y, degree)(years), abs=0.1
    )


def test_the_ridge_slider_holds_each_penaltys_own_run_and_both_losses():
    e = opened(HARVEST)
    slider = described(e)["sliders"][1]
    sweep, ridges = unpack(slider["sweeps"]["ball"].packed), unpack(slider["swept"].packed)
    training, held_out = e.rows
    terms = lambda data: np.vander(data.x, 7, increasing=True)[:, 1:]  # noqa: E731
    mean, deviation = terms(training).mean(axis=0), terms(training).std(axis=0)
    x, held_x = (np.c_[np.ones(10), (terms(each) - mean) / deviation] for each in (training, held_out))
    for stop in (0, 22, 36):
        w = np.zeros(7)
        for _step in range(600):
            w -= 0.3 * (x.T @ (x @ w - training.y) + float(ridges[stop]) * np.r_[0, w[1:]]) / 10
        last = {name: column["rows"][stop % len(column["rows"]), -1] for name, column in sweep["columns"].items()}
        assert last["training_loss"] == pytest.approx(np.mean((x @ w - training.y) ** 2) / 2, rel=1e-3)
        assert last["held_out_loss"] == pytest.approx(np.mean((held_x @ w - held_out.y) ** 2) / 2, rel=1e-3)
    assert ["overfits" in sweep["cards"][stop]["note"] for stop in (0, 36)] == [True, False]


def test_a_slice_holds_the_runs_ends_and_has_the_losses_own_heights():
    run = run_of(opened("data=flats&standardise=1&rate=0.2&steps=20"))
    plane = Plane.through(run.points)
    ends = plane.shadow(run.points[[0, -1]])
    assert plane.point(ends) == pytest.approx(run.points[[0, -1]], abs=1e-9)
    assert plane.slice(run.f, ("a", "b")).value(ends) == pytest.approx(run.losses[[0, -1]])
    still = np.array(Plane.through(np.ones((3, 5))).axes)
    assert still @ still.T == pytest.approx(np.eye(2))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("model=logistic&data=1,1,0;2,1,0;1,3,1;3,4,1", "separates the training rows perfectly"),
        ("model=logistic&data=1,1,0;2,1,0;1,3,1;3,4,1&ridge=1", "only because of the penalty"),
        ("model=logistic&data=1,0;2,0;2,1;3,1", "lie right on it"),
        ("model=logistic&data=1,1;2,1;3,1", "one class"),
        ("data=1,5,2;2,5,3;3,5,5;4,5,4", "x2\u2060** is the same in every training row"),
        ("data=1,100,2;2,200,3;3,300,5;4,400,4", "repeats **\u2060x1"),
        ("data=1,2,3,2;2,1,3,3;3,5,8,5;4,0,4,4;7,1,8,1", "worked out from the other terms"),
        ("data=1,2;2,1;3,5&degree=4", "5 weights but only 3 training rows"),
        ("data=1,2;2,1;3,5&degree=4&ridge=0.1", "picks the smallest"),
    ],
)
def test_what_is_odd_about_a_table_is_explained_and_drawn(query, words):
    e = opened(f"{query}&steps=20")
    assert words in e.remark()
    assert described(e)["panels"]


@pytest.mark.parametrize(
    ("inputs", "model", "charts"),
    [
        (1, "linear", "data landscape losses"),
        (1, "logistic", "data landscape losses"),
        (2, "logistic", "boundary landscape losses"),
        (2, "linear", "data weights landscape losses"),
        (4, "logistic", "data weights landscape losses"),
    ],
)
def test_every_kind_of_table_has_its_charts_with_any_method(inputs, model, charts):
    link = tables.linked(everyday(0, inputs, model == "logistic")) | link_from(f"model={model}&holdout=0.2&steps=8")
    for method in ("standardise=1&ridge=0.7", "optimizer=adam&batch=4", "optimizer=newton&schedule=backtracking"):
        e = Regression(link | link_from(method))
        assert not e.check()
        assert [panel["name"] for panel in described(e)["panels"]] == charts.split()


def test_an_edit_resets_nothing_and_a_new_table_keeps_only_what_the_user_set():
    choices = Choices(Regression)
    choices.load(link_from(f"{HARVEST}&batch=2&ridge=3"))
    before = dict(choices.link)
    edited = tables.linked(choices.experiment.data) | {"data": tables.linked(choices.experiment.data)["data"] + ";0,9"}
    choices.change(edited, resets=False)
    assert choices.link == before | {"data": edited["data"], "names": "days late;harvest (kg)"}
    choices.change({"holdout": "0.2"})
    choices.change(tables.linked(everyday(0, 2, False)), by_user=False)
    assert [choices.link[name] for name in ("batch", "ridge", "degree", "holdout")] == ["0", "0", "1", "0.2"]


def test_a_degree_that_a_new_table_cannot_bear_gives_way_and_says_what_fits():
    choices = Choices(Regression)
    choices.load(link_from(HARVEST))
    choices.change({"degree": "8"})
    choices.change(tables.linked(everyday(0, 4, False)), by_user=False)
    assert (choices.link["degree"], choices.experiment.size) == ("1", 5)
    assert "Use degree 6 at most" in str(choices.problems["degree"].error)


def test_one_more_row_does_not_reshuffle_those_held_out():
    data = TABLES["sizes"].make()
    longer = gd.Dataset(np.r_[data.x, 1], np.r_[data.y, 1])
    assert len(set(data.split(0.3, 1)[1].row_numbers) ^ set(longer.split(0.3, 1)[1].row_numbers)) <= 2


@pytest.mark.parametrize(("labels", "positive"), [("no yes", None), ("no yes", "no"), ("1 2", None), ("1 2", "1")])
def test_names_and_labels_come_through_a_link_and_the_tab(labels, positive):
    no, yes = labels.split()
    read = Upload(f"a b,<i>c,d\n1,5,{no}\n2,3,{yes}\n3,9,{no}", range(1, 21)).read(["a b", "<i>c"], "d", positive).data
    for data in (Regression(tables.linked(read) | {"model": "logistic"}).data, tables.unspelt(tables.spelt(read))):
        assert (data.x_names, data.y_name, tables.class_names(data)) == (("a b", "<i>c"), "d", read.classes)
        assert (data.labels == read.labels).all()


def test_made_up_tables_never_change():
    assert (
        sha256(repr([tables.spelt(each.make()) for each in TABLES.values()]).encode()).hexdigest()[:12]
        == "956fbfdf67b6"
    )


def test_practice_on_models_is_right_and_its_links_never_change():
    sets = [[Set(seed, "models").question(number) for number in range(1, 5)] for seed in range(3)]
    for price, _side, degree, penalty in sets:
        sum_ = re.search(r": (.*) =", price.working[0].replace("\u00a0", " "))[1]
        assert gd.parse_number(sum_) == pytest.approx(price.blanks[0].answer)
        assert degree.blanks[0].key in ("Degree 2", "Degree 3")
        assert [blank.key for blank in penalty.blanks] == ["It rises.", "It falls."]
    facts = [(q.setup.link, [float(blank.answer) for blank in q.blanks]) for each in sets for q in each]
    assert sha256(repr(facts).encode()).hexdigest()[:12] == "c85297568430"
    assert paper.worksheet(Set(0, "models"), "en").count('role="img"') >= 4


def test_many_weights_keep_a_scene_small_and_a_costly_run_has_no_ridge_sweep():
    e = opened("data=flats&standardise=1&degree=6&steps=20")
    assert len(jobs.picture(e, jobs.NO_SERVER, set(), False)[0]) < 400_000
    assert not opened("data=flats&standardise=1&degree=6&steps=2000&rate=0.01").scene().sliders[1].sweeps["ball"]
    assert "at most" in str(Regression(link_from("data=flats&degree=6&steps=20000&rate=1")).check()["steps"].error)


@pytest.mark.parametrize(
    ("path", "query", "refused"),
    [
        ("regression", "model=logistic", ""),
        ("regression", "model=logistic&data=flats", "data"),
        ("regression", "data=1,2;3,4&names=a;b;c&labels=x&holdout=0.5", "holdout labels names"),
        ("logistic_valley", "names=a;b;c", "names"),
        ("network", "data=1,2;3,4&names=a;b;c", "data"),
    ],
)
def test_a_link_at_odds_with_itself_names_the_fault_and_can_then_be_changed(path, query, refused):
    choices = Choices(LESSONS[path])
    choices.open(link_from(f"{query}&steps=5"))
    assert sorted(choices.problems) == refused.split()
    choices.change({"steps": "7"})
    assert choices.link["steps"] == "7"
