import subprocess
import sys

import pytest
from samples import ROOT

from gd_ui.course.chapters import course
from gd_ui.export import book
from gd_ui.text.i18n import language


@pytest.fixture
def export(tmp_path, monkeypatch):
    """The command, on a course of three short chapters and with a small stand-in for Plotly."""
    chapters = tmp_path / "chapters/en"
    chapters.mkdir(parents=True)
    for number in (1, 2, 20):
        (chapters / f"{number}.md").write_text("# Title\n## One\nText.\n## Two\nText.")
    (chapters / "plotly.min.js").touch()
    monkeypatch.setattr(book, "PLOTLY", chapters)
    monkeypatch.setattr(book, "course", lambda code: course(code, chapters.parent))
    return lambda *options: book.main([str(tmp_path / "site"), *options])


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_writes_a_light_first_page_and_shows_its_progress(tmp_path):
    command = [sys.executable, "-m", "gd_ui.app.serve", "export", tmp_path, "--chapters", "1"]
    printed = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    assert "Chapter 1" in printed
    assert (tmp_path / "index.html").as_uri() in printed
    assert (tmp_path / "index.html").stat().st_size < 400_000  # a third of a second at 10 Mbit/s


def test_a_second_export_replaces_the_first_and_leaves_all_else(export, tmp_path):
    site = tmp_path / "site"
    export()
    assert language.get() == "en"
    theirs = {"notes.txt": b"mine", "book/quiz.js": b"\xff", "book/en-2-2.js": contents(site)["book/en-2-2.js"] + b";"}
    theirs["book/copy of plotly.js"] = contents(site)["book/plotly.js"]
    for name, content in theirs.items():
        (site / name).write_bytes(content)
    (site / "index.html").write_bytes(contents(site)["index.html"].replace(b"\n", b"\r\n"))  # as Git may on Windows
    export("--chapters", "1")
    assert contents(site).keys() - theirs.keys() == {"index.html", "book/plotly.js", "book/en-1-2.js", "book/zh-1-2.js"}
    assert theirs.items() <= contents(site).items()


@pytest.mark.parametrize("name", ["index.html", "book", "book/zh-20-2.js", ""])
def test_another_file_in_the_way_stops_it_before_any_work(export, tmp_path, capsys, name):
    path = tmp_path / "site" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(SystemExit) as stop:
        export()
    assert f"{path} is in the way" in str(stop.value)
    assert contents(tmp_path) == before
    assert not capsys.readouterr().out


def test_an_edited_page_is_no_longer_its_own(export, tmp_path):
    export()
    index = tmp_path / "site/index.html"
    index.write_bytes(index.read_bytes().replace(b"Descent Lab", b"Calculus II"))
    with pytest.raises(SystemExit, match="edited since"):
        export()
    assert b"Calculus II" in index.read_bytes()


def test_mistakes_in_chapters_are_named_and_the_rest_is_written(export, tmp_path):
    (tmp_path / "chapters/en/21.md").write_text("No title")
    (tmp_path / "chapters/en/22.md").write_text("# Title\n## One\n```figure\n/nowhere\n```")
    with pytest.raises(SystemExit) as stop:
        export()
    assert [line.partition(":")[0] for line in str(stop.value).splitlines()[1:]] == [
        "en/21.md, line 1",
        "en/22.md, line 3",
    ]
    assert "book/zh-20-2.js" in contents(tmp_path / "site")


@pytest.mark.parametrize(
    ("options", "cause"), [(["--app", "example.org"], "such as https://"), (["--chapters", "3"], "no chapter 3")]
)
def test_a_bad_option_is_explained(export, capsys, options, cause):
    with pytest.raises(SystemExit):
        export(*options)
    assert cause in capsys.readouterr().err
