"""What a single cell holds: a number, a gap or a word."""

import re

MISSING = re.compile(r"|[-–—?./]+|<?n[./]?a\.?>?|nan|null|missing|缺[失考]?|[+-]?inf(inity)?|#(n/a|\S+[!?])")
CURRENCIES = "$€£¥￥₹₩₽元円"

_TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－−％\xa0\u202f\u2009’", "0123456789.,+--%   '", CURRENCIES)
_PLAIN = re.compile(r"-?[0-9]+\.(?![0-9]{3}$)[0-9]+")  # most cells, which can be read in only one way
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)(?:[{mark}]\d+|\.)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII
    )
    for mark, group in (".,", ",.")
}
_FOR_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def readings(cell: str) -> dict[str, float]:
    """What a cell is worth under each decimal mark that fits it.

    >>> readings("4,5"), readings("1,234"), readings("many")
    ({',': 4.5}, {'.': 1234.0, ',': 1.234}, {})
    """
    if _PLAIN.fullmatch(cell):
        return {".": float(cell)}
    if cell.isdecimal():
        return dict.fromkeys(_NUMBERS, float(cell))
    cell = cell.translate(_TO_ASCII)
    scale = 100 if cell.endswith("%") else 1
    cell = cell.removesuffix("%").strip()
    return {
        mark: float(cell.translate(_FOR_PYTHON[mark])) / scale
        for mark, pattern in _NUMBERS.items()
        if pattern.fullmatch(cell)
    }


def is_missing(cell: str) -> bool:
    return not cell[-1:].isdigit() and bool(MISSING.fullmatch(fold(cell)))


def fold(cell: str) -> str:
    """A cell without its case and spaces, for comparing."""
    return "".join(cell.casefold().split())


def spell(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")  # adding zero turns -0 into 0


def shorten(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"
