"""Find a rate that reaches the minimum in time. Any rate is right that the engine sees arrive."""

from collections.abc import Sequence
from dataclasses import replace

from gd_core import Outcome
from gd_core.explore.rounding import tidy
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Marking, Question, Setup, polynomial
from gd_ui.settings.values import positive
from gd_ui.text.i18n import _
from gd_ui.text.numerals import exact, number, point


class Challenge(Question):
    def attempt(self, rate: float) -> Setup:
        return replace(self.setup, trial=replace(self.setup.trial, rate=positive(exact(rate))))

    @property
    def solved(self) -> Setup:
        return self.attempt(self.blanks[0].answer)

    def mark(self, answers: Sequence[float]) -> Marking:
        (rate,) = answers
        run = self.attempt(rate).run
        if run.outcome is Outcome.CONVERGED:
            return Marking(True, _("Challenge met: the minimum within {steps} steps.", steps=run.plan.steps))
        # On a bowl, the rates that work are one unbroken range.
        if rate < self.blanks[0].answer:
            return Marking(False, _("Too slow: it only gets to {end}. Try a larger rate.", end=point(run.points[-1])))
        return Marking(False, _("It overshoots, and does not settle in time. Try a smaller rate."))


def challenge(dice: Dice) -> Question:
    a, stretch = dice.pick((0.02, 0.1, 0.5, 2, 5, 20)), dice.pick((1, 1, 2, 3, 4))
    x, y = dice.sign() * dice.pick((3, 4, 5)), dice.sign() * dice.pick((2, 3))
    # This rate shrinks the flattest and the steepest direction alike, by (stretch − 1)/(stretch + 1) a step.
    best = 1 / (a + a * stretch)
    rate = tidy(best * dice.pick((0.031, 0.052, 2.3)), 2)
    if stretch == 1:
        lesson, query = "descent", f"f={polynomial({'x^2': a})}&start={x}&steps={dice.pick((4, 6, 8))}&window=-6,6"
    else:
        f = polynomial({"x^2": a, "y^2": a * stretch})
        lesson, query = "surfaces", f"f={f}&start={x},{y}&steps=12&window=-6,6,-4,4"
    setup = Setup.of(lesson, f"{query}&rate={rate}&challenge=1")
    prompt = _(
        "{given} That fails. Find a rate that reaches the minimum in {steps} steps, to within 2% of the way.",
        given=setup.given,
        steps=setup.trial.plan.steps,
    )
    working = _(
        "Rates near {best} work best. The greatest curvature is {curvature}, so no rate above {limit} can settle.",
        best=number(best, 2),
        curvature=number(2 * a * stretch),
        limit=f"2/{number(2 * a * stretch)} ≈ {number(1 / (a * stretch), 3)}",
    )
    return Challenge(_("Challenge"), prompt, setup, (Blank(_("Learning rate"), tidy(best, 2)),), (working,), "path")
