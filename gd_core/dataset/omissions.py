"""The rows of a table that are not cases: totals and the like, and rows with a gap."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gd_core.dataset.cells import fold, is_missing, readings
from gd_core.dataset.columns import is_numeric
from gd_core.dataset.data import Cause, Omission
from gd_core.dataset.table import Table

TOTAL = re.compile(
    r"(.* )?(sub-?)?totals?\b.*|sums?( .*)?|∑|σ|summe|gesamt\w*|insgesamt|somme|suma|totale|totaal|итого|всего|합계"
    r"|.*([合总總小共累][计計]|[总總]和|汇总)"
)
# These may just as well be a name or a grade: Max, "average".
STATISTIC = re.compile(
    r"(.* )?(average|avg|mean)\b.*|median|min(imum)?|max(imum)?|st\.? ?d(ev)?|sd|standard deviation|variance|count|n"
    r"|all|overall|mittelwert|durchschnitt|moyenne|promedio|平均[值分数數]?|均值|最[大小高低][值分]?|中位数|标准差|方差"
)


def omissions(table: Table, chosen: Sequence[str]) -> dict[int, Omission]:
    """Why each row that cannot be used is left out, by its number in the file."""
    found: dict[int, Omission] = {}
    for name in reversed(chosen):
        cells = table.column(name)
        numeric = is_numeric(cells)
        gaps = {cell for cell in set(cells) if is_missing(cell) or (numeric and fold(cell) in ("none", "无"))}
        if not numeric and "+" in cells:
            gaps.discard("-")
        rows = zip(table.row_numbers, cells, strict=True)
        found |= {row: Omission(Cause.GAP, name, cell) for row, cell in rows if cell in gaps}
    for index, column in _summaries(table):
        found[table.row_numbers[index]] = Omission(Cause.SUMMARY, table.columns[column], table.rows[index][column])
    return found


def _summaries(table: Table) -> Iterator[tuple[int, int]]:
    """Each row that sums up others, with the column that shows it."""
    titled = {index: column for index, row in enumerate(table.rows) if (column := _title_column(row)) is not None}
    titles = {index: _title(table.rows[index][column]) for index, column in titled.items()}
    numeric = {column: is_numeric(table.column(table.columns[column])) for column in set(titled.values())}
    repeats = Counter(titles.values())

    cases: list[int] = []  # from the bottom up
    for index in reversed(range(len(table.rows))):
        title = titles.get(index, "")
        if TOTAL.fullmatch(title):
            sure = 2 * len(titles) <= len(table.rows) + 2  # or else it is a kind of case
        else:
            accompanied = index - 1 in titles or index + 1 in titles
            sure = not cases and repeats[title] == 1 and (accompanied or title not in ("max", "min", "n"))
        if sure or (title and numeric[titled[index]]):
            yield index, titled[index]
        elif any(map(readings, table.rows[index])):
            cases.append(index)
    if len(cases) > 4 and (sums := _summed_columns([table.rows[index] for index in cases])):
        yield cases[0], sums[0]


def _title_column(row: tuple[str, ...]) -> int | None:
    """Where a word such as "Total" comes before the row's numbers. It may follow a number for the row itself."""
    found = None
    for column, cell in enumerate(row):
        if not readings(cell):
            found = column if TOTAL.fullmatch(_title(cell)) or STATISTIC.fullmatch(_title(cell)) else found
        elif column:
            return found
    return None


def _title(cell: str) -> str:
    return cell[:60].casefold().strip(" :：.*")


def _summed_columns(rows: list[tuple[str, ...]]) -> list[int]:
    """The columns in which the first row is the sum of the others, if all its numbers are, and two at least."""
    summed = []
    for column, cell in enumerate(rows[0]):
        if option := readings(cell):
            mark, total = next(iter(option.items()))
            values = [readings(row[column]).get(mark, 0) for row in rows[1:]]
            if total == 0 or total in values or not math.isclose(sum(values), total, rel_tol=1e-9):
                return []
            summed.append(column)
    return summed if len(summed) > 1 else []
