"""Puts the player, or another script that uses it, on a Streamlit page."""

import json
from collections.abc import Callable
from threading import Condition

import streamlit as st
from cachetools import cached

from gd_ui.app import files


@cached({}, condition=Condition())
def _component(entry: str) -> Callable[..., object]:
    served, folders = files.ours(), ("player/", entry.partition("/")[0] + "/")
    player = [name for name in served if name.startswith("player/") and name.endswith(".js")]
    needed = {
        "folder": files.folder(),
        "entry": entry,
        "modules": [*player, "app/streamlit_private.js"],
        "styles": [name for name in served if name.startswith(folders) and name.endswith(".css")],
    }
    code = f"const FILES = {json.dumps(needed)};\n" + served["app/mount.js"].read_text(encoding="utf-8")
    return st.components.v2.component(entry.replace("/", "_").removesuffix(".js"), js=code, isolate_styles=False)


def mount(message: bytes, key: str, on_edit: Callable[[dict[str, object]], None], entry: str = "app/lesson.js") -> None:
    """`entry` names a module, as in `files.ours`. In the browser, each message goes to its default export.

    That gets `{host, data, post, player, plotly}`: its element, the message, a way to reach `on_edit`, all that
    the player's modules export, and a promise of Plotly. Its `destroy(host)`, if any, is called when it leaves.
    """

    def heard() -> None:
        state = st.session_state.get(key)  # none if the message comes from a player that has just been replaced
        on_edit((state and state.edit) or {})

    _component(entry)(key=key, data=message, on_edit_change=heard)
