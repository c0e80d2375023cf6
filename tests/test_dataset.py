import io
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core.dataset import Dataset, default_columns, read_dataset
from gd_core.dataset.table import MAX_MB, MAX_ROWS, read_table
from gd_core.dataset.workbook import MAX_UNPACKED_MB
from gd_core.errors import DataError

CASES = Path(__file__).parent / "cases" / "datasets"
X, Y = [2, 7, 4, 1, 5, 4.5], [0, 1, 1, 0, 1, 0]


def exam(row="{x},{y}", labels="01"):
    cells = [{"i": i, "x": x, "comma": str(x).replace(".", ","), "y": labels[Y[i]]} for i, x in enumerate(X)]
    return "".join(row.format(**values) + "\n" for values in cells)


def read(content, **options):
    return read_dataset(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content), **options)


def workbook(rows, **cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["A2"] = "Notes", "The data is on the next sheet"
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    for place, value in cells.items():
        sheet[place] = value
    book.save(file)
    return file.getvalue()


def assert_exam(data):
    assert (data.x.tolist(), data.labels.tolist()) == (X, Y)


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_samples(path):
    assert_exam(read_dataset(path))


@pytest.mark.parametrize(
    "text",
    [
        "hours passed\n" + exam("  {x}   {y} "),
        "Exam results\nhours passed\n" + exam("{comma} {y}"),
        "study hours passed\n" + exam("{x}\u3000{y}"),
        "时间，通过\n" + exam("{x}，{y}", ["不通过", "通过"]).replace("，", ",", 2),
        "时间,结果,备注\n" + exam("{x},{y},好，很好"),
        "hours, passed\n" + exam("{x} , {y}"),
        "x,y\n" + exam(labels="ny"),
        "Hours,Pass\n" + exam(labels=["Fail", "Pass"]),
        "sep=:\nhours:passed\n" + exam("{x}:{y}"),
        "Exam results, class 3\nhours,passed\n" + exam(),
        "Class,3\nTeacher,Li\n\nhours,passed\n" + exam(),
        "2024 results\n" + exam(),
        "hours,passed\n(h),(0/1)\n" + exam(),
        ",,,\n,hours,,passed\n" + exam(",{x},,{y}\n,,,"),
        ",hours,passed\n" + exam("{i},{x},{y}"),
        ",0,1\n" + exam("{i},{x},{y}"),
        exam("{i},{x},{y}"),
        "Student ID,name,hours,passed,tags\n" + exam('90{i}7,"Lee, Ann",{x},{y},a;b'),
        "passed,hours\n" + exam("{y},{x}"),
        "a,a\r" + exam('"{comma}","{y}"').replace("\n", "\r"),
        "```csv\n" + exam() + "```",
        "No,hours,passed\n" + exam("{i},{x},{y}", ["No", "Yes"]),
        "| hours | passed |\n|---|---|\n" + exam("| {x} | {y} |"),
    ],
)
def test_layouts(text):
    assert_exam(read(text))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [(encoding, ("时间", "结果")) for encoding in ("gbk", "utf-8-sig", "utf-16")] + [("cp1252", ("Größe", "Prüfung"))],
)
def test_encodings(encoding, names):
    data = read((";".join(names) + "\n" + exam("{comma};{y}")).encode(encoding))
    assert_exam(data)
    assert (data.x_name, data.y_name) == names


@pytest.mark.parametrize("labels", ["否是", ("不合格", "合格"), ("不及格", "及格")])
@pytest.mark.parametrize("encoding", ["gbk", "big5"])
@pytest.mark.parametrize("copies", [1, 100])
def test_a_guessed_encoding_never_inverts_labels(labels, encoding, copies):
    rows = exam(labels=labels) * copies
    assert read(("成果,是否合格\n" + rows).encode(encoding)).y.tolist() == Y * copies
    try:
        assert read(("x,y\n" + rows).encode(encoding)).y.tolist() == Y * copies
    except DataError as error:
        assert "CSV UTF-8" in str(error)


@pytest.mark.parametrize("labels", [("no", "sí"), ("✗", "✓"), ("нет", "да")])
def test_utf8_is_never_garbled(labels):
    assert read(exam(labels=labels).encode()).classes == labels


def test_workbook():
    rows = [["Exam"], [], [None, "hours", "passed"], *([None, x, bool(y)] for x, y in zip(X, Y, strict=True))]
    assert_exam(read(workbook(rows)))
    table = read_table(io.BytesIO(workbook(rows)))
    assert (table.columns, table.row_numbers, table.skipped) == (("hours", "passed"), (4, 5, 6, 7, 8, 9), (1,))
    assert read(workbook(rows, B5="#DIV/0!")).left_out == [5]
    with pytest.raises(DataError, match="columns"):
        read(workbook(rows, XFD20000=1))


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ('"$250,000",1\n"$1,000",2', [250_000, 1000]),
        ("1.234,5;1\n2.000;2", [1234.5, 2000]),
        ("1,234,567\t5\n2,000\t2", [1_234_567, 2000]),
        ("1,234;0,5\n2,000;2", [1.234, 2]),
        ("1 234;5\n1\xa0000,5;2", [1234, 1000.5]),
        ("1.234\t5\n−２．５\t2", [1.234, -2.5]),
        ("1,5 0\n2,5 1", [1.5, 2.5]),
        ("50%,5\n1E3,2", [0.5, 1000]),
    ],
)
def test_numbers(text, x):
    assert read(text).x.tolist() == x


@pytest.mark.parametrize(
    "labels",
    [
        *[("No", "Yes"), ("FALSE", "TRUE"), ("否", "是"), ("不及格", "及格"), ("rejected", "admitted")],
        *[("unhealthy", "healthy"), ("cat", "dog"), ("-", "+"), ("-1", "1"), ("1", "2")],
    ],
)
def test_which_label_counts_as_one(labels):
    text = exam(labels=labels)
    assert_exam(read(text))
    assert read(text).classes == read(text.split("\n", 1)[1]).classes == labels
    flipped = read(text, positive=labels[0].upper())
    assert (flipped.classes, (1 - flipped.labels).tolist()) == (labels[::-1], Y)


def test_labels():
    assert read("1, YES\n2,yes\n3,No").y.tolist() == [1, 1, 0]
    assert read("1,5\n2,9\n3,5", positive="5").y.tolist() == [5, 9, 5]
    assert read("1,no\n2,no").labels.tolist() == [0, 0]
    assert read("1,1\n2,1").labels.tolist() == [1, 1]
    assert Dataset(np.array(X), np.array(Y)).labels.tolist() == Y
    with pytest.raises(DataError, match="row 3 has “2”"):
        _ = read("x,y\n\n3,2\n" + exam()).labels
    with pytest.raises(DataError, match="no label"):
        read(exam(), positive="maybe")


def test_columns():
    assert default_columns(read_table(io.StringIO("day,rain,note\n1,0,a\n2,1,b\n3,1,c"))) == ("day", "rain")
    assert read("size,rooms,price\n50,2,9\n70,3,12").y_name == "price"
    assert read(exam(), x="B").y.tolist() == X
    with pytest.raises(DataError, match="no column"):
        read(exam(), y="Z")


@pytest.mark.parametrize("header", ["", "hours,passed\n"])
@pytest.mark.parametrize("labels", ["01", ("no", "yes"), ("cat", "dog"), ("fail", "pass")])
@pytest.mark.parametrize("row", [",{y}", "NaN,{y}", "inf,{y}", "2,", "2", "2 {y}", "?,n/a"])
def test_a_first_row_with_a_gap_is_reported(header, labels, row):
    data = read(header + row.format(y=labels[1]) + "\n" + exam(labels=labels))
    assert_exam(data)
    assert data.left_out == [1 + bool(header)]


@pytest.mark.parametrize("header", ["", "hours,passed\n"])
@pytest.mark.parametrize("labels", ["01", ("no", "yes"), ("cat", "dog"), ("fail", "pass")])
@pytest.mark.parametrize("row", ["about 2,{y}", "1e16,{y}"])
def test_a_bad_first_row_is_never_dropped(header, labels, row):
    with pytest.raises(DataError) as caught:
        read(header + row.format(y=labels[1]) + "\n" + exam(labels=labels))
    assert caught.value.values["row"] == 1 + bool(header)
    assert "column" in caught.value.values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("\n" * 200_000, "no rows"),
        ("hours,passed", "no rows"),
        ("hours\n2\n7", "Two columns"),
        ("x,y\n2,0\n4,5,0", "Row 3 has 3 cells"),
        ("x,y,\n2,0,\n4,5,0,", "Row 3 has 3 cells"),
        ("1 2 3\n4 5\n6 7 8", "Row 2 has 2 cells"),
        ('x,y,z\n2,0,"a\n3,1,b', "Row 2 has a misplaced"),
        ("x,y\nfoo,bar\n" + exam(), "Rows 1 and 2"),
        ("x,y\n1,\n,2", "No row has a value"),
        ("x = [1, 2, 3]\ny = [4, 5]", "x has 3 values, and y has 2"),
        ("size,price\n1200,300,000\n1500,350,000", "Row 2 has 3 cells"),
        ("x,y\n1,4,5\n2,5,5\n3,7,5", "Row 2 has 3 cells"),
        ("x\ty\n22\t28.000 €\n25\t32.000 €", "28 or 28000"),
        ("3,maybe\n" + exam(labels=["no", "yes"]), "row 1 has “maybe”"),
        ("x;y\n250.000;5\n300.000;7", "250 or 250000"),
        ("x\ty\n1,234\t5\n2\t7", "1.234 or 1234"),
        (workbook([[1.234, 5], ["4,5", 7]]), "1.234 or 1234"),
        (exam() + "a" * 500 + ",1", "“a{39}…”"),
        (b"PK\x03\x04 damaged", "xlsx"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "not a readable"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else value[:30],
)
def test_messages(content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_limits():
    assert len(read("Title\nx,y\n" + "2,0\n" * MAX_ROWS).x) == MAX_ROWS
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(MAX_UNPACKED_MB * 2**20 + 1))
    for content in ("2,0\n" * (MAX_ROWS + 1), bytes(MAX_MB * 2**20 + 1), packed.getvalue()):
        with pytest.raises(DataError, match="limit"):
            read(content)


def test_importing_loads_no_reader():
    code = "import sys, gd_core.dataset; assert not {'pandas', 'python_calamine', 'chardet'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[1])


@given(
    st.lists(st.tuples(st.floats(-1e15, 1e15), st.floats(-1e15, 1e15)), min_size=1),
    st.sampled_from([",", "\t", " ", "，", ", "]),
    st.sampled_from(["", "Title\n\n"]),
)
def test_what_is_written_is_read(points, separator, title):
    text = title + "".join(f"{x}{separator}{y}\n" for x, y in [("x", "y"), *points])
    data = read(text.encode(), x="x", y="y")
    assert list(zip(data.x, data.y, strict=True)) == points


@given(st.binary() | st.text('012.,;，\t "\n\r-eyn%#\0').map(str.encode))
def test_any_bytes_give_data_or_a_message(content):
    with suppress(DataError):
        data = read(content)
        assert np.isfinite([data.x, data.y, data.labels]).all()
