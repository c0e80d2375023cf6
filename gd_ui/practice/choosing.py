"""Questions on choices made before a run: its rate, its number of starts, and the scale of its input."""

import numpy as np

import gd_core as gd
from gd_core.explore.basins import chance_of_best
from gd_core.explore.ranking import best_of
from gd_core.terrain import stability_limit
from gd_ui.compute import sweeps
from gd_ui.practice.by_hand import Computed
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Blank, Question, Setup, choice, polynomial, typeset, unbroken
from gd_ui.settings.landscapes import TWO_VALLEYS
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number

RUNGS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)


def ladder(dice: Dice) -> Question:
    a, first = dice.pick(((0.4, 4), (1.5, 3), (4, 2), (15, 1), (40, 0)))
    setup = Setup.of(
        "descent", f"f={polynomial({'x^2': a})}&start={dice.pick((2, 3, 4))}&rate=0.001&steps=5&window=-5,5"
    )
    runs = sweeps.run(setup.trial.vary("rate", RUNGS[first : first + 4]))
    results = "; ".join(f"{number(run.rate)} → {number(run.losses[-1], 2)}" for run in runs)
    prompt = _(
        "The loss starts at {first}. You try four rates for five steps each, and note the last loss: {results}.",
        first=number(runs[0].losses[0]),
        results=results,
    )
    best = best_of(runs).rate
    working = _(
        "Keep the rate that ends lowest, {best}. The smaller ones crawl, and the next one overshoots.",
        best=number(best),
    )
    blank = choice(_("Which rate do you keep?"), {run.rate: number(run.rate) for run in runs}, best)
    kept = Setup.of("descent", "&".join(f"{name}={text}" for name, text in (setup.link | {"rate": str(best)}).items()))
    return Question(_("Try a ladder"), prompt, kept, (blank,), (working,))


def more_rows(dice: Dice) -> Question:
    setup = Setup.of("logistic_valley", "model=linear&data=1,2;2,5;3,5&start=0,1&rate=0.1&steps=300")
    f, times, summed = setup.trial.f, dice.pick((10, 100)), dice.pick((True, True, False))
    assert isinstance(f, gd.Fit)
    losses = (gd.squared_loss(gd.Dataset(np.tile(f.x, n), np.tile(f.y, n)), summed=summed) for n in (1, times))
    before, after = (stability_limit(each, np.zeros(2)) or 0 for each in losses)
    kind = _("The loss is a sum over the rows.") if summed else _("The loss is a mean over the rows.")
    prompt = _(
        "A line is fitted to three rows, and rates up to {limit} settle. {kind} You collect {times} times"
        " as many rows, just like these.",
        limit=number(before, 2),
        kind=kind,
        times=times,
    )
    options = {power: number(before * times**power, 2) for power in (-1, 0, 1)}
    working = _("A sum grows steeper with every row, so its limit shrinks in step. A mean stays as steep as it was.")
    blank = choice(_("Up to what rate does it settle now?"), options, round(np.log(after / before) / np.log(times)))
    return Question(_("Scale with the data"), prompt, setup, (blank,), (working,), "line")


def bold_driver(dice: Dice) -> Question:
    rate = dice.pick((0.2, 0.4, 0.8, 1.2, 1.4, 1.6))
    setup = Setup.of("descent", f"f=x^2&start={dice.pick((2, 3, 4))}&rate={rate}&steps=1&window=-9,9")
    run = sweeps.run(setup.trial.with_plan(steps=2, schedule=gd.BoldDriver()).alone())[0]
    prompt = _(
        "{given} The bold driver tries one step. If the loss falls, it raises the rate by 5%. If not, it"
        " undoes the step and halves the rate.",
        given=setup.given,
    )
    first, tried = map(number, setup.run.losses)
    working = _(
        "That step takes the loss from {first} to {tried}, so the next rate is {rate}.",
        first=first,
        tried=tried,
        rate=number(run.rates[1]),
    )
    blank = Blank(_("The rate of the second step"), round(float(run.rates[1]), 9))
    return Computed(_("Change it as you go"), prompt, setup, (blank,), (working,))


def many_starts(dice: Dice) -> Question:
    setup = Setup.of("descent", f"f={TWO_VALLEYS}&start=2&rate=0.02&steps=60&window=-2.4,2.4")
    count = dice.pick((2, 3, 4))
    chance = float(chance_of_best(np.array(0.5), np.array(count, dtype=float)))
    prompt = _(
        "Suppose that half of all starts lead to the lower of these two valleys. You try {count} starts"
        " at random, and keep the lowest end.",
        count=count,
    )
    working = _(
        "You miss it only if every start does. That has the chance {miss}, which leaves {chance}.",
        miss=unbroken(f"{' × '.join(['0.5'] * count)} = {number(1 - chance)}"),
        chance=number(chance),
    )
    blank = Blank(_("The chance, from 0 to 1, that you find the lower valley"), chance)
    return Computed(_("Start many times"), prompt, setup, (blank,), (working,))


def slope_in_a_direction(dice: Dice) -> Question:
    across, up = dice.pick(((3, 4), (4, 3), (6, 8), (8, 6)))
    start = f"{dice.sign() * across / 2},{dice.sign() * up / 4}"
    setup = Setup.of("surfaces", f"f=x^2+2y^2&start={start}&rate=0.1&steps=30&window=-6,6,-4,4")
    g = setup.trial.f.gradient(setup.trial.starts[0]).tolist()
    prompt = _(
        "On {loss}, the slope at the ball is {x} toward larger x, and {y} toward larger y.",
        loss=unbroken(typeset(setup.link["f"])),
        x=number(g[0]),
        y=number(g[1]),
    )
    working = _(
        "The steepest direction is the gradient's, and the slope that way is the gradient's length: {sum}.",
        sum=unbroken(f"√({across}² + {up}²) = {number(np.hypot(*g))}"),
    )
    blank = Blank(_("The slope in the steepest direction"), float(np.hypot(*g)))
    return Computed(_("The steepest way"), prompt, setup, (blank,), (working,))


def standardise(dice: Dice) -> Question:
    mean, spread = dice.pick((20, 50, 170)), dice.pick((2, 5, 10))
    xs = [mean - spread, mean - spread, mean + spread, mean + spread]
    data = ";".join(f"{x},{y}" for x, y in zip(xs, (1, 2, 4, 5), strict=True))
    setup = Setup.of("logistic_valley", f"model=linear&data={data}&standardise=1&start=0,0&rate=0.3&steps=30")
    f, x = setup.trial.f, mean + dice.sign() * dice.pick((2, 3)) * spread
    assert isinstance(f, gd.Fit)
    answer = round(float(f.predict([0, 1], [x])[0]), 9)  # the line y = x, on the standardised scale
    prompt = _(
        "An input x has mean {mean} and standard deviation {spread}. You standardise it.", mean=mean, spread=spread
    )
    working = _(
        "Subtract the mean, then divide by the standard deviation: {sum}.",
        sum=unbroken(f"({number(x)} − {mean}) / {spread} = {number(answer)}"),
    )
    blank = Blank(_("What x = {x} becomes", x=number(x)), answer)
    return Computed(_("Standardise"), prompt, setup, (blank,), (working,))
