"""Read a table the way people save or type it.

a file -> `text`, `lists` or `workbook` -> rows of cells -> `layout` -> a `table` with named columns;
the chosen `columns`, less the `omissions` -> `numbers` and `labels` -> the `data` that a model is fitted to.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gd_core.dataset.cells import fold, shorten, spell
from gd_core.dataset.columns import default_columns, default_inputs, is_numeric
from gd_core.dataset.data import Cause, Dataset, check_inputs
from gd_core.dataset.labels import NO, check_legible, is_first, ordered_words
from gd_core.dataset.numbers import numbers
from gd_core.dataset.omissions import omissions
from gd_core.dataset.table import Source, Table, read_table
from gd_core.errors import DataError
from gd_core.objective import Array

__all__ = ["Cause", "Dataset", "default_columns", "default_inputs", "read_dataset", "to_dataset"]

type Inputs = str | Sequence[str] | None
type Target = tuple[Array, tuple[str, str] | None, float | None]  # y, its two classes, and the y that counts as 1


def read_dataset(source: Source, x: Inputs = None, y: str | None = None, positive: str | None = None) -> Dataset:
    """Read a CSV, TSV or xlsx file. `x` names a column, or lists several. `positive` is the label that counts as 1."""
    return to_dataset(read_table(source), x, y, positive)


def to_dataset(table: Table, x: Inputs = None, y: str | None = None, positive: str | None = None) -> Dataset:
    """Turn the chosen columns into numbers, or name the first cell that prevents it."""
    flat = x is None or isinstance(x, str)
    inputs = () if x is None else (x,) if isinstance(x, str) else tuple(x)
    if not flat:
        check_inputs(len(inputs))
    if x is None or y is None:
        likely_x, likely_y = default_columns(table)
        if y is None:
            choices = [likely_y, *default_inputs(table, likely_y)[:: 1 if flat else -1], likely_x]
            y = next((name for name in choices if name not in inputs), likely_y)
        inputs = inputs or (likely_y if y == likely_x else likely_x,)

    left_out = omissions(table, [*inputs, y])
    kept = {number: row for number, row in zip(table.row_numbers, table.rows, strict=True) if number not in left_out}
    if not kept:
        raise DataError("No row has a value in each of: {names}.", names=", ".join(map(shorten, [*inputs, y])))
    table = replace(table, rows=tuple(kept.values()), row_numbers=tuple(kept))
    xs = np.column_stack([numbers(table, name) for name in inputs])
    ys, classes, one = (_numeric_target if is_numeric(table.column(y)) else _worded_target)(table, y, positive)
    return Dataset(xs[:, 0] if flat else xs, ys, inputs[0], y, classes, one, table.row_numbers, inputs, left_out)


def _numeric_target(table: Table, name: str, positive: str | None) -> Target:
    y = numbers(table, name)
    values = np.unique(y).tolist()
    if len(values) != 2:
        return y, None, None
    if positive is not None and is_first(positive, [*map(spell, values)], name):
        values.reverse()
    return y, (spell(values[0]), spell(values[1])), values[1]


def _worded_target(table: Table, name: str, positive: str | None) -> Target:
    cells = table.column(name)
    words = ordered_words(cells, table.row_numbers, name)
    if table.garbled and positive is None:
        check_legible(words, name)
    if len(words) == 1:
        is_one = fold(words[0]) not in NO if positive is None else fold(words[0]) == fold(positive)
        return np.full(len(cells), float(is_one)), None, None
    if positive is not None and is_first(positive, words, name):
        words.reverse()
    return np.array([fold(cell) == fold(words[1]) for cell in cells], dtype=float), (words[0], words[1]), None
