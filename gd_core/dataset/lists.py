"""Data pasted from a program: lists in Python, R, MATLAB or JSON, or points in brackets."""

import re

from gd_core.dataset.cells import readings
from gd_core.dataset.grid import MAX_CELLS, limit_rows
from gd_core.errors import DataError

_GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")  # innermost brackets
_NAMED = re.compile(r"""\b(\w{1,40})["']?\s{0,9}(?:=|<-|:)\s{0,9}(?:[\w.]{1,20}\(?)?""" + _GROUP.pattern)


def read_lists(text: str) -> list[list[str]] | None:
    """The rows, or None if the text is not of this kind.

    >>> read_lists("x = [1, 2]; y <- c(3, 4)"), read_lists("(1, 3), (2, 4)")
    ([['x', 'y'], ['1', '3'], ['2', '4']], [['1', '3'], ['2', '4']])
    """
    text = re.sub(r"(?m)(^|\s)[#%] .*", "", text)  # comments
    if len(text) > MAX_CELLS or re.search(r"\b\d+\b", _GROUP.sub("", text)):
        return None  # numbers outside brackets belong to an ordinary table
    named = {name: cells for name, items in _NAMED.findall(text) if len(cells := _cells(items)) > 1}
    if len(named) > 1 and any(readings(cells[0]) for cells in named.values()):
        (first, count), *others = ((name, len(cells)) for name, cells in named.items())
        limit_rows(count)
        for name, other in others:
            if other != count:
                raise DataError(
                    "The lists differ in length: {first} has {count} values, and {second} has {other}.",
                    first=first,
                    count=count,
                    second=name,
                    other=other,
                )
        return [list(named), *map(list, zip(*named.values(), strict=True))]

    groups = _GROUP.findall(text)
    if len(groups) == 1:  # a MATLAB matrix
        groups = re.split("[;\n]", groups[0])
    limit_rows(len(groups) - 2)
    rows = [cells for group in groups if (cells := _cells(group))]
    if len(rows) < 2 or not all(len(row) > 1 and any(map(readings, row)) for row in rows):
        return None
    if all(":" in group for group in groups):  # records, as in {"x": 1, "y": 2}
        records = [dict(zip(row[::2], row[1::2], strict=False)) for row in rows]
        return [list(records[0]), *([record.get(key, "") for key in records[0]] for record in records)]
    return rows


def _cells(items: str) -> list[str]:
    cells = re.findall(r""""[^"]*"|'[^']*'|[^\s,，;:]+""", items)
    return [cell.strip("\"'").removeprefix("np.") for cell in cells]
