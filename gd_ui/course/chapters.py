"""Reads the Markdown files in `chapters/`. Their format is described in docs/course.md, and must keep working."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gd_core import InputError
from gd_ui.course.prose import MARKDOWN, line_to_html
from gd_ui.text.i18n import _, explain

FOLDER = Path(__file__).parent / "chapters"


class ChapterError(Exception):
    """A mistake in a chapter's file."""

    def __init__(self, path: Path, line: int, cause: InputError) -> None:
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        file = f"{self.path.parent.name}/{self.path.name}"
        return _("{file}, line {line}: {cause}", file=file, line=self.line, cause=explain(self.cause))


@contextmanager
def blaming(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ChapterError(path, line, error) from error


@dataclass
class Figure:
    line: int
    link: str
    show: list[str] = field(default_factory=list)
    sliders: dict[str, str] = field(default_factory=dict)  # what it moves: its range, as written
    names: dict[str, str] = field(default_factory=dict)  # for sliders and axes
    buttons: dict[str, str] = field(default_factory=dict)  # label: the settings that it changes


@dataclass
class Answer:
    right: bool
    text: str  # a prediction's choice, or a task's conditions
    reply: str


@dataclass
class Question:
    line: int
    kind: str  # "predict" or "task"
    text: str
    answers: list[Answer]


@dataclass
class Screen:
    title: str
    blocks: list[str | Question] = field(default_factory=list)
    figure: Figure | None = None

    @property
    def tasks(self) -> list[Question]:
        return [block for block in self.blocks if isinstance(block, Question) and block.kind == "task"]


@dataclass
class Chapter:
    path: Path
    number: int
    title: str
    summary: str
    screens: list[Screen]

    @property
    def language(self) -> str:
        return self.path.parent.name


@dataclass
class Course:
    chapters: dict[int, Chapter]
    mistakes: list[ChapterError]


@cache
def course(language: str, folder: Path = FOLDER) -> Course:
    """Every chapter: in this language if it has been written in it, else in English, else in any."""
    paths = sorted(
        folder.glob("*/*.md"), key=lambda path: (path.parent.name != language, path.parent.name != "en", path)
    )
    chapters: dict[int, Chapter] = {}
    mistakes = []
    for path in paths:
        try:
            chapter = read(path)
            first = chapters.setdefault(chapter.number, chapter)
            if first is not chapter and first.language == chapter.language:
                raise ChapterError(path, 1, InputError("{file} already has this number.", file=first.path.name))
        except ChapterError as mistake:
            mistakes.append(mistake)
    return Course(dict(sorted(chapters.items())), mistakes)


def read(path: Path) -> Chapter:
    with blaming(path, 1):
        if not (number := re.match(r"0*([1-9][0-9]{0,5})", path.name)):
            raise InputError("The file's name must begin with the chapter's number, as in 14-my-topic.md.")
        try:
            pieces = list(_pieces(path.read_text("utf-8-sig")))
        except UnicodeDecodeError:
            raise InputError("Save the file as UTF-8.") from None
        kinds = [kind for _line, kind, _text in pieces]
        if kinds[:1] != ["h1"] or "h2" not in kinds:
            raise InputError("A chapter begins with “# Its title”, and each of its screens with “## Its title”.")

    chapter = Chapter(path, int(number[1]), pieces[0][2], "", [])
    for line, kind, text in pieces:
        with blaming(path, line):
            _add(chapter, line, kind, text)
    for screen in chapter.screens:
        if screen.tasks and not screen.figure:
            raise ChapterError(path, screen.tasks[0].line, InputError("A task needs a figure on its screen."))
    return chapter


def _pieces(text: str) -> Iterator[tuple[int, str, str]]:
    """The headings, the blocks in fences, and the prose between them, each with its line and its kind."""
    lines, tokens, done = text.split("\n"), MARKDOWN.parse(text), 0

    def prose(end: int) -> list[tuple[int, str, str]]:
        written = [i for i in range(done, end) if lines[i].strip()]
        return [(written[0] + 1, "prose", "\n".join(lines[written[0] : written[-1] + 1]))] if written else []

    for i, token in enumerate(tokens):
        heading = token.type == "heading_open" and token.tag in ("h1", "h2")
        if token.map and not token.level and (heading or token.type == "fence"):
            yield from prose(token.map[0])
            kind, content = (token.tag, tokens[i + 1].content) if heading else (token.info.strip(), token.content)
            yield token.map[0] + 1, kind, content
            done = token.map[1]
    yield from prose(len(lines))


def _add(chapter: Chapter, line: int, kind: str, text: str) -> None:
    if kind != "figure":
        line_to_html(text)  # to find a formula that cannot be typeset, while its line is known
    screen = chapter.screens[-1] if chapter.screens else None
    if kind == "h2":
        chapter.screens.append(Screen(text))
    elif not screen and kind in ("h1", "prose"):
        chapter.summary = text if kind == "prose" else ""
    elif not screen or kind == "h1":
        raise InputError("A chapter begins with “# Its title”, and each of its screens with “## Its title”.")
    elif kind == "prose":
        screen.blocks.append(text)
    elif kind in ("predict", "task"):
        screen.blocks.append(_question(line, kind, text))
    elif kind != "figure":
        raise InputError("A block in fences must be a figure, predict or task. To show code, indent it instead.")
    elif screen.figure:
        raise InputError("A screen has only one figure.")
    else:
        screen.figure = _figure(line, text)


def _question(line: int, kind: str, text: str) -> Question:
    question, *rest = re.split(r"^\[([ xX])\](.*)", text, flags=re.MULTILINE)
    answers = [
        Answer(mark != " ", label.strip(), re.sub(r"\n[ \t]+", "\n", reply).strip())
        for mark, label, reply in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    ]
    if not (question.strip() and any(each.right for each in answers) and all(each.text for each in answers)):
        raise InputError("Write the question, then its answers on lines that begin with [ ] or, if right, with [x].")
    return Question(line, kind, question.strip(), answers)


def _figure(line: int, text: str) -> Figure:
    link, *options = [each.strip() for each in text.split("\n") if each.strip()] or [""]
    figure = Figure(line, link)
    for option in options:
        match [part.strip() for part in option.split(":", 1)]:
            case ["show", parts]:
                figure.show += parts.replace(",", " ").split()
            case ["slider", slider]:
                name, _space, stops = slider.partition(" ")
                figure.sliders[name] = stops.strip()
            case ["name", naming] if "=" in naming:
                name, label = naming.split("=", 1)
                figure.names[name.strip()] = label.strip()
            case ["button", button]:
                label, _bar, changes = button.partition("|")
                figure.buttons[label.strip()] = changes.strip()
            case _:
                raise InputError(
                    "Cannot read “{text}”. After its link, a figure has lines that begin with"
                    " show:, slider:, name: or button:.",
                    text=option,
                )
    return figure
