"""One server for a class: the caches and the queue."""

from threading import Event, Semaphore, Thread

import numpy as np

import gd_core as gd
from gd_ui import engine, memory
from gd_ui.turns import ABREAST, turn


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
