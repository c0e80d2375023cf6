"""The worker processes: answers, limits, and what happens when a process dies."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
from samples import ROOT

import gd_core as gd
from gd_ui.app import workers
from gd_ui.text.i18n import _, language

ALLOWANCE = workers.Allowance(seconds=30, megabytes=300, cache_share=1)


@pytest.fixture(scope="module")
def started():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "workers", {})
        workers.start(ALLOWANCE, ALLOWANCE)
        yield workers.workers
        for worker in workers.workers.values():
            worker.pool.shutdown(kill_workers=True)


def greeting():
    return _("English")


def loaded():
    return set(sys.modules)


def refuse():
    raise gd.DataError("“{cell}” is not a number.", cell="{oops}")


def wait_for_file(path):
    while not path.exists():
        time.sleep(0.01)
    return "heavy"


def misbehave(how, diary):
    with diary.open("a") as file:
        file.write("tried\n")
    hoard = []
    while how != "die":
        hoard += [b"x" * 5_000_000] if how == "hoard" else []
        time.sleep(0.002 if how == "hoard" else 0)
    os._exit(1)


def test_without_workers_a_job_runs_in_place(monkeypatch):
    monkeypatch.setattr(workers, "workers", {})
    assert workers.run(os.getpid, heavy=True) == os.getpid()


def test_each_of_a_class_gets_their_own_answer_in_their_own_language(started):
    def ask(number):
        language.set(("en", "zh")[number % 2])
        return workers.run(pow, number, 2, heavy=number % 3 == 0), workers.run(greeting, heavy=False)

    with ThreadPoolExecutor(40) as threads:
        assert list(threads.map(ask, range(40))) == [(n * n, ("English", "中文")[n % 2]) for n in range(40)]


def test_a_worker_is_ready_with_the_jobs_and_without_streamlit_or_sympy(started):
    modules = workers.run(loaded, heavy=False)
    assert "gd_ui.app.jobs" in modules
    assert not modules & {"streamlit", "sympy"}


def test_an_error_comes_back_as_itself_and_the_worker_lives_on(started):
    pid = workers.run(os.getpid, heavy=False)
    with pytest.raises(gd.DataError) as refusal:
        workers.run(refuse, heavy=False)
    assert refusal.value.values == {"cell": "{oops}"}
    with pytest.raises(TypeError, match="has no len"):
        workers.run(len, 3, heavy=False)
    with pytest.raises(gd.InputError, match="more than 300 MB"):
        workers.run(bytearray, 2**60, heavy=False)
    assert workers.run(os.getpid, heavy=False) == pid != os.getpid()


def test_light_jobs_are_done_while_a_heavy_one_runs(started, tmp_path):
    with ThreadPoolExecutor() as threads:
        heavy = threads.submit(workers.run, wait_for_file, tmp_path / "go", heavy=True)
        assert workers.run(abs, -1, heavy=False) == 1
        assert not heavy.done()
        (tmp_path / "go").touch()
    assert heavy.result() == "heavy"


@pytest.mark.parametrize(("how", "why"), [("spin", "than 0.1 seconds"), ("hoard", "than 300 MB"), ("die", "stopped")])
def test_a_job_past_its_limit_is_tried_once_and_those_behind_it_are_answered(started, tmp_path, how, why):
    workers.run(loaded, heavy=True)
    diary, worker = tmp_path / "diary", started[True]
    worker.allowance = replace(ALLOWANCE, seconds=0.1 if how == "spin" else 30)
    with ThreadPoolExecutor() as threads:
        culprit = threads.submit(workers.run, misbehave, how, diary, heavy=True)
        wait_for_file(diary)
        behind = [threads.submit(workers.run, abs, -n, heavy=True) for n in range(3)]
    started[True].allowance = ALLOWANCE
    with pytest.raises(gd.InputError, match=why):
        culprit.result()
    assert [each.result() for each in behind] == [0, 1, 2]
    assert diary.read_text() == "tried\n"


def test_a_worker_that_was_killed_while_idle_is_replaced(started):
    first = psutil.Process(workers.run(os.getpid, heavy=False))
    first.kill()
    while first.is_running():
        time.sleep(0.01)
    assert workers.run(os.getpid, heavy=False) != first.pid


def test_a_worker_runs_no_page_again_and_does_not_outlive_a_killed_server(tmp_path):
    page = tmp_path / "page.py"
    page.write_text(
        "from gd_ui.app.workers import *\n"
        "print('page')\n"
        "worker = Worker(Allowance(30, 300, 1))\n"
        "print(worker.pid.result(), flush=True)\n"
        "input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, page], env=os.environ | {"PYTHONPATH": str(ROOT)}, **pipes) as server:
        assert server.stdout.readline().strip() == b"page"
        assert psutil.pid_exists(int(server.stdout.readline()))
        server.kill()
        assert server.communicate(timeout=30)[0] == b""  # every process shares this pipe, which ends when all have


def test_importing_changes_nothing():
    code = (
        "import gc, os, psutil, streamlit\n"
        "state = lambda: (gc.get_threshold(), dict(os.environ), psutil.Process().children())\n"
        "before = state()\n"
        "import gd_ui.app.startup, gd_ui.app.jobs\n"
        "assert state() == before"
    )
    subprocess.check_call([sys.executable, "-c", code], cwd=ROOT)
