"""Puts the player on a Streamlit page."""

import json
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component

from gd_ui.i18n import N_, _
from gd_ui.memory import remember_worded
from gd_ui.player.wire import Part

WEB = Path(__file__).parent / "web"
PLOTLY = Path(find_spec("plotly").origin or "").parent / "package_data"  # type: ignore[union-attr]

WORDS = {
    "play": N_("Play"),
    "pause": N_("Pause"),
    "back": N_("Step back"),
    "forward": N_("Step forward"),
    "speed": N_("Speed"),
    "scrub": N_("Step"),
    "counter": N_("Step {step} of {steps}"),
    "exact": N_("{name}: exact value"),
    "pin": N_("Pin this run"),
    "unpin": N_("Unpin"),
    "hide": N_("Hide the outcome"),
    "reveal": N_("Reveal"),
    "picture": N_("Save PNG"),
    "undone": N_("(undone)"),
    "flat": N_("This browser cannot draw in 3-D, so here are the contours."),
    # Plotly's buttons, under the names that Plotly looks up.
    **{
        name: name
        for name in (N_("Zoom in"), N_("Zoom out"), N_("Pan"), N_("Reset axes"), N_("Reset camera to last save"))
    },
}


@remember_worded
def words() -> Part:
    return Part.of({name: _(message) for name, message in WORDS.items()})


@cache
def _component() -> Callable[..., object]:
    # Declaring a folder as a component is how Streamlit comes to serve its files.
    urls = {
        name: f"component/{declare_component(name, path=path).name}"
        for name, path in (("plotly", PLOTLY), ("web", WEB))
    }
    urls["plotly"] += "/plotly.min.js"
    code = f"const URLS = {json.dumps(urls)};\n" + (WEB / "mount.js").read_text(encoding="utf-8")
    return st.components.v2.component("player", js=code, isolate_styles=False)


def mount(message: bytes, key: str, on_edit: Callable[[dict[str, object]], None]) -> None:
    _component()(key=key, data=message, on_edit_change=lambda: on_edit(st.session_state[key].edit or {}))
