"""Caches for the whole class, bounded in bytes. Keys are the inputs themselves, so nothing crosses visitors.

There are several, so that a few large runs cannot push out many small results that took as long to find.
"""

from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from threading import Condition
from typing import cast

import cachetools
import numpy as np
from cachetools.keys import hashkey

import gd_core as gd
from gd_ui.text.i18n import language


def size_of(value: object) -> int:
    """Roughly the bytes that a value keeps alive."""
    match value:
        case float() | int() | None:
            return 32
        case np.ndarray():
            return 200 + value.nbytes
        case bytes() | str():
            return 100 + len(value) * (1 if isinstance(value, bytes) else 2)
        case tuple() | list() if value:
            return 100 + (sum(map(size_of, value)) if len(value) < 20 else len(value) * size_of(value[0]))
        case gd.Formula():
            return 5000 + 7 * len(value.source)
        case gd.Fit():
            copies = 9 if value.classifies else 3  # its functions hold the rows in several forms
            return 5000 + copies * value.x.nbytes
        case gd.Batch():
            return size_of(value.runs) + 500 * len(value)  # its verdicts may be still to come
        case _ if is_dataclass(value):
            return 500 + sum(size_of(getattr(value, field.name)) for field in fields(value))
    return 100


class Cache:
    """A decorator that keeps results, and drops the least recently used when it is full.

    A result that is larger than the whole cache is kept alone, because one page may ask for it many times.
    """

    def __init__(self, megabytes: float, *, per_language: bool = False) -> None:
        self.share, self.per_language = 1.0, per_language
        room = round(megabytes * 1e6)  # sizes are whole, or their sum would not come back to 0
        self.entries: cachetools.LRUCache[Hashable, tuple[int, object]] = cachetools.LRUCache(
            room, lambda entry: min(round(entry[0] / self.share), room)
        )
        self.computing = Condition()  # when a room asks for the same thing at once, one computes it and the rest wait

    def __call__[**P, T](self, function: Callable[P, T]) -> Callable[P, T]:
        def key(*args: P.args, **kwargs: P.kwargs) -> Hashable:
            # A loss goes by its key, so that a small result does not keep a large formula or table alive.
            names = (getattr(value, "key", value) for value in args)
            return hashkey(function, self.per_language and language.get(), *names, *kwargs.items())

        @cachetools.cached(self.entries, key=key, condition=self.computing)
        def entry(*args: P.args, **kwargs: P.kwargs) -> tuple[int, object]:
            value = function(*args, **kwargs)
            return size_of(value) + size_of(key(*args, **kwargs)), value

        def result(*args: P.args, **kwargs: P.kwargs) -> T:
            return cast(T, entry(*args, **kwargs)[1])

        return result


cached = Cache(8)
cached_per_language = Cache(28, per_language=True)  # for a result that holds text
cached_runs = Cache(12)
cached_large = Cache(110)  # a change of rate needs the whole sweep again, so a class's sweeps must all fit


def resize(share: float) -> None:
    """Give this process only a share of the larger caches' room."""
    for cache in (cached_per_language, cached_runs, cached_large):
        cache.share = share
