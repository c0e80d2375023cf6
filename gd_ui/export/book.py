"""`descent-lab export`: the course as a static site. `web/book.js` reads what this writes; see docs/book.md."""

import gzip
import sys
import tomllib
from argparse import ArgumentParser, ArgumentTypeError
from base64 import b64encode
from collections.abc import Collection, Mapping
from contextvars import copy_context
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path
from re import fullmatch

from gd_ui import SITE
from gd_ui.charts import packing
from gd_ui.course import pages
from gd_ui.course.chapters import Course, course
from gd_ui.export import own_files, standalone
from gd_ui.player import COMPILE_IN_BACKGROUND, PLOTLY
from gd_ui.text.i18n import LANGUAGES, _, language, name_of

PARTS = "book"  # the folder, beside index.html, of all that is loaded later
STYLES = ("player/web/player.css", "course/prose.css", "course/web/course.css", "export/web/book.css")
NO_SCRIPT = "<noscript>This book needs JavaScript.</noscript>"

type Screens = dict[str, bytes]  # by keys such as "4/2"


def main(arguments: list[str]) -> None:
    parser = ArgumentParser("descent-lab export", description="Write the course as a site that needs no server.")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where index.html is to be")
    parser.add_argument("--app", type=_address, metavar="ADDRESS", help="a live Descent Lab, for lessons and practice")
    parser.add_argument("--chapters", type=int, nargs="+", default=[], metavar="NUMBER", help="only these chapters")
    given = parser.parse_args(arguments)
    whole = course("en")
    if unknown := set(given.chapters) - whole.chapters.keys():
        cause = f"There is no chapter {min(unknown)}. There are: {', '.join(map(str, whole.chapters))}."
        parser.error("\n".join([cause, *map(str, whole.mistakes)]))
    courses = {code: _only(given.chapters, course(code)) for code in LANGUAGES}
    folder = given.folder.expanduser().absolute()
    try:
        mistakes = write(folder, courses, given.app or "")
    except FileExistsError as error:
        sys.exit(
            f"{error.filename} is in the way. It was not written by this command, or has been edited since.\n"
            "Move it, or choose another folder. Nothing was changed."
        )
    except OSError as error:
        sys.exit(f"Cannot write the book in {folder}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("\nStopped. The book was not finished.")
    print(f"The book is at {(folder / 'index.html').as_uri()}", flush=True)
    if mistakes:
        sys.exit("\n".join(["Its readers will see these mistakes. Correct them, and export it again.", *mistakes]))


def _address(text: str) -> str:
    if not fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", text):
        raise ArgumentTypeError("give the address of the app's home page, such as https://example.org/descent-lab")
    return text.rstrip("/")


def _only(numbers: Collection[int], whole: Course) -> Course:
    return replace(whole, chapters={n: whole.chapters[n] for n in sorted(numbers)}) if numbers else whole


def write(folder: Path, courses: Mapping[str, Course], app: str = "") -> list[str]:
    """Returns the mistakes in the chapters. `courses` has one for each language."""
    later = [_file_of(code, key) for code in courses for key in list(pages.places(courses[code]))[1:]]
    own_files.make_room([folder / name for name in ("index.html", f"{PARTS}/plotly.js", *later)])  # before the wait

    screens = copy_context().run(_screens, courses)
    files = _files(courses, screens, app)
    own_files.write({folder / name: text for name, text in files.items()}, list((folder / PARTS).glob("*.js")))
    return _mistakes(courses, screens)


def _screens(courses: Mapping[str, Course]) -> dict[str, Screens]:
    """A chapter at a time, so that each translation finds the runs of the one before in the cache."""
    screens: dict[str, Screens] = {code: {} for code in courses}
    numbers = sorted({number for each in courses.values() for number in each.chapters})
    for done, number in enumerate(numbers):
        print(f"{done / len(numbers):4.0%}  Chapter {number:<3}", end="", flush=True)
        for code, each in courses.items():
            language.set(code)
            for key, (chapter, screen) in pages.places(each).items():
                if chapter.number == number:
                    screens[code][key] = pages.packed(chapter, screen)
                    print(".", end="", flush=True)
        print()
    return screens


def _mistakes(courses: Mapping[str, Course], screens: Mapping[str, Screens]) -> list[str]:
    """Each once, although a chapter with no translation is in the book twice."""
    found: dict[object, str] = {}
    for code, each in courses.items():
        found |= {mistake.path: str(mistake) for mistake in each.mistakes}
        for key, (chapter, _screen) in pages.places(each).items():
            if mistake := packing.unpack(packing.unpack(screens[code][key])["scene"].tobytes()).get("mistake"):
                found.setdefault((chapter.path, key), mistake)
    return list(found.values())


def _files(courses: Mapping[str, Course], screens: Mapping[str, Screens], app: str) -> dict[str, str]:
    """index.html holds all that the first figure needs. It comes last, so it never names a file that is not there."""
    files: dict[str, str] = {}

    def add(name: str, content: bytes) -> str:
        files[name] = f'document.currentScript.packed = "{_compressed(content)}";'
        return f"{name}?{own_files.digest(files[name])}"  # or a browser might keep that of an earlier export

    def translation(code: str) -> dict[str, object]:
        language.set(code)
        outline = packing.unpack(pages.outline(courses[code], app).packed)
        outline["words"]["loading"] = _("Loading…")
        first, *later = screens[code]

        def message(key: str, **more: object) -> bytes:
            return packing.message({"screens": {key: screens[code][key]}, **more})[0]

        return {
            "name": name_of(code),
            "title": outline["words"]["title"],
            "lessons": _("Lessons"),
            "trouble": _(
                "Part of the book has not loaded. Check your connection, or that the folder “{folder}” is beside"
                " index.html. It will appear as soon as it can.",
                folder=PARTS,
            ),
            "opening": _compressed(message(first, outline=outline)),
            "files": {key: add(_file_of(code, key), message(key)) for key in later},
        }

    contents = {
        "languages": {code: copy_context().run(translation, code) for code in courses},
        "first": next(iter(screens["en"])),
        "plotly": add(f"{PARTS}/plotly.js", COMPILE_IN_BACKGROUND + (PLOTLY / "plotly.min.js").read_bytes()),
        "app": app,
    }
    config = tomllib.loads((SITE / ".streamlit/config.toml").read_text("utf-8"))
    themes = standalone.themes_from(lambda option: reduce(getitem, option.split("."), config))
    return files | {"index.html": standalone.page("export/web/book.js", contents, STYLES, themes, NO_SCRIPT)}


def _file_of(code: str, key: str) -> str:
    return f"{PARTS}/{code}-{key.replace('/', '-')}.js"


def _compressed(content: bytes) -> str:
    """A plain file server compresses nothing."""
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()
