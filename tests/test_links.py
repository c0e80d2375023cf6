"""Instructors keep links for years. A sample here may be added to, but never changed."""

from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_ui.compute import sweeps
from gd_ui.lessons import LESSONS
from gd_ui.settings import links


def opened(url):
    path, _, query = url.partition("?")
    e = LESSONS[path](links.received(query)[0])
    e.check()
    return e


def ends(url):
    e = opened(url)
    assert not e.problems
    runs = [run for runner in e.scene().runners for run in sweeps.run(runner.trial.alone())]
    return [x for run in runs for x in run.points[-1].tolist()]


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
    assert opened(f"{url.partition('?')[0]}?{urlencode(links.written(link))}").link == link


@pytest.mark.parametrize(
    ("query", "formula"),
    [
        ("x^2+y^2", "x^2+y^2"),
        ("(x+1)^2+sinx+3", "(x+1)^2+sinx+3"),
        ("sin%20x", "sin x"),
        ("2%20x%20%2B%201", "2 x + 1"),
        ("x%20ln%20x", "x ln x"),
        ("x%20ln%20x+1", "x ln x+1"),
    ],
)
def test_a_plus_in_a_link_is_a_plus_and_a_space_is_a_space(query, formula):
    assert opened(f"descent?f={query}").link["f"] == formula


def test_a_product_written_with_a_space_stays_a_product():
    query = urlencode(links.written({"f": "x y"}))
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
    ((name, problem),) = e.problems.items()
    assert name == damage.partition("=")[0]
    assert cause in str(problem.error)
    assert (e.f.text, e.tolerance) == ("x^4", 0.5)


@given(data=st.data(), lesson=st.sampled_from(list(LESSONS.values())))
def test_no_link_raises(data, lesson):
    texts = st.text("0123456789.,;-e:xy^ nan", max_size=8) | st.text(max_size=5)
    link = data.draw(st.dictionaries(st.sampled_from(list(lesson.settings)), texts, max_size=4))
    e = lesson(link)
    assert e.check().keys() <= link.keys()
    assert not lesson(e.link).check()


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
    assert not LESSONS[url.partition("?")[0]](opened(url).link).check()


def test_a_guessed_plus_is_owned_up_to():
    guessed = {query: links.received(query)[1] for query in ("f=x+y", "f=x%2By", "f=x%20y", "f=sin+x", "rate=1")}
    assert [query for query in guessed if guessed[query]] == ["f=x+y"]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_example_is_a_sound_link_with_a_note(lesson):
    for example in lesson.examples:
        assert example.link.keys() <= lesson.settings.keys()
        assert not lesson(example.link).check()
        assert example.note.endswith(".")
