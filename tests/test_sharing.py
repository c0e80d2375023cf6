"""One server for a class: the caches and the helper processes."""

import gc
import pickle
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from samples import ROOT
from students import heaviest_table
from test_links import opened

import gd_core as gd
from gd_ui import backstage, engine, memory, uploads
from gd_ui.text.i18n import language
from gd_ui.lessons import LESSONS
from gd_ui.settings.values import link_from
from gd_ui.scenes import ball, crowd, race, rates, valley
from gd_ui.show import Exchange, Show
from gd_ui.uploads import Upload


def test_bulky_runs_stay_within_their_shelf_and_push_out_nothing_else():
    f = survey.parse("x^2")
    small = Sweep(f, (((1,),),), (0.1, 0.2), gd.runs.Plan(50))
    batch = sweeps.run(small)
    for start in range(16):
        sweeps.run(Sweep(f, (((start,),),), tuple(np.linspace(0.1, 0.9, 600)), gd.runs.Plan(999)))
    shelf = memory.cached_large.entries
    held = sum(batch.runs.points.nbytes + batch.runs.losses.nbytes for _size, batch in shelf.values())
    assert 0.5 * shelf.maxsize < held <= shelf.maxsize
    assert survey.parse("x^2") is f
    assert sweeps.run(small) is batch


def test_a_remembered_result_does_not_keep_its_formula_alive():
    f = gd.parse("x^2 + 12345")
    found, alive = survey.minima(f, ((-1, 1),)), weakref.ref(f)
    del f
    gc.collect()
    assert alive() is None
    assert survey.minima(gd.parse("x^2 + 12345"), ((-1, 1),)) is found


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(backstage, "helpers", {})
    monkeypatch.setattr(backstage, "role", backstage.role)
    yield backstage.start
    for helper in backstage.helpers.values():
        helper.process.stdin.close()


SHOWS = [
    ("descent?f=x^4-3x^3+2&start=1/3&tolerance=1e-5&challenge=1", ball.one_ball, None),
    ("learning_rate?f=cosh(x)&rate_c=1.9&redo_c=5,0.1", rates.four_curves, rates.lacking),
    ("local_minima?f=x^2/10+sin(2x)&count=10&spread=random", crowd.many_starts, None),
    ("logistic_valley?data=1,0;2,1;3,0;4.1,1&batch=2&steps=50", valley.valley, valley.comparison),
    ("surfaces?f=x^2+3y^2&race=1&rate_adam=0.3&momentum=0.5", race.surface, None),
    ("descent?f=x^4-3x^3+2&steps=20000", ball.one_ball, None),
]


def test_the_helpers_answer_a_whole_class_as_this_process_would(start):
    def answers(link, build, remark, reading):
        language.set(reading)
        show = Show(link.partition("?")[0], opened(link), build, remark)
        return show.message(Exchange(), set(), draft=False), show.csv(), show.script()

    asked = [(*each, reading) for each in SHOWS for reading in ("en", "zh")]
    with ThreadPoolExecutor(len(asked)) as threads:
        here = list(threads.map(answers, *zip(*asked, strict=True)))
        start()
        there = list(threads.map(answers, *zip(*asked, strict=True)))
    assert there == here
    assert here[0] != here[1]


def test_an_experiment_takes_its_table_along_only_if_it_uses_it():
    upload = gd.Dataset(np.arange(1000.0), np.arange(1000.0) % 2)
    with_table, without = (LESSONS["logistic_valley"].read(link, upload=upload) for link in ({"data": "file"}, {}))
    assert pickle.loads(pickle.dumps(with_table)).trial == with_table.trial
    assert pickle.loads(pickle.dumps(without)).upload is None


LONG_FORMULA = "+".join(f"sin({k}x)tanh(y+{k})" for k in range(1, 30))


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lesson_opens_on_a_light_experiment(lesson):
    assert not lesson.read(link_from(lesson.opening)).heavy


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


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_light_jobs_are_done_while_heavy_ones_wait(start):
    table = "x,y\n" + "".join(f"{i},{i % 2}\n" for i in range(1000))
    start()
    busy = psutil.Process(backstage.helper(heavy=True).process.pid)
    busy.suspend()
    with ThreadPoolExecutor() as threads:
        heavy = [threads.submit(opened, f"surfaces?f={LONG_FORMULA}"), threads.submit(Upload(table).read)]
        try:
            light = threads.submit(lambda: Show("descent", opened("descent?f=x^4"), ball.one_ball).script()).result(60)
            assert len(backstage.helpers[True].waiting) == len(heavy)
        finally:
            busy.resume()
    assert "import numpy" in light
    assert heavy[0].result().link["f"] == LONG_FORMULA
    assert heavy[1].result().rows == 1000


def test_a_refused_table_comes_back_from_a_helper_with_its_cause_and_its_columns(start):
    start()
    reading = Upload(b"hours,passed\n1,0\n{oops},1\n3,1\n4,0").read()
    assert reading.columns == ("hours", "passed")
    assert str(reading.error) == "Row 3, column “hours”: “{oops}” is not a number."
    assert reading.error.values["cell"] == "{oops}"


def test_the_widest_table_is_read_once_for_all_choices_of_columns(monkeypatch):
    upload = Upload(heaviest_table(1, more_columns=63))
    first = upload.read()
    monkeypatch.setattr(uploads, "read_table", None)
    assert upload.read(("y", "x")).data.y.tolist() == first.data.x.tolist()
    assert max(size for size, _value in memory.cached_large.entries.values()) < 25e6  # the heavy helper has 32 MB


def test_a_formula_travels_as_code_and_needs_no_sympy():
    code = (
        "import pickle, sys, gd_ui.show; e = pickle.load(sys.stdin.buffer); "
        "print(e.f.gradient([2.0])[0], e.steps, 'sympy' in sys.modules)"
    )
    sent = pickle.dumps(opened("descent?f=x^3+1/x&steps=7"))
    assert subprocess.check_output([sys.executable, "-c", code], input=sent, cwd=ROOT).split() == [
        b"11.75",
        b"7",
        b"False",
    ]


def test_a_killed_helper_is_replaced_and_its_jobs_are_done(start):
    show = Show("descent", opened("descent"), ball.one_ball)
    script = show.script()
    start()
    first = backstage.helper(heavy=False)
    with ThreadPoolExecutor() as threads:
        scripts = [threads.submit(show.script) for _ in range(3)]  # the helper is still loading
        first.process.kill()
    assert [each.result() for each in scripts] == [script] * 3
    assert backstage.helpers[False] is not first


def test_a_job_that_fails_says_why_and_the_helper_lives_on(start):
    start()
    e, first = opened("descent"), backstage.helper(heavy=False)
    with pytest.raises(RuntimeError, match="has no len"):
        Show("descent", e, len).script()
    assert "import numpy" in Show("descent", e, ball.one_ball).script()
    assert backstage.helpers[False] is first


def test_a_helper_does_not_outlive_a_killed_server():
    code = "from gd_ui import backstage; print(backstage.helper(heavy=True).process.pid, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as server:
        assert psutil.pid_exists(int(server.stdout.readline()))
        server.kill()
        assert server.communicate(timeout=30)[1] == b""  # the helper shares this pipe, which ends when both have
