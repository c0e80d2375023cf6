"""What a student can take home: the steps, the animation, and a script. Each is built on the click."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from string import Template

import streamlit as st

from gd_ui.i18n import _, language
from gd_ui.player.component import PLOTLY, WEB
from gd_ui.show import Show

SHOWN_ROWS = 500


def table(show: Show) -> None:
    name, steps, columns = show.table(SHOWN_ROWS)
    st.caption(name)
    if steps >= SHOWN_ROWS:
        st.caption(_("The first and last steps. The CSV file has them all."))
    digits = {name: st.column_config.NumberColumn(format="%.7g") for name in columns}
    st.dataframe(columns, column_config=digits, hide_index=True, placeholder="")


def animation(recording: bytes) -> str:
    """The player, Plotly and the scene in one file that needs no network."""

    def inline(code: str) -> str:
        code = re.sub(r'from "\./', 'from "', code)
        return "data:text/javascript;base64," + b64encode(code.encode()).decode()

    modules = {path.name: inline(path.read_text(encoding="utf-8")) for path in WEB.glob("*.js")}
    colours = ("text", "background", "primary", "red", "yellow", "green", "blue", "gray")
    themes = {
        theme: "".join(f"--st-{name}-color:{st.get_option(f'theme.{theme}.{name}Color')};" for name in colours)
        for theme in ("light", "dark")
    }
    return Template((WEB / "offline.html").read_text(encoding="utf-8")).substitute(
        themes,
        lang=language.get(),
        style=(WEB / "player.css").read_text(encoding="utf-8"),
        plotly=(PLOTLY / "plotly.min.js").read_text(encoding="utf-8"),
        modules=json.dumps({"imports": modules}),
        scene=b64encode(recording).decode(),
    )


def buttons(show: Show) -> None:
    reading = language.get()

    def download(label: str, make: Callable[[], str | bytes], suffix: str, kind: str) -> None:
        def worded() -> str | bytes:
            language.set(reading)  # a download is built in a thread of its own
            return make()

        st.download_button(label, worded, f"{show.page}.{suffix}", kind, on_click="ignore")

    if not show.fits_one_file():
        st.caption(_("These runs are too long for one file, so the CSV file holds only the run in the table."))
    with st.container(horizontal=True):
        download(_("Steps (CSV)"), show.csv, "csv", "text/csv")
        download(_("Animation (HTML)"), lambda: animation(show.recording()), "html", "text/html")
        download(_("NumPy script"), show.script, "py", "text/x-python")
