"""How a link writes the methods in a race, and their rates.

A racer is its optimizer, and then any schedule: "adam", "bfgs/backtracking", "plain/step:10,0.5".
"""

import re

from gd_core import InputError
from gd_ui.settings.methods import read_schedule
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import Link, one_of, positive
from gd_ui.text.i18n import N_, _
from gd_ui.text.methods import OPTIMIZERS, SCHEDULES
from gd_ui.text.numerals import exact

MOST_RIVALS = 8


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
    """From a text such as "adam@0.5;newton@1"."""
    pairs = [each.strip().rpartition("@") for each in re.split("[;；]", text) if each.strip()]
    if not all(name for name, _at, _rate in pairs):
        raise InputError("Write each as a name, @ and a rate, as in adam@0.5.")
    return {name.lower(): positive(rate) for name, _at, rate in pairs}


def spelt(rates: dict[str, float]) -> str:
    return ";".join(f"{name}@{exact(rate)}" for name, rate in rates.items())
