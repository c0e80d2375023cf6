"""Instructors keep links for years. A sample here may be added to, but never changed."""

from unittest.mock import Mock
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_ui import address
from gd_ui.address import AddressBar
from gd_ui.lessons import LESSONS
from gd_ui.player.projector import Projector
from gd_ui.settings.values import link_from
from gd_ui.scenes import crowd, race, rates, valley
from gd_ui.visit import Visit


def opened(url):
    path, _, query = url.partition("?")
    return LESSONS[path].read(address.received(dict(parse_qsl(query))))


def ends(url):
    e = opened(url)
    assert not e.problems
    if url.startswith("descent"):
        return gd.descend(e.f, e.start, e.rate, e.steps, e.trial.plan.tolerance, schedule=e.redo).points[-1].tolist()
    views = {"curves": rates.four_curves, "schedules": rates.schedules}
    scenes = {"local_minima": crowd.many_starts, "logistic_valley": valley.valley, "surfaces": race.surface}
    scene = scenes.get(url.partition("?")[0], views[e.view])(e)
    return [x for run in Projector(scene, draft=True).runs().values() for x in run.points[-1].tolist()]


SAMPLES = {
    "descent?f=x^2&start=10&rate=0.2&steps=10": [0.06046618],
    "descent?start=10&rate=0.01": [5.454843],
    "descent?f=x^4-3x^3%2B2&start=6&rate=0.01&steps=5000&tolerance=1e-5": [2.249965],
    "descent?f=%CE%B8^2&start=1&rate=1&steps=5&redo=2,0.1": [0.512],
    "learning_rate?start=10&rate_a=0.003&rate_b=0.01&rate_c=0.4&rate_d=1.01&redo_c=45,0.01": [
        6.362088,
        1.101878,
        -2.026093,
        710.3174,
    ],
    "learning_rate?view=schedules&start=10&rate=0.01&steps=20&schedule=step": [5.346512, 6.345244],
    "learning_rate?view=schedules&start=10&rate=0.01&steps=20&schedule=exponential": [5.346512, 6.811885],
    "learning_rate?view=schedules&start=10&rate=0.01&steps=20&schedule=fractional:0.5": [5.346512, 8.5882],
    "learning_rate?view=schedules&start=10&rate=0.01&steps=20&schedule=cosine": [5.346512, 7.21636],
    "learning_rate?view=schedules&start=10&rate=0.01&steps=20&schedule=bold": [5.346512, 3.139513],
    "local_minima?starts=-2;2&rate=0.001": [-1.601475, 1.538294],
    "local_minima?count=2&spread=random&seed=7&rate=0.001&window=-2,2": [-1.537579, 1.231203],
    "local_minima?f=x^2%2By^2&count=2&rate=0.01&window=-2,2,-1,1": [-0.2975531, -0.1136552, 0.2975531, 0.2541407],
    "logistic_valley?rate=0.1": [-5.538567, 1.382614],
    "logistic_valley?data=1,2;2,3.5;4,9&model=linear&standardise=1&start=1,1&rate=0.1&steps=9": [3.348221, 2.215613],
    "logistic_valley?rate=0.1&steps=50&batch=2&seed=3": [-0.6583705, 0.1291396],
    "surfaces?start=-5,-2&rate=0.01&optimizer=adam": [-4.410069, -1.426963],
    "surfaces?start=-5,-2&rate=0.01&optimizer=momentum&momentum=0.5&rate_momentum=0.02": [-0.02166011, -9.055514e-07],
}


@pytest.mark.parametrize("url", SAMPLES)
def test_a_kept_link_gives_the_same_run(url):
    assert ends(url) == pytest.approx(SAMPLES[url], rel=1e-5, abs=1e-12)


@pytest.mark.parametrize("url", [*SAMPLES, "descent?f=x+sin+x", "local_minima?f=cos(x)y^2", "learning_rate?f=|x|"])
def test_the_address_that_we_write_reads_back_the_same(url):
    link = opened(url).link
    assert opened(f"{url.partition('?')[0]}?{urlencode(address.written(link))}").link == link


@pytest.mark.parametrize(
    ("query", "formula"),
    [
        ("x^2+y^2", "x^2+y^2"),
        ("(x+1)^2+sinx+3", "(x+1)^2+sinx+3"),
        ("sin%20x", "sin x"),
        ("2%20x%20%2B%201", "2 x + 1"),
    ],
)
def test_a_plus_typed_into_a_link_is_a_plus(query, formula):
    assert opened(f"descent?f={query}").link["f"] == formula


def test_a_product_written_with_a_space_stays_a_product():
    query = urlencode(address.written({"f": "x y"}))
    assert opened(f"surfaces?{query}").f.value([2, 5]) == 10
    assert opened(f"surfaces?{query}").link["f"] == "x y"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("rate=-1", "above 0"),
        ("steps=1e9", "from 1 to"),
        ("steps=2.5", "whole"),
        ("start=1,2", "One number"),
        ("window=3,1", "lower"),
    ],
)
def test_a_damaged_value_is_named_and_the_rest_opens(damage, cause):
    e = opened(f"descent?f=x^4&tolerance=0.5&{damage}")
    ((name, (_, error)),) = e.problems.items()
    assert name == damage.partition("=")[0]
    assert cause in str(error)
    assert (e.f.text, e.tolerance) == ("x^4", 0.5)


@given(data=st.data(), lesson=st.sampled_from(list(LESSONS.values())))
def test_no_link_raises(data, lesson):
    texts = st.text("0123456789.,;-e:xy^ nan", max_size=8) | st.text(max_size=5)
    link = data.draw(st.dictionaries(st.sampled_from(lesson.settings), texts, max_size=4))
    e = lesson.read(link)
    assert e.problems.keys() <= link.keys()
    assert not lesson.read(e.link).problems


def visiting(path):
    visit = Visit(bar=AddressBar(path))
    visit.read(LESSONS[path], link_from(LESSONS[path].opening), {})
    return visit


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        ("descent", {"f": "x^2 +"}),
        ("descent", {"f": ""}),
        ("descent", {"rate": "0"}),
        ("local_minima", {"count": "200"}),
    ],
)
def test_a_refused_change_keeps_the_experiment_and_the_text(path, changes):
    visit = visiting(path)
    before = dict(visit.links[path])
    visit.change(changes)
    assert visit.links[path] == before
    assert {name: text for name, (text, _) in visit.problems.items()} == changes


def test_refused_text_outlasts_other_changes():
    visit = visiting("local_minima")
    visit.change({"starts": "1; 2; o.5"})
    visit.change({"rate": "0.03"})
    assert visit.problems["starts"][0] == "1; 2; o.5"


@pytest.mark.parametrize(
    "url",
    [
        "descent?f=e^(100x)",
        "descent?f=e^(x^2)&start=20",
        "descent?start=1e100",
        "local_minima?starts=;",
        "logistic_valley?data=1e-300,0;2e-300,1",
    ],
)
def test_what_is_found_for_an_extreme_link_can_be_read_again(url):
    assert not LESSONS[url.partition("?")[0]].read(opened(url).link).problems


def test_a_new_formula_gets_its_own_window_start_and_rate():
    visit = visiting("descent")
    visit.change({"f": "1000(x-500)^2"})
    e = LESSONS["descent"].read(visit.links["descent"])
    assert e.window[0][0] < 500 < e.start[0] < e.window[0][1] < 600
    assert gd.descend(e.f, e.start, e.rate, e.steps).outcome == "converged"


def test_an_edit_that_arrives_twice_or_late_is_ignored():
    visit = visiting("descent")
    visit.hear({"serial": 2, "changes": {"rate": "0.3"}})
    visit.hear({"serial": 1, "changes": {"rate": "0.9"}})
    assert visit.links["descent"]["rate"] == "0.3"


def test_an_address_that_a_stopped_rerun_did_not_write_is_written_by_the_next(monkeypatch):
    bar, visitor = Mock(), Visit()
    monkeypatch.setattr("streamlit.query_params", bar)
    bar.from_dict.side_effect = [InterruptedError, None]
    with pytest.raises(InterruptedError):
        visitor.publish({"rate": "0.4"})
    visitor.publish({"rate": "0.4"})
    assert bar.from_dict.call_count == 2
