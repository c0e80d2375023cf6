"""From text to rows of cells, with the separator that it turns out to use."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from gd_core.dataset.cells import readings
from gd_core.dataset.grid import SAMPLE, Rows, collect
from gd_core.dataset.lists import read_lists
from gd_core.errors import DataError

# Markdown's fences and rules, LaTeX's, and the size that pandas prints.
_DECORATION = re.compile(
    r"^(```\w*|(?=.*---)[|:+ -]+|\[\d+ rows x \d+ columns\]| *\\(begin|end)\{.*)$"
    r"|\\(hline|toprule|midrule|bottomrule)|\\\\(?= *(\\hline *)?$)",
    re.MULTILINE,
)
# A # or % that is a whole cell is the name of a column, and #N/A is a gap.
_COMMENT = re.compile(r"^ *(?:[#%]+|//)(?![,;\t]|N/A|[A-Z/0]{3,9}[!?])(.*)", re.MULTILINE)


def read_text(text: str) -> tuple[Rows, str]:
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    if (listed := read_lists(text)) is not None:
        return collect(listed), ","
    text = _DECORATION.sub("", text)
    bare = _COMMENT.sub("", text)
    if not re.search(r"\d", bare):  # then they were not comments, but rows such as "#1,4,5"
        bare = text
    lines = islice(re.finditer(r"\S.{0,1000}", bare), SAMPLE)
    votes = Counter(filter(None, (_separator(line[0]) for line in lines)))
    separator = max(votes, key=votes.__getitem__, default=",")
    if bare != text:
        text = _with_commented_header(text, bare, separator)
    if declared := re.match(r'(?i)"?sep=([^"\n])"?\n', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    for wide, narrow in ("，,", "；;"):  # whoever types one of a pair also types the other
        if separator == wide or (separator == narrow and wide in votes):
            separator, text = narrow, text.replace(wide, narrow)
    if separator == " ":
        text = re.sub(r"[\t\u3000]| # .*", " ", text)
    title, second = ([*text.lstrip().split("\n", 2), ""])[:2]
    if separator == "," and ", " in title and title[0].isalpha() and not re.search(r"\d|, ", second):
        text = text.replace(title, title.replace(",", ""), 1)  # a comma of prose, above the header
    return collect(_records(text, separator)), separator


def _with_commented_header(text: str, bare: str, separator: str) -> str:
    """The text without comments, but for one that names the columns just above the numbers, as NumPy writes it."""
    above = bare[: len(bare) - len(bare.lstrip())].count("\n")
    if not above:
        return bare
    comment, first = text.split("\n", above + 1)[above - 1 : above + 1]
    heading = comment.lstrip("#%/ ") if separator == " " else re.sub(r"^ *(#+(?! of )|//) *", "", comment)  # % fat
    names, cells = _split(heading.strip(), separator), _split(first.strip(), separator)
    named = len(names) == len(cells) and not any(readings(name) or name.endswith(":") for name in names)
    return "\n" * (above - 1) + heading + "\n" + bare.lstrip("\n") if named and any(map(readings, cells)) else bare


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def _separator(line: str) -> str | None:
    """The first separator that cuts a number out of the line. Commas come late: they also occur inside numbers."""
    line = line.replace("\u3000", " ")
    words = line.split()
    spaced = readings(words[0]) and all(readings(word) for word in words if "," in word)  # as in "4,5 0"
    for separator in "\t;；|& ,，" if spaced and "，" not in line else "\t;；|,，& ":
        cells = _split(line, separator)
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
