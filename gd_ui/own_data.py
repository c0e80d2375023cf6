"""Where a student edits, pastes or uploads the table that is fitted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.dataset import to_dataset
from gd_core.dataset.table import MAX_MB, MAX_ROWS, Table
from gd_core.explore.survey import inside
from gd_ui import engine
from gd_ui.experiment import EXAM, MAX_LINKED_ROWS
from gd_ui.i18n import _, explain, literal
from gd_ui.lab import Lab
from gd_ui.numerals import exact_list
from gd_ui.uploads import Reading, Upload

Rows = list[dict[str, float | None]]


@dataclass
class Desk:
    """What a student has brought or typed, whether or not it could be used."""

    in_use: tuple[str, int] | None = None  # the lesson's data, as it was last seen from here
    error: gd.DataError | None = None
    upload: Upload | None = None
    reading: Reading = field(default_factory=Reading)
    set_aside: bool = False  # other data has come since, or the upload's rows have been edited
    # The editor keeps its own edits on top of the rows that it was given, so other rows take a new edition of it.
    edition: int = 0
    given: Rows = field(default_factory=list)
    edited: str | None = None  # the data that those rows and edits come to
    typed: Rows | None = None  # rows that cannot be used yet


def _desk() -> Desk:
    desk: Desk = st.session_state.setdefault("desk", Desk())
    return desk


def own_data(lab: Lab) -> None:
    desk = _desk()
    if desk.in_use != _data_in_use(lab):  # an experiment or the Back button has brought its own
        desk.in_use, desk.set_aside = _data_in_use(lab), True
        desk.edited = desk.error = desk.typed = None
    models = {"logistic": _("Logistic regression"), "linear": _("Linear regression")}
    more = {"options": list(models), "format_func": models.get}
    lab.control(st.segmented_control, "model", _("Model"), lab.e.model, lambda model: _remodel(lab, model), **more)
    left, right = st.columns(2)
    with left:
        _editor(lab)
    with right:
        receive = lab.callback(_receive)
        label = _("Upload CSV, TSV or xlsx: up to {rows} rows and {size} MB", rows=f"{MAX_ROWS:,}", size=MAX_MB)
        st.file_uploader(label, key="file", on_change=receive, args=(lab, "file"))
        label = _("Or paste two columns, then click outside the box")
        st.text_area(label, key="pasted", persist_state="session", on_change=receive, args=(lab, "pasted"))
        if desk.upload and desk.reading.columns:
            if desk.set_aside:
                st.button(_("Back to this table"), on_click=lab.callback(_take), args=(lab, desk.reading))
            else:
                _columns(lab, desk.upload, desk.reading)
        if desk.error:
            st.error(literal(explain(desk.error)))


def _data_in_use(lab: Lab) -> tuple[str, int]:
    return lab.visit.links[lab.lesson.path]["data"], lab.visit.showing


def _remodel(lab: Lab, model: str) -> None:
    """A table that was refused for one model may suit the other."""
    desk = _desk()
    lab.visit.change({"model": model})
    if desk.error and desk.upload and not desk.set_aside:
        _take(lab, desk.reading)
    elif desk.typed:
        _use_typed(lab, desk.typed)


def _receive(lab: Lab, key: str) -> None:
    desk = _desk()
    desk.upload = desk.error = None
    if given := st.session_state[key]:
        desk.upload = Upload(given if isinstance(given, str) else given.getvalue())
        reading = desk.upload.read()
        _take(lab, reading, "logistic" if reading.data and reading.data.classes else None)


def _take(lab: Lab, reading: Reading, model: str | None = None) -> None:
    desk = _desk()
    desk.reading, desk.error, desk.set_aside = reading, reading.error, False
    try:
        if reading.data:
            _use(lab, reading.data, model)
            desk.edited = None  # the editor starts afresh, even if it was given the same rows before
    except gd.DataError as error:
        desk.error = error


def _use(lab: Lab, data: gd.Dataset, model: str | None = None) -> None:
    """Make it the lesson's data: in the link if it is small. A y of many values can only be fitted by a line."""
    many = len(np.unique(data.y)) > max(3, len(data.y) / 10)
    model = "linear" if many else model or lab.visit.links[lab.lesson.path]["model"]
    engine.fit(data, model, False)
    # The link keeps y as it was given, unless it must say that the lower of two numbers counts as 1.
    y = data.labels if model == "logistic" and data.positive_value == data.y.min() else data.y
    if len(y) > MAX_LINKED_ROWS:
        lab.visit.upload = data
    text = "file" if len(y) > MAX_LINKED_ROWS else ";".join(map(exact_list, zip(data.x, y, strict=True)))
    lab.visit.change({"data": text, "model": model})
    desk = _desk()
    desk.in_use, desk.error, desk.typed = _data_in_use(lab), None, None


def _columns(lab: Lab, upload: Upload, reading: Reading) -> None:
    def choice(name: str, label: str, options: Sequence[str], chosen: str, read: Callable[[str], Reading]) -> None:
        lab.control(st.selectbox, name, label, chosen, lambda new: _take(lab, read(new)), options=options)

    x, y, classes = reading.x, reading.y, reading.data and reading.data.classes
    with st.container(horizontal=True):
        choice(
            "x",
            _("Column for x"),
            reading.columns,
            x,
            lambda new: upload.read((new, y), classes[1] if classes else None),
        )
        choice("y", _("Column for y"), reading.columns, y, lambda new: upload.read((x, new)))
        if classes and lab.e.model == "logistic":
            choice("positive", _("Label that counts as 1"), sorted(classes), classes[1], partial(upload.read, (x, y)))
    st.markdown(_("Rows read: {rows}.", rows=f"{reading.rows:,}"))
    if reading.skipped:
        st.markdown(_("Taken for titles and left out: rows {rows}.", rows=", ".join(map(str, reading.skipped))))


def _editor(lab: Lab) -> None:
    desk, text = _desk(), lab.e.link["data"]
    if text != "file":
        if text != desk.edited or f"editor{desk.edition}" not in st.session_state:
            desk.edited, desk.edition = text, desk.edition + 1
            desk.given = desk.typed or [
                {"x": x, "y": y} for x, y in zip(lab.e.data.x.tolist(), lab.e.data.y.tolist(), strict=True)
            ]
        key = f"editor{desk.edition}"
        st.data_editor(
            desk.given,
            key=key,
            column_config={name: st.column_config.NumberColumn() for name in "xy"},
            num_rows="dynamic",
            height=290,
            placeholder="",
            on_change=lab.callback(lambda: _edit(lab, st.session_state[key])),
        )
    if text != EXAM or desk.typed:
        st.button(_("Back to the six exam results"), on_click=lab.callback(_restore), args=(lab,))


def _restore(lab: Lab) -> None:
    _desk().in_use = None
    lab.visit.change({"data": EXAM, "model": "logistic"})


def _edit(lab: Lab, edits: dict[str, Any]) -> None:
    desk = _desk()
    changed, deleted, added = edits["edited_rows"], edits["deleted_rows"], edits["added_rows"]
    rows = [row | changed.get(i, {}) for i, row in enumerate(desk.given) if i not in deleted] + added
    desk.typed = [{name: row.get(name) for name in "xy"} for row in rows or [{}]]
    desk.set_aside = True
    _use_typed(lab, desk.typed)


def _use_typed(lab: Lab, rows: Rows) -> None:
    desk = _desk()
    spelt = (tuple("" if value is None else repr(value) for value in row.values()) for row in rows)
    cells = {number: row for number, row in enumerate(spelt, 1) if any(row)}
    try:
        if len(cells) < 2:
            raise gd.DataError("A table needs at least two rows, of numbers within ±1e15.")
        _use(lab, to_dataset(Table(("x", "y"), tuple(cells.values()), tuple(cells)), "x", "y"))
    except gd.DataError as error:
        desk.error = error
        return
    new = lab.lesson.read(lab.visit.links[lab.lesson.path], upload=lab.visit.upload)
    desk.edited = new.link["data"]
    # After a small edit, the run carries on as it was set.
    if (
        new.model == lab.e.model
        and inside(np.array(lab.e.start), new.window)
        and 0.5 < np.abs(lab.e.data.x).max() / np.abs(new.data.x).max() < 2
    ):
        lab.visit.change({name: lab.e.link[name] for name in ("start", "rate", "steps")})
