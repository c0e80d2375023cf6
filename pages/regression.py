"""The page /regression. All of its lesson is in gd_ui/lessons/regression.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.regression import Regression

show(Regression)
