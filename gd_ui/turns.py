"""Jobs take turns. Python runs one thread at a time anyway, and many NumPy threads that keep handing over
to each other get less than half as much done as the same work in a queue."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Semaphore

PATIENCE = 0.1  # seconds; after that, a heavy request no longer holds up the rest
ABREAST = 3  # the most at once; with more, each is slow enough to be overtaken, and the queue falls apart

_queue, _room = Lock(), Semaphore(ABREAST)
_ahead: list[Event] = []


@contextmanager
def turn() -> Iterator[None]:
    done = Event()
    with _queue:
        if _ahead:
            _ahead.pop().wait(PATIENCE)
        _room.acquire()
        _ahead.append(done)
    try:
        yield
    finally:
        _room.release()
        done.set()
