"""Numbers as people read them, and as links hold them."""

import re
from collections.abc import Iterable

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e").replace("e-0", "e-")


def exact_list(values: Iterable[float]) -> str:
    return ",".join(map(exact, values))


def number(value: float, digits: int = 4) -> str:
    rounded = float(f"{value:.{digits}g}") + 0.0
    text = f"{rounded:.15g}" if 1e-4 <= abs(rounded) < 1e7 else f"{rounded:.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def point(values: Iterable[float], digits: int = 4) -> str:
    texts = [number(value, digits) for value in values]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def digits_to_tell(a: float, b: float) -> int:
    """Enough digits to show how two numbers differ, such as 1000100 and 1000082."""
    gap, size = abs(a - b), max(abs(a), abs(b))
    return next((digits for digits in range(4, 13) if gap * 10 ** (digits - 2) >= size), 4)


def symbol(variable: str) -> str:
    return variable.translate(SUBSCRIPTS)
