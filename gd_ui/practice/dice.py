"""Chance that a link can repeat."""

from collections.abc import Iterable, Sequence
from random import Random


class Dice:
    """Python keeps the sequence of `random()` for ever, but not that of `choice` or `shuffle`."""

    def __init__(self, seed: int) -> None:
        self.roll = Random(seed).random

    def pick[T](self, options: Sequence[T]) -> T:
        return options[int(self.roll() * len(options))]

    def sign(self) -> int:
        return self.pick((-1, 1))

    def shuffled[T](self, items: Iterable[T]) -> tuple[T, ...]:
        return tuple(sorted(items, key=lambda _item: self.roll()))
