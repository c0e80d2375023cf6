"""The bowl x₁² + κx₂², whose condition number κ is a setting. It and the formula each follow the other."""

import re
from dataclasses import replace
from typing import Any

import gd_core as gd
from gd_ui.settings import common
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import real
from gd_ui.text.numerals import exact

USUAL, LARGEST = "50", 1e6


def bowl(kappa: float) -> str:
    return f"x1^2+{exact(kappa) if kappa != 1 else ''}x2^2"


def formula() -> Setting[gd.Formula]:
    def from_kappa(e: Any) -> str:
        return bowl(real(e.given.get("kappa", USUAL), 1, LARGEST))

    return replace(
        common.formula(""), default=from_kappa, spare=bowl(float(USUAL)), depends_on=("kappa",), temporary=True
    )


def kappa() -> Setting[float | None]:
    """None for any other formula, which goes first if a link has both."""

    def read(text: str, e: Any) -> float | None:
        if text:
            real(text, 1, LARGEST)
        found = re.fullmatch(r"x1\^2\+(\d+\.?\d*)?\*?x2\^2", e.f.text.replace(" ", ""))
        return float(found[1] or 1) if found and 1 <= float(found[1] or 1) <= LARGEST else None

    return Setting(read, depends_on=("f",), temporary=True)
