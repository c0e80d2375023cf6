"""The interface of Descent Lab. Each folder uses only those below it; see docs/architecture.md.

app        Streamlit's pages and widgets, a visitor's state, the worker processes
export     files to take away
course     the guided chapters
practice   questions and their marking
lessons    one file for each lesson
player     a scene as bytes, and the JavaScript that draws them
charts     scenes, panels and marks
settings   what a link holds
compute    sweeps, limits on work, caches
text       translations, numbers, verdicts in words
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gd_ui.export.notebook import animate

__all__ = ["animate"]

PACKAGE = Path(__file__).parent
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent  # has app.py, in a wheel or a checkout


def __getattr__(name: str) -> object:
    """`animate` is loaded when it is first used, so that importing any one folder loads none above it."""
    if name != "animate":
        raise AttributeError(f"module 'gd_ui' has no attribute {name!r}")
    from gd_ui.export.notebook import animate

    return animate
