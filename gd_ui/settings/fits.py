"""The settings that shape a regression. One that a new table cannot bear gives way, and says so."""

from dataclasses import replace
from typing import Any

from gd_core.explore.survey import Point
from gd_core.explore.tables import converging_rate
from gd_core.fit.terms import MAX_DEGREE
from gd_ui.compute import limits, survey
from gd_ui.compute.cache import cached
from gd_ui.settings import common, tables
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import link_from, real, reals, whole
from gd_ui.text.i18n import N_
from gd_ui.text.numerals import exact

TERMS = (*common.LOSS, "degree")  # the settings that say what the weights stand for

_converging_rate = cached(converging_rate)


def model() -> Setting[str]:
    """By default a made-up table's own, and otherwise linear."""

    def default(e: Any) -> str:
        made_up = e.made_up.get(e.given.get("data"))
        return link_from(made_up.query)["model"] if made_up else "linear"

    return replace(common.choice(N_("Model"), tables.MODELS), default=default)


def holdout() -> Setting[float]:
    def read(text: str, e: Any) -> float:
        if share := real(text, 0, 0.9):
            e.check_table(e.data.split(share, e.seed)[0])
        return share

    return Setting(read, lambda _e: "0", depends_on=("data",), label=N_("Share of rows held out"))


def degree() -> Setting[int]:
    def read(text: str, e: Any) -> int:
        degree = whole(text, 1, MAX_DEGREE)
        training, held_out = e.rows
        f = survey.fit(training, e.model, False, degree)  # it refuses too many terms, and too large ones
        if held_out and degree > 1:
            f.on(held_out)
        return degree

    return Setting(read, lambda _e: "1", depends_on=("data",), label=N_("Degree"))


def ridge() -> Setting[float]:
    return Setting(
        lambda text, _e: real(text, 0, 1e12),
        "0",
        optional=True,
        depends_on=("data",),
        label=N_("Ridge penalty"),
        in_player=True,
    )


def rate() -> Setting[float]:
    def default(e: Any) -> str:
        plain = e.plan.plain and e.plan.steady and not (e.start or e.loss.noisy) and e.loss.minimum is not None
        return exact((plain and _converging_rate(e.fit(e.standardise), e.steps)) or e.good_rate)

    return replace(common.rate(default, kept_per="standardise"), depends_on=TERMS)


def steps() -> Setting[int]:
    """High powers make a long valley, and overfitting lies at its far end."""

    def default(e: Any) -> str:
        usual = 5000 if e.degree > 4 else 1000 if e.degree > 2 else 300 if e.loss.classifies else 100
        return str(limits.default_steps(e.loss, e.most_steps, usual, sliders=2))

    return replace(common.steps(100), default=default, depends_on=TERMS)


def start() -> Setting[Point | None]:
    """None stands for all zeros, which would make a long link."""
    return Setting(
        lambda text, e: reals(text, e.size) if text else None,
        lambda _e: "",
        depends_on=TERMS,
        kept_per="weighing",
        label=N_("Start: a number for each weight (empty: all 0)"),
        in_player=True,
    )
