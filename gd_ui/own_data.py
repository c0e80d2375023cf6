"""Where a student edits, pastes or uploads the table that is fitted."""

import io

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.dataset import default_columns, to_dataset
from gd_core.dataset.table import MAX_MB, MAX_ROWS, Table, read_table
from gd_core.explore.survey import inside
from gd_ui import engine
from gd_ui.experiment import EXAM, MAX_LINKED_ROWS
from gd_ui.i18n import _, explain, literal
from gd_ui.lab import Lab
from gd_ui.numerals import exact_list


def own_data(lab: Lab) -> None:
    state = st.session_state
    if state.get("in_use") != _data_in_use(lab):  # an experiment or the Back button has brought its own
        state.in_use, state.edited, state.data_error, state.typed_rows = _data_in_use(lab), None, None, None
    models = {"logistic": _("Logistic regression"), "linear": _("Linear regression")}
    more = {"options": list(models), "format_func": models.get}
    lab.control(st.segmented_control, "model", _("Model"), lab.e.model, lambda model: _remodel(lab, model), **more)
    left, right = st.columns(2)
    with left:
        _editor(lab)
    with right:
        label = _("Upload CSV, TSV or xlsx: up to {rows} rows and {size} MB", rows=f"{MAX_ROWS:,}", size=MAX_MB)
        st.file_uploader(label, key="file", on_change=_read, args=(lab, "file"))
        label = _("Or paste two columns, then click outside the box")
        st.text_area(label, key="pasted", persist_state="session", on_change=_read, args=(lab, "pasted"))
        if table := state.get("table"):
            _columns(lab, table)
        if error := state.get("data_error"):
            st.error(literal(explain(error)))


def _data_in_use(lab: Lab) -> tuple[str, int]:
    return lab.visit.links[lab.lesson.path]["data"], lab.visit.showing


def _remodel(lab: Lab, model: str) -> None:
    """A table that was refused for one model may suit the other."""
    state = st.session_state
    lab.visit.change({"model": model})
    if state.get("table") and state.data_error:
        _choose(lab, *state.choice)


def _read(lab: Lab, key: str) -> None:
    if lab.left_behind:
        return
    state = st.session_state
    lab.visit.acted, state.table, state.data_error = True, None, None
    if not (given := state[key]):
        return
    try:
        state.table = read_table(io.StringIO(given) if isinstance(given, str) else io.BytesIO(given.getvalue()))
        _choose(lab, *default_columns(state.table), None, fresh=True)
    except gd.DataError as error:
        state.data_error = error


def _choose(lab: Lab, x: str, y: str, positive: str | None, fresh: bool = False) -> None:
    state = st.session_state
    state.choice, state.classes = (x, y, positive), None
    try:
        data = to_dataset(state.table, x, y, positive)
        state.classes = data.classes
        use(lab, data, "logistic" if fresh and data.classes else None)
    except gd.DataError as error:
        state.data_error = error


def use(lab: Lab, data: gd.Dataset, model: str | None = None) -> None:
    """Make it the lesson's data: in the link if it is small. A y of many values can only be fitted by a line."""
    many = len(np.unique(data.y)) > max(3, len(data.y) / 10)
    model = "linear" if many else model or lab.visit.links[lab.lesson.path]["model"]
    engine.fit(data, model, False)
    st.session_state.data_error = None
    # The link keeps y as it was given, unless it must say that the lower of two numbers counts as 1.
    y = data.labels if model == "logistic" and data.positive_value == data.y.min() else data.y
    if len(y) > MAX_LINKED_ROWS:
        lab.visit.upload = data
    text = "file" if len(y) > MAX_LINKED_ROWS else ";".join(map(exact_list, zip(data.x, y, strict=True)))
    lab.visit.change({"data": text, "model": model})
    st.session_state.in_use, st.session_state.typed_rows = _data_in_use(lab), None


def _columns(lab: Lab, table: Table) -> None:
    (x, y, _positive), classes = st.session_state.choice, st.session_state.classes
    with st.container(horizontal=True):
        lab.control(
            st.selectbox, "x", _("Column for x"), x, lambda new: _choose(lab, new, y, None), options=table.columns
        )
        lab.control(
            st.selectbox, "y", _("Column for y"), y, lambda new: _choose(lab, x, new, None), options=table.columns
        )
        if classes and lab.e.model == "logistic":
            lab.control(
                st.selectbox,
                "positive",
                _("Label that counts as 1"),
                classes[1],
                lambda new: _choose(lab, x, y, new),
                options=sorted(classes),
            )
    st.markdown(_("Rows read: {rows}.", rows=f"{len(table.rows):,}"))
    if table.skipped:
        st.markdown(_("Taken for titles and left out: rows {rows}.", rows=", ".join(map(str, table.skipped))))


def _editor(lab: Lab) -> None:
    """The editor keeps its own edits on top of the table that it was given, so that table changes only from outside."""
    state, text = st.session_state, lab.e.link["data"]
    if text != "file":
        if text != state.get("edited") or "editor" + str(state.get("edition")) not in state:
            state.edited, state.edition = text, state.get("edition", 0) + 1
            state.unedited = state.typed_rows or [
                {"x": x, "y": y} for x, y in zip(lab.e.data.x.tolist(), lab.e.data.y.tolist(), strict=True)
            ]
        key = f"editor{state.edition}"
        st.data_editor(
            state.unedited,
            key=key,
            column_config={name: st.column_config.NumberColumn() for name in "xy"},
            num_rows="dynamic",
            height=290,
            placeholder="",
            on_change=lambda: _edit(lab, state[key]),
        )
    if text != EXAM or state.typed_rows:
        st.button(_("Back to the six exam results"), on_click=_restore, args=(lab,))


def _restore(lab: Lab) -> None:
    st.session_state.table = st.session_state.in_use = None
    lab.visit.change({"data": EXAM, "model": "logistic"})


def _edit(lab: Lab, edits: dict[str, object]) -> None:
    if lab.left_behind:
        return
    state = st.session_state
    lab.visit.acted = True
    changed, deleted, added = edits["edited_rows"], edits["deleted_rows"], edits["added_rows"]
    rows = [row | changed.get(i, {}) for i, row in enumerate(state.unedited) if i not in deleted] + added  # type: ignore[attr-defined,operator]
    state.typed_rows = [{name: row.get(name) for name in "xy"} for row in rows or [{}]]  # kept until they can be used
    cells = {
        number: tuple("" if row.get(name) is None else repr(row[name]) for name in "xy")
        for number, row in enumerate(rows, 1)
    }
    cells = {number: row for number, row in cells.items() if any(row)}
    try:
        if len(cells) < 2:
            raise gd.DataError("A table needs at least two rows, of numbers within ±1e15.")
        use(lab, to_dataset(Table(("x", "y"), tuple(cells.values()), tuple(cells)), "x", "y"))
        new = lab.lesson.read(lab.visit.links[lab.lesson.path], upload=lab.visit.upload)
        state.edited = new.link["data"]
        # After a small edit, the run carries on as it was set.
        if (
            new.model == lab.e.model
            and inside(np.array(lab.e.start), new.window)
            and 0.5 < np.abs(lab.e.data.x).max() / np.abs(new.data.x).max() < 2
        ):
            lab.visit.change({name: lab.e.link[name] for name in ("start", "rate", "steps")})
    except gd.DataError as error:
        state.data_error = error
