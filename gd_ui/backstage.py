"""Two more processes, which compute the pictures while the server's own attends to the class.

One Python process uses one core, and Streamlit alone takes half of the time of each change. One helper does the
light jobs and the other the heavy ones, so that a light job never waits for a heavy one. The standard process pools
do not suit: they would run the current page again as `__main__`.
"""

import os
import pickle
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import wraps
from importlib import import_module
from subprocess import PIPE, Popen
from threading import Lock, Thread
from typing import IO, Concatenate, Literal, ParamSpec, Protocol, TypeVar, cast

from gd_ui.i18n import language


class Weighed(Protocol):
    @property
    def heavy(self) -> bool: ...


P = ParamSpec("P")
T = TypeVar("T")
W = TypeVar("W", bound=Weighed)


class Helper:
    """A process that does the jobs in its pipe, in order. It ends when that closes, however the server went."""

    def __init__(self, heavy: bool) -> None:
        command = [sys.executable, "-P", "-c", f"from gd_ui.backstage import work; work({heavy})"]
        self.process = Popen(
            command, stdin=PIPE, stdout=PIPE, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        )
        self.waiting: deque[Future[bytes]] = deque()
        self.gone, self.lock = False, Lock()
        Thread(target=self._listen, daemon=True).start()

    def do(self, job: bytes) -> bytes:
        answer = Future[bytes]()
        with self.lock:
            if self.gone:
                raise BrokenPipeError
            self.waiting.append(answer)
            with suppress(OSError):  # it has just gone, and `_listen` is about to say so
                _send(cast(IO[bytes], self.process.stdin), job)
        return answer.result()

    def _listen(self) -> None:
        for answer in _received(cast(IO[bytes], self.process.stdout)):
            self.waiting.popleft().set_result(answer)
        with self.lock:
            self.gone = True
        for unanswered in self.waiting:
            unanswered.set_exception(BrokenPipeError())
        self.process.wait()


role: Literal["alone", "server", "light helper", "heavy helper"] = "alone"  # of this process
helpers: dict[bool, Helper] = {}  # by whether their jobs are heavy
_hiring = Lock()


def start() -> None:
    global role
    role = "server"
    helper(heavy=False)
    helper(heavy=True)


def helper(*, heavy: bool) -> Helper:
    """A new one takes the place of any that has been killed."""
    with _hiring:
        if heavy not in helpers or helpers[heavy].gone:
            helpers[heavy] = Helper(heavy)
        return helpers[heavy]


def run_there(function: Callable[Concatenate[W, P], T]) -> Callable[Concatenate[W, P], T]:
    """On a server, a helper runs this function: which one, its first argument says. All must be picklable."""

    @wraps(function)
    def ask(subject: W, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if role != "server":
            return function(subject, *args, **kwargs)
        job = pickle.dumps((language.get(), ask, (subject, *args), kwargs))
        try:
            answer = helper(heavy=subject.heavy).do(job)
        except BrokenPipeError:
            answer = helper(heavy=subject.heavy).do(job)
        result, failure = pickle.loads(answer)
        if failure:
            raise RuntimeError(failure)
        return cast(T, result)

    return ask


def work(heavy: bool) -> None:
    """A helper's own life."""
    global role
    role = "heavy helper" if heavy else "light helper"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    if heavy and sys.platform != "win32":
        os.nice(10)  # where cores are short, the rest of the class goes first
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    import_module("gd_ui.show")  # ready before the first job comes
    with suppress(BrokenPipeError):
        for job in _received(sys.stdin.buffer):
            _send(answers, _answer(job))
    os._exit(0)  # without a last attempt to write to a server that has gone


def _answer(job: bytes) -> bytes:
    try:
        reading, function, args, kwargs = pickle.loads(job)
        language.set(reading)
        return pickle.dumps((function(*args, **kwargs), None))
    except Exception:
        return pickle.dumps((None, traceback.format_exc()))


def _send(pipe: IO[bytes], content: bytes) -> None:
    pickle.dump(content, pipe)
    pipe.flush()


def _received(pipe: IO[bytes]) -> Iterator[bytes]:
    with suppress(EOFError, pickle.UnpicklingError):  # the other side has gone, perhaps in mid-sentence
        while True:
            yield pickle.load(pipe)
