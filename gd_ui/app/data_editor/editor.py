"""What a student has brought, and how it becomes the lesson's table."""

from dataclasses import dataclass, field, replace
from operator import methodcaller
from typing import cast

import numpy as np
import streamlit as st

import gd_core as gd
from gd_ui.app import workers
from gd_ui.app.uploads import Reading, Upload
from gd_ui.app.widgets import Widgets
from gd_ui.lessons import Lesson
from gd_ui.lessons.table_lesson import TableLesson
from gd_ui.settings import tables
from gd_ui.settings.choices import Choices
from gd_ui.settings.values import Link

type Rows = list[list[float | None]]


@dataclass
class Brought:
    """It is kept whether or not it could be used, so that it can be mended."""

    upload: Upload | None = None
    reading: Reading = field(default_factory=Reading)
    set_aside: bool = False  # other data has come since, or the upload's rows have been edited
    typed: Rows | None = None  # rows of the grid that cannot be used yet
    error: gd.InputError | None = None
    last_own: tuple[Link, gd.Dataset | None] | None = None  # the experiment that a made-up table replaced
    seen: object = None  # the lesson's table, as the editor last knew it
    edition: int = 0  # counts the tables that did not come from the grid, which starts afresh with each
    heard: dict[str, object] = field(default_factory=dict)  # the last value of the uploader, the box and the grid
    sought: bool = False  # the menu has just sent the student here


class Editor:
    def __init__(self, widgets: Widgets, choices: Choices[Lesson]) -> None:
        self.widgets, self.choices = widgets, choices
        self.brought: Brought = st.session_state.setdefault(f"brought {widgets.page}", Brought())
        brought = self.brought
        if brought.seen != self._in_use():  # an example, the chart or the Back button has changed the table
            brought.seen, brought.set_aside, brought.edition = self._in_use(), True, brought.edition + 1
            brought.error = brought.typed = None

    @property
    def experiment(self) -> TableLesson:
        return cast(TableLesson, self.choices.experiment)

    def _in_use(self) -> object:
        return self.choices.link["data"], self.widgets.visit.connection.showing

    def is_news(self, source: str, value: object, *, at_first: object) -> bool:
        """Streamlit may report a widget that has not changed, and that must not open its table afresh."""
        before, self.brought.heard[source] = self.brought.heard.get(source, at_first), value
        return value != before

    def take(self, reading: Reading, model: str = "") -> None:
        """Use what was read of a file."""
        brought = self.brought
        brought.reading, brought.error, brought.set_aside = reading, reading.error, False
        if reading.data and self._use(reading.data, model, new=True):
            brought.edition += 1

    def edit(self, rows: Rows) -> None:
        """Use the grid's rows. A row that is half typed waits, and so do the edits that come with it."""
        brought = self.brought
        brought.typed, brought.set_aside = rows, True
        try:
            self._use(_with_rows(self.experiment.data, rows), "", new=False)
        except gd.InputError as error:
            brought.error = error

    def choose_model(self, model: str) -> None:
        """A table that was refused for one model may suit the other."""
        brought, choices = self.brought, self.choices
        if brought.error and brought.reading.data and not brought.set_aside:
            self.take(brought.reading, model)
        elif model != choices.link["model"]:
            choices.change({"model": model})
            if brought.typed:
                self.edit(brought.typed)
            elif refused := choices.problems.pop("model", None):
                brought.error = refused.error
            elif not choices.is_own("rate"):
                self._converge()

    def _use(self, data: gd.Dataset, model: str, *, new: bool) -> bool:
        """A new table opens on a run that converges. An edited one keeps every setting. Returns whether it could."""
        brought, choices = self.brought, self.choices
        changes = tables.linked(data)
        if "model" in choices.link:
            changes["model"] = model or (choices.link["model"] if _looks_labelled(data) else "linear")
            new = new or changes["model"] != choices.link["model"]
        self.widgets.visit.forget_arrival()
        try:
            cast(TableLesson, choices.kind(changes, data)).check_table(data)
            if changes["data"] == "file":
                choices.table = data
            choices.change(changes | ({"start": "", "rate": ""} if new else {}), by_user=False, resets=new)
            if new:
                self._converge()
        except gd.InputError as error:
            brought.error = error
        else:
            brought.error = brought.typed = None
        brought.seen = self._in_use()
        return brought.error is None

    def _converge(self) -> None:
        e, choices = self.experiment, self.choices
        found: Link = workers.run(methodcaller("converging"), e, heavy=e.heavy)
        if choices.is_own("standardise") and e.link["standardise"] == "1":  # then it stays on, even if not needed
            needed = found.pop("standardise") == "1"
            found = found if needed else {"rate": ""}
        if found.get("steps") == e.link["steps"]:  # then they stay the user's own
            del found["steps"]
        choices.change(found, by_user=False)


def _looks_labelled(data: gd.Dataset) -> bool:
    """Whether y holds two labels, perhaps with a slip that is to be reported, and is not a measurement."""
    counts = np.sort(np.unique(data.y, return_counts=True)[1])
    return bool(len(counts) <= 3 or counts[-2:].sum() >= 0.95 * len(data.y))


def _with_rows(data: gd.Dataset, rows: Rows) -> gd.Dataset:
    """The same columns, with other rows."""
    names = (*data.x_names, data.y_name)
    filled = {number: row for number, row in enumerate(rows, 1) if any(cell is not None for cell in row)}
    for number, row in filled.items():
        if None in row:
            raise gd.DataError("Row {row}, column “{column}” is empty.", row=number, column=names[row.index(None)])
    cells = np.array(list(filled.values()), dtype=float).reshape(-1, len(names))
    return replace(tables.dataset(cells, names, data.classes or ()), row_numbers=tuple(filled))
