"""Where the table lies among a file's rows: its header, its titles and notes, and which way round it is."""

import re
from collections import Counter
from itertools import zip_longest

from gd_core.dataset.cells import fold, is_missing, readings
from gd_core.dataset.grid import Rows, extent
from gd_core.dataset.labels import OUTCOMES
from gd_core.errors import DataError


def turned(rows: Rows) -> Rows | None:
    """The table upright, if it has a row for each quantity and a column for each case, as in many textbooks."""
    lines = [row[: extent(row)] for row in rows.values() if sum(map(bool, row)) > 1]
    margin = min((next(i for i, cell in enumerate(line) if cell) for line in lines), default=0)
    lines = [line[margin:] for line in lines]
    numeric = [2 * sum(bool(readings(cell)) for cell in line[1:]) >= len(line) for line in lines]
    if len(lines) < 2 or not any(numeric):
        return None
    cases = min(map(len, lines)) - 1
    if any(readings(line[0]) for line in lines):  # no names
        sideways = len(lines) == 2 and all(numeric) and cases >= 3
    elif numeric[0]:
        sideways = cases > len(lines)
    else:  # a first row of words may well be a header, so ask for more
        sideways = sum(numeric) == 2 and len(lines) == 3 and cases >= 4
    return dict(enumerate(map(list, zip_longest(*lines, fillvalue="")), margin + 1)) if sideways else None


def notes_start(rows: Rows) -> int | None:
    """The empty column that parts the table from a few notes beside it, if there is one."""
    filled = [sum(map(bool, column)) for column in zip_longest(*rows.values(), fillvalue="")]
    for index, count in enumerate(filled):
        left, right = sorted(filled[:index]), filled[index:]
        if not count and index > 1 and 0 < 3 * max(right) <= 2 * left[-2]:
            return index
    return None


def has_row_names(header: list[str], rows: list[list[str]], separator: str) -> bool:
    """Whether each row starts with a name that the header has no cell for, as R and pandas write them."""
    names = [row[0] for row in rows if len(row) == len(header) + 1]
    if not header or 2 * len(names) <= len(rows) or len(set(names)) < len(names):
        return False
    if not any(map(readings, names)):
        return True
    split_numbers = separator == "," and not any("." in cell for row in rows for cell in row)  # perhaps 4,5 for 4.5
    return all(map(str.isdecimal, names)) and not split_numbers


def check_thousands(rows: Rows) -> None:
    """With commas between cells and no header to count them by, 300,000 would pass for two numbers."""
    for number, row in rows.items():
        for index in range(1, len(row)):
            if re.fullmatch(r"0\d\d(\.\d+)?", row[index]) and re.fullmatch(r"\W?[1-9]\d{0,2}", row[index - 1]):
                raise DataError(
                    "Row {row}: “{cell}” could be one number or two. "
                    "Remove the thousands separators, or add a row that names the columns.",
                    row=number,
                    cell=f"{row[index - 1]},{row[index]}",
                )


def find_header(rows: Rows, spaced: bool) -> tuple[int, int]:
    """The header's row (0 if there is none) and the row where the data starts. In doubt, a row is data."""
    numeric = {number: frozenset(i for i, cell in enumerate(row) if readings(cell)) for number, row in rows.items()}
    shapes = Counter(filter(None, numeric.values()))
    usual = max(shapes, key=lambda shape: (shapes[shape], len(shape)), default=frozenset({0}))
    labels = {fold(cell) for number, row in rows.items() if usual <= numeric[number] for cell in row if cell}
    labels |= {"yes", "no", "true", "false", "是", "否"}

    header = 0
    for number, row in rows.items():
        cells = [cell for cell in row if cell]
        if len(cells) < 2:
            continue
        if not header and row == ["", *map(str, range(len(row) - 1))]:  # as pandas numbers its columns
            return number, number + 1
        if usual <= numeric[number] or 0 in numeric[number]:
            break  # plainly data
        joined = header and all(above in rows for above in range(header, number))
        if joined and all(re.fullmatch(r"[(\[（].*[)\]）]|-", cell) for cell in cells) and set(cells) != {"-"}:
            return header, number + 1  # units

        # A row of data whose number is missing or mistyped gives itself away by its label.
        known = labels & {fold(cell) for index, cell in enumerate(row) if index not in usual}
        gaps = [cell for cell in cells if is_missing(cell)]
        suspect = joined or gaps or re.search(r"\b\d", " ".join(cells))
        if numeric[number] or gaps == cells or known - OUTCOMES or (known and suspect):
            continue
        if joined and not spaced and extent(rows[header]) >= extent(row) and all(rows[header][1 : extent(row)]):
            raise DataError(
                "Rows {first} and {second} both look like a header, as neither has a number. Keep only one.",
                first=header,
                second=number,
            )
        header = number
    if header:
        return header, header + 1
    return 0, next((number for number, row in rows.items() if not _is_title(row, labels)), 0)


def _is_title(row: list[str], labels: set[str]) -> bool:
    """A single cell of words: not half a row of data, nor one typed with the wrong separator."""
    first, *others = filter(None, row)
    words = map(fold, re.split(r"[\s,;，；|]+", first))
    return not others and not all(readings(word) or word in labels or is_missing(word) for word in words)
