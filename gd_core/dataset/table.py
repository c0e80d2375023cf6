"""From a file to named columns of cells: a CSV, TSV or xlsx file, as people save or type it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from os import PathLike
from pathlib import Path
from statistics import median_low
from string import ascii_uppercase
from typing import IO

from gd_core.dataset.cells import readings, shorten
from gd_core.dataset.grid import MAX_ROWS, SAMPLE, Rows, extent, limit_rows
from gd_core.dataset.layout import check_thousands, find_header, has_row_names, notes_start, turned
from gd_core.dataset.text import read_text
from gd_core.dataset.workbook import read_workbook
from gd_core.errors import DataError

__all__ = ["MAX_MB", "MAX_ROWS", "Source", "Table", "read_table"]

type Source = str | PathLike[str] | IO[bytes] | IO[str]

MAX_MB = 5
SURE_ENCODING = 0.02  # chardet's confidence is low for any table of numbers, but below this it is often wrong


@dataclass(frozen=True)
class Table:
    """Cells as text: `rows[i]` is row `row_numbers[i]` of the file."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    row_numbers: tuple[int, ...]
    separator: str = ","  # a hint to what "1,234" means
    skipped: tuple[int, ...] = ()  # the rows taken for titles or units
    aside: tuple[str, ...] = ()  # the columns taken for row names or for notes beside the table
    sideways: bool = False  # the file had a column for each case, so `row_numbers` counts its columns
    garbled: bool = False  # the encoding is a mere guess, so words may not be what was typed

    def column(self, name: str) -> list[str]:
        if name not in self.columns:
            raise DataError("The table has no column “{column}”.", column=shorten(name))
        index = self.columns.index(name)
        return [row[index] for row in self.rows]


def read_table(source: Source) -> Table:
    """Read a path or an open file. The content tells the format, not the name.

    >>> from io import StringIO
    >>> read_table(StringIO("Exam\\nhours;passed\\n4,5;no")).rows
    (('4,5', 'no'),)
    """
    content = _content(source)
    if isinstance(content, str):
        return _arrange(*read_text(content))
    if content.startswith(b"PK\x03\x04"):
        return _arrange(read_workbook(content), ",", typed=False)
    text, confidence = _decode(content)
    return replace(_arrange(*read_text(text)), garbled=confidence < SURE_ENCODING)


def _content(source: Source) -> bytes | str:
    limit = MAX_MB * 2**20
    try:
        if isinstance(source, str | PathLike):
            with Path(source).open("rb") as file:
                content: bytes | str = file.read(limit + 1)
        else:
            content = source.read(limit + 1)
    except (OSError, ValueError) as error:
        raise DataError("The file cannot be opened or read.") from error
    if len(content) > limit:
        raise DataError("The file is larger than the limit of {limit} MB.", limit=MAX_MB)
    return content


def _decode(content: bytes) -> tuple[str, float]:
    import chardet  # here, so that importing gd_core stays quick

    guess = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_MB * 2**20)
    try:
        return content.decode(guess["encoding"] or ""), guess["confidence"]
    except (LookupError, UnicodeError):
        raise DataError(
            "This is not a readable CSV, TSV or xlsx file. Save it as one of these, without a password."
        ) from None


def _arrange(rows: Rows, separator: str, typed: bool = True) -> Table:
    """Part the header from the data, and give every row the same columns."""
    if len(rows) < SAMPLE and (upright := turned(rows)):
        return replace(_arrange(upright, separator, typed=False), sideways=True)
    spaced = typed and separator == " "
    sample = dict(islice(rows.items(), SAMPLE))
    width = notes_start(sample)
    header_row, start = find_header({n: row[:width] for n, row in sample.items() if any(row[:width])}, spaced)
    header = rows.get(header_row, [])
    data = {number: row for number, row in rows.items() if number >= start}
    if not data:
        raise DataError("The table has no rows of data.")
    limit_rows(len(data))

    if typed:
        if has_row_names(header, list(data.values()), separator):
            header = ["", *header]
        usual = median_low(len(row[:width]) for row in data.values())
        if spaced and len(header) != usual:  # spaces within names: there is no telling where each ends
            header_row, header = 0, []
        if separator == "," and not header:
            check_thousands(data)
        _join_footnotes(data, usual, separator)
        _check_lengths({number: row[:width] for number, row in data.items()}, header[:width], usual, spaced)

    columns: dict[str, Sequence[str]] = {}
    aside = []
    for index, (heading, *cells) in enumerate(zip_longest(header, *data.values(), fillvalue="")):
        if heading or any(cells):
            name = stem = " ".join(heading.split()) or _letters(index)
            copy = 1
            while name in columns:
                copy += 1
                name = f"{stem} ({copy})"
            if (width and index > width) or (header and not heading and not columns):
                aside.append(name)
            columns[name] = cells
    if len(columns) < 2:
        raise DataError(
            "Two columns are needed, one of them of numbers. Separate them with commas, semicolons or tabs."
        )
    skipped = tuple(number for number in rows if number < start and number != header_row)
    body = tuple(zip(*columns.values(), strict=True))
    return Table(tuple(columns), body, tuple(data), separator, skipped, tuple(aside))


def _join_footnotes(data: Rows, usual: int, separator: str) -> None:
    """Prose under the table is one cell, however many separators it holds."""
    for number, row in reversed(data.items()):
        if (len(row) == usual and any(map(readings, row))) or readings(row[0]):
            return
        if len(row) != usual:
            data[number] = [separator.join(row)]


def _check_lengths(data: Rows, header: list[str], usual: int, spaced: bool) -> None:
    """A cell too many, or too few where blanks leave no trace, would shift the others into wrong columns."""
    model = header or max((row for row in data.values() if len(row) <= usual), key=len)
    for number, row in data.items():
        if (len(row) > len(model) and extent(row) > extent(model)) or (spaced and 1 < len(row) < usual):
            raise DataError(
                "Row {row} has {count} cells where {expected} are expected. "
                "Look for a missing cell, or for a separator inside a number or a name.",
                row=number,
                count=extent(row),
                expected=extent(model),
            )


def _letters(index: int) -> str:
    """A spreadsheet's name for a column: A to Z, then AA."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
