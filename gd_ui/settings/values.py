"""From the text of a link or a box to a value, and back."""

import re
from collections.abc import Callable, Collection
from typing import Any

import gd_core as gd
from gd_core import InputError
from gd_core.explore.survey import Point
from gd_ui.text.numerals import exact, exact_list

type Link = dict[str, str]
LARGEST = 1e100


def link_from(query: str) -> Link:
    """Reads a link as it is written in this code: without percent signs."""
    return dict(pair.split("=", 1) for pair in query.split("&"))


def real(text: str, low: float = -LARGEST, high: float = LARGEST) -> float:
    if text.isalpha() and text not in ("e", "pi", "π"):
        raise gd.FormulaError("A number is needed here, such as 0.5, 1/3 or 2e-3.")
    value = float(text) if re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?(e-?\d{1,2})?", text) else gd.parse_number(text)
    if not low <= value <= high:
        raise InputError("It must be from {low} to {high}.", low=exact(low), high=exact(high))
    return value


def whole(text: str, low: int, high: int) -> int:
    if (value := real(text, low, high)) != int(value):
        raise InputError("It must be a whole number.")
    return int(value)


def reals(text: str, count: int) -> Point:
    parts = re.split("[,，]", re.sub(r"^\s*[(\[（](.*[,，].*)[)\]）]\s*$", r"\1", text))
    if len(parts) != count:
        if count == 1:
            raise InputError("One number is needed. Write decimals with a point, as in 0.5.")
        raise InputError("{count} numbers are needed, with commas between them.", count=count)
    return tuple(real(part.strip()) for part in parts)


def rows(text: str, width: int, most: int) -> tuple[Point, ...]:
    lines = [line for line in re.split("[;；]", text) if line.strip()]
    if len(lines) > most:
        raise InputError("There may be at most {most}.", most=most)
    return tuple(reals(line, width) for line in lines)


def positive(text: str, _: object = None) -> float:
    if (value := real(text)) <= 0:
        raise InputError("The learning rate must be a finite number above 0.")
    return real(exact(value), 1 / LARGEST)


def one_of(options: Collection[str]) -> Callable[[str, object], str]:
    def read(text: str, _: object) -> str:
        if text.lower() not in options:
            raise InputError("It must be one of: {options}.", options=", ".join(options))
        return text.lower()

    return read


def spell(value: Any, typed: str) -> str:
    """A value as the address bar shows it."""
    match value:
        case bool():
            return str(int(value))
        case int() | float():
            return exact(value)
        case ((*_,), *_):  # rows of a table or of starts have ; between them, and the ranges of a window do not
            return (";" if re.search("[;；]", typed) else ",").join(map(exact_list, value))
        case (float(), *_):
            return exact_list(value)
    return value if isinstance(value, str) else typed
