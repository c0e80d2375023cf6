"""Tables as people bring them: with totals, gaps, notes and comments, sideways, or out of a program."""

import io
import zipfile

import pytest
from samples import ROOT, cases
from test_dataset import read, workbook

import gd_core as gd
from gd_core.dataset import default_inputs
from gd_core.dataset.table import read_table

X, Y = [1.5, 2, 3.5, 4, 6], [4, 5.5, 7, 9.5, 12]


def rows(form="{x},{y}"):
    return "".join(form.format(i=i + 1, x=x, y=Y[i], name="ABCDE"[i]) + "\n" for i, x in enumerate(X))


@pytest.mark.parametrize("case", cases("tables"), ids=lambda case: case["file"])
def test_shared_cases(case):
    path = ROOT / "tests/cases" / case["file"]
    if "bare_thousands" in path.name:
        with pytest.raises(gd.DataError, match="“300,000” could be one number or two"):
            gd.read_dataset(path)
    else:
        data = gd.read_dataset(path)
        assert (data.x.tolist(), data.y.tolist()) == (case["x"], case["y"])


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("x,y\n" + rows() + "Total,38", [7]),
        ("x,y\n" + rows() + "17,38", [7]),
        ("who,x,y\n" + rows("{name},{x},{y}") + ",17,38\nAverage:,3.4,7.6\nMax,6,12", [7, 8, 9]),
        ("who,x,y\nAll regions total,17,38\n" + rows("{name},{x},{y}"), [2]),
        ("序号,姓名,x,y\n" + rows("{i},{name},{x},{y}") + ",合计,17,38\n,平均分,3.4,7.6", [7, 8]),
        ("who,x,y\n" + rows("{name},{x},{y}").replace("C,", "Subtotal,3.5,9.5\nC,") + "Grand Total,17,38", [4, 8]),
        ("who,x,y\n" + rows("{name},{x},{y}").replace("E,", "Max,"), []),
        (
            "grade,x,y\n"
            + rows("average,{x},{y}")
            .replace("average", "good", 3)
            .replace("good,2", "poor,2")
            .replace("good,3", "fair,3"),
            [],
        ),
        ("x,y,note\n" + rows("{x},{y},").replace("4,\n", "4,late\n"), []),
        ("x,y\n#N/A,1\n" + rows() + "7,None\n8,<NA>\nSource: a survey, 2020, page 3", [2, 8, 9, 10]),
        ("x y\n" + rows("{x} {y}") + "Source: our own survey", [7]),
        ("x,y,,slope,1.7\n1.5,4,,offset,1.6\n" + rows().split("\n", 1)[1], []),
        ("% made by hand, in 2020\n// 1,2\n" + rows().replace("\n", "\n# 9,9\n", 1), []),
        ("# x y\n" + rows("{x} {y} # case {i}"), []),
        ("#,x,y\n" + rows("{i},{x},{y}"), []),
        (rows("#{i},{x},{y}"), []),
        ('"x","y"\n' + rows('"{i}7",{x},{y}'), []),
        ('"","x","y"\n' + rows('"{i}7",{x},{y}'), []),
        ("     x    y\n" + rows("{i}  {x}  {y}") + "\n[5 rows x 2 columns]", []),
        ("x y\n" + rows("{name} {x} {y}"), []),
        ("year,x,y\n" + rows("2024,{x},{y}"), []),
        ("Table 1\nx,1.5,2,3.5,4,6,Total\ny,4,5.5,7,9.5,12,38", [7]),
        ("| Student | A | B | C | D | E |\n|---|---|\n| x | 1.5 | 2 | 3.5 | 4 | 6 |\n| y |4|5.5|7|9.5|12|", []),
        ("1.5 2 3.5 4 6\n4 5.5 7 9.5 12", []),
        (f"import numpy as np\nx_train = np.array({X})  # in 1000 s\ny_train = np.array({Y})", []),
        (f"x <- c{tuple(X)}\ny <- c{tuple(Y)}", []),
        ("x = [1.5 2 3.5 4 6]';\ny = [4; 5.5; 7; 9.5; 12];", []),
        (f'{{"x": {X}, "y": {Y}}}', []),
        (str([{"x": x, "y": y} for x, y in zip(X, Y, strict=True)]), []),
        (str(list(zip(X, Y, strict=True))), []),
        ("data = [" + rows("{x} {y};") + "]", []),
        ("\\begin{tabular}{cc}\nx & y \\\\ \\hline\n" + rows("{x} & {y} \\\\") + "\\end{tabular}", []),
    ],
)
def test_layouts(text, left_out):
    data = read(text)
    assert (data.x.tolist(), data.y.tolist(), data.left_out) == (X, Y, left_out)


@pytest.mark.parametrize("heading", ["# hours,score", "#hours,score", "# notes\n# hours,score", "# a,b\nhours,score"])
def test_a_header_in_a_comment_names_the_columns(heading):
    data = read(f"{heading}\n{rows()}")
    assert (data.x_name, data.y_name, data.row_numbers[0]) == ("hours", "score", heading.count("\n") + 2)


def test_only_a_gap_in_a_chosen_column_counts_and_says_why():
    text = "id,a,b,y\n1,5,,2\n2,7,1,4\n3,NA,2,5\n4,8,3,9\nSum,20,6,20"
    assert default_inputs(read_table(io.StringIO(text)), "y") == ["a", "b"]
    assert read(text, x="a").left_out == [4, 6]
    data = read(text, x=["b", "a"])
    assert (data.x.tolist(), data.x_names, data.y_name) == ([[1, 7], [3, 8]], ("b", "a"), "y")
    assert data.omissions == {2: ("gap", "b", ""), 4: ("gap", "a", "NA"), 6: ("summary", "id", "Sum")}
    assert read(text, x=["a"]).x.shape == (3, 1)
    with pytest.raises(gd.DataError, match="1 to 20 columns"):
        read(text, x=["a"] * 21)


def test_a_label_is_found_in_a_table_that_is_sorted_by_it():
    assert read("passed,hours\n" + "".join(f"{i // 500},{i / 8}\n" for i in range(1000))).y_name == "passed"


def swollen(part, mark, filler):
    """A small table's workbook, with much more before a mark in one of its parts."""
    original, file = zipfile.ZipFile(io.BytesIO(workbook([["x", "y"], *zip(X, Y, strict=True)]))), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in original.namelist():
            archive.writestr(name, original.read(name).replace(mark, filler + mark if part in name else mark))
    return file.getvalue()


@pytest.mark.parametrize(
    ("part", "mark", "filler", "count", "message"),
    [
        ("styles", b"</cellXfs>", b"<xf/>", 3_500_000, "styles"),
        ("sheet2", b"</sheetData>", b"<row><c/><c/><c/></row>", 700_000, "too many cells"),
        ("sheet2", b"</sheetData>", b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', 1, "columns"),
        ("sheet2", b"</sheetData>", b'<row r="1048576"><c r="GA1048576"><v>1</v></c></row>', 1, "blank cells"),
    ],
)
def test_a_small_workbook_that_stands_for_a_huge_one_is_refused(part, mark, filler, count, message):
    with pytest.raises(gd.DataError, match=message):
        read(swollen(part, mark, filler * count))


def test_styles_and_formatted_blanks_do_no_harm():
    assert read(swollen("styles", b"</cellXfs>", b"<xf/>" * 60_000)).y.tolist() == Y
    assert read(swollen("sheet2", b"</sheetData>", b'<row r="999999"><c r="XFD999999" s="0"/></row>')).y.tolist() == Y
