"""The settings that choose how to step: optimizers and schedules."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import gd_core as gd
from gd_core.optimizers import Optimizer
from gd_core.runs import MAX_STEPS
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import one_of, real, reals, whole
from gd_ui.text.i18n import N_
from gd_ui.text.numerals import exact, exact_list

SCHEDULES = {
    "step": N_("Step decay"),
    "exponential": N_("Exponential decay"),
    "fractional": N_("Fractional decay"),
    "cosine": N_("Cosine with warm-up"),
    "bold": N_("Bold driver"),
}


def schedule() -> Setting[gd.Schedule]:
    return Setting(_schedule, "step", label=N_("Schedule"), options=SCHEDULES)


def _schedule(text: str, e: Any) -> gd.Schedule:
    name, _, numbers = text.partition(":")
    match one_of(SCHEDULES)(name, e), numbers:
        case "step", numbers:
            every, factor = reals(numbers or "10,0.5", 2)
            return gd.StepDecay(whole(exact(every), 1, MAX_STEPS), real(exact(factor), 0.01, 1))
        case "exponential", factor:
            return gd.ExponentialDecay(real(factor or "0.95", 0.01, 1))
        case "fractional", decay:
            return gd.FractionalDecay(real(decay or "0.2", 0, 100))
        case "cosine", warmup:
            return gd.Cosine(e.steps, whole(warmup or "5", 0, MAX_STEPS))
    return gd.BoldDriver()


def tuning(kind: Callable[..., Optimizer], label: str = "") -> Setting[Optimizer]:
    """An optimizer, by its own numbers, such as Adam's two β."""
    defaults = [each.default for each in fields(kind) if each.name != "epsilon" and isinstance(each.default, float)]  # type: ignore[arg-type]

    def read(text: str, _e: object) -> Optimizer:
        return kind(*(real(exact(value), 0, 0.99999) for value in reals(text, len(defaults)))) if text else kind()

    return Setting(read, exact_list(defaults), label=label)
