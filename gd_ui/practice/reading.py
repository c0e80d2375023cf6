"""Questions that are answered by looking: read a loss curve, or predict a valley."""

from gd_core import Outcome
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Question, Setup, choice, polynomial, worked_step
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number

# Each group lies well inside one regime, for every loss and start below.
CURVE_RATES = ((0.001, 0.002), (0.04, 0.05), (0.35, 0.4, 0.45), (1.01, 1.02))


def loss_curve(dice: Dice) -> Question:
    f, start = f"x^2+{dice.pick((3, 4, 5))}ln(cosh(2x))", dice.pick((8, 9, 10, 11, 12))
    setup = Setup.of("descent", f"f={f}&start={start}&rate={dice.pick(dice.pick(CURVE_RATES))}&steps=50&window=-14,14")
    run = setup.run
    troubles = {
        Outcome.SLOW: _("It is too small."),
        Outcome.CONVERGED: _("It is good."),
        Outcome.OSCILLATING: _("It is too large for the late steps."),
        Outcome.DIVERGED: _("It is far too large."),
    }
    remedies = {
        Outcome.SLOW: _("Raise it and start again."),
        Outcome.CONVERGED: _("Keep it."),
        Outcome.OSCILLATING: _("Lower it and redo only the late steps."),
        Outcome.DIVERGED: _("Lower it and start again."),
    }
    signs = {
        Outcome.SLOW: _("The loss falls in almost a straight line, and is still far above the minimum."),
        Outcome.CONVERGED: _("The loss falls quickly, and settles at the minimum."),
        Outcome.OSCILLATING: _("The loss drops, then stays level above the minimum: the ball bounces across it."),
        Outcome.DIVERGED: _("The loss rises from the start: each step overshoots by more than the last."),
    }
    first, middle, last = (number(round(run.losses[step], 1)) for step in (0, 25, 50))
    prompt = _(
        "The loss starts at {first}. It is {middle} after 25 steps and {last} after 50. Its minimum is 0.",
        first=first,
        middle=middle,
        last=last,
    )
    blanks = (
        choice(_("How is the learning rate?"), troubles, run.outcome),
        choice(_("What would you do with it?"), remedies, run.outcome, dice),
    )
    return Question(_("Read the loss curve"), prompt, setup, blanks, (signs[run.outcome], setup.given), "losses")


def valley(dice: Dice) -> Question:
    f = polynomial({"x^4": 1, "x^2": -dice.pick((3, 4, 5)), "x": dice.sign()})
    # From the last two, the first step clears the ridge.
    away, rate = dice.pick(((0.5, 0.03), (0.6, 0.02), (2, 0.02), (2.5, 0.02), (2.5, 0.08), (2.6, 0.07)))
    setup = Setup.of("descent", f"f={f}&start={dice.sign() * away}&rate={rate}&steps=40&window=-2.7,2.7")
    start, *_way, end = setup.run.points[:, 0].tolist()
    sides = {False: _("The left one."), True: _("The right one.")}
    moral = (
        _("That step clears the ridge, and the ball settles on the far side, at {end}.", end=number(end, 3))
        if start * end < 0
        else _("The ball stays on its side of the ridge and settles at {end}, deepest or not.", end=number(end, 3))
    )
    return Question(
        _("Predict, then watch"),
        _("{given} Work out the first step before you choose.", given=setup.given),
        setup,
        (choice(_("In which valley does the ball end?"), sides, end > 0),),
        (worked_step(setup.run, 1), moral),
    )
