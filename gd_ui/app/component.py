"""Puts the player on a Streamlit page."""

import gzip
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Condition

import streamlit as st
from cachetools import cached
from streamlit.components.v1 import declare_component

from gd_ui.player import PLOTLY, WEB

MOUNT = Path(__file__).parent / "web" / "mount.js"


@cache
def _packed_plotly() -> TemporaryDirectory[str]:
    """Plotly's own copy of plotly.js, compressed once. Streamlit would compress it anew for every visitor."""
    folder = TemporaryDirectory(prefix="descent-lab-")
    Path(folder.name, "plotly.js.gz").write_bytes(gzip.compress((PLOTLY / "plotly.min.js").read_bytes(), 4))
    return folder


@cached({}, condition=Condition())
def _component() -> Callable[..., object]:
    def served(name: str, folder: str | Path) -> str:
        """Declaring a folder as a component is how Streamlit comes to serve its files."""
        return f"component/{declare_component(name, path=folder).name}"

    files = {
        "plotly": served("plotly", _packed_plotly().name) + "/plotly.js.gz",
        "web": served("web", WEB),
        "modules": sorted(path.name for path in WEB.glob("*.js") if path.stem != "types"),
    }
    code = f"const FILES = {json.dumps(files)};\n" + MOUNT.read_text(encoding="utf-8")
    return st.components.v2.component("player", js=code, isolate_styles=False)


def mount(message: bytes, key: str, on_edit: Callable[[dict[str, object]], None]) -> None:
    def heard() -> None:
        state = st.session_state.get(key)  # none if the message comes from a player that has just been replaced
        on_edit((state and state.edit) or {})

    _component()(key=key, data=message, on_edit_change=heard)
