"""A link as it stands in an address, where a + may mean a space."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlencode

from gd_core.formula.spelling import FUNCTIONS
from gd_ui.settings.values import Link

NOT_AFTER_A_COMMAND = "".join(f"(?<!{word})" for word in (*FUNCTIONS, "cdot", "times", "frac", "left", "right"))
BETWEEN_TERMS = re.compile(
    rf"{NOT_AFTER_A_COMMAND}(?<=[\w)\]}}|.]) +(?=[\w(\[|.√]|\\(?!cdot|times|right))", re.IGNORECASE
)
FIXED_SPACE = "\u00a0"


def received(query: str) -> tuple[Link, bool]:
    """The link in an address's query, and whether a + of its formula had to be guessed.

    >>> received("f=x%20ln%20x"), received("f=x^2+1")
    (({'f': 'x ln x'}, False), ({'f': 'x^2+1'}, True))
    """
    link = dict(parse_qsl(query, keep_blank_values=True))
    raw = "".join(re.findall("(?:^|&)f=([^&]*)", query)[-1:])
    if "f" not in link:
        return link, False
    guessed = False
    if "%20" in raw:  # then a + is not how this link writes a space
        link["f"] = unquote(raw)
    elif "+" not in link["f"]:
        link["f"], count = BETWEEN_TERMS.subn("+", link["f"])
        guessed = count > 0
    return link | {"f": link["f"].replace(FIXED_SPACE, " ")}, guessed


def written(link: Link) -> Link:
    """Streamlit writes a space as +, so one that could be read as a plus becomes a no-break space."""
    return link if "+" in link.get("f", "+") else link | {"f": BETWEEN_TERMS.sub(FIXED_SPACE, link["f"])}


def query_of(link: Link) -> str:
    return urlencode(link, safe=",;()*/:", quote_via=quote)
