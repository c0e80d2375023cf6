"""Below a lesson: its table of steps, and the files that a student can take home. Each is built on the click."""

from collections.abc import Callable

import streamlit as st

from gd_ui.app import jobs, workers
from gd_ui.app.widgets import Widgets
from gd_ui.export.animation import animation
from gd_ui.export.standalone import themes_from
from gd_ui.lessons import Lesson
from gd_ui.text.i18n import _, language

SHOWN_ROWS = 500


def table(widgets: Widgets, e: Lesson) -> None:
    if e.hide:
        st.caption(_("Hidden until the outcome is revealed."))
        return
    names, name, steps, columns = workers.run(jobs.steps, e, _chosen_run(), SHOWN_ROWS, heavy=e.heavy)
    _choose_run(widgets, "table run", _("The run in the table"), names, name)
    if steps >= SHOWN_ROWS:
        st.caption(_("The first and last steps. The CSV file has them all."))
    digits = {name: st.column_config.NumberColumn(format="%.7g") for name in columns}
    st.dataframe(columns, column_config=digits, hide_index=True, placeholder="")


def downloads(widgets: Widgets, e: Lesson) -> None:
    reading, heavy = language.get(), e.heavy
    names, name, fit_one_file = workers.run(jobs.outline, e, _chosen_run(), heavy=heavy)

    def download(label: str, make: Callable[[], str | bytes], suffix: str, kind: str) -> None:
        def in_language() -> str | bytes:
            language.set(reading)  # a download is built in a thread of its own
            return make()

        st.download_button(label, in_language, f"{e.path}.{suffix}", kind, on_click="ignore")

    def page() -> str:
        return animation(workers.run(jobs.recording, e, heavy=heavy), themes_from(st.get_option))

    if not fit_one_file:
        st.caption(_("These runs are too long for one file, so the CSV file holds only the chosen one."))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        download(_("Steps (CSV)"), lambda: workers.run(jobs.csv, e, name, heavy=heavy), "csv", "text/csv")
        download(_("Animation (HTML)"), page, "html", "text/html")
        download(_("NumPy script"), lambda: workers.run(jobs.program, e, name, heavy=heavy), "py", "text/x-python")
        _choose_run(widgets, "script run", _("The run that the script repeats"), names, name)


def _chosen_run() -> str:
    return str(st.session_state.get("chosen_run", ""))


def _choose_run(widgets: Widgets, key: str, label: str, names: list[str], name: str) -> None:
    if len(names) > 1:
        options = {each: each for each in names}
        widgets.select(
            f"{key} {names}", label, options, name, lambda new: st.session_state.update(chosen_run=new), width=260
        )
