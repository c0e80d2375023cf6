"""Jobs take turns, and light ones go first. Python runs one thread at a time anyway, and many NumPy threads that
keep handing over to each other get less than half as much done as the same work in a queue."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Condition, Event, Lock, Semaphore, local
from time import thread_time

PATIENCE = 0.1  # seconds; after that, one long piece of work no longer holds up the queue
ABREAST = 2  # the most at once; with more, each is slow enough to be overtaken, and the queue falls apart
STINT = 0.06  # seconds of work after which a job counts as heavy, and rests while there is a queue
REST = 0.15  # at most, as a job in the queue may be waiting for one of its results

_door, _room, _leaving = Lock(), Semaphore(ABREAST), Condition()
_ahead: list[Event] = []
_queue: set[Event] = set()
_job = local()


@contextmanager
def turn() -> Iterator[None]:
    with ExitStack() as _job.place:
        _job.place.enter_context(_place_in_queue())
        _job.rested = thread_time()
        yield


def give_way() -> None:
    """Call this between pieces of work. A thread that takes no turns never waits."""
    if hasattr(_job, "rested") and thread_time() - _job.rested > STINT:
        _job.place.close()
        with _leaving:
            _leaving.wait_for(lambda: not _queue, REST)
        _job.rested = thread_time()


@contextmanager
def _place_in_queue() -> Iterator[None]:
    _queue.add(done := Event())
    with _door:
        if _ahead:
            _ahead.pop().wait(PATIENCE)
        _room.acquire()
        _ahead.append(done)
    try:
        yield
    finally:
        _room.release()
        done.set()
        with _leaving:
            _queue.remove(done)
            _leaving.notify_all()
