"""The course as data for `web/reader.js`: its outline, and each screen by itself. See `web/types.js`."""

import re
from html import unescape

import numpy as np

import gd_core as gd
from gd_ui.charts import packing
from gd_ui.charts.packing import Part
from gd_ui.course.chapters import Chapter, ChapterError, Course, Question, Screen, blaming
from gd_ui.course.glossary import glossary
from gd_ui.course.prose import line_to_html, to_html
from gd_ui.course.tasks import holds
from gd_ui.course.views import View, views_of
from gd_ui.text.i18n import N_, _, language

WORDS = {
    "title": N_("Gradient descent, step by step"),
    "promise": N_(
        "How does a machine learn? Each chapter answers one question in about five minutes: you predict, you try it"
        " by hand, and then you read why. All you need to know is the slope of a line."
    ),
    "start": N_("Start the course"),
    "resume": N_("Continue with chapter {chapter}"),
    "glossary": N_("Glossary"),
    "map": N_("All chapters"),
    "chapter": N_("Chapter {chapter}"),
    "back": N_("Back"),
    "next": N_("Next"),
    "nextChapter": N_("Next chapter"),
    "finish": N_("Finish"),
    "again": N_("Try again"),
    "predict": N_("Predict"),
    "task": N_("Your turn"),
    "demonstrate": N_("Show me"),
    "right": N_("Right."),
    "wrong": N_("Not quite."),
    "met": N_("Done."),
    "lesson": N_("Open this figure in its lesson →"),
    "loading": N_("Waiting for the server…"),
    "missing": N_("The course has no screen at that link. Here are all its chapters."),
}


def outline(course: Course, app: str) -> Part:
    """`app` is the address of the lessons, relative to the course's own; "" if there are none."""
    chapters = [
        {
            "number": chapter.number,
            "title": line_to_html(chapter.title),
            "summary": line_to_html(chapter.summary),
            "screens": [{"name": _plain(screen.title)} for screen in chapter.screens],
        }
        for chapter in course.chapters.values()
    ]
    terms = glossary(language.get()).terms
    return Part.of(
        {
            "language": language.get(),
            "words": {name: _(message) for name, message in WORDS.items()},
            "chapters": chapters,
            "glossary": "".join(f"<dt>{line_to_html(t.heading)}</dt><dd>{line_to_html(t.meaning)}</dd>" for t in terms),
            "mistakes": list(map(str, course.mistakes)),
            "app": app,
        }
    )


def _plain(title: str) -> str:
    return unescape(re.sub("<[^>]*>", "", line_to_html(title)))


def places(course: Course) -> dict[str, tuple[Chapter, Screen]]:
    """Every screen in order, by a key such as "4/2"."""
    return {
        f"{chapter.number}/{i}": (chapter, screen)
        for chapter in course.chapters.values()
        for i, screen in enumerate(chapter.screens, 1)
    }


def packed(chapter: Chapter, screen: Screen) -> bytes:
    """A screen with a mistake in it shows its words, and names the mistake."""
    try:
        content = describe(chapter, screen)
    except ChapterError as mistake:
        prose = [_block(chapter, block, []) for block in screen.blocks if isinstance(block, str)]
        content = {"blocks": prose, "views": [], "mistake": str(mistake)}
    return packing.message(content | {"title": line_to_html(screen.title), "language": chapter.language})[0]


def describe(chapter: Chapter, screen: Screen) -> dict[str, object]:
    views: list[View] = []
    if screen.figure:
        with blaming(chapter.path, screen.figure.line):
            views = views_of(screen.figure)
    return {
        "blocks": [_block(chapter, block, views) for block in screen.blocks],
        "views": [{"label": view.label, "scene": view.scene, "lesson": view.lesson} for view in views],
    }


def _block(chapter: Chapter, block: str | Question, views: list[View]) -> dict[str, object]:
    if isinstance(block, str):
        return {"kind": "prose", "text": to_html(block, chapter.language), "answers": []}
    with blaming(chapter.path, block.line):
        choices: list[dict[str, object]] = [{"text": line_to_html(answer.text)} for answer in block.answers]
        details = _marked(block, views) if block.kind == "task" else choices
        answers = [
            {"right": answer.right, "reply": to_html(answer.reply, chapter.language), **more}
            for answer, more in zip(block.answers, details, strict=True)
        ]
        return {"kind": block.kind, "text": to_html(block.text, chapter.language), "answers": answers}


def _marked(task: Question, views: list[View]) -> list[dict[str, object]]:
    """For each answer, the stops at which it is the first to hold."""
    free = [np.ones(len(view.facts), dtype=bool) for view in views]
    marked: list[dict[str, object]] = []
    possible = False
    for answer in task.answers:
        held = [holds(answer.text, view.facts) for view in views]
        stops, step = [met & left for (met, _step), left in zip(held, free, strict=True)], held[0][1]
        if not step:
            free = [left & ~met for met, left in zip(stops, free, strict=True)]
        possible |= answer.right and any(met.any() for met in stops)
        marked.append({"stops": [met.astype(np.uint8) for met in stops], "step": step})
    if not possible:
        raise gd.InputError("No position of the figure's sliders and buttons meets this task.")
    return marked
