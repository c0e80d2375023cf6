"""A scene as one HTML file, with its live slider."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from string import Template

from gd_ui.player import PLOTLY, WEB
from gd_ui.text.i18n import language


def animation(message: bytes, themes: Mapping[str, str]) -> str:
    """The player, Plotly and the scene in one file that needs no network. `themes` is the CSS of light and dark."""

    def inline(code: str) -> str:
        code = re.sub(r'from "\./', 'from "', code)
        return "data:text/javascript;base64," + b64encode(code.encode()).decode()

    modules = {path.name: inline(path.read_text(encoding="utf-8")) for path in WEB.glob("*.js")}
    return Template((WEB / "offline.html").read_text(encoding="utf-8")).substitute(
        themes,
        lang=language.get(),
        style=(WEB / "player.css").read_text(encoding="utf-8"),
        plotly=(PLOTLY / "plotly.min.js").read_text(encoding="utf-8"),
        modules=json.dumps({"imports": modules}),
        scene=b64encode(message).decode(),
    )
