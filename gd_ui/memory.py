"""Caches for the whole class, bounded in bytes. Keys are the inputs themselves, so nothing crosses visitors.

There are several shelves, so that a few bulky runs cannot push out many small results that took as long to find.
"""

from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from threading import Condition
from typing import ParamSpec, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached
from cachetools.keys import hashkey

import gd_core as gd
from gd_ui import backstage
from gd_ui.i18n import language

P = ParamSpec("P")
T = TypeVar("T")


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
            return 5000 + 9 * value.x.nbytes  # its functions hold the rows in several forms
        case gd.Batch():
            return size_of(value.runs) + 500 * len(value)  # its verdicts may be still to come
        case _ if is_dataclass(value):
            return 500 + sum(size_of(getattr(value, field.name)) for field in fields(value))
    return 100


def _named(value: object) -> Hashable:
    """With a loss by its name alone, so that a small result does not keep a large formula or table alive."""
    if isinstance(value, gd.Objective):
        return value.key
    return tuple(map(_named, vars(value).values())) if hasattr(value, "f") else value


class Shelf:
    """A decorator that remembers results, and lets the least recently used go when the shelf is full."""

    def __init__(self, megabytes: float, *, worded: bool = False) -> None:
        self.entries: LRUCache[Hashable, tuple[int, object]] = LRUCache(megabytes * 1e6, lambda entry: entry[0])
        self.worded = worded
        self.computing = Condition()  # when a room asks for the same thing at once, one computes it and the rest wait

    def __call__(self, function: Callable[P, T]) -> Callable[P, T]:
        def key(*args: P.args, **kwargs: P.kwargs) -> Hashable:
            return hashkey(function, self.worded and language.get(), *map(_named, args), *kwargs.items())

        @cached(self.entries, key=key, condition=self.computing)
        def entry(*args: P.args, **kwargs: P.kwargs) -> tuple[int, object]:
            value = function(*args, **kwargs)
            return size_of(value) + size_of(key(*args, **kwargs)), value

        def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
            return cast(T, entry(*args, **kwargs)[1])

        return remembered


SHARE = {"server": 1 / 8, "heavy helper": 0.4}.get(backstage.role, 1)  # most of a class's runs are light
remember = Shelf(8)
remember_worded = Shelf(24 * SHARE, worded=True)  # for a result that holds text: one is kept for each language
remember_runs = Shelf(24 * SHARE)
remember_bulky = Shelf(80 * SHARE)
