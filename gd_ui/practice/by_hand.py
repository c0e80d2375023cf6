"""Two steps by hand. A wrong answer is held against what each usual mistake would have given."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

import gd_core as gd
from gd_core.objective import Array
from gd_ui.compute import survey
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Marking, Question, Setup, polynomial, typeset, worked_step
from gd_ui.text.i18n import N_, _

STEPS = 2
ROUGHEST = 0.05  # the most that rounding may change an answer

ADDED = N_("In step {step} you added the gradient, which leads uphill. Subtract it.")
NO_RATE = N_("In step {step} you forgot the learning rate. Multiply the gradient by it.")
HEIGHT = N_("In step {step} you used the loss J itself. A step uses its derivative.")
IN_TURN = N_("In step {step} you moved one coordinate before taking the other's derivative. Take both, then move.")
UNKNOWN = N_("Step {step} is not right. Compare it with the working below.")


def mistakes(f: gd.Objective, θ: Array, rate: float) -> list[tuple[str, Array]]:
    """Each usual mistake, and where it leads from θ."""
    g = f.gradient(θ)
    found = [(ADDED, θ + rate * g), (NO_RATE, θ - g), (HEIGHT, θ - rate * f.value(θ))]
    for first in np.eye(2, dtype=bool) if len(θ) == 2 else ():
        halfway = θ - rate * g * first
        found.append((IN_TURN, halfway - rate * f.gradient(halfway) * ~first))
    return found


def rounds_to(exact: float, typed: float) -> bool:
    """Whether `typed` is `exact`, rounded to two decimals or more. From 1 upward, one decimal will do."""
    fewest = 1 if abs(exact) >= 1 else 2
    decimals = next((n for n in range(fewest, 9) if abs(round(typed, n) - typed) < 1e-12), 9)
    return abs(typed - exact) <= 0.5 * 10.0**-decimals + 1e-12


def _matches(exact: Array, typed: Array) -> bool:
    return all(map(rounds_to, exact.tolist(), typed.tolist()))


class Computed(Question):
    """Its answers are numbers, which may be rounded."""

    def mark(self, answers: Sequence[float]) -> Marking:
        pairs = zip(self.blanks, answers, strict=True)
        return super().mark([blank.answer if rounds_to(blank.answer, typed) else typed for blank, typed in pairs])


class ByHand(Question):
    def mark(self, answers: Sequence[float]) -> Marking:
        run = self.setup.run
        typed = np.vstack([run.points[0], np.reshape(answers, (STEPS, -1))])
        for step in range(1, STEPS + 1):
            # The student may have gone on from the exact point, or from their own rounded one.
            origins = run.points[step - 1], typed[step - 1]
            if not any(_matches(θ - run.rate * run.f.gradient(θ), typed[step]) for θ in origins):
                slips = [slip for θ in origins for slip in mistakes(run.f, θ, run.rate)]
                why = next((why for why, end in slips if _matches(end, typed[step])), UNKNOWN)
                return Marking(False, _(why, step=step))
        return Marking(True, _("Right."))


def _telling(run: gd.Run) -> bool:
    """Whether the right answer and all the mistakes stay apart at each step, however they are rounded."""
    for before, after in zip(run.points, run.points[1:], strict=False):
        ends = [after, *(end for _why, end in mistakes(run.f, before, run.rate))]
        if any(np.abs(a - b).max().round(9) <= 2 * ROUGHEST for a, b in combinations(ends, 2)):
            return False
    return True


def _question(setup: Setup) -> Question:
    run = setup.run
    blanks = tuple(
        Blank(_("{name} after step {step}", name=name, step=step), round(value, 10))
        for step in range(1, STEPS + 1)
        for name, value in zip(run.f.variables, run.points[step].tolist(), strict=True)
    )
    prompt = _("{given} Take two steps. Give fractions, or decimals to two places or more.", given=setup.given)
    # The LaTeX of a linear derivative is plain text.
    slopes = [typeset(slope.replace(" ", "")) for slope in survey.parse(setup.link["f"]).gradient_latex or ()]
    gradient = f"J′(x) = {slopes[0]}" if len(slopes) == 1 else f"∇J = ({', '.join(slopes)})"
    working = (gradient, *(worked_step(run, step) for step in range(1, STEPS + 1)))
    return ByHand(_("Steps by hand"), prompt, setup, blanks, working)


def one_variable(dice: Dice) -> Question:
    while True:
        a, lowest, away = dice.pick((1, 2, 3)), dice.pick((-2, -1, 0, 1, 2)), dice.sign() * dice.pick((2, 3, 4, 5))
        f = polynomial({"x^2": a, "x": -2 * a * lowest, "": dice.pick((0, 1, 3, 5))})
        rate = dice.pick([rate for rate in (0.05, 0.1, 0.2, 0.3, 0.4) if a * rate < 0.85])
        window = f"{lowest - abs(away) - 1},{lowest + abs(away) + 1}"
        setup = Setup.of("descent", f"f={f}&start={lowest + away}&rate={rate}&steps={STEPS}&window={window}")
        if _telling(setup.run):
            return _question(setup)


def two_variables(dice: Dice) -> Question:
    while True:
        # Without a term in x·y, moving one coordinate first would make no difference.
        f = polynomial({"x^2": dice.pick((1, 2)), "x*y": dice.sign() * dice.pick((1, 2)), "y^2": dice.pick((2, 3))})
        x, y, rate = dice.sign() * dice.pick((2, 3, 4, 5)), dice.sign() * dice.pick((1, 2, 3)), dice.pick((0.1, 0.2))
        setup = Setup.of("surfaces", f"f={f}&start={x},{y}&rate={rate}&steps={STEPS}&window=-6,6,-4,4")
        if _telling(setup.run):
            return _question(setup)
