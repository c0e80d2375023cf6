"""The page /surfaces. All of its lesson is in gd_ui/lessons/surfaces.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.surfaces import Surfaces

show(Surfaces)
