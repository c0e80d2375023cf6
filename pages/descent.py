"""The page /descent. All of its lesson is in gd_ui/lessons/descent.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.descent import Descent

show(Descent)
