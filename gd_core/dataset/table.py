"""From a file to cells: find the table in a CSV, TSV or xlsx file, as people save or type it."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, zip_longest
from os import PathLike
from pathlib import Path
from statistics import median_low
from string import ascii_uppercase
from typing import IO

from gd_core.errors import DataError

Source = str | PathLike[str] | IO[bytes] | IO[str]
Rows = dict[int, list[str]]  # by their number in the file

MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_MB = 5
MAX_UNPACKED_MB = 20
MAX_CELLS = 2_500_000  # blank ones too: they take as long to read
SAMPLE = 200  # rows that are enough to tell a layout

# The fewer the candidates, the surer the guess on a file of six rows.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252")

# Labels that may also be the name of their own column.
OUTCOMES = {"y", "t", "pass", "passed", "success", "positive", "admitted", "accepted", "approved", "survived", "alive"}
OUTCOMES |= {"win", "won", "good", "spam", "bestanden", "通过", "通過", "及格", "合格", "录取", "成功", "阳性"}
MISSING = re.compile(r"|[-–—?.]+|n/?a|nan|null|[+-]?inf(inity)?|#(n/a|\S+[!?])")

TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－−％\xa0\u202f’", "0123456789.,+--%  '", "$€£¥￥")
NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)(?:[{mark}]\d+|\.)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII
    )
    for mark, group in (".,", ",.")
}


@dataclass(frozen=True)
class Table:
    """Cells as text: `rows[i]` is row `row_numbers[i]` of the file."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    row_numbers: tuple[int, ...]
    separator: str = ","  # a hint to what "1,234" means
    skipped: tuple[int, ...] = ()  # the rows taken for titles or units

    def column(self, name: str) -> list[str]:
        if name not in self.columns:
            raise DataError("The table has no column “{column}”.", column=shorten(name))
        index = self.columns.index(name)
        return [row[index] for row in self.rows]


def read_table(source: Source) -> Table:
    """Read a path or an open file. The content tells the format, not the name.

    >>> read_table(io.StringIO("Exam\\nhours;passed\\n4,5;no")).rows
    (('4,5', 'no'),)
    """
    content = _content(source)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        return _arrange(_read_workbook(content), ",")
    return _arrange(*_read_text(content if isinstance(content, str) else _decode(content)))


def readings(cell: str) -> dict[str, float]:
    """What a cell is worth under each decimal mark that fits it.

    >>> readings("4,5"), readings("1,234"), readings("many")
    ({',': 4.5}, {'.': 1234.0, ',': 1.234}, {})
    """
    if cell.isdecimal():
        return dict.fromkeys(NUMBERS, float(cell))
    cell = cell.translate(TO_ASCII)
    scale = 100 if cell.endswith("%") else 1
    cell = cell.removesuffix("%").strip()
    return {
        mark: float(re.sub(rf"[^\deE{mark}+-]", "", cell).replace(mark, ".")) / scale
        for mark, pattern in NUMBERS.items()
        if pattern.fullmatch(cell)
    }


def fold(cell: str) -> str:
    """A cell without its case and spaces, for comparing."""
    return "".join(cell.casefold().split())


def shorten(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"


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


def _decode(content: bytes) -> str:
    import chardet  # here, so that importing gd_core stays quick

    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MAX_MB * 2**20)["encoding"]
    if encoding is None:
        raise DataError("This is not a readable CSV, TSV or xlsx file. Save it as one of these, without a password.")
    return content.decode(encoding, errors="replace")


def _read_workbook(content: bytes) -> Rows:
    """The first visible sheet that holds a table, and not just notes."""
    import openpyxl

    rows: Rows = {}
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_MB * 2**20:
            raise DataError("The workbook unpacks to more than the limit of {limit} MB.", limit=MAX_UNPACKED_MB)
        # Read-only mode streams, so that one stray cell far away costs no memory.
        with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs record them wrongly
                    rows = _collect(["" if cell is None else str(cell) for cell in row] for row in sheet.values) or rows
                    if sum(any(map(readings, row)) for row in islice(rows.values(), SAMPLE) if _extent(row) > 1) > 1:
                        break
    except DataError:
        raise
    except Exception as error:  # a damaged workbook fails in many ways
        raise DataError("The file cannot be read as an xlsx workbook. Save it again as xlsx or CSV.") from error
    width = max(map(len, rows.values()), default=0)
    return {number: row + [""] * (width - len(row)) for number, row in rows.items()}


def _read_text(text: str) -> tuple[Rows, str]:
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    text = re.sub(r"(?m)^(```\w*|(?=.*---)[|: -]+)$", "", text)  # Markdown's fences and rules
    lines = islice(re.finditer(r"\S.{0,1000}", text), SAMPLE)
    votes = Counter(filter(None, (_separator(line[0]) for line in lines)))
    separator = max(votes, key=votes.__getitem__, default=",")
    if declared := re.match(r'(?i)"?sep=([^"\n])"?\n', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    for wide, narrow in ("，,", "；;"):  # whoever types one of a pair also types the other
        if separator == wide or (separator == narrow and wide in votes):
            separator, text = narrow, text.replace(wide, narrow)
    if separator == " ":
        text = re.sub(r"[\t\u3000]", " ", text)
    title, second = ([*text.lstrip().split("\n", 2), ""])[:2]
    if separator == "," and ", " in title and title[0].isalpha() and not re.search(r"\d|, ", second):
        text = text.replace(title, title.replace(",", ""), 1)  # a comma of prose, above the header
    return _collect(_records(text, separator)), separator


def _separator(line: str) -> str | None:
    """The first separator that cuts a number out of the line. Commas come late: they also occur inside numbers."""
    line = line.replace("\u3000", " ")
    words = line.split()
    spaced = readings(words[0]) and all(readings(word) for word in words if "," in word)  # as in "4,5 0"
    for separator in "\t;；| ,，" if spaced and "，" not in line else "\t;；|,， ":
        cells = [cell for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if cell.strip()]
        if len(cells) > 1 and any(map(readings, cells)):
            return separator
    return None


def _records(text: str, separator: str) -> Iterator[list[str]]:
    lines: Iterable[str] = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO takes 4 bytes a character
    if separator == " ":
        lines = map(str.strip, lines)
    row = 1
    try:  # strict, or an unclosed quote would swallow the rows below it
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield record
            row += 1
    except csv.Error as error:
        raise DataError("Row {row} has a misplaced quotation mark or a very long cell.", row=row) from error


def _collect(records: Iterable[list[str]]) -> Rows:
    """Number the rows and leave out the empty ones. Stop as soon as there is too much."""
    rows: Rows = {}
    size = 0
    for number, record in enumerate(records, 1):
        size += len(record) + 2
        if "".join(record).strip():
            rows[number] = [cell.strip() for cell in record[:MAX_COLUMNS]]
            if any(record[MAX_COLUMNS:]):
                raise DataError("Row {row} has more than the limit of {limit} columns.", row=number, limit=MAX_COLUMNS)
        _limit_rows(len(rows) - SAMPLE)  # titles do not count, and they are not yet known
        if size > MAX_CELLS:
            raise DataError("The file has too many blank cells. Copy the table into a new file.")
    return rows


def _limit_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise DataError("The table has more than the limit of {limit} rows.", limit=MAX_ROWS)


def _arrange(rows: Rows, separator: str) -> Table:
    """Part the header from the data, and give every row the same columns."""
    spaced = separator == " "
    header_row, start = _find_header(dict(islice(rows.items(), SAMPLE)), spaced)
    header = rows.get(header_row, [])
    data = {number: row for number, row in rows.items() if number >= start}
    if not data:
        raise DataError("The table has no rows of data.")
    _limit_rows(len(data))

    usual = median_low(map(len, data.values()))
    if spaced and len(header) != usual:  # spaces within names: there is no telling where each ends
        header_row, header = 0, []
    model = header or next(row for row in data.values() if len(row) == usual)
    for number, row in data.items():
        # A cell too many, or too few where blanks leave no trace, would shift the others into wrong columns.
        if (len(row) > len(model) and _extent(row) > _extent(model)) or (spaced and 1 < len(row) < usual):
            raise DataError(
                "Row {row} has {count} cells where {expected} are expected. "
                "Look for a missing cell, or for a separator inside a number or a name.",
                row=number,
                count=_extent(row),
                expected=_extent(model),
            )

    columns: dict[str, Sequence[str]] = {}
    for index, (heading, *cells) in enumerate(zip_longest(header, *data.values(), fillvalue="")):
        if heading or any(cells):
            name = stem = " ".join(heading.split()) or _letters(index)
            copy = 1
            while name in columns:
                copy += 1
                name = f"{stem} ({copy})"
            columns[name] = cells
    if len(columns) < 2:
        raise DataError(
            "Two columns are needed, one of them of numbers. Separate them with commas, semicolons or tabs."
        )
    skipped = tuple(number for number in rows if number < start and number != header_row)
    return Table(tuple(columns), tuple(zip(*columns.values(), strict=True)), tuple(data), separator, skipped)


def _find_header(rows: Rows, spaced: bool) -> tuple[int, int]:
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
        gaps = [cell for cell in cells if MISSING.fullmatch(fold(cell))]
        suspect = joined or gaps or re.search(r"\b\d", " ".join(cells))
        if numeric[number] or gaps == cells or known - OUTCOMES or (known and suspect):
            continue
        if joined and not spaced and _extent(rows[header]) >= _extent(row) and all(rows[header][1 : _extent(row)]):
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
    return not others and not all(readings(word) or word in labels or MISSING.fullmatch(word) for word in words)


def _extent(row: list[str]) -> int:
    return max(index for index, cell in enumerate(row, 1) if cell)


def _letters(index: int) -> str:
    """A spreadsheet's name for a column: A to Z, then AA."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
