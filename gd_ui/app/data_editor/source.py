"""A file or pasted text: the choice of its columns, and an account of what was read."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import streamlit as st

import gd_core as gd
from gd_core.dataset import Cause
from gd_core.dataset.table import MAX_MB, MAX_ROWS
from gd_ui.app import workers
from gd_ui.app.data_editor.editor import Editor
from gd_ui.app.uploads import Reading, Upload
from gd_ui.text.i18n import _


def draw(editor: Editor) -> None:
    brought, page = editor.brought, editor.widgets.page
    receive = editor.widgets.callback(lambda key: _receive(editor, key))
    label = _("Upload CSV, TSV or xlsx: up to {rows} rows and {size} MB", rows=f"{MAX_ROWS:,}", size=MAX_MB)
    st.file_uploader(label, key=f"file {page}", on_change=receive, args=(f"file {page}",))
    with st.container(key="blocked_upload"):  # the style sheet shows it only there
        st.info(
            _(
                "Browsers may block uploads inside another site's page."
                " Paste the table, or open this lesson in a new tab."
            )
        )
    label = _("Or paste a table, then click outside the box")
    st.text_area(label, key=f"pasted {page}", persist_state="session", on_change=receive, args=(f"pasted {page}",))
    if brought.reading.columns and brought.set_aside:
        editor.widgets.button(_("Back to this table"), lambda: _take(editor, brought.reading))
    elif brought.reading.columns:
        _choose_columns(editor, brought.reading)
        scaled = brought.reading.data and editor.choices.link.get("standardise") == "1"
        scaling = [_("The inputs are standardised, so that descent arrives in time.")] if scaled else []
        st.text("\n".join(account(brought.reading) + scaling))


def _receive(editor: Editor, key: str) -> None:
    brought, given = editor.brought, st.session_state[key]
    if not editor.is_news(key, getattr(given, "file_id", given) or None, at_first=None):
        return
    brought.upload, brought.reading, brought.error = None, Reading(), None
    if given:
        brought.upload = Upload(given if isinstance(given, str) else given.getvalue(), editor.experiment.inputs)
        _take(editor, _read(editor))


def _read(editor: Editor, x: Sequence[str] | None = None, y: str = "", positive: str | None = None) -> Reading:
    upload = editor.brought.upload or Upload("")
    try:
        return workers.run(Upload.read, upload, x, y, positive, heavy=upload.heavy)
    except gd.InputError as error:  # too much for a worker
        return Reading(error=error)


def _take(editor: Editor, reading: Reading) -> None:
    """A column of two labels is to be classified, unless the student has chosen the model for it already."""
    before = editor.brought.reading
    fresh = editor.brought.set_aside or before.y != reading.y
    editor.take(reading, "logistic" if fresh and reading.data and reading.data.classes else "")


def _choose_columns(editor: Editor, reading: Reading) -> None:
    widgets, most = editor.widgets, editor.experiment.inputs[-1]
    x, y, classes = reading.x, reading.y, reading.data.classes if reading.data else None
    positive = classes[1] if classes else None

    def read(x: Sequence[str], y: str, positive: str | None) -> None:
        _take(editor, _read(editor, x, y, positive))

    def choose_y(new: str) -> None:
        read([y if name == new else name for name in x], new, None)  # if it was an input, the old y takes its place

    def select(name: str, label: str, options: Sequence[str], chosen: str, act: Callable[[str], None]) -> None:
        widgets.select(f"{name} {options}", label, {option: option for option in options}, chosen, act)

    others = [name for name in reading.columns if name != y]
    if most > 1:
        label = _("Columns to predict from: up to {most}", most=most)
        widgets.several(f"x {others}", label, others, x, lambda new: read(new, y, positive), most)
    with st.container(horizontal=True):
        if most == 1:
            select("x", _("Column for x"), others, x[0], lambda new: read([new], y, positive))
        select("y", _("Column for y") if most == 1 else _("Column to predict"), reading.columns, y, choose_y)
        if classes and editor.choices.link.get("model") != "linear":
            select("one", _("Label that counts as 1"), sorted(classes), classes[1], lambda new: read(x, y, new))


def account(reading: Reading) -> list[str]:
    """What was read, and what was left out."""
    if (data := reading.data) is None:
        return []
    gaps: dict[str, list[int]] = defaultdict(list)
    totals: list[int] = []
    for row, (cause, column, _cell) in sorted(data.omissions.items()):
        (gaps[column] if cause is Cause.GAP else totals).append(row)
    lines = [_("Read {rows} rows: {x} → {y}.", rows=f"{len(data.y):,}", x=data.x_name, y=data.y_name)]
    if reading.sideways:
        lines.append(_("The table was read sideways: each of its columns is one row here."))
    if reading.garbled:
        lines.append(_("The names may be garbled. If they are, save the file as CSV UTF-8."))
    if reading.skipped:
        lines.append(_("Left out as a title or comment: row {rows}.", rows=_listed(reading.skipped)))
    for column, rows in gaps.items():
        lines.append(_("Left out, as “{column}” has no value: row {rows}.", column=column, rows=_listed(rows)))
    if totals:
        lines.append(_("Left out as a total, an average or a note: row {rows}.", rows=_listed(totals)))
    return lines


def _listed(rows: Sequence[int]) -> str:
    first = ", ".join(map(str, rows[:12]))
    return _("{rows} and {count} more", rows=first, count=f"{len(rows) - 12:,}") if len(rows) > 12 else first
