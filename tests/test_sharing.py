"""One server for a class: the caches, and what travels to a worker."""

import gc
import pickle
import subprocess
import sys
import weakref
from functools import partial

import numpy as np
import pytest
from samples import ROOT
from test_links import opened

import gd_core as gd
from gd_ui.app import component, course_page, workers
from gd_ui.app.visit import Visit
from gd_ui.compute import survey, sweeps
from gd_ui.compute.cache import Cache
from gd_ui.lessons import LESSONS
from gd_ui.settings.values import link_from
from gd_ui.text.i18n import language


def test_a_cache_keeps_the_latest_results_that_fit():
    made = []

    @Cache(1)
    def block(number):
        made.append(number)
        return np.zeros(300_000, np.uint8)

    for number in (1, 2, 3, 1, 4, 1, 3, 2):
        block(number)
    assert made == [1, 2, 3, 4, 2]


def test_a_result_too_large_for_its_cache_is_kept_until_the_next():
    made = []

    @Cache(1)
    def block(number):
        made.append(number)
        return np.zeros(2_000_000, np.uint8)

    for number in (1, 1, 1, 2, 2, 1):
        block(number)
    assert made == [1, 2, 1]


@pytest.mark.parametrize("share", [0.3, 0.6, 0.7, 1 / 12])
def test_results_of_any_size_can_follow_each_other(share):
    cache = Cache(0.01)
    cache.share = share
    block = cache(lambda size: np.zeros(size, np.uint8))
    for size in np.random.RandomState(0).geometric(1 / 2000, 2000).tolist():
        assert len(block(size)) == size


def test_large_runs_push_out_no_small_ones():
    f = survey.parse("x^2")
    small = sweeps.Sweep(partial(gd.descend_many, f, steps=50), (((1,),),), (0.1, 0.2))
    batch = sweeps.run(small)
    for start in range(6):
        sweeps.run(
            sweeps.Sweep(partial(gd.descend_many, f, steps=999), (((start,),),), tuple(np.linspace(0.1, 0.9, 600)))
        )
    assert sweeps.run(small) is batch


def test_a_remembered_result_does_not_keep_its_formula_alive():
    f = gd.parse("x^2 + 12345")
    found, alive = survey.minima(f, ((-1, 1),)), weakref.ref(f)
    del f
    gc.collect()
    assert alive() is None
    assert survey.minima(gd.parse("x^2 + 12345"), ((-1, 1),)) is found


def test_an_experiment_takes_its_table_along_only_if_it_uses_it():
    table = gd.Dataset(np.arange(1000.0), np.arange(1000.0) % 2)
    with_table, without = (LESSONS["logistic_valley"](link, table) for link in ({"data": "file"}, {}))
    assert pickle.loads(pickle.dumps(with_table)).trial.key == with_table.trial.key
    assert pickle.loads(pickle.dumps(without)).table is None


LONG_FORMULA = "+".join(f"sin({k}x)tanh(y+{k})" for k in range(1, 30))


@pytest.mark.parametrize("lesson", list(LESSONS.values())[:5], ids=list(LESSONS)[:5])
def test_a_lesson_opens_on_a_light_experiment(lesson):
    assert not lesson(link_from(lesson.opening)).heavy


@pytest.mark.parametrize(
    "link",
    [
        f"surfaces?f={LONG_FORMULA}",
        "descent?steps=50000",
        "surfaces?race=1&steps=3000",
        "logistic_valley?steps=22000",
        "local_minima?f=x^2y^2",
        "local_minima?count=200",
        "local_minima?steps=5000",
    ],
)
def test_a_costly_loss_a_long_run_or_a_large_crowd_is_heavy(link):
    assert opened(link).heavy


def test_a_formula_travels_as_code_and_needs_no_sympy():
    code = (
        "import pickle, sys, gd_ui.app.jobs; e = pickle.load(sys.stdin.buffer); "
        "print(e.f.gradient([2.0])[0], e.steps, 'sympy' in sys.modules)"
    )
    sent = pickle.dumps(opened("descent?f=x^3+1/x&steps=7"))
    assert subprocess.check_output([sys.executable, "-c", code], input=sent, cwd=ROOT).split() == [
        b"11.75",
        b"7",
        b"False",
    ]


def test_a_change_of_language_during_a_run_spoils_no_course_page_for_the_class(monkeypatch):
    visit, sent = Visit(language="en"), []

    def switch_meanwhile(job, *args, heavy):
        visit.language = "zh"
        return job(*args)

    monkeypatch.setattr(workers, "run", switch_meanwhile)
    monkeypatch.setattr(component, "mount", lambda message, *_, **__: sent.append(message))
    course_page.course_page(visit)
    chinese = language.set("zh")
    course_page.course_page(visit)
    language.reset(chinese)
    assert [b'"language":"zh"' in message for message in sent] == [False, True]
    assert b"All chapters" not in sent[1]
