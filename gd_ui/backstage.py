"""A second process, which computes the pictures while the server's own attends to the class.

One Python process uses one core, and Streamlit alone takes half of the time of each change. The standard process
pools do not suit: they would run the current page again as `__main__`, and let one heavy job hold up all others.
"""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import wraps
from subprocess import PIPE, Popen
from threading import Lock, Thread
from typing import IO, Any, ParamSpec, TypeVar, cast

from gd_ui.i18n import language
from gd_ui.turns import turn

P = ParamSpec("P")
T = TypeVar("T")

AT_ONCE = 5  # jobs that are begun, heavy ones too


class Helper:
    """The other process. It reads numbered jobs from a pipe, and ends when that closes, however the server went."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", "import gd_ui.show, gd_ui.backstage as backstage; backstage.work()"]
        # With a heap for each thread, room that a cache has freed in one would be no use to the others.
        settings = {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "1"}
        self.process = Popen(command, stdin=PIPE, stdout=PIPE, env=os.environ | settings)
        self.waiting: dict[int, Future[bytes]] = {}
        self.gone, self.lock = False, Lock()
        Thread(target=self._listen, daemon=True).start()

    def do(self, job: bytes) -> bytes:
        answer = Future[bytes]()
        with self.lock:
            if self.gone:
                raise BrokenPipeError
            self.waiting[id(answer)] = answer
            with suppress(OSError):  # it has just gone, and `_listen` is about to say so
                _send(cast(IO[bytes], self.process.stdin), id(answer), job)
        return answer.result()

    def _listen(self) -> None:
        for number, answer in _received(cast(IO[bytes], self.process.stdout)):
            self.waiting.pop(number).set_result(answer)
        with self.lock:
            self.gone = True
        for unanswered in self.waiting.values():
            unanswered.set_exception(BrokenPipeError())
        self.process.wait()


helper: Helper | None = None
_hiring = Lock()


def start() -> Helper:
    """The helper, or a new one if it has been killed."""
    global helper
    with _hiring:
        if helper is None or helper.gone:
            helper = Helper()
        return helper


def run_there(function: Callable[P, T]) -> Callable[P, T]:
    """Once the helper has been started, have it run this function. Arguments and result must be picklable."""

    @wraps(function)
    def ask(*args: P.args, **kwargs: P.kwargs) -> T:
        if helper is None:
            return function(*args, **kwargs)
        job = pickle.dumps((language.get(), ask, args, kwargs))
        try:
            answer = start().do(job)
        except BrokenPipeError:
            answer = start().do(job)
        result, failure = pickle.loads(answer)
        if failure:
            raise RuntimeError(failure)
        return cast(T, result)

    return ask


def work() -> None:
    """The helper's own life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    answers, sys.stdout, sending = sys.stdout.buffer, sys.stderr, Lock()

    def do(number: int, job: bytes) -> None:
        try:
            with turn():
                reading, function, args, kwargs = pickle.loads(job)
                language.set(reading)
                answer = pickle.dumps((function(*args, **kwargs), None))
        except Exception:
            answer = pickle.dumps((None, traceback.format_exc()))
        with sending:
            _send(answers, number, answer)

    threads = ThreadPoolExecutor(AT_ONCE)
    for number, job in _received(sys.stdin.buffer):
        threads.submit(do, number, job)
    os._exit(0)  # nobody is left to wait for the rest


def _send(pipe: IO[bytes], number: int, content: bytes) -> None:
    pickle.dump((number, content), pipe)
    pipe.flush()


def _received(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):  # the other side has gone, perhaps in mid-sentence
        while True:
            yield pickle.load(pipe)
