"""An HTML page that holds our scripts and styles, so that it needs no server.

Browsers load no module from a file:// address, so each is written into the page's import map as a data: address.
"""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from string import Template

from gd_ui import PACKAGE
from gd_ui.text.i18n import language

COLOURS = ("text", "background", "primary", "red", "yellow", "green", "blue", "gray")


def themes_from(option: Callable[[str], object]) -> dict[str, str]:
    """The CSS of light and dark, given the value of each of Streamlit's options, such as "theme.dark.redColor"."""
    return {
        theme: "".join(f"--st-{name}-color:{option(f'theme.{theme}.{name}Color')};" for name in COLOURS)
        for theme in ("light", "dark")
    }


def page(entry: str, given: object, styles: Sequence[str], themes: Mapping[str, str], body: str) -> str:
    """It calls the default export of the module `entry` with `given`. Files are named by their paths in gd_ui."""
    return Template(_source("export/web/page.html")).substitute(
        themes,
        lang=language.get(),
        style="".join(map(_source, styles)),
        modules=json.dumps({"imports": _modules(entry)}),
        body=body,
        entry=entry,
        given=json.dumps(given).replace("<", r"\u003c"),
    )


def _source(name: str) -> str:
    return (PACKAGE / name).read_text("utf-8")


def _modules(entry: str) -> dict[str, str]:
    """The entry and all that it needs. A data: address has no folder, so their imports are made absolute."""
    needed, addresses = [entry], {}

    def absolute(found: re.Match[str]) -> str:
        needed.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), found[1])))
        return f'from "{needed[-1]}";'

    while needed:
        if (name := needed.pop()) not in addresses:
            code = re.sub(r'from "(\.[^"]+)";', absolute, _source(name))
            addresses[name] = "data:text/javascript;base64," + b64encode(code.encode()).decode()
    return addresses
