"""Where a student picks, edits, pastes or uploads the table that a lesson fits.

editor   what has been brought, and how it becomes the lesson's table
menu     the made-up tables, above the picture
grid     the rows, to be edited
source   a file or pasted text, its columns, and what was left out of it
"""

import streamlit as st

from gd_ui.app.data_editor import grid, source
from gd_ui.app.data_editor.editor import Editor
from gd_ui.app.data_editor.menu import data_menu
from gd_ui.text.i18n import _, explain, literal

__all__ = ["Editor", "data_editor", "data_menu"]

# The page is too short to scroll there until the fold has grown, so this follows it until the student takes over.
SCROLL_HERE = """<script>{
  const editor = document.querySelector(".st-key-data_editor");
  const growing = new ResizeObserver(() => editor.scrollIntoView({block: "start"}));
  growing.observe(editor.closest("details"));
  const stop = () => growing.disconnect();
  for (const use of ["wheel", "pointerdown", "keydown", "drop"]) addEventListener(use, stop, {once: true});
}</script>"""


def data_editor(editor: Editor) -> None:
    e, brought = editor.experiment, editor.brought
    with st.container(key="data_editor"):
        if "model" in e.settings:
            models = {name: _(label) for name, label in e.settings["model"].options.items()}
            editor.widgets.choice("model", _("Model"), models, e.link["model"], editor.choose_model)
        left, right = st.columns(2)
        with left:
            source.draw(editor)
            if brought.error:
                st.error(literal(explain(brought.error)))
        with right:
            grid.draw(editor)
        if brought.sought:
            brought.sought = False
            st.html(SCROLL_HERE, unsafe_allow_javascript=True)
