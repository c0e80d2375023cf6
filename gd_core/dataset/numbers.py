"""From a column of cells to numbers. What could mean two things is refused, with both meanings."""

import re
from collections.abc import Iterable
from itertools import chain

import numpy as np

from gd_core.dataset.cells import CURRENCIES, readings, shorten, spell
from gd_core.dataset.grid import SAMPLE
from gd_core.dataset.table import Table
from gd_core.errors import DataError
from gd_core.objective import Array

MAX_MAGNITUDE = 1e15
_DIGITS = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")


def numbers(table: Table, name: str) -> Array:
    """The column's values, or an error that names the first cell that has none."""
    cells = table.column(name)
    if _plainly_written(cells):  # as most columns are, and NumPy reads those much faster
        return np.array(cells, dtype=float)
    options = [readings(cell) for cell in cells]
    # Whether 1,234 has a decimal comma is told by its column, failing that by the table or by its separator.
    marks = _marks(options) or _marks(map(readings, chain(*table.rows[:SAMPLE])))
    values = []
    for row, cell, option in zip(table.row_numbers, cells, options, strict=True):
        if not option:
            raise DataError("Row {row}, column “{column}”: “{cell}” is not a number.", **_place(row, name, cell))
        value = option.get(".", option.get(",", 0.0))
        if value != option.get(",", value):
            if not (mark := _decimal_mark(cell, marks, table.separator)):
                raise DataError(
                    "Row {row}, column “{column}”: “{cell}” could mean {small} or {large}. "
                    "Remove the thousands separators, or add a fourth decimal.",
                    **_place(row, name, cell),
                    small=spell(min(option.values(), key=abs)),
                    large=spell(max(option.values(), key=abs)),
                )
            value = option[mark]
        if abs(value) > MAX_MAGNITUDE:
            raise DataError(
                "Row {row}, column “{column}”: “{cell}” is beyond the limit of ±{limit}.",
                **_place(row, name, cell),
                limit=f"{MAX_MAGNITUDE:g}",
            )
        values.append(value)
    return np.array(values)


def _plainly_written(cells: list[str]) -> bool:
    """Whether all are whole numbers, or decimals of which one shows that a point does not part thousands."""
    if not all(map(_DIGITS.fullmatch, cells)):
        return False
    return not any("." in cell for cell in cells) or any(len(readings(cell)) == 1 for cell in cells)


def _decimal_mark(cell: str, marks: set[str], separator: str) -> str | None:
    """For a cell such as 1,234 or 1.234. None if nothing tells."""
    if marks == {"."} or (marks == {","} and (separator != "," or "." not in cell)):
        return min(marks)
    if "," in cell and set(cell.removesuffix("€")) & set(CURRENCIES):  # $28,000; but 1,659 € buys a litre of petrol
        return "."
    if marks or separator == ";" or (separator != "," and "." not in cell) or ("€" in cell and "." in cell):
        return None
    return "."


def _marks(options: Iterable[dict[str, float]]) -> set[str]:
    """The decimal marks of the cells that can be read in only one way."""
    return {mark for option in options if len(option) == 1 for mark in option}


def _place(row: int, column: str, cell: str) -> dict[str, object]:
    return {"row": row, "column": shorten(column), "cell": shorten(cell)}
