"""The made-up tables of the regression lesson. Each is a simple rule plus seeded noise, so its truth is known."""

import numpy as np
from numpy.random import RandomState  # its sequences never change, so neither do links

import gd_core as gd
from gd_ui.settings.tables import MadeUp
from gd_ui.text.i18n import N_, _


def flats() -> gd.Dataset:
    random = RandomState(3)
    size = random.uniform(35, 140, 40).round()
    rooms = np.clip(size / 30 + random.normal(0, 0.8, 40), 1, 6).round()
    age = random.uniform(0, 50, 40).round()
    price = (60 + 2.4 * size + 12 * rooms - 2 * age + random.normal(0, 14, 40)).round()
    names = _("size (m²)"), _("rooms"), _("age (years)")
    return gd.Dataset(np.c_[size, rooms, age], price, x_names=names, y_name=_("price (thousands)"))


def sizes() -> gd.Dataset:
    """The same flats, of which only the size is known."""
    known = flats()
    return gd.Dataset(known.inputs[:, 0], known.y, known.x_names[0], known.y_name)


def harvest() -> gd.Dataset:
    random = RandomState(72)
    days = np.sort(random.choice(np.arange(-20, 21), 20, replace=False))
    crop = (9 + 0.06 * days - 0.012 * days**2 + random.normal(0, 0.8, 20)).round(1)
    return gd.Dataset(days, crop, _("days late"), _("harvest (kg)"))


def exams() -> gd.Dataset:
    random = RandomState(5)
    study, sleep = random.uniform(0, 10, 44).round(1), random.uniform(4, 9, 44).round(1)
    passed = 1.1 * (study - 5) + 1.5 * (sleep - 6.5) + random.logistic(size=44) > 0
    names, classes = (_("hours of study"), _("hours of sleep")), (_("failed"), _("passed"))
    return gd.Dataset(np.c_[study, sleep], passed.astype(float), x_names=names, y_name=_("result"), classes=classes)


def cakes() -> gd.Dataset:
    random = RandomState(2)
    heat, time = random.uniform(-40, 40, 54).round(), random.uniform(-15, 15, 54).round()
    off = (heat / 30) ** 2 + (time / 11) ** 2 + 0.7 * (heat / 30) * (time / 11)  # a hotter oven needs less time
    good = 5 * (1 - off) + random.logistic(size=54) > 0
    names, classes = (_("extra °C"), _("extra minutes")), (_("spoilt"), _("good"))
    return gd.Dataset(np.c_[heat, time], good.astype(float), x_names=names, y_name=_("cake"), classes=classes)


LINEAR, LOGISTIC = "model=linear&standardise=1", "model=logistic&standardise=1"
TABLES = {
    "sizes": MadeUp(N_("Flats: one input"), N_("Forty flats were sold, and we know the size of each."), sizes, LINEAR),
    "flats": MadeUp(
        N_("Flats: three inputs"),
        N_("Forty flats were sold, and we know the size, rooms and age of each."),
        flats,
        LINEAR,
    ),
    "harvest": MadeUp(
        N_("Harvest: a curve"),
        N_("Twenty plots of beans were sown before or after the usual day."),
        harvest,
        f"{LINEAR}&degree=2&holdout=0.5",
    ),
    "exams": MadeUp(
        N_("Exams: a straight boundary"),
        N_("Students studied, slept, and then passed or failed."),
        exams,
        LOGISTIC,
    ),
    "cakes": MadeUp(
        N_("Cakes: a curved boundary"),
        N_("Cakes were baked with more or less heat and time than the recipe says."),
        cakes,
        f"{LOGISTIC}&degree=2",
    ),
}
