"""Where a student edits, pastes or uploads the table that is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import methodcaller
from typing import Any

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.dataset.table import MAX_MB, MAX_ROWS
from gd_ui.app import workers
from gd_ui.app.uploads import Reading, Upload
from gd_ui.app.widgets import Widgets
from gd_ui.compute import survey
from gd_ui.lessons import Lesson
from gd_ui.settings import tables
from gd_ui.settings.choices import Choices
from gd_ui.text.i18n import _, explain, literal

Rows = list[dict[str, float | None]]
PREVIEW = 100  # rows shown of a table that is too large to edit


@dataclass
class Brought:
    """What a student has uploaded, pasted or typed, whether or not it could be used."""

    in_use: tuple[str, int] | None = None  # the lesson's data, as it was last seen from here
    error: gd.InputError | None = None
    upload: Upload | None = None
    reading: Reading = field(default_factory=Reading)
    set_aside: bool = False  # other data has come since, or the upload's rows have been edited
    # The grid keeps its own edits on top of the rows that it was given, so other rows take a new edition of it.
    edition: int = 0
    given: Rows = field(default_factory=list)
    edited: str | None = None  # the data that those rows and edits come to
    typed: Rows | None = None  # rows that cannot be used yet


def data_editor(widgets: Widgets, choices: Choices[Lesson]) -> None:
    DataEditor(widgets, choices).draw()


class DataEditor:
    def __init__(self, widgets: Widgets, choices: Choices[Lesson]) -> None:
        self.widgets, self.choices = widgets, choices
        self.brought: Brought = st.session_state.setdefault(f"brought {widgets.page}", Brought())

    @property
    def in_use(self) -> tuple[str, int]:
        return self.choices.link["data"], self.widgets.visit.connection.showing

    def draw(self) -> None:
        brought, link = self.brought, self.choices.link
        if brought.in_use != self.in_use:  # an example or the Back button has brought its own
            brought.in_use, brought.set_aside = self.in_use, True
            brought.edited = brought.error = brought.typed = None
        models = {name: _(label) for name, label in tables.MODELS.items()}
        self.widgets.choice("model", _("Model"), models, link["model"], self._choose_model)
        left, right = st.columns(2)
        with left:
            self._grid()
        with right:
            receive = self.widgets.callback(self._receive)
            label = _("Upload CSV, TSV or xlsx: up to {rows} rows and {size} MB", rows=f"{MAX_ROWS:,}", size=MAX_MB)
            st.file_uploader(label, key="file", on_change=receive, args=("file",))
            label = _("Or paste two columns, then click outside the box")
            st.text_area(label, key="pasted", persist_state="session", on_change=receive, args=("pasted",))
            if brought.reading.columns and brought.set_aside:
                self.widgets.button(_("Back to this table"), lambda: self._take(brought.reading))
            elif brought.reading.columns:
                self._columns(brought.reading)
            if brought.error:
                st.error(literal(explain(brought.error)))

    def _use(self, data: gd.Dataset, model: str | None = None, *, new: bool = True) -> None:
        """Make it the lesson's table: in the link if it is small. A y of many values can only be fitted by a line."""
        choices = self.choices
        many = len(np.unique(data.y)) > max(3, len(data.y) / 10)
        model = "linear" if many else model or choices.link["model"]
        survey.fit(data, model, False)  # raises if it cannot be fitted
        if model == "logistic" and data.positive_value == data.y.min():  # a link has no other way to say so
            data = replace(data, y=data.labels, positive_value=None)
        large = len(data.y) > tables.MOST_LINKED_ROWS
        changes = ({"data": "file", "names": ""} if large else tables.spelt(data)) | {"model": model}
        if new or model != choices.link["model"]:
            own_steps = {"steps": choices.link["steps"]} if choices.is_own("steps") else {}
            e = choices.kind(changes | own_steps, data if large else None)
            changes |= workers.run(methodcaller("converging"), e, heavy=e.heavy)
        if large:
            choices.table = data
        self.widgets.visit.forget_arrival()
        choices.change(changes, by_user=False)
        self.brought.in_use, self.brought.error, self.brought.typed = self.in_use, None, None

    def _choose_model(self, model: str) -> None:
        """A table that was refused for one model may suit the other."""
        brought = self.brought
        self.choices.change({"model": model})
        if brought.error and brought.upload and not brought.set_aside:
            self._take(brought.reading)
        elif brought.typed:
            self._use_typed(brought.typed)
        elif self.choices.link["model"] == model and not self.choices.is_own("rate"):
            e = self.choices.experiment
            self.choices.change(workers.run(methodcaller("converging"), e, heavy=e.heavy), by_user=False)

    # A file, or pasted text

    def _receive(self, key: str) -> None:
        brought = self.brought
        brought.upload, brought.reading, brought.error = None, Reading(), None
        if given := st.session_state[key]:
            brought.upload = Upload(given if isinstance(given, str) else given.getvalue())
            reading = self._read()
            self._take(reading, "logistic" if reading.data and reading.data.classes else None)

    def _read(self, columns: tuple[str, str] | None = None, positive: str | None = None) -> Reading:
        upload = self.brought.upload or Upload("")
        try:
            return workers.run(Upload.read, upload, columns, positive, heavy=upload.heavy)
        except gd.InputError as error:  # too much for a worker
            return Reading(error=error)

    def _take(self, reading: Reading, model: str | None = None) -> None:
        brought = self.brought
        brought.reading, brought.error, brought.set_aside = reading, reading.error, False
        try:
            if reading.data:
                self._use(reading.data, model)
                brought.edited = None  # the grid starts afresh, even if it was given the same rows before
        except gd.InputError as error:
            brought.error = error

    def _columns(self, reading: Reading) -> None:
        x, y, classes = reading.x, reading.y, reading.data and reading.data.classes
        positive = classes[1] if classes else None

        def select(name: str, label: str, options: Sequence[str], chosen: str, read: Any) -> None:
            names = {option: option for option in options}
            self.widgets.select(f"{name} {names}", label, names, chosen, lambda new: self._take(read(new)))

        with st.container(horizontal=True):
            select("x", _("Column for x"), reading.columns, x, lambda new: self._read((new, y), positive))
            select("y", _("Column for y"), reading.columns, y, lambda new: self._read((x, new)))
            if classes and self.choices.link["model"] == "logistic":
                label = _("Label that counts as 1")
                select("positive", label, sorted(classes), classes[1], lambda new: self._read((x, y), new))
        if reading.data:
            st.markdown("\n\n".join(_account(reading.data, reading.skipped)))

    # The grid

    def _grid(self) -> None:
        brought, link = self.brought, self.choices.link
        e: Any = self.choices.experiment
        data: gd.Dataset = e.data
        headings = {"x": st.column_config.NumberColumn(data.x_name), "y": st.column_config.NumberColumn(data.y_name)}
        if link["data"] == "file":
            st.caption(
                _(
                    "The first rows of {rows}. To share this table, send its file along with the link.",
                    rows=f"{len(data.y):,}",
                )
            )
            st.dataframe({"x": data.x[:PREVIEW], "y": data.y[:PREVIEW]}, column_config=headings, height=290)
        else:
            if link["data"] != brought.edited or f"editor{brought.edition}" not in st.session_state:
                brought.edited, brought.edition = link["data"], brought.edition + 1
                brought.given = brought.typed or [{"x": x, "y": y} for x, y in np.c_[data.x, data.y].tolist()]
            key = f"editor{brought.edition}"
            edit = self.widgets.callback(lambda: self._edit(st.session_state[key]))
            st.caption(_("Change any cell, or add a row at the bottom."))
            st.data_editor(
                brought.given,
                key=key,
                column_config=headings,
                num_rows="dynamic",
                height=290,
                placeholder="",
                on_change=edit,
            )
        if link["data"] != e.settings["data"].default or brought.typed:
            self.widgets.button(_("Back to the six exam results"), self._restore)

    def _restore(self) -> None:
        self.brought.in_use = None
        self.choices.change(dict.fromkeys(("data", "names", "model", "standardise", "start", "rate"), ""))

    def _edit(self, edits: dict[str, Any]) -> None:
        brought = self.brought
        changed, deleted, added = edits["edited_rows"], edits["deleted_rows"], edits["added_rows"]
        rows = [row | changed.get(i, {}) for i, row in enumerate(brought.given) if i not in deleted] + added
        brought.typed = [{name: row.get(name) for name in "xy"} for row in rows or [{}]]
        brought.set_aside = True
        self._use_typed(brought.typed)

    def _use_typed(self, rows: Rows) -> None:
        """A row that is half typed waits, and so do the edits that come with it."""
        names = self.choices.link["names"].split(";")
        filled = [(number, row) for number, row in enumerate(rows, 1) if any(cell is not None for cell in row.values())]
        try:
            for number, row in filled:
                for name, cell in zip(names, row.values(), strict=True):
                    if cell is None:
                        raise gd.DataError("Row {row}, column “{column}” is empty.", row=number, column=name)
            cells = np.array([list(row.values()) for _number, row in filled]).reshape(-1, len(names))
            data = replace(tables.dataset(cells, tuple(names)), row_numbers=tuple(number for number, _row in filled))
            self._use(data, new=False)
        except gd.InputError as error:
            self.brought.error = error
        else:
            self.brought.edited = self.choices.link["data"]


def _account(data: gd.Dataset, titles: Sequence[int]) -> list[str]:
    """What was read of a file, and what was left out."""

    def listed(rows: Sequence[int]) -> str:
        return ", ".join(map(str, rows[:12])) + (f", … ({len(rows):,})" if len(rows) > 12 else "")

    gaps, totals = (
        [row for row, each in data.omissions.items() if each.cause == cause] for cause in ("gap", "summary")
    )
    lines = [_("Rows read: {rows}.", rows=f"{len(data.y):,}")]
    if titles:
        lines.append(_("Taken for titles and left out: rows {rows}.", rows=listed(titles)))
    if gaps:
        lines.append(_("Left out for a missing value: rows {rows}.", rows=listed(gaps)))
    if totals:
        lines.append(_("Taken for totals or notes and left out: rows {rows}.", rows=listed(totals)))
    return lines
