"""One question for each thing that students often believe. A run of the engine decides which option is right."""

from math import acos, degrees

import numpy as np

from gd_core import Outcome, Reason
from gd_core.objective import norm
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Question, Setup, choice, polynomial, worked_step
from gd_ui.settings.landscapes import QUARTIC
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number, point


def _ask(setup: Setup, blank: Blank, *working: str, prompt: str = "") -> Question:
    return Question(_("Think it through"), prompt or setup.given, setup, (blank,), working)


def _narrow_bowl(dice: Dice) -> Setup:
    f = polynomial({"x^2": 1, "y^2": dice.pick((4, 5, 6, 8))})
    start = f"{dice.sign() * dice.pick((3, 4, 5))},{dice.sign() * dice.pick((1, 2))}"
    return Setup.of("surfaces", f"f={f}&start={start}&rate=0.05&steps=40&window=-6,6,-4,4&field=1")


def points_at_the_minimum(dice: Dice) -> Question:
    setup = _narrow_bowl(dice)
    start, after = setup.run.points[:2]
    ways = {"taken": (after - start) / setup.run.rate, "straight": -start, "uphill": setup.run.f.gradient(start)}
    miss = degrees(acos(ways["taken"] @ -start / norm(ways["taken"]) / norm(start)))
    options = {name: point(way) for name, way in ways.items()}
    return _ask(
        setup,
        choice(_("The minimum is at (0, 0). In which direction is the first step?"), options, "taken", dice),
        worked_step(setup.run, 1),
        _("The step crosses its contour at a right angle, and misses the minimum by {angle}°.", angle=round(miss)),
    )


def arrow_along_the_surface(dice: Dice) -> Question:
    setup = _narrow_bowl(dice)
    g, height = setup.run.f.gradient(setup.run.points[0]), setup.run.losses[0]
    options = {"flat": point(g), "with height": point([*g, height]), "along the surface": point([*g, g @ g])}
    return _ask(
        setup,
        choice(_("Which is the gradient at the start?"), options, "flat", dice),
        _("The gradient has one partial derivative for each parameter. It lies flat on the map, and has no height."),
        worked_step(setup.run, 1),
    )


def only_the_sign(dice: Dice) -> Question:
    f, start, times = polynomial({"x^2": dice.pick((1, 2, 3))}), dice.pick((2, 3, 4)), dice.pick((2, 3, 4))
    near, far = (
        Setup.of("descent", f"f={f}&start={x}&rate=0.1&steps=10&window=-18,18") for x in (start, start * times)
    )
    short, long = (abs(setup.run.points[1, 0] - setup.run.points[0, 0]) for setup in (near, far))
    options = {length: number(length) for length in (short * short / long, short, long)}
    prompt = _(
        "{given} From {start}, where the slope has the same sign, the first step would be {length} long.",
        given=far.given,
        start=start,
        length=number(short),
    )
    return _ask(
        far,
        choice(_("How long is this ball's first step?"), options, long, dice),
        worked_step(far.run, 1),
        _("The slope's size counts too: {times} times as steep makes a step {times} times as long.", times=times),
        prompt=prompt,
    )


def _fate(dice: Dice, f: str, rate: float) -> Question:
    setup = Setup.of("descent", f"f={f}&start={dice.sign() * dice.pick((4, 5, 6))}&rate={rate}&steps=12&window=-20,20")
    fates = {
        Outcome.CONVERGED: _("It settles at the minimum."),
        Outcome.OSCILLATING: _("It wobbles from side to side, but stays near."),
        Outcome.DIVERGED: _("It flies off, further with every step."),
    }
    start, after = setup.run.points[:2, 0]
    moral = _(
        "Every step multiplies x by {factor}. The curvature sets the largest safe rate: here it is {limit}, not 1.",
        factor=number(after / start),
        limit=number(2 * rate / (1 - after / start), 3),
    )
    blank = choice(_("What becomes of the ball?"), fates, setup.run.outcome, dice)
    return _ask(setup, blank, worked_step(setup.run, 1), moral)


def rate_below_one(dice: Dice) -> Question:
    width = dice.pick((20, 50, 100, 200))
    return _fate(dice, f"x^2/{width}", width * dice.pick((2, 3, 4)) / 10)


def cannot_blow_up(dice: Dice) -> Question:
    a, rate = dice.pick(((2, 0.55), (2, 0.6), (3, 0.4), (4, 0.3), (6, 0.2), (11, 0.1)))
    return _fate(dice, f"{a}x^2", rate)


def nan_is_a_bug(dice: Dice) -> Question:
    start, rate = dice.pick((8, 9, 10)), dice.pick((0.01, 0.02))
    setup = Setup.of("descent", f"f={QUARTIC}&start={start}&rate={rate}&steps=20&window=-12,12")
    causes = {
        Reason.OVERFLOW: _("The rate is too large, so the numbers overflow."),
        Reason.NO_VALUE: _("The ball reaches a point where the formula is not defined."),
        None: _("The program has a bug."),
    }
    working = _(
        "The points are {points}, and so on, until they are too large to hold. Then ∞ − ∞ gives NaN. Lower the rate.",
        points=", ".join(number(x) for x in setup.run.points[:4, 0]),
    )
    prompt = _("{given} Soon the program prints NaN, “not a number”.", given=setup.given)
    return _ask(setup, choice(_("Why?"), causes, setup.run.verdict.reason, dice), working, prompt=prompt)


def stopped_means_found(dice: Dice) -> Question:
    b, start = dice.pick((2, 3, 4)), dice.pick((-0.8, -1, -1.2))
    setup = Setup.of(
        "descent", f"f=x^4-{b}x^3+2&start={start}&rate=0.02&steps=1000&tolerance=1e-4&window=-1.5,{b + 0.5}"
    )
    run = setup.run
    places = {
        Reason.ARRIVED: _("At a minimum."),
        Reason.FLAT: _("On a flat ledge, with lower ground beyond it."),
        Reason.SUMMIT: _("At a maximum."),
    }
    prompt = _(
        "{given} It stops by itself after {steps} steps, when a step is shorter than 0.0001.",
        given=setup.given,
        steps=run.steps,
    )
    working = _(
        "It stops at {end}. A short step only shows that the ground is flat. The minimum is at {minimum}.",
        end=point(run.points[-1], 2),
        minimum=number(3 * b / 4),
    )
    return _ask(setup, choice(_("Where is it?"), places, run.verdict.reason, dice), working, prompt=prompt)


def scaling_cannot_matter(dice: Dice) -> Question:
    start, rate = dice.pick(("0,0", "1,0", "0,-0.5")), dice.pick((0.6, 0.7, 0.8))
    exam = f"data=2,0;7,1;4,1;1,0;5,1;4.5,0&start={start}"
    raw = Setup.of("logistic_valley", f"{exam}&rate={rate}&steps=2000")
    scaled = Setup.of("logistic_valley", f"{exam}&standardise=1&rate=10&steps=40")
    slow, quick = (setup.run.verdict.arrival or setup.run.steps for setup in (raw, scaled))
    options = {-1: _("Less than a tenth as many."), 0: _("About as many."), 1: _("More than ten times as many.")}
    prompt = _(
        "A logistic regression needs {steps} steps at rate {rate} to get within 2% of the way to its minimum,"
        " and a rate of 1 would never settle. You standardise its input x, and choose the rate afresh.",
        steps=slow,
        rate=number(rate),
    )
    working = _(
        "Standardising turns this long valley into a round bowl. There a rate of 10 is safe, and takes {steps} steps.",
        steps=quick,
    )
    blank = choice(_("How many steps does it need now?"), options, int(np.sign(int(np.log10(quick / slow)))), dice)
    return Question(_("Think it through"), prompt, raw, (blank,), (working,), "path")


def weights_should_settle(dice: Dice) -> Question:
    zeros, ones = dice.pick(((1, 2), (1, 3), (1, 2, 3))), dice.pick(((4, 5), (5, 6), (4, 5, 7)))
    data = ";".join(f"{x},{int(x in ones)}" for x in zeros + ones)
    setup = Setup.of("logistic_valley", f"data={data}&start=0,0&rate=0.5&steps=1000")
    fates = {
        Reason.ARRIVED: _("They settle once every point is classified correctly."),
        Reason.NO_MINIMUM: _("They grow for ever, while the loss creeps toward 0."),
        Reason.GROWING: _("They swing more and more wildly, and the loss blows up."),
    }
    prompt = _(
        "A logistic regression learns that y = 0 at x = {zeros}, and y = 1 at x = {ones}. The rate is 0.5.",
        zeros=", ".join(map(str, zeros)),
        ones=", ".join(map(str, ones)),
    )
    working = _(
        "After 10, 100 and 1000 steps, w₁ is {weights}. One threshold separates the classes, so a steeper curve always"
        " fits better: the loss has no minimum.",
        weights=", ".join(number(w, 3) for w in setup.run.points[[10, 100, 1000], 1]),
    )
    blank = choice(_("What becomes of the weights?"), fates, setup.run.verdict.reason, dice)
    return _ask(setup, blank, working, prompt=prompt)
