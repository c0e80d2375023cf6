"""Questions on models with several weights: their predictions, their boundaries, and overfitting."""

from typing import cast

import numpy as np

import gd_core as gd
from gd_ui.lessons.regression import Regression
from gd_ui.practice.by_hand import Computed
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Question, Setup, choice, unbroken
from gd_ui.text.equations import weighted_sum
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number

HARVEST = "data=harvest&model=linear&standardise=1&holdout=0.5&rate=0.3&steps=2000"


def prediction(dice: Dice) -> Question:
    setup = Setup.of("regression", "data=flats&model=linear&standardise=1&rate=0.3&steps=60")
    weights, flat = _rounded_best(setup, 2), [dice.pick((50, 80, 100, 120)), dice.pick((2, 3)), dice.pick((5, 10, 20))]
    prompt = _(
        "A model prices flats at {model}. A flat has a size of {size}, {rooms} rooms and an age of {age}.",
        model=weighted_sum(weights, (_("size"), _("rooms"), _("age"))),
        **dict(zip(("size", "rooms", "age"), flat, strict=True)),
    )
    price, written = _worked(weights, flat)
    working = _("Multiply each input by its own weight, and add the intercept: {sum}.", sum=written)
    return Computed(_("Several inputs"), prompt, setup, (Blank(_("Its predicted price"), price),), (working,), "model")


def which_side(dice: Dice) -> Question:
    setup = Setup.of("regression", "data=exams&model=logistic&standardise=1&rate=5&steps=300")
    weights, student = _rounded_best(setup, 2), dice.pick(([2, 6], [3, 5], [7, 4], [1, 7], [4, 9], [9, 6], [7, 8]))
    prompt = _(
        "The chance of passing is σ({model}), where σ is the S-shaped curve. A student studies for {study} hours and"
        " sleeps for {sleep}.",
        model=weighted_sum(weights, (_("study"), _("sleep"))),
        study=student[0],
        sleep=student[1],
    )
    score, written = _worked(weights, student)
    working = _(
        "The sum is {sum}. The chance is one half where the sum is 0, and larger where it is more.", sum=written
    )
    options = {True: _("Above one half"), False: _("Below one half")}
    blank = choice(_("What is this student's chance?"), options, score > 0)
    return Question(_("Which side of the boundary?"), prompt, setup, (blank,), (working,), "model")


def choose_a_model(dice: Dice) -> Question:
    degrees = (1, dice.pick((2, 3)), dice.pick((5, 6, 7)))
    setups = {degree: Setup.of("regression", f"{HARVEST}&degree={degree}") for degree in degrees}
    losses = {degree: _both_losses(setup) for degree, setup in setups.items()}
    text = _("Degree {degree} has a training loss of {training} and a held-out loss of {held_out}.")
    results = (
        text.format(degree=degree, training=number(training, 2), held_out=number(held_out, 2))
        for degree, (training, held_out) in losses.items()
    )
    best = min(degrees, key=lambda degree: losses[degree][1])
    working = _(
        "Go by the held-out loss, as those rows are new to the model. More terms lower the training loss even when"
        " they only follow its accidents."
    )
    options = {degree: _("Degree {degree}", degree=degree) for degree in degrees}
    blank = choice(_("Which would you trust on new data?"), options, best)
    return Question(_("Choose a model"), " ".join(results), setups[degrees[-1]], (blank,), (working,), "model")


def add_a_penalty(dice: Dice) -> Question:
    query, ridge = f"{HARVEST}&degree={dice.pick((6, 7))}", dice.pick((0.3, 1))
    setup = Setup.of("regression", query)
    before, after = _both_losses(setup), _both_losses(Setup.of("regression", f"{query}&ridge={ridge}"))
    prompt = _("This curve overfits. You add a ridge penalty of {ridge} and train it again.", ridge=number(ridge))
    options = {True: _("It rises."), False: _("It falls.")}
    labels = _("What happens to the training loss?"), _("And to the held-out loss?")
    blanks = tuple(choice(label, options, new > old) for label, old, new in zip(labels, before, after, strict=True))
    working = _(
        "The penalty keeps the curve from chasing the training rows, so their loss goes from {a} to {b}. The calmer"
        " curve suits new rows better: their loss goes from {c} to {d}.",
        **dict(zip("acbd", (number(loss, 2) for loss in (*before, *after)), strict=True)),
    )
    return Question(_("Add a penalty"), prompt, setup, blanks, (working,), "model")


def _rounded_best(setup: Setup, digits: int) -> list[float]:
    """The run's model in the table's units, short enough to work with by hand."""
    weights = cast(gd.Fit, setup.trial.f).in_data_units(setup.run.points[-1])
    return [float(f"{weight:.{digits}g}") for weight in weights]


def _worked(weights: list[float], inputs: list[int]) -> tuple[float, str]:
    total = round(float(np.dot(weights, [1, *inputs])), 9)
    return total, f"{weighted_sum(weights, [str(each) for each in inputs])} {unbroken('= ' + number(total, 6))}"


def _both_losses(setup: Setup) -> tuple[float, float]:
    """On the training rows and on the held-out rows, where the run ends."""
    training, held_out = Regression(setup.link).both_fits
    assert held_out
    return float(training.value(setup.run.points[-1])), float(held_out.value(setup.run.points[-1]))
