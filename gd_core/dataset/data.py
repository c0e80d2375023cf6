"""The numbers that a model is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from gd_core.dataset.cells import spell
from gd_core.dataset.labels import third_label
from gd_core.errors import DataError
from gd_core.objective import Array, Indices

MAX_INPUTS = 20


class Cause(StrEnum):
    GAP = "gap"  # a chosen column has no value in this row
    SUMMARY = "summary"  # a total, an average or the like


class Omission(NamedTuple):
    """Why a row was left out, and the cell that shows it."""

    cause: Cause
    column: str
    cell: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows (x, y). x is flat, or has a column for each input. A y of numbers keeps them; a y of words holds 0 and 1."""

    x: Array
    y: Array
    x_name: str = "x"
    y_name: str = "y"
    classes: tuple[str, str] | None = None  # the label that counts as 0, and the one that counts as 1
    positive_value: float | None = None  # the y that counts as 1, if not the larger
    row_numbers: tuple[int, ...] = ()  # in the file
    x_names: tuple[str, ...] = ()  # one for each input: x1, x2 and so on unless given
    omissions: Mapping[int, Omission] = field(default_factory=dict)  # by row number

    def __post_init__(self) -> None:
        try:
            x, y = np.array(self.x, dtype=float), np.array(self.y, dtype=float)
        except (TypeError, ValueError):
            raise DataError("x and y must be numbers, with as many in each row of x.") from None
        if x.ndim not in (1, 2) or y.shape != x.shape[:1]:
            raise DataError("x needs one row for each number in y.")
        count = x.shape[1] if x.ndim == 2 else 1
        check_inputs(count)
        names = tuple(self.x_names or ([self.x_name] if count == 1 else (f"x{i + 1}" for i in range(count))))
        if len(names) != count:
            raise DataError("x needs one name for each of its columns.")
        for name, value in {"x": x, "y": y, "x_names": names, "x_name": ", ".join(names)}.items():
            object.__setattr__(self, name, value)

    @cached_property
    def key(self) -> str:
        """The same text for the same numbers under the same names, so that results can be cached."""
        words = repr((self.x_names, self.y_name, self.classes, self.positive_value))
        return sha256(words.encode() + self.x.tobytes() + self.y.tobytes()).hexdigest()

    @property
    def inputs(self) -> Array:
        """x with a column for each input, even if there is only one."""
        return self.x.reshape(len(self.x), len(self.x_names))

    @property
    def left_out(self) -> list[int]:
        """The file's row numbers that were not used. `omissions` says why."""
        return sorted(self.omissions)

    @property
    def labels(self) -> Array:
        """y as 0 and 1, for a classifier.

        >>> Dataset([2, 7, 4], [-1, 1, 1]).labels
        array([0., 1., 1.])
        """
        values = np.unique(self.y)
        if len(values) > 2:
            cells = [spell(value) for value in self.y]
            raise third_label(cells, self.row_numbers or range(1, len(cells) + 1), self.y_name)
        if self.positive_value is not None:
            return np.where(self.y == self.positive_value, 1.0, 0.0)
        return np.where(self.y > (values[0] if len(values) == 2 else 0), 1.0, 0.0)

    def check(self) -> None:
        """Refuse what no model can be fitted to."""
        if not len(self.y):
            raise DataError("The table has no rows of data.")
        if not (np.isfinite(self.x).all() and np.isfinite(self.y).all()):
            raise DataError("x and y must be finite, not NaN or infinity.")

    def split(self, share: float, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """The training rows and the held-out rows. A larger share holds out the same rows, and some more."""
        rows = len(self.y)
        if not 0 < share < 1 or rows < 3:
            raise DataError("To hold out rows, give a share between 0 and 1 of at least three rows.")
        # Each row draws a lot, so one more row does not reshuffle the rest. RandomState never changes, nor does a link.
        order = np.random.RandomState(seed).random_sample(rows).argsort()
        held = min(max(round(share * rows), 1), rows - 2)
        return self._select(np.sort(order[held:])), self._select(np.sort(order[:held]))

    def _select(self, rows: Indices) -> "Dataset":
        values, positive = np.unique(self.y), self.positive_value
        if positive is None and len(values) == 2:  # a part may hold one class only, and must not forget which
            positive = float(values[1])
        numbers = np.array(self.row_numbers or range(1, len(self.y) + 1))[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], positive_value=positive, row_numbers=(*numbers.tolist(),))


def check_inputs(count: int) -> None:
    if not 1 <= count <= MAX_INPUTS:
        raise DataError("Choose from 1 to {most} columns as inputs.", most=MAX_INPUTS)
