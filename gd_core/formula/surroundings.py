"""What comes along when a formula is copied from a paper or a program: a heading before it, and remarks after it.

Whatever is dropped turns into spaces, so that every place stays where it is.
"""

import re
from typing import NamedTuple

from gd_core.formula.spelling import FUNCTIONS, LETTER, LETTERS, SUBSCRIPT, blank

_REMARKS = re.compile(
    r"""\\(?:tag|label|begin|end)\*?\s*\{[^{}]*\} | \\no(?:number|tag) | &(?=\s*:?=) | (?<=\s)\#\s[^\n]*
    | ,[^,=]{1,12}(?:,[^,=]{1,12})?(?:∈|\\in)\s*(?:\\mathbb\s*\{?\s*)?R\}?(?:\^[({]?\w[)}]?)?(?=[\s.}]*$)""",
    re.VERBOSE,
)
_WIKIPEDIA = re.compile(r"(?P<plain>[^{}\\]*)\{\s*\\(?:display|text)style(?P<latex>.*)\}[\s.,]*", re.DOTALL)
_ENDING = re.compile(r"(?:[.,;]|\\\\)(?=[\s.,;\\]*$)")
_STYLE = re.compile(r"\\(?:display|text)style")

_TASK = re.compile(
    r"""\s*(?:(?:\(?[a-h1-9]\)|[0-9]+\.\s)(?=[^=]*\)\s*=)\s*(?=[A-Za-z]))?  # the number of an exercise
    (?:(?i:let|minimi[sz]e:?)\s | 设 | 最小化 | return\b | def\s
      | \\?(?:arg\s*\\?)?min(?:\s*\\limits)?(?:_\{[^{}]*\} | _\\?\w+ | (?=\s[^,]*$|\s+\w+\([^()]*\)\s*=))
    )?""",
    re.VERBOSE,
)
_NAMED = re.compile(
    rf"""\s*\\?(?P<name>[A-Za-z]{{3}}\w*|{"|".join(LETTERS)}|f[a-w]|{LETTER})(?P<subscript>{SUBSCRIPT.pattern})?\s*
    (?:[(\[](?P<inputs>[^()\[\]=]*)[)\]]\s*(?::?=|:(?:\s*return\b)?) | :?=|<-(?=\s*function))""",
    re.VERBOSE,
)
_ANONYMOUS = re.compile(
    r"""\s*(?:lambda\s([^:]*): | @\s*\(([^()]*)\) | function\s*\(([^()]*)\)
      | (?:\(([^()]*)\)|(\\?\w+))\s*(?:->|=>|→|↦|\\mapsto))""",
    re.VERBOSE,
)
_PRODUCT = re.compile(f"(?:{'|'.join(FUNCTIONS)}|[abxyz0-9])+")  # as in "sin(x) = 0" or "xyz = 1", which are equations


class Heading(NamedTuple):
    """Such as "y =", "f(x, y) =" or "f = lambda x:"."""

    end: int
    name: str  # if it stands alone, as y does
    inputs: tuple[int, int] | None  # where they are listed


def without_remarks(text: str) -> str:
    """
    >>> without_remarks(r"{\\displaystyle x^{2}.} \\tag{3}").strip()
    'x^{2}'
    """
    text = _REMARKS.sub(blank, text)
    if (page := _WIKIPEDIA.fullmatch(text)) and _is_whole(page["plain"], page["latex"]):
        text = page["latex"].rjust(page.end("latex")).ljust(len(text))
    return _ENDING.sub(blank, _STYLE.sub(blank, text))


def _is_whole(plain: str, latex: str) -> bool:
    """Whether the LaTeX is the whole formula. Copied from Wikipedia, it follows a flattened copy of itself."""
    depth = 0
    for character in latex:
        depth += (character == "{") - (character == "}")
        if depth < 0:
            return False
    repeated = re.findall("[0-9=xy]", plain) == re.findall("[0-9=xy]", latex)
    return not plain.strip() or (repeated and plain.rstrip()[-1] not in "+-*/")


def find_heading(text: str) -> Heading:
    task = _TASK.match(text)
    heading = Heading(task.end() if task else 0, "", None)
    named = _NAMED.match(text, heading.end)
    if named and (len(named["name"]) == 1 or not _PRODUCT.fullmatch(named["name"])):
        name = LETTERS.get(named["name"], named["name"]) + re.sub(r"\D", "", named["subscript"] or "")
        listed = named["inputs"] is not None
        heading = Heading(named.end(), "" if listed else name, named.span("inputs") if listed else None)
    if not heading.inputs and (anonymous := _ANONYMOUS.match(text, heading.end)):
        heading = Heading(anonymous.end(), "", anonymous.span(anonymous.lastindex or 0))
    return heading
