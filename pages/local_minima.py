"""The page /local_minima. All of its lesson is in gd_ui/lessons/local_minima.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.local_minima import LocalMinima

show(LocalMinima)
