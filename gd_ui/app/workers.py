"""Two worker processes, which compute while the server's own process attends to the class.

One Python process uses one core, and Streamlit alone takes half of the time of each change. One worker does the
light jobs and the other the heavy ones, so that a light job never waits for a heavy one. They are loky's, because
the standard library's pools would run the current page again as `__main__`.
"""

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from multiprocessing import Pipe, connection
from threading import Lock, Thread
from typing import Any, cast

import psutil
from loky import ProcessPoolExecutor

import gd_core as gd
from gd_ui.compute import cache
from gd_ui.text.i18n import N_, language

TOO_SLOW = N_("This takes more than {seconds} seconds to compute, so it was stopped. Try fewer steps or less data.")
TOO_LARGE = N_("This needs more than {megabytes} MB of memory, so it was stopped. Try fewer steps or less data.")
CUT_SHORT = N_("The server stopped computing this, perhaps for lack of memory. Try fewer steps or less data.")


@dataclass(frozen=True)
class Allowance:
    """What a worker may use."""

    seconds: float  # of processor time for one job, so that a busy machine refuses no more than an idle one
    megabytes: float  # for the whole process
    cache_share: float
    niceness: int = 0


class Worker:
    """A process that does its jobs in order. Each caller watches its own job, from the time the one before is done."""

    def __init__(self, allowance: Allowance) -> None:
        self.allowance, self.lock = allowance, Lock()
        self.stopped = Future[None]()  # done once a job has gone past its limit
        far_end, self.lifeline = Pipe()  # nothing is sent: each end learns from its closing that the other has gone
        self.pool = ProcessPoolExecutor(
            max_workers=1,
            initializer=_end_with_server,
            initargs=(far_end,),
            env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},  # memory is watched here, so loky must not swap the process
        )
        self.pid: Future[int] = self.pool.submit(_prepare, allowance)
        self.latest: Future[Any] = self.pid
        far_end.close()

    def do(self, job: bytes) -> bytes:
        """Raises BrokenExecutor if the process went through no fault of this job."""
        with self.lock:
            if connection.wait([self.lifeline], 0):
                raise BrokenExecutor
            before, answer = self.latest, self.pool.submit(_answer, job)
            self.latest = answer
        wait([before, self.stopped], return_when=FIRST_COMPLETED)
        if self.stopped.done() or isinstance(before.exception(), BrokenExecutor):
            raise BrokenExecutor
        with suppress(psutil.NoSuchProcess):
            self._watch(answer)
        if isinstance(answer.exception(), BrokenExecutor) and not self.stopped.done():
            raise gd.InputError(CUT_SHORT)
        if isinstance(answer.exception(), MemoryError):
            raise gd.InputError(TOO_LARGE, megabytes=self.allowance.megabytes)
        return cast(bytes, answer.result())

    def _watch(self, answer: Future[bytes]) -> None:
        if wait([answer], 0.05).done:  # as nearly all are
            return
        seconds, megabytes = self.allowance.seconds, self.allowance.megabytes
        process = psutil.Process(self.pid.result())
        spent_before = sum(process.cpu_times()[:2])
        deadline = time.monotonic() + 20 * seconds  # for a job that hangs without computing
        while not wait([answer], 0.02).done:
            if process.memory_info().rss > megabytes * 1e6:
                error = gd.InputError(TOO_LARGE, megabytes=megabytes)
            elif sum(process.cpu_times()[:2]) - spent_before > seconds or time.monotonic() > deadline:
                error = gd.InputError(TOO_SLOW, seconds=seconds)
            else:
                continue
            self.stopped.set_result(None)
            process.kill()
            raise error


workers: dict[bool, Worker] = {}  # by whether their jobs are heavy
_replacing = Lock()


def start(light: Allowance, heavy: Allowance) -> None:
    workers.update({False: Worker(light), True: Worker(heavy)})


def run[T](job: Callable[..., T], *args: object, heavy: bool) -> T:
    """`job(*args)`, computed by a worker in the reader's language, or here if none was started. All must pickle."""
    if not workers:
        return job(*args)
    packed = pickle.dumps((language.get(), job, args))
    for _attempt in range(20):  # each is lost only to another job that went past its limit
        worker = workers[heavy]
        try:
            return cast(T, pickle.loads(worker.do(packed)))
        except BrokenExecutor:
            with _replacing:
                if workers[heavy] is worker:
                    workers[heavy] = Worker(worker.allowance)
    raise gd.InputError(CUT_SHORT)


# The rest runs in a worker.


def _end_with_server(lifeline: connection.Connection) -> None:
    def follow() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    Thread(target=follow, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server


def _prepare(allowance: Allowance) -> int:
    cache.resize(allowance.cache_share)
    import_module("gd_ui.app.jobs")
    if sys.platform != "win32":
        os.nice(allowance.niceness)
    return os.getpid()


def _answer(packed: bytes) -> bytes:
    reading, job, args = pickle.loads(packed)
    language.set(reading)
    return pickle.dumps(job(*args))
