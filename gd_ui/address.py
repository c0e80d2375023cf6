"""The address bar: what a visitor came by, and what we write back."""

import re

from gd_core.formula.spelling import FUNCTIONS
from gd_ui.readers import Link

# A link's + arrives as a space. In a formula without a +, a space between two terms is taken to be one.
NOT_AFTER_A_COMMAND = "".join(f"(?<!{word})" for word in (*FUNCTIONS, "cdot", "times", "frac", "left", "right"))
LOST_PLUS = re.compile(rf"{NOT_AFTER_A_COMMAND}(?<=[\w)\]}}|.]) +(?=[\w(\[|.√]|\\(?!cdot|times|right))", re.IGNORECASE)
OFF_WHEN_ABSENT = {"tolerance", "count", "batch", "standardise", "log", "solid", "field", "race", "hide", "challenge"}


def received(query: Link) -> Link:
    return _with_spaces_as("+", query)


def written(link: Link) -> Link:
    """A space that could be taken for a lost + becomes a no-break space. Switches that are off are left out."""
    return _with_spaces_as(
        "\u00a0", {name: text for name, text in link.items() if text != "0" or name not in OFF_WHEN_ABSENT}
    )


def _with_spaces_as(mark: str, link: Link) -> Link:
    return dict(link) if "+" in link.get("f", "+") else link | {"f": LOST_PLUS.sub(mark, link["f"])}
