"""One server for a class: the caches, the queue and the helper process."""

import gc
import pickle
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore, Thread

import numpy as np
import psutil
import pytest
from samples import ROOT
from test_links import opened

import gd_core as gd
from gd_ui import backstage, engine, memory, turns
from gd_ui.i18n import language
from gd_ui.lessons import LESSONS
from gd_ui.scenes import ball, crowd, race, rates, valley
from gd_ui.show import Show
from gd_ui.turns import ABREAST, give_way, turn


def test_bulky_runs_stay_within_their_shelf_and_push_out_nothing_else():
    f = engine.parse("x^2")
    for start in range(16):
        engine.run(engine.Sweep(f, (((start,),),), tuple(np.linspace(0.1, 0.9, 600)), gd.runs.Plan(999)))
    shelf = memory.remember_runs.entries
    held = sum(batch.runs.points.nbytes + batch.runs.losses.nbytes for _size, batch in shelf.values())
    assert 0.5 * shelf.maxsize < held <= shelf.maxsize
    assert engine.parse("x^2") is f


def test_a_heavy_request_is_overtaken_but_only_by_a_few_at_once():
    entered, finish = Semaphore(0), Event()

    def heavy():
        with turn():
            entered.release()
            finish.wait(30)

    threads = [Thread(target=heavy) for _ in range(ABREAST + 1)]
    for thread in threads:
        thread.start()
    began = [entered.acquire(timeout=10) for _ in range(ABREAST)]
    one_more = entered.acquire(timeout=0.5)
    finish.set()
    assert all(began)
    assert not one_more
    assert entered.acquire(timeout=10)


def test_heavy_jobs_rest_while_a_light_one_works(monkeypatch):
    for name, seconds in {"STINT": -1, "PATIENCE": 30, "REST": 30}.items():
        monkeypatch.setattr(turns, name, seconds)
    working, light_has_begun, light_is_done, seen = Semaphore(0), Event(), Event(), []

    def heavy():
        with turn():
            give_way()
            working.release()
            light_has_begun.wait(30)
            give_way()
            seen.append(light_is_done.is_set())

    with ThreadPoolExecutor() as threads:
        for _ in range(ABREAST + 1):
            threads.submit(heavy)
            assert working.acquire(timeout=10)
        with turn():
            light_has_begun.set()
            light_is_done.wait(0.3)
            light_is_done.set()
    assert seen == [True] * (ABREAST + 1)


def test_a_remembered_result_does_not_keep_its_formula_alive():
    f = gd.parse("x^2 + 12345")
    found, alive = engine.minima(f, ((-1, 1),)), weakref.ref(f)
    del f
    gc.collect()
    assert alive() is None
    assert engine.minima(gd.parse("x^2 + 12345"), ((-1, 1),)) is found


@pytest.fixture
def helper(monkeypatch):
    monkeypatch.setattr(backstage, "helper", None)
    yield backstage.start
    backstage.helper.process.stdin.close()


SHOWS = [
    ("descent?f=x^4-3x^3+2&start=1/3&tolerance=1e-5&challenge=1", ball.one_ball, None),
    ("learning_rate?f=cosh(x)&rate_c=1.9&redo_c=5,0.1", rates.four_curves, rates.lacking),
    ("local_minima?f=x^2/10+sin(2x)&count=10&spread=random", crowd.many_starts, None),
    ("logistic_valley?data=1,0;2,1;3,0;4.1,1&batch=2&steps=50", valley.valley, valley.comparison),
    ("surfaces?f=x^2+3y^2&race=1&rate_adam=0.3&momentum=0.5", race.surface, None),
]


def test_the_helper_answers_a_whole_class_as_this_process_would(helper):
    def answers(link, build, remark, reading):
        language.set(reading)
        show = Show(link.partition("?")[0], opened(link), build, remark)
        return show.message({}, set(), draft=False), show.csv(), show.script()

    asked = [(*each, reading) for each in SHOWS for reading in ("en", "zh")]
    with ThreadPoolExecutor(len(asked)) as threads:
        here = list(threads.map(answers, *zip(*asked, strict=True)))
        helper()
        there = list(threads.map(answers, *zip(*asked, strict=True)))
    assert there == here
    assert here[0] != here[1]


def test_an_experiment_takes_its_table_along_only_if_it_uses_it():
    upload = gd.Dataset(np.arange(1000.0), np.arange(1000.0) % 2)
    with_table, without = (LESSONS["logistic_valley"].read(link, upload=upload) for link in ({"data": "file"}, {}))
    assert pickle.loads(pickle.dumps(with_table)).trial == with_table.trial
    assert pickle.loads(pickle.dumps(without)).upload is None


def test_a_killed_helper_is_replaced_and_its_jobs_are_done(helper):
    show = Show("descent", opened("descent"), ball.one_ball)
    script, first = show.script(), helper()
    with ThreadPoolExecutor() as threads:
        scripts = [threads.submit(show.script) for _ in range(3)]  # the helper is still loading
        first.process.kill()
    assert [each.result() for each in scripts] == [script] * 3
    assert backstage.helper is not first


def test_a_job_that_fails_says_why_and_the_helper_lives_on(helper):
    e, first = opened("descent"), helper()
    with pytest.raises(RuntimeError, match="has no len"):
        Show("descent", e, len).script()
    assert "import numpy" in Show("descent", e, ball.one_ball).script()
    assert backstage.helper is first


def test_the_helper_does_not_outlive_a_killed_server():
    code = "from gd_ui import backstage; print(backstage.start().process.pid, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as server:
        assert psutil.pid_exists(int(server.stdout.readline()))
        server.kill()
        assert server.communicate(timeout=30)[1] == b""  # the helper shares this pipe, which ends when both have
