"""One cache for the whole class, bounded in bytes. Keys are the inputs themselves, so nothing crosses visitors."""

from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from threading import Condition
from typing import ParamSpec, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached

import gd_core as gd
from gd_ui.i18n import language

MAX_BYTES = 96_000_000
P = ParamSpec("P")
T = TypeVar("T")


def size_of(value: object) -> int:
    """Roughly the bytes that a value keeps alive."""
    match value:
        case np.ndarray():
            return 200 + value.nbytes
        case bytes() | str():
            return 100 + 2 * len(value)
        case gd.Formula():
            return 20_000 + 500 * len(value.text)
        case gd.Batch():
            return size_of(value.runs) + 500 * len(value)  # its verdicts may be still to come
        case tuple() | list() if value:
            return 100 + (sum(map(size_of, value)) if len(value) < 20 else len(value) * size_of(value[0]))
        case _ if is_dataclass(value):
            return 500 + sum(size_of(getattr(value, field.name)) for field in fields(value))
    return 100


_cache: LRUCache[Hashable, tuple[int, object]] = LRUCache(MAX_BYTES, getsizeof=lambda entry: entry[0])
_turn = Condition()  # when a room asks for the same thing at once, one computes it and the others wait


def remember(function: Callable[P, T], *, worded: bool = False) -> Callable[P, T]:
    def key(*args: P.args, **kwargs: P.kwargs) -> Hashable:
        return function, worded and language.get(), args, tuple(kwargs.items())

    @cached(_cache, key=key, condition=_turn)
    def entry(*args: P.args, **kwargs: P.kwargs) -> tuple[int, object]:
        value = function(*args, **kwargs)
        return size_of(value) + size_of(args), value

    return lambda *args, **kwargs: cast(T, entry(*args, **kwargs)[1])


def remember_worded(function: Callable[P, T]) -> Callable[P, T]:
    """For a result that holds text: one is kept for each language."""
    return remember(function, worded=True)
