"""One file for each lesson: its settings, examples, words and scene. Start at `descent.py`."""

from gd_ui.lessons.descent import Descent
from gd_ui.lessons.learning_rate import LearningRate
from gd_ui.lessons.lesson import Lesson
from gd_ui.lessons.local_minima import LocalMinima
from gd_ui.lessons.logistic_valley import LogisticValley
from gd_ui.lessons.network import Network
from gd_ui.lessons.optimizers import Optimizers
from gd_ui.lessons.regression import Regression
from gd_ui.lessons.surfaces import Surfaces

__all__ = ["LESSONS", "Lesson"]

LESSONS: dict[str, type[Lesson]] = {
    lesson.path: lesson
    for lesson in (Descent, LearningRate, LocalMinima, LogisticValley, Surfaces, Regression, Optimizers, Network)
}
