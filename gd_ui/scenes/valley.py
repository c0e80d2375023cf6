"""The logistic valley: the data with the model that the ball stands for, and what standardising buys."""

from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core.objective import norm
from gd_core.runs import Plan
from gd_core.terrain import curvatures
from gd_ui import engine, figures
from gd_ui.experiment import Experiment
from gd_ui.i18n import _
from gd_ui.lessons import LESSONS
from gd_ui.memory import remember, remember_worded
from gd_ui.numerals import number
from gd_ui.panels import landscape, losses
from gd_ui.player.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.wire import Part

LEVEL = 1e-6  # the gradient's length at which the two scalings are compared
SCORES = np.r_[-1e6, np.linspace(-8, 8, 65), 1e6]
SIGMOID = ((1 + np.tanh(SCORES / 2)) / 2).round(5).tolist()


def valley(e: Experiment) -> Scene:
    f = engine.fit(e.data, e.model, e.standardise)
    ball = Runner("ball", e.trial)
    if e.model == "logistic":
        shape = {"threshold": [1.0] * len(SCORES), "width": SCORES.tolist()}
        model = [
            Mark(
                "ball",
                "now",
                {"threshold": (1, 1)},
                {"1": (0, 1.05)},
                colour="ghost",
                width=1.5,
                dash="dash",
                label=_("threshold"),
            ),
            Mark("ball", "now", dict(shape), {"1": SIGMOID}, width=3),
        ]
    else:
        ends = figures.padded(float(f.x.min()), float(f.x.max()), 1)
        model = [Mark("ball", "now", {"1": ends}, {"x": (1, 1), "y": ends}, width=3)]
    panels = [
        replace(landscape(e.window, [ball], solid=e.solid), weight=1.5),
        Panel("data", _("The data, and the model at this step"), _data_figure(f, e.standardise), model),
        losses(e.window, [ball]),
    ]
    switches = {"standardise": _("Standardise x"), "solid": _("3-D")}
    return Scene(e.window, panels, [ball], [Slider("rate", _("Learning rate"))], switches)


@remember_worded
def _data_figure(f: gd.Fit, standardised: bool) -> Part:
    # Thousands of markers are slow to draw, and those that share a pixel cannot be told apart anyway.
    pixels = np.c_[(f.x - f.x.min()) / np.ptp(f.x) * 150, (f.y - f.y.min()) / (np.ptp(f.y) or 1) * 40].round()
    shown = np.unique(pixels, axis=0, return_index=True)[1]
    low, high = float(f.y.min()), float(f.y.max())
    is_logistic = f.model.__name__ == "logistic"
    heights = (-0.1, 1.15) if is_logistic else figures.padded(low, high, 0.2) if high > low else (low - 1, high + 1)
    return figures.figure(
        figures.axis(
            _("x, standardised") if standardised else "x", *figures.padded(float(f.x.min()), float(f.x.max()), 0.15)
        ),
        figures.axis(_("Chance that y = 1") if is_logistic else "y", *heights),
        figures.dots(f.x[shown], f.y[shown], size=10 if len(shown) < 60 else 4),
    )


def comparison(e: Experiment) -> str:
    """The valley's shape and the steps it takes, with x as given and standardised. (0, 0) is the same model in both."""
    if e.hide:
        return _(LESSONS["logistic_valley"].point)
    fits = [engine.fit(e.data, e.model, standardise) for standardise in (False, True)]
    if fits[0].minimum is None:
        if np.ptp(fits[0].y) == 0:
            return _("**No minimum:** all rows are of one class, so the weights grow for ever.")
        return _("**No minimum:** one threshold separates the classes, so the weights grow for ever.")
    raw, standard = (_result(f, fits[1], e.rate, e.steps) for f in fits)
    return _("From (0, 0) to ‖∇J‖ < 10⁻⁶: x as given, {raw}; standardised, {standard}.", raw=raw, standard=standard)


def _result(f: gd.Fit, bowl: gd.Fit, rate: float, most: int) -> str:
    window = engine.window_for(f)
    low, high = engine.rate_range(f, window)
    if not low / 100 <= rate <= high * 100:  # it suits the other scaling only, as with house prices
        rate = engine.rate_for(f, window, (0.0, 0.0), most)
    unstable = rate >= engine.limit(f, window, 0) and norm(f.gradient([0, 0])) > LEVEL
    count = _("never") if unstable else _steps_to_level(f, rate, most)
    text = _("**{count}** at rate {rate} (condition number {condition})")
    return text.format(count=count, rate=number(rate), condition=number(condition_number(f, bowl), 3))


@remember_worded
def _steps_to_level(f: gd.Fit, rate: float, most: int) -> str:
    trial = engine.Trial(f, ((0.0, 0.0),), rate, Plan(most))
    sweep = engine.rate_sweep(trial, engine.window_for(f))
    # On a small table, all the slider's rates together cost little more than one.
    if rate not in sweep.rates or f.seconds(len(sweep.rates), most) > 2 * f.seconds(1, most):
        sweep = trial.alone()
    run = engine.run(sweep)[sweep.rates.index(rate)]
    level = np.flatnonzero(norm(f.gradient(run.points)) <= LEVEL)
    if not len(level):
        return _("over {steps} steps", steps=f"{most:,}")
    count = _("1 step") if level[0] == 1 else _("{steps} steps", steps=f"{level[0]:,}")
    # With very small numbers in the table, the whole valley is nearly level.
    first, there, floor = run.losses[0], run.losses[level[0]], f.value(np.array(f.minimum))
    if there - floor > 1e-3 * (first - floor) + 1e-12 * first:
        return _("{count}, short of the minimum", count=count)
    return count


@remember
def condition_number(f: gd.Fit, bowl: gd.Fit) -> float:
    """The smaller curvature can be lost in the larger one's rounding, but their product is known from the bowl."""
    (*_smaller, largest), product = (curvatures(each, np.array([each.minimum]))[0] for each in (f, bowl))
    return float(largest**2 / (product.prod() * f.x.var()))
