"""From an xlsx file to rows of cells."""

import io
import re
import zipfile
from itertools import islice
from xml.parsers import expat

from gd_core.dataset.cells import readings, spell
from gd_core.dataset.grid import MAX_COLUMNS, SAMPLE, Rows, collect, extent, limit_cells, too_wide
from gd_core.errors import DataError

MAX_UNPACKED_MB = 20
MAX_ELEMENTS = 1_200_000  # of XML: as many as a plain table of that size has
MAX_TEXT = 50_000_000  # characters, once each cell has its own copy of a shared text
MAX_SHEETS = 20  # to look through


def read_workbook(content: bytes) -> Rows:
    """The first visible sheet that holds a table, and not just notes."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    rows: Rows = {}
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        wanted = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        for name in [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == wanted][:MAX_SHEETS]:
            values = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = collect([spell(v) if isinstance(v, float) else str(v) for v in row] for row in values) or rows
            if sum(any(map(readings, row)) for row in islice(rows.values(), SAMPLE) if extent(row) > 1) > 1:
                break
    except DataError:
        raise
    except Exception as error:  # a damaged workbook fails in many ways
        raise DataError("The file cannot be read as an xlsx workbook. Save it again as xlsx or CSV.") from error
    return rows


def _check_size(archive: zipfile.ZipFile) -> None:
    """A small file can stand for a huge sheet, and the reader makes room for all of it. So measure it first."""
    archive.getinfo("xl/workbook.xml")  # other kinds of zip file lack it
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
        raise DataError("The workbook unpacks to more than the limit of {limit} MB.", limit=MAX_UNPACKED_MB)
    parts = [archive.read(part) for part in archive.infolist() if part.filename.lower().endswith(".xml")]
    if sum(part.count(b"<") - part.count(b"</") for part in parts) > MAX_ELEMENTS:
        raise _too_much()
    sizes = [_Size(part) for part in parts]
    limit_cells(sum(size.height * (size.width + 2) for size in sizes))
    if max(size.longest_text for size in sizes) * sum(size.texts for size in sizes) > MAX_TEXT:
        raise _too_much()


def _too_much() -> DataError:
    return DataError("The workbook has too many cells, styles or long texts. Copy the table's values into a new file.")


class _Size:
    """How far the filled cells in one part of a workbook reach, and how much shared text it holds or uses."""

    def __init__(self, xml: bytes) -> None:
        self.height = self.width = self.texts = self.longest_text = 0
        self._row = self._column = self._text_length = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._visit
        if re.search(rb"[<:]si\b", xml):
            parser.CharacterDataHandler = self._measure
        parser.Parse(xml, True)

    def _visit(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._column += 1
                self.texts += attributes.get("t") == "s"
                if place := re.fullmatch("([A-Z]+)([0-9]+)", attributes.get("r", "").upper()):
                    self._row, self._column = int(place[2]), 0
                    for letter in place[1][:9]:
                        self._column = 26 * self._column + ord(letter) - ord("@")
            case "v" | "is" if self._row:
                if self._column > MAX_COLUMNS:
                    raise too_wide(self._row)
                self.height, self.width = max(self.height, self._row), max(self.width, self._column)
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "si":
                self._text_length = 0

    def _measure(self, text: str) -> None:
        self._text_length += len(text)
        self.longest_text = max(self.longest_text, self._text_length)
