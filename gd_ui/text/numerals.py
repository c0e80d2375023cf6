"""Numbers as people read them, and as links hold them."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil, log10

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e").replace("e-0", "e-")


def exact_list(values: Iterable[float]) -> str:
    return ",".join(map(exact, values))


@lru_cache(4096)  # a sweep's verdicts repeat their start, their minimum and their rates
def number(value: float, digits: int = 4) -> str:
    text, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    if power:
        text = f"{float(f'{text}e{power}'):.0f}" if 0 < int(power) < 7 else f"{text}e{int(power)}"
    return text.replace("-", "−")


def point(values: Iterable[float], digits: int = 4) -> str:
    texts = [number(value, digits) for value in values]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def digits_to_tell(a: float, b: float) -> int:
    """Enough digits to show how two numbers differ, such as 1000100 and 1000082."""
    gap, size = abs(a - b), max(abs(a), abs(b))
    return 2 + ceil(log10(size / gap)) if 1e-10 * size < gap < 0.01 * size else 4


def symbol(variable: str) -> str:
    return variable.translate(SUBSCRIPTS)
