"""The rows of the lesson's table, in a grid."""

from copy import deepcopy
from typing import Any

import streamlit as st

from gd_ui.app.data_editor.editor import Editor, Rows
from gd_ui.settings import tables
from gd_ui.text.i18n import _

MOST_EDITED = 1000  # rows; of a longer table, only the first are shown
PREVIEW = 100
HEIGHT = 290


def draw(editor: Editor) -> None:
    e, brought = editor.experiment, editor.brought
    data = e.data
    cells = tables.cells_of(data)
    y_name = f"{data.y_name} (1 = {tables.class_names(data)[1]})" if tables.spelt_labels(data) else data.y_name
    # Columns go by number, as two of the user's may have the same name.
    headings = {f"c{i}": st.column_config.NumberColumn(name) for i, name in enumerate((*data.x_names, y_name))}
    if len(cells) > MOST_EDITED:
        st.caption(_("The first {shown} rows of {rows}.", shown=PREVIEW, rows=f"{len(cells):,}"))
        first = dict(zip(headings, cells[:PREVIEW].T, strict=True))
        st.dataframe(first, column_config=headings, height=HEIGHT, hide_index=True)
    else:
        st.caption(_("Change any cell, or add a row at the bottom."))
        _editable(editor, brought.typed or cells.tolist(), headings)
    if e.link["data"] == "file":
        st.caption(_("This table is too large for a link. To share it, send its file too."))
    if not e.made_up and (e.link["data"] != e.settings["data"].default or brought.typed):
        editor.widgets.button(_("Back to the six exam results"), lambda: _restore(editor))


def _editable(editor: Editor, rows: Rows, headings: dict[str, Any]) -> None:
    """The grid keeps its edits on top of the rows that it began with, so it must be given those again and again."""
    key = f"grid {editor.widgets.page} {editor.brought.edition}"
    if key not in st.session_state:
        st.session_state.grid_rows = [dict(zip(headings, row, strict=True)) for row in rows]
        editor.brought.heard.pop("grid", None)
    given = st.session_state.grid_rows

    def edited() -> None:
        edits = st.session_state[key]
        changed, deleted, added = edits["edited_rows"], edits["deleted_rows"], edits["added_rows"]
        now = [row | changed.get(i, {}) for i, row in enumerate(given) if i not in deleted] + added
        if editor.is_news("grid", deepcopy(now), at_first=given):
            editor.edit([[row.get(name) for name in headings] for row in now or [{}]])

    options: dict[str, Any] = {"num_rows": "dynamic", "height": HEIGHT, "placeholder": ""}
    st.data_editor(given, key=key, column_config=headings, on_change=editor.widgets.callback(edited), **options)


def _restore(editor: Editor) -> None:
    editor.widgets.visit.connection.showing += 1
    editor.choices.change(dict.fromkeys((*tables.SETTINGS, "model", "standardise", "start", "rate"), ""))
