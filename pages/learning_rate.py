"""The page /learning_rate. All of its lesson is in gd_ui/lessons/learning_rate.py."""

from gd_ui.app.lesson_page import show
from gd_ui.lessons.learning_rate import LearningRate

show(LearningRate)
