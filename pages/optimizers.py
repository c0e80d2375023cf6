"""The page /optimizers. All of its lesson is in gd_ui/lessons/optimizers.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.optimizers import Optimizers

show(Optimizers)
