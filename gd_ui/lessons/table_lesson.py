"""What the lessons that fit a model to a table share. Their pages have the data editor."""

from collections.abc import Mapping
from typing import ClassVar

import gd_core as gd
from gd_ui.lessons.lesson import Lesson
from gd_ui.settings import tables
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _


class TableLesson(Lesson):
    inputs: ClassVar[range] = range(1, 2)  # how many columns a table may have besides y
    made_up: ClassVar[Mapping[str, tables.MadeUp]] = {}  # by their names in a link

    data = tables.data("")  # each lesson declares it again, with its own default
    names = tables.words()
    labels = tables.words()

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
