"""Reruns take turns. Python runs one thread at a time anyway, and many NumPy threads that keep handing over
to each other get less than half as much done as the same work in a queue."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

PATIENCE = 0.15  # seconds; after that, one heavy request no longer holds up the rest

_queue = Lock()
_ahead: list[Event] = []


@contextmanager
def turn() -> Iterator[None]:
    done = Event()
    with _queue:
        if _ahead:
            _ahead.pop().wait(PATIENCE)
        _ahead.append(done)
    try:
        yield
    finally:
        done.set()
