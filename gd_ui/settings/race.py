"""The settings of a race: the methods that run beside the chosen one, and their rates."""

import re
from functools import partial
from typing import Any

import gd_core as gd
from gd_core import InputError
from gd_core.plan import Plan
from gd_ui.compute import tuning
from gd_ui.compute.sweeps import Trial
from gd_ui.settings import common
from gd_ui.settings.methods import lasting, read_schedule
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import Link, one_of, positive
from gd_ui.text.i18n import N_, _
from gd_ui.text.methods import OPTIMIZERS, SCHEDULES
from gd_ui.text.numerals import exact

MOST_RIVALS = 8


# A racer is written as its optimizer, and then any schedule: "adam", "bfgs/backtracking", "plain/step:10,0.5".


def racer(optimizer: str, schedule: str) -> str:
    return (optimizer if schedule in ("", "constant") else f"{optimizer}/{schedule}").lower()


def settings_of(racer: str) -> Link:
    optimizer, _slash, schedule = racer.partition("/")
    return {"optimizer": optimizer, "schedule": schedule or "constant"}


def optimizer_of(racer: str) -> str:
    return settings_of(racer)["optimizer"]


def name_of(racer: str) -> str:
    optimizer, schedule = settings_of(racer).values()
    kind, _colon, numbers = schedule.partition(":")
    name, how = _(OPTIMIZERS[optimizer].name), _(SCHEDULES[kind]) + f" ({numbers})" * bool(numbers)
    return name if kind == "constant" else how if optimizer == "plain" else f"{name} + {how}"


def trial_of(e: Any, racer: str, rate: float, f: gd.Objective) -> Trial:
    optimizer, schedule = settings_of(racer).values()
    descend = partial(gd.descend_many, f, steps=e.steps, optimizer=e.tuned(optimizer))
    return Trial(descend, (e.start,), rate).with_plan(schedule=lasting(read_schedule(schedule), e.steps))


def rivals(default: str) -> Setting[str]:
    """The chosen method runs whether or not it is listed."""

    def read(text: str, _e: object) -> str:
        listed = [] if text.lower() == "none" else [settings_of(each.strip()) for each in re.split("[;；]", text)]
        for each in listed:
            one_of(OPTIMIZERS)(each["optimizer"], None)
            read_schedule(each["schedule"])
        racers = dict.fromkeys(racer(**each) for each in listed)
        if len(racers) > MOST_RIVALS:
            raise InputError("There may be at most {most}.", most=MOST_RIVALS)
        return ";".join(racers) or "none"

    return Setting(read, default, label=N_("Rivals"))


def rates_in(text: str) -> dict[str, float]:
    pairs = [each.strip().rpartition("@") for each in re.split("[;；]", text) if each.strip()]
    if not all(name for name, _at, _rate in pairs):
        raise InputError("Write each as a name, @ and a rate, as in adam@0.5.")
    return {name.lower(): positive(rate) for name, _at, rate in pairs}


def spelt(rates: dict[str, float]) -> str:
    return ";".join(f"{name}@{exact(rate)}" for name, rate in rates.items())


def lacking_rates(e: Any, rates: dict[str, float]) -> list[str]:
    """The rivals that have no rate of their own, and cannot share the slider's: to them it would mean"
    " something else."""
    plans = {name: plan_of(e, name) for name in e.racers if name not in rates}
    return [name for name, plan in plans.items() if tuning.meaning(plan) != tuning.meaning(plan_of(e, e.chosen))]


def plan_of(e: Any, racer: str) -> Plan:
    """Whatever the number of steps."""
    optimizer, schedule = settings_of(racer).values()
    return Plan(1, None, e.tuned(optimizer), read_schedule(schedule))


def rival_rates() -> Setting[str]:
    """Such as "adam@0.5;newton@1". One that is needed and left out is found."""

    def read(text: str, e: Any) -> str:
        rates = {name: rate for name, rate in rates_in(text).items() if name in e.racers and name != e.chosen}
        found = {name: tuning.racing_rate(trial_of(e, name, 1, e.loss), e.window) for name in lacking_rates(e, rates)}
        return spelt(rates | found)

    return Setting(read, depends_on=common.LOSS, temporary=True)
