"""From cells to numbers: the two columns that a regression is fitted to."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gd_core.dataset.data import Dataset, check_inputs, spell, third_label
from gd_core.dataset.table import MISSING, OUTCOMES, SAMPLE, Source, Table, fold, read_table, readings, shorten
from gd_core.errors import DataError

__all__ = ["Dataset", "default_columns", "read_dataset", "to_dataset"]

Inputs = str | Sequence[str] | None

MAX_MAGNITUDE = 1e15

YES = {"yes", "true", "是", "ja", "oui", "sí", "si", "wahr", "vrai", "对", "有", "真", "+", "✓", "√"} | OUTCOMES
NO = {"no", "false", "否", "nein", "non", "falsch", "faux", "错", "无", "假", "-", "✗", "×", "n", "f"}
NO |= {"fail", "failed", "failure", "negative", "rejected", "died", "dead", "lose", "lost", "loss", "bad", "失败"}
NEGATION = re.compile(r"(not?|non|un|in|dis|nicht|不|未|非|没有?|无)[-_]?")
IDENTIFIER = re.compile(r"(?i:(.*[ _])?id|index|idx|no\.?|nr\.?|row|#|unnamed: 0)|.*([a-z]I[dD]|序号|编号|学号)")


def read_dataset(source: Source, x: Inputs = None, y: str | None = None, positive: str | None = None) -> Dataset:
    """Read two columns of a CSV, TSV or xlsx file. `positive` is the label that counts as 1."""
    return to_dataset(read_table(source), x, y, positive)


def to_dataset(table: Table, x: Inputs = None, y: str | None = None, positive: str | None = None) -> Dataset:
    """Turn two columns into numbers, or name the first cell that prevents it."""
    if x is None or y is None:
        default_x, default_y = default_columns(table)
        if x is None:
            x = default_y if y == default_x else default_x
        if y is None:
            y = default_x if x == default_y else default_y
    inputs = (x,) if isinstance(x, str) else tuple(x)
    check_inputs(len(inputs))
    xs = _numbers(table, x) if isinstance(x, str) else np.column_stack([_numbers(table, name) for name in x])

    if _is_numeric(table.column(y)):
        ys = _numbers(table, y)
        values = sorted(set(ys.tolist()))
        if len(values) > 2:
            return Dataset(xs, ys, y_name=y, row_numbers=table.row_numbers, x_names=inputs)
        names = [spell(value) for value in values]
        if positive is not None and _is_first(positive, names, y):
            names, values = names[::-1], values[::-1]
        one = values[1] if len(values) == 2 else None
    else:
        names = _words(table, y)
        if positive is not None and _is_first(positive, names, y):
            names.reverse()
        ys = np.array([fold(cell) == fold(names[-1]) for cell in table.column(y)], dtype=float)
        if len(names) == 1:
            ys[:] = fold(names[0]) not in NO if positive is None else fold(names[0]) == fold(positive)
        one = None
    return Dataset(xs, ys, "", y, (names[0], names[1]) if len(names) == 2 else None, one, table.row_numbers, inputs)


def default_columns(table: Table) -> tuple[str, str]:
    """The likeliest x and y. One bad cell does not change the choice: it is to be reported, not avoided."""
    cells = {name: table.column(name)[:SAMPLE] for name in table.columns}
    numeric = [name for name in cells if _is_numeric(cells[name])]
    likeness = {name: _label_likeness(cells[name], name in numeric) for name in cells}

    names = list(cells)
    for name in table.columns:
        rest = [other for other in names if other != name]
        if IDENTIFIER.fullmatch(name) and len(rest) >= 2:
            names = rest
        elif name == table.columns[0] and _is_count(cells[name]):
            # 1, 2, 3, … may be real data: it is an index only if a table is left without it.
            usable = [other for other in rest if other in numeric or likeness[other]]
            if len(usable) >= 2 and any(other in numeric and not likeness[other] for other in usable):
                names = rest

    measures = [name for name in names if name in numeric and not likeness[name]]
    targets = [name for name in names if [name] != measures]  # the only measure is needed as x
    y = max(reversed(targets), key=lambda name: (likeness[name], name in numeric, any(cells[name])))
    x = max((name for name in names if name != y), key=lambda name: (name in measures, name in numeric))
    return x, y


def _is_numeric(cells: list[str]) -> bool:
    present = [cell for cell in cells[:SAMPLE] if not MISSING.fullmatch(fold(cell))]
    return 0 < len(present) <= 2 * sum(1 for cell in present if readings(cell))


def _is_count(cells: list[str]) -> bool:
    values = [readings(cell).get(".") for cell in cells]
    return any(values == list(range(start, start + len(cells))) for start in (0, 1))


def _label_likeness(cells: list[str], numeric: bool) -> int:
    """2 for a column of mostly 0/1, yes/no and the like; 1 for mostly two other words; else 0."""
    counts = Counter(spell(readings(cell).get(".", np.nan)) if numeric else fold(cell) for cell in cells if cell)
    most = max(3, 0.75 * len(cells))
    if sum(counts[word] for word in YES | NO | {"0", "1"}) >= most and (len(counts) > 1 or not numeric):
        return 2
    return int(not numeric and len(counts) > 1 and sum(count for _, count in counts.most_common(2)) >= most)


def _numbers(table: Table, name: str) -> NDArray[np.float64]:
    cells = table.column(name)
    options = [readings(cell) for cell in cells]
    # Whether 1,234 has a decimal comma is told by its column, failing that by the table or by its separator.
    marks = _marks(options) or _marks(map(readings, chain(*table.rows[:SAMPLE])))
    values = []
    for row, cell, option in zip(table.row_numbers, cells, options, strict=True):
        if not option:
            raise _bad_cell(row, name, cell)
        value = option.get(".", option.get(",", 0.0))
        if value != option.get(",", value):
            if marks == {"."} or (marks == {","} and (table.separator != "," or "." not in cell)):
                value = option[min(marks)]
            elif marks or table.separator == ";" or (table.separator != "," and "." not in cell):
                raise DataError(
                    "Row {row}, column “{column}”: “{cell}” could mean {small} or {large}. "
                    "Remove the thousands separators, or add a fourth decimal.",
                    **_place(row, name, cell),
                    small=spell(min(option.values(), key=abs)),
                    large=spell(max(option.values(), key=abs)),
                )
        if abs(value) > MAX_MAGNITUDE:
            raise DataError(
                "Row {row}, column “{column}”: “{cell}” is beyond the limit of ±{limit}.",
                **_place(row, name, cell),
                limit=f"{MAX_MAGNITUDE:g}",
            )
        values.append(value)
    return np.array(values)


def _marks(options: Iterable[dict[str, float]]) -> set[str]:
    """The decimal marks of the cells that can be read in only one way."""
    return {mark for option in options if len(option) == 1 for mark in option}


def _words(table: Table, name: str) -> list[str]:
    """A column's one or two labels, as first spelt. The one that counts as 1 comes last."""
    cells = table.column(name)
    first: dict[str, str] = {}
    for row, cell in zip(table.row_numbers, cells, strict=True):
        if fold(cell) not in first:
            if MISSING.fullmatch(fold(cell)) and not (cell == "-" and "+" in cells):
                raise _bad_cell(row, name, cell)
            first[fold(cell)] = cell
    if len(first) > 2:
        raise third_label([first[fold(cell)] for cell in cells], table.row_numbers, name)

    def rank(word: str) -> tuple[bool, int, str]:
        negates = any(word.endswith(other) and NEGATION.fullmatch(word.removesuffix(other)) for other in first)
        return not negates, (word in YES) - (word in NO), word

    return [first[word] for word in sorted(first, key=rank)]


def _is_first(positive: str, names: list[str], column: str) -> bool:
    """Whether `positive` is the first of two labels, which would otherwise count as 0."""
    wanted = {fold(positive), *map(spell, readings(positive).values())}
    found = [fold(name) in wanted for name in names]
    if found == [False, False]:
        raise DataError("Column “{column}” has no label “{label}”.", column=shorten(column), label=shorten(positive))
    return found == [True, False]


def _place(row: int, column: str, cell: str) -> dict[str, object]:
    return {"row": row, "column": shorten(column), "cell": shorten(cell)}


def _bad_cell(row: int, column: str, cell: str) -> DataError:
    if not cell:
        return DataError("Row {row}, column “{column}” is empty.", row=row, column=shorten(column))
    if MISSING.fullmatch(fold(cell)):
        return DataError("Row {row}, column “{column}”: “{cell}” is not a usable value.", **_place(row, column, cell))
    return DataError("Row {row}, column “{column}”: “{cell}” is not a number.", **_place(row, column, cell))
