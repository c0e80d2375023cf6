"""The method: an optimizer, a schedule or line search, and noise. Every lesson has these settings."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypedDict

import gd_core as gd
from gd_core.explore.survey import Point, Window
from gd_core.optimizers import Optimizer
from gd_core.plan import MAX_STEPS, Plan
from gd_ui.compute import limits
from gd_ui.compute import tuning as rates
from gd_ui.compute.sweeps import Trial
from gd_ui.settings import common
from gd_ui.settings.experiment import Experiment
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import one_of, real, reals, whole
from gd_ui.text.i18n import N_
from gd_ui.text.methods import OPTIMIZERS, SCHEDULES
from gd_ui.text.numerals import exact, exact_list

SYMBOLS = {"beta": "β", "beta1": "β₁", "beta2": "β₂", "rho": "ρ", "weight_decay": "λ"}  # what can be tuned


@dataclass(frozen=True)
class Numbers:
    """What may follow a schedule's name, after a colon."""

    default: str
    label: str


SCHEDULE_NUMBERS = {
    "step": Numbers("10,0.5", N_("Steps, factor")),
    "exponential": Numbers("0.95", N_("Factor")),
    "fractional": Numbers("0.2", "k"),
    "cosine": Numbers("5", N_("Warm-up steps")),
    "backtracking": Numbers("0.1,0.5", N_("Fall needed, factor")),
}


class Method(TypedDict):
    """Keywords of `gd.descend_many`."""

    optimizer: Optimizer
    schedule: gd.Schedule


def schedule(default: str = "step") -> Setting[gd.Schedule]:
    return Setting(read_schedule, default, optional=default == "constant", label=N_("Schedule"), options=SCHEDULES)


def read_schedule(text: str, _e: object = None) -> gd.Schedule:
    """See also `lasting`."""
    name, _, numbers = text.partition(":")
    name = one_of(SCHEDULES)(name, None)
    if numbers and name not in SCHEDULE_NUMBERS and name != "bold":  # links have always been allowed to say bold:…
        raise gd.InputError("This schedule takes no numbers.")
    numbers = numbers or (SCHEDULE_NUMBERS[name].default if name in SCHEDULE_NUMBERS else "")
    match name:
        case "step":
            every, factor = reals(numbers, 2)
            return gd.StepDecay(whole(exact(every), 1, MAX_STEPS), real(exact(factor), 0.01, 1))
        case "exponential":
            return gd.ExponentialDecay(real(numbers, 0.01, 1))
        case "fractional":
            return gd.FractionalDecay(real(numbers, 0, 100))
        case "cosine":
            return gd.Cosine(warmup=whole(numbers, 0, MAX_STEPS))
        case "backtracking":
            return gd.Backtracking(*reals(numbers, 2))
    return {"constant": gd.Schedule, "bold": gd.BoldDriver, "exact": gd.ExactSearch}[name]()


def lasting(schedule: gd.Schedule, steps: int) -> gd.Schedule:
    """A cosine ends with its run."""
    return replace(schedule, steps=steps) if isinstance(schedule, gd.Cosine) else schedule


def tuning(kind: type[Optimizer]) -> Setting[Optimizer]:
    """An optimizer, by its own numbers, such as Adam's two β. The first may stand alone."""
    names = [name for name in SYMBOLS if hasattr(kind, name)]

    def read(text: str, _e: object) -> Optimizer:
        values = reals(text, len(names) if re.search("[,，]", text) else 1)
        return kind(**{name: real(exact(value), 0, 0.99999) for name, value in zip(names, values, strict=False)})

    defaults = exact_list(getattr(kind, name) for name in names)
    return Setting(read, defaults, optional=True, label=", ".join(SYMBOLS[name] for name in names))


class WithMethod(Experiment):
    """A lesson passes `**self.method` to the engine, with a loss that has been through `self.noisy`."""

    optimizer = Setting(
        one_of(OPTIMIZERS),
        "plain",
        optional=True,
        label=N_("Optimizer"),
        options={name: entry.name for name, entry in OPTIMIZERS.items()},
    )
    momentum = tuning(gd.Momentum)
    nesterov = tuning(gd.Nesterov)
    rmsprop = tuning(gd.RMSProp)
    adadelta = tuning(gd.AdaDelta)
    adam = tuning(gd.Adam)
    adamw = tuning(gd.AdamW)
    nadam = tuning(gd.NAdam)
    radam = tuning(gd.RAdam)
    lion = tuning(gd.Lion)
    schedule = schedule("constant")
    noise = Setting(
        lambda text, _e: real(text, 0),
        "0",
        optional=True,
        depends_on=common.LOSS,
        label=N_("Noise in the slope (0: none)"),
    )
    seed = replace(common.seed(), optional=True)

    def tuned(self, name: str) -> Optimizer:
        """An optimizer, with the numbers that the link gives it."""
        optimizer: Optimizer = getattr(self, name) if name in self.settings else OPTIMIZERS[name].kind()
        return optimizer

    @property
    def schedule_text(self) -> str:
        """Such as "cosine:5"."""
        return (
            "constant"
            if "schedule" in self.unused or self.schedule == gd.Schedule()
            else self.texts["schedule"].lower()
        )

    @property
    def schedule_name(self) -> str:
        return self.schedule_text.partition(":")[0]

    @property
    def method(self) -> Method:
        schedule = gd.Schedule() if "schedule" in self.unused else lasting(self.schedule, getattr(self, "steps"))  # noqa: B009
        if schedule == gd.Schedule():  # only then can the late steps be redone at another rate
            schedule = getattr(self, "redo", None) or schedule
        return {"optimizer": self.tuned(self.optimizer), "schedule": schedule}

    @property
    def plan(self) -> Plan:
        return Plan(getattr(self, "steps"), **self.method)  # noqa: B009

    def noisy[F: gd.Objective](self, f: F) -> F:
        return f.with_noise(self.noise, self.seed) if self.noise else f

    @cached_property
    def loss(self) -> gd.Objective:
        return self.noisy(super().loss)

    def suited_rate(self, window: Window, start: Point) -> float:
        descend = partial(gd.descend_many, self.loss, steps=self.plan.steps, **self.method)
        return rates.suited_rate(Trial(descend, (start,), 1).without_redo(), window)

    @property
    def effort(self) -> float:
        schedule = gd.Schedule() if "schedule" in self.unused else self.schedule
        return limits.effort(self.loss, Plan(1, None, self.tuned(self.optimizer), schedule))
