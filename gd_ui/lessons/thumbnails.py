"""A small picture of each lesson's opening run, for the home page."""

from functools import cache

from gd_ui.charts.svg import SCREEN, svg
from gd_ui.lessons import LESSONS
from gd_ui.settings.values import link_from


@cache
def thumbnail(path: str) -> str:
    lesson = LESSONS[path]
    scene = lesson(link_from(lesson.opening)).scene()
    return svg(scene, scene.panels[0], (300, 190), SCREEN, labelled=False)
