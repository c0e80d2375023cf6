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
from gd_ui.memory import remember, remember_worded
from gd_ui.numerals import number
from gd_ui.panels import landscape, losses
from gd_ui.player.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.player.wire import Part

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


def comparison(e: Experiment, own: gd.Run) -> str:
    """The shape of the valley and the steps it takes, with x as given and standardised."""
    raw, standard = (engine.fit(e.data, e.model, standardise) for standardise in (False, True))
    if raw.minimum is None:
        if np.ptp(raw.y) == 0:
            return _("**No minimum:** all rows are of one class, so the weights grow for ever.")
        return _("**No minimum:** one threshold separates the classes, so the weights grow for ever.")
    # The same model as the start, written in the other weights.
    (w0, w1), mean, deviation = e.start, float(raw.x.mean()), float(raw.x.std())
    twin = (w0 - w1 * mean / deviation, w1 / deviation) if e.standardise else (w0 + w1 * mean, w1 * deviation)
    texts = []
    for f, standardise in ((raw, False), (standard, True)):
        trial = engine.Trial(
            f, (e.start if standardise == e.standardise else twin,), e.rate, Plan(e.steps, LEVEL * e.rate)
        )
        if e.rate >= engine.limit(f, engine.window_for(f), 0):
            count = _("never")
        elif (steps := _first_level(own) if own.f == f and own.plan.steady else _steps_to_level(trial)) is None:
            count = _("over {steps} steps", steps=f"{e.steps:,}")
        else:
            count = _("{steps} steps", steps=f"{steps:,}")
        texts.append(
            _("**{count}** (condition number {condition})", count=count, condition=number(condition_number(f), 3))
        )
    return _(
        "To reach ‖∇J‖ < 10⁻⁶ at rate {rate}: x as given, {raw}; standardised, {standard}.",
        rate=number(e.rate),
        raw=texts[0],
        standard=texts[1],
    )


@remember
def condition_number(f: gd.Fit) -> float:
    """From the determinant, which stays accurate when the smaller curvature is lost in the larger one's rounding."""
    at = np.zeros((1, 2)) if f.minimum is None else f.minimum[None]
    return float(curvatures(f, at)[0, -1] ** 2 / np.linalg.det(f.hessian(at))[0])


@remember
def _steps_to_level(trial: engine.Trial) -> int | None:
    return _first_level(gd.descend(trial.f, trial.starts[0], trial.rate, trial.plan.steps, trial.plan.tolerance))


def _first_level(run: gd.Run) -> int | None:
    """Plain descent's direction is the gradient at the point before."""
    gradients = np.r_[run.batch.runs.directions[1 : run.steps + 1, run.index], run.f.gradient(run.points[-1:])]
    level = np.flatnonzero(norm(gradients) < LEVEL)
    return int(level[0]) if len(level) else None
