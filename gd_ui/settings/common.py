"""The settings that several lessons have. Each function declares one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import gd_core as gd
from gd_core import InputError
from gd_core.explore.survey import Point, Window, widened
from gd_core.runs import MAX_STEPS
from gd_ui.compute import limits, survey
from gd_ui.settings.setting import Default, Setting
from gd_ui.settings.values import LARGEST, one_of, positive, real, reals, whole
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import exact, exact_list, number

LOSS = ("f", "data", "model")  # the settings that say what the loss is
METHOD = ("optimizer", "schedule", "noise", "batch")  # and how to step on it


def formula(default: str) -> Setting[gd.Formula]:
    return Setting(lambda text, e: e.formula or survey.parse(text), default, label=N_("Formula"))


def start() -> Setting[Point]:
    return Setting(
        lambda text, e: reals(text, e.size),
        lambda e: exact_list(survey.start_for(e.loss, e.window)),
        spare=lambda e: exact_list(np.mean(e.window, axis=1)),
        surveyed=True,
        depends_on=LOSS,
        kept_per="size",
        label=N_("Start"),
        in_player=True,
    )


def rate(default: Default = "", kept_per: str = "") -> Setting[float]:
    return Setting(
        positive,
        default or (lambda e: exact(e.suited_rate(e.window, e.start))),
        spare="0.1",
        surveyed=True,
        depends_on=LOSS,
        kept_per=kept_per,
        label=N_("Learning rate"),
        in_player=True,
    )


def steps(usual: int) -> Setting[int]:
    def read(text: str, e: Any) -> int:
        count = whole(text, 1, MAX_STEPS)
        if count > (most := e.most_steps):
            raise InputError("That is too much work for a shared server. Here, use at most {most} steps.", most=most)
        return count

    return Setting(
        read,
        lambda e: str(limits.default_steps(e.loss, e.most_steps, usual)),
        depends_on=LOSS,
        label=N_("Steps"),
        in_player=True,
    )


def redo(*depends_on: str, runner: str = "") -> Setting[gd.Redo | None]:
    """Another rate for the late steps. It is a remedy for one run, so it goes when that run does."""

    def read(text: str, _e: object) -> gd.Redo | None:
        if not text:
            return None
        after, late_rate = reals(text, 2)
        return gd.Redo(whole(exact(after), 1, MAX_STEPS), positive(exact(late_rate)))

    def notice(redo: gd.Redo) -> str:
        text = _("After step {step} the rate is {rate}.", step=redo.after, rate=number(redo.late_rate))
        return f"{runner}: {text}" if runner else text

    return Setting(read, depends_on=(*LOSS, *METHOD, *depends_on), temporary=True, notice=notice)


def window() -> Setting[Window]:
    def read(text: str, e: Any) -> Window:
        ends = reals(text, 2 * e.size)
        ranges = tuple(zip(ends[::2], ends[1::2], strict=True))
        if not all(high - low > 1e-9 * max(abs(low), abs(high), 1e-50) for low, high in ranges):
            raise InputError("Each range must go from a lower number to a clearly higher one.")
        return ranges

    def found(e: Any) -> str:
        starts = [*([e.start] if "start" in e.given else []), *(e.starts if "starts" in e.given else [])]
        return window_around(survey.window_for(e.loss), starts)

    return Setting(
        read,
        found,
        spare=lambda e: ",".join(["-3,3"] * e.size),
        surveyed=True,
        depends_on=LOSS,
        kept_per="size",
        label=N_("Window: lowest, highest for each variable"),
        in_player=True,
    )


def window_around(window: Window, starts: list[Point]) -> str:
    return exact_list(np.clip(widened(window, np.reshape(starts, (-1, len(window)))), -LARGEST, LARGEST).ravel())


def tolerance() -> Setting[float]:
    return Setting(
        lambda text, _e: real(text, 0),
        "0",
        optional=True,
        depends_on=LOSS,
        label=N_("Stop at a step this short (0: never)"),
        notice=lambda length: _("It stops at a step shorter than {length}.", length=number(length)),
    )


def seed() -> Setting[int]:
    return Setting(lambda text, _e: whole(text, 0, 2**32 - 1), "1", label=N_("Seed"))


def choice(label: str, options: Mapping[str, str]) -> Setting[str]:
    """The first option is the default."""
    return Setting(one_of(options), next(iter(options)), label=label, options=options)


def switch(*, in_player: bool = True) -> Setting[bool]:
    return Setting(lambda text, e: one_of(("0", "1"))(text, e) == "1", "0", optional=True, in_player=in_player)
