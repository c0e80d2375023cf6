"""The page /logistic_valley. All of its lesson is in gd_ui/lessons/logistic_valley.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.logistic_valley import LogisticValley

show(LogisticValley)
