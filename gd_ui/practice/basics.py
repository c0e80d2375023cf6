"""Questions on the first ideas: the loss of a line, and the slope of a curve."""

import numpy as np

import gd_core as gd
from gd_ui.practice.by_hand import Computed
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Question, Setup, choice, polynomial, typeset, unbroken
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number, point


def _line(dice: Dice) -> tuple[Setup, str]:
    """Three points and a line that misses them, with the sentence that gives both."""
    w0, w1 = dice.pick((1, 2, 3)), dice.pick((2, 3))
    misses = dice.shuffled((dice.pick((1, 2)), -dice.pick((1, 2)), dice.sign() * 3))
    rows = [(x, w0 + w1 * x + miss) for x, miss in zip((1, 2, 3), misses, strict=True)]
    data = ";".join(f"{x},{y}" for x, y in rows)
    setup = Setup.of("logistic_valley", f"model=linear&data={data}&start={w0},{w1}&rate=0.1&steps=300")
    given = _(
        "The line {line} is a model for the points {points}.",
        line=unbroken(f"y = {w0} + {w1}x"),
        points=", ".join(unbroken(point(row)) for row in rows),
    )
    return setup, given


def _residuals(setup: Setup) -> list[float]:
    f = setup.trial.f
    assert isinstance(f, gd.Fit)
    return [round(miss, 9) for miss in (f.predict(setup.trial.starts[0], f.x) - f.y).tolist()]


def residual(dice: Dice) -> Question:
    (setup, given), x = _line(dice), dice.pick((1, 2, 3))
    (w0, w1), miss = setup.trial.starts[0], _residuals(setup)[x - 1]
    working = _(
        "At x = {x} the line predicts {prediction}. A residual is the prediction minus the true value: {sum}.",
        x=x,
        prediction=number(w0 + w1 * x),
        sum=unbroken(f"{number(w0 + w1 * x)} − {number(w0 + w1 * x - miss)} = {number(miss)}"),
    )
    blank = Blank(_("The residual at x = {x}", x=x), miss)
    return Computed(_("Measure one miss"), given, setup, (blank,), (working,), "line")


def loss_of_a_line(dice: Dice) -> Question:
    setup, given = _line(dice)
    misses, loss = _residuals(setup), round(float(setup.run.losses[0]), 9)
    working = _(
        "The residuals are {residuals}, and their squares are {squares}. Half the mean of the squares is {loss}.",
        residuals=", ".join(map(number, misses)),
        squares=", ".join(number(miss**2) for miss in misses),
        loss=number(loss),
    )
    prompt = _("{given} Its loss is half the mean of the squared residuals.", given=given)
    return Computed(_("Score the line"), prompt, setup, (Blank(_("The loss"), loss),), (working,), "line")


def move_the_line(dice: Dice) -> Question:
    setup, given = _line(dice)
    start, lift = np.array(setup.trial.starts[0]), dice.sign() * dice.pick((1, 2))
    before, after = setup.trial.f.value([start, start + np.array([lift, 0])]).round(9).tolist()
    moved = _("You raise the whole line by {length}.") if lift > 0 else _("You lower the whole line by {length}.")
    options = {-1: _("It falls."), 0: _("It stays the same."), 1: _("It rises.")}
    working = _(
        "The residuals were {before}, and are now {after}. So the loss goes from {old} to {new}.",
        before=", ".join(map(number, _residuals(setup))),
        after=", ".join(number(miss + lift) for miss in _residuals(setup)),
        old=number(before),
        new=number(after),
    )
    blank = choice(_("What does the loss do?"), options, int(np.sign(after - before)))
    prompt = f"{given} {moved.format(length=abs(lift))}"
    return Question(_("Move the line"), prompt, setup, (blank,), (working,), "line")


def _ball(dice: Dice) -> tuple[Setup, float]:
    """A ball on the side of a parabola, and the slope beneath it."""
    a, lowest, away = dice.pick((1, 2)), dice.pick((-2, -1, 0, 1, 2)), dice.sign() * dice.pick((1, 2, 3))
    f = polynomial({"x^2": a, "x": -2 * a * lowest, "": a * lowest**2})
    setup = Setup.of("descent", f"f={f}&start={lowest + away}&rate=0.1&steps=30&window={lowest - 4},{lowest + 4}")
    return setup, float(setup.trial.f.gradient(setup.trial.starts[0])[0])


def which_way(dice: Dice) -> Question:
    setup, slope = _ball(dice)
    signs = {True: _("It is positive."), False: _("It is negative.")}
    ways = {True: _("To the left."), False: _("To the right.")}
    working = (
        _("The curve rises to the right there, so the slope is positive: {slope}. The way down is to the left.")
        if slope > 0
        else _("The curve falls to the right there, so the slope is negative: {slope}. The way down is to the right.")
    )
    blanks = (
        choice(_("What is the slope's sign?"), signs, slope > 0),
        choice(_("Which way is down?"), ways, slope > 0),
    )
    prompt = _("A ball stands on this landscape at x = {x}.", x=point(setup.trial.starts[0]))
    return Question(_("Read the slope"), prompt, setup, blanks, (working.format(slope=number(slope)),))


def measure_the_slope(dice: Dice) -> Question:
    setup, slope = _ball(dice)
    (x,) = setup.trial.starts[0]
    left, right = setup.trial.f.value([[x - 0.1], [x + 0.1]]).tolist()
    prompt = _(
        "The loss is {loss}. It is {left} at x = {before}, and {right} at x = {after}.",
        loss=unbroken(typeset(setup.link["f"])),
        left=number(left),
        right=number(right),
        before=number(x - 0.1),
        after=number(x + 0.1),
    )
    working = _(
        "A slope is the change in height divided by the change in x: {sum}.",
        sum=unbroken(f"({number(right)} − {number(left)}) / 0.2 = {number(slope)}"),
    )
    blank = Blank(_("The slope at x = {x}", x=number(x)), slope)
    return Computed(_("Measure the slope"), prompt, setup, (blank,), (working,))


def small_move(dice: Dice) -> Question:
    (setup, slope), move = _ball(dice), dice.sign() * 0.01
    (x,) = setup.trial.starts[0]
    change = float(np.diff(setup.trial.f.value([[x], [x + move]]))[0])
    options = {size: number(size) for size in (slope * move, -slope * move, slope)}
    prompt = _("At the ball the slope is {slope}. You change x by {move}.", slope=number(slope), move=number(move))
    working = _(
        "Over so short a way the curve is almost straight. So the change is about slope × move = {guess}."
        " Exactly, it is {change}.",
        guess=number(slope * move),
        change=number(change),
    )
    nearest = min(options, key=lambda size: abs(size - change))
    blank = choice(_("By about how much does the loss change?"), options, nearest, dice)
    return Question(_("Use the slope"), prompt, setup, (blank,), (working,))
