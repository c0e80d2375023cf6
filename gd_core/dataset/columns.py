"""What each column holds, and which to use if the user does not say."""

import re
from collections import Counter
from itertools import filterfalse, islice

from gd_core.dataset.cells import fold, is_missing, readings
from gd_core.dataset.data import MAX_INPUTS
from gd_core.dataset.grid import SAMPLE
from gd_core.dataset.labels import NO, YES
from gd_core.dataset.table import Table

IDENTIFIER = re.compile(
    r"(?i:(.*[ _])?id|index|idx|(.* )?no\.?|nr\.?|row|rownames|#|unnamed: 0)|.*([a-z]I[dD]|序[号號]|[编編学學][号號])"
)


def default_columns(table: Table) -> tuple[str, str]:
    """The likeliest x and y. One bad cell does not change the choice: it is to be reported, not avoided."""
    cells = _candidates(table)
    numeric = [name for name in cells if is_numeric(cells[name])]
    likeness = {name: _label_likeness(cells[name]) for name in cells}
    measures = [name for name in numeric if not likeness[name]]
    targets = [name for name in cells if [name] != measures]  # the only measure is needed as x
    y = max(reversed(targets), key=lambda name: (likeness[name], name in numeric, any(cells[name])))
    x = max((name for name in cells if name != y), key=lambda name: (name in measures, name in numeric))
    return x, y


def default_inputs(table: Table, y: str) -> list[str]:
    """All the columns that are likely inputs for y, as far as the limit allows."""
    return [name for name, cells in _candidates(table).items() if name != y and is_numeric(cells)][:MAX_INPUTS]


def is_numeric(cells: list[str]) -> bool:
    present = list(islice(filterfalse(is_missing, cells), SAMPLE))
    return 0 < len(present) <= 2 * sum(1 for cell in present if readings(cell))


def _candidates(table: Table) -> dict[str, list[str]]:
    """A sample of each column, without those that say nothing, as long as two are left."""
    sample = table.rows[:: 1 + len(table.rows) // SAMPLE]  # from all over, as a table may be sorted by its label
    cells = {name: [row[i] for row in sample] for i, name in enumerate(table.columns)}
    for name in table.columns:
        rest = {other: cells[other] for other in cells if other != name}
        if name in table.aside or IDENTIFIER.fullmatch(name):
            spare = len(rest) >= 2
        elif len(set(table.column(name))) == 1 or (name == table.columns[0] and _is_count(table.column(name))):
            # All ones, or 1, 2, 3, …, may be real data: it is passed over only if a table is left without it.
            usable = [each for each in rest.values() if is_numeric(each) or _label_likeness(each)]
            spare = len(usable) >= 2 and not all(map(_label_likeness, usable))
        else:
            spare = False
        if spare:
            cells = rest
    return cells


def _is_count(cells: list[str]) -> bool:
    values = [option.get(".") for option in map(readings, cells[:SAMPLE]) if option]
    return any(values == list(range(start, start + len(values))) for start in (0, 1)) and bool(values)


def _label_likeness(cells: list[str]) -> int:
    """2 for a column of 0/1, yes/no and the like; 1 for two other words; else 0."""
    if is_numeric(cells):
        numbers = Counter(option.get(".") for option in map(readings, cells) if option)
        # A count that is mostly 0 or 1 is no label, so only a rare third number is taken for a slip.
        return 2 * (len(numbers) > 1 and numbers[0] + numbers[1] >= max(3, 0.98 * numbers.total()))
    counts = Counter(fold(cell) for cell in cells if cell)
    most = max(3, 0.75 * counts.total(), 0.5 * len(cells))
    if sum(counts[word] for word in YES | NO) >= most:
        return 2
    return int(len(counts) > 1 and sum(count for _, count in counts.most_common(2)) >= most)
