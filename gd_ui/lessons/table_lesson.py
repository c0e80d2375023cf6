"""What the lessons that fit a model to a table share. Their pages have the data editor."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

import gd_core as gd
from gd_core.explore.tables import opening
from gd_core.fit.regression import check_slope
from gd_ui.compute import survey
from gd_ui.lessons.lesson import Lesson
from gd_ui.settings import common, tables
from gd_ui.settings.values import Link
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import exact


class TableLesson(Lesson):
    inputs: ClassVar[range] = range(1, 2)  # how many columns a table may have besides y
    made_up: ClassVar[Mapping[str, tables.MadeUp]] = {}  # by their names in a link

    data = tables.data("")  # each lesson declares it again, with its own default
    names = tables.names()
    labels = tables.labels()

    def check_table(self, data: gd.Dataset) -> None:
        """Raises InputError if the lesson's model cannot be fitted to it. A classifier needs two labels."""
        data.check()
        _labels = data.labels

    def converging(self) -> Link:
        """The settings on which a new table opens."""
        return {}

    @property
    def story(self) -> str:
        """What a made-up table is about."""
        made_up = self.made_up.get(self.link["data"])
        return _("**Made-up data.** {story}", story=_(made_up.story)) if made_up else ""

    @property
    def caption(self) -> str:
        """Names the table in a saved picture."""
        made_up = self.made_up.get(self.link["data"])
        return made_up.title if made_up else f"{self.data.x_name} → {self.data.y_name}"


class FitLesson(TableLesson):
    """The model is a linear or a logistic regression."""

    model = common.choice(N_("Model"), tables.MODELS)
    standardise = common.switch()
    batch = tables.batch()

    def fit(self, standardise: bool) -> gd.Fit:
        """The loss in one scaling or the other, with every step on all the rows."""
        return survey.fit(self.data, self.model, standardise)

    @cached_property
    def loss(self) -> gd.Fit:
        return self.noisy(self.fit(self.standardise).in_batches(self.batch or None, self.seed))

    def check_table(self, data: gd.Dataset) -> None:
        if self.model == "logistic":
            super().check_table(data)
        check_slope(data)

    def converging(self) -> Link:
        found = opening(self.fit(False), self.plan.steps)
        return {
            "standardise": str(int(found.standardise)),
            "start": "",
            "rate": exact(found.rate) if self.plan.plain and self.plan.steady else "",  # another method finds its own
            "steps": str(min(found.steps, self.most_steps)),
        }
