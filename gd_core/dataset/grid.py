"""A file's cells before anything is known of their meaning, and the limits on how many there may be."""

from collections.abc import Iterable

from gd_core.errors import DataError

type Rows = dict[int, list[str]]  # by their number in the file

MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_CELLS = 2_500_000  # blank ones too: they take as long to read
SAMPLE = 200  # rows that are enough to tell a layout


def collect(records: Iterable[list[str]]) -> Rows:
    """Number the rows and leave out the empty ones. Stop as soon as there is too much."""
    rows: Rows = {}
    size = 0
    for number, record in enumerate(records, 1):
        size += len(record) + 2
        if any(map(str.strip, record)):
            rows[number] = [cell.strip() for cell in record[:MAX_COLUMNS]]
            if any(record[MAX_COLUMNS:]):
                raise too_wide(number)
        limit_rows(len(rows) - SAMPLE)  # titles do not count, and they are not yet known
        limit_cells(size)
    return rows


def extent(row: list[str]) -> int:
    """How far a row's filled cells reach."""
    return max((index for index, cell in enumerate(row, 1) if cell), default=0)


def too_wide(row: int) -> DataError:
    return DataError("Row {row} has more than the limit of {limit} columns.", row=row, limit=MAX_COLUMNS)


def limit_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise DataError("The table has more than the limit of {limit} rows.", limit=MAX_ROWS)


def limit_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise DataError("The file has too many blank cells. Copy the table into a new file.")
