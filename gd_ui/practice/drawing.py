"""A question's picture for paper."""

from gd_ui.charts.svg import PAPER, svg
from gd_ui.practice.picture import scene
from gd_ui.practice.question import Setup


def drawing(setup: Setup, picture: str) -> str:
    shown = scene(setup, picture, answered=False)
    return svg(shown, shown.panels[0], (286, 192), PAPER)
