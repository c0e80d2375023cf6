"""A scene as one HTML file, with its live slider."""

from base64 import b64encode
from collections.abc import Mapping

from gd_ui.export.standalone import page
from gd_ui.player import PLOTLY


def animation(message: bytes, themes: Mapping[str, str]) -> str:
    """The player, Plotly and the scene in one file that needs no network. `themes` is the CSS of light and dark."""
    plotly = f"<script>{(PLOTLY / 'plotly.min.js').read_text('utf-8')}</script>"
    return page("export/web/animation.js", b64encode(message).decode(), ["player/web/player.css"], themes, plotly)
