"""The loss of a real model, on six exam results or on a student's own table, and what standardising buys."""

from dataclasses import replace
from functools import partial

import numpy as np

import gd_core as gd
from gd_core.explore.survey import Window
from gd_core.fit import Separation
from gd_core.objective import norm
from gd_core.terrain import curvatures
from gd_ui.charts import figures
from gd_ui.charts.fitted import Fitted
from gd_ui.charts.packing import Part
from gd_ui.charts.panels import landscape
from gd_ui.charts.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.charts.why import why
from gd_ui.compute import survey, sweeps, tuning
from gd_ui.compute.cache import cached, cached_per_language
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Example
from gd_ui.lessons.table_lesson import FitLesson
from gd_ui.settings import common, tables
from gd_ui.text.equations import class_names
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import number

EXAM = "2,0;7,1;4,1;1,0;5,1;4.5,0"
LEVEL = 1e-6  # the gradient's length at which the two scalings are compared
SCORES = np.r_[-1e6, np.linspace(-8, 8, 65), 1e6]
SIGMOID = ((1 + np.tanh(SCORES / 2)) / 2).round(5).tolist()
NO_MINIMUM = {
    Separation.ONE_CLASS: N_("**No minimum:** all rows are of one class, so the weights grow for ever."),
    Separation.SEPARABLE: N_("**No minimum:** one threshold separates the classes, so the weights grow for ever."),
    Separation.TIED: N_(
        "**No minimum:** the classes overlap at one x only. A steeper curve there always fits better, so the weights"
        " grow for ever."
    ),
}


class LogisticValley(FitLesson):
    path = "logistic_valley"
    title = N_("Logistic valley")
    question = N_("Why is descent slow on a real model?")
    opening = "start=0,0&rate=0.8&steps=3000"

    data = tables.data(EXAM)
    start = replace(common.start(), default="0,0", surveyed=False, kept_per="standardise")
    rate = common.rate(kept_per="standardise")
    steps = common.steps(3000)
    redo = common.redo("rate", "standardise")
    solid = common.switch()
    challenge = common.switch(in_player=False)

    @property
    def trial(self) -> Trial:
        return Trial(partial(gd.descend_many, self.loss, steps=self.steps, **self.method), (self.start,), self.rate)

    def scene(self) -> Scene:
        return valley(self)

    @property
    def window(self) -> Window:
        return survey.window_for(self.loss)

    def task(self) -> str:
        if self.link["data"] == EXAM and self.model == "logistic":
            return _(
                "Six students studied for x hours, and passed (y = 1) or failed. The weights w₀ and w₁"
                " shift and steepen"
                " the curve that predicts this. Play the run, then switch on “Standardise x”."
            )
        if self.model == "linear":
            return _("Each point of the map is one line through your data: w₀ is its intercept and w₁ its slope.")
        return _("Each point of the map is one curve through your data: w₀ shifts it and w₁ steepens it.")

    def remark(self) -> str:
        return "" if self.hide else comparison(self)

    def explanation(self) -> str:
        linear = _(
            "Linear regression predicts $y = w_0 + w_1 x$. The loss of such a line is half the mean of"
            " its squared errors."
        )
        logistic = _(
            r"Logistic regression predicts the chance that $y = 1$ as $\sigma(w_0 + w_1 x)$. The sigmoid $\sigma$ is an"
            " S-shaped curve that turns any number into one between 0 and 1. The loss is large when the model is sure"
            " and wrong. No formula gives the best weights, so we descend."
        )
        valley = _(
            "If x is far from 0, or very large or small, the landscape is a long, narrow valley. Its"
            " steep walls force a"
            " small learning rate, and at that rate its gentle floor takes thousands of steps. The"
            " condition number says"
            " how many times more the walls bend than the floor. To standardise x, subtract its mean and divide by its"
            " spread. The best model stays the same, but the valley becomes a bowl."
        )
        return f"{linear if self.model == 'linear' else logistic}\n\n{valley}"

    examples = (
        Example(
            N_("The long valley"),
            opening,
            N_("The ball zigzags between the walls, and needs hundreds of steps to get along the valley."),
        ),
        Example(
            N_("A timid rate: 21,714 steps"),
            "start=0,0&rate=0.1&steps=22000",
            N_("At a rate eight times smaller the ball does not zigzag, but it takes eight times as many steps."),
        ),
        Example(
            N_("Just past the limit"),
            "start=0,0&rate=1&steps=3000",
            N_("A slightly larger rate is no help. The ball then bounces between the walls, and never settles."),
        ),
        Example(
            N_("Standardised: a bowl"),
            "standardise=1&start=0,0&rate=10&steps=100",
            N_("The walls are gone, so a much larger rate is safe. The same model is found in a few dozen steps."),
        ),
        Example(
            N_("Separable data never settles"),
            "data=1,0;2,0;3,0;4,1;5,1;7,1&start=0,0&rate=0.5&steps=3000",
            N_("Watch the curve get steeper. With no row on the wrong side, a steeper one is always better."),
        ),
        Example(
            N_("Mini-batch noise"),
            "standardise=1&start=0,0&rate=2&steps=300&batch=2",
            N_(
                "Each step sees only two rows, and each pair pulls another way. So the ball wanders around the minimum."
            ),
        ),
    )


def valley(e: LogisticValley) -> Scene:
    f = e.fit(e.standardise)
    ball = Runner("ball", e.trial, columns=Fitted)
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
        replace(landscape(e.window, [ball], why(ball), solid=e.solid), weight=1.5),
        Panel("data", _("The data, and the model at this step"), _data_figure(f), model),
        e.loss_panel(e.window, [ball]),
    ]
    switches = {"standardise": _("Standardise x"), "solid": _("3-D"), **e.loss_switches}
    x, y = _("({x}, standardised)", x=e.data.x_name) if e.standardise else e.data.x_name, e.data.y_name
    caption = (
        f"P({y} = {class_names(e.data)[1]}) = σ(w₀ + w₁ · {x})" if e.model == "logistic" else f"{y} = w₀ + w₁ · {x}"
    )
    return Scene(e.window, panels, [ball], [Slider("rate", _("Learning rate"))], switches, caption=caption)


@cached_per_language
def _data_figure(f: gd.Fit) -> Part:
    # Thousands of markers are slow to draw, and those that share a pixel cannot be told apart anyway.
    pixels = np.c_[(f.x - f.x.min()) / np.ptp(f.x) * 150, (f.y - f.y.min()) / (np.ptp(f.y) or 1) * 40].round()
    shown = np.unique(pixels, axis=0, return_index=True)[1]
    low, high = float(f.y.min()), float(f.y.max())
    x, y = figures.literal(f.data.x_name), figures.literal(f.data.y_name)
    chance = _("Chance that {y} = {label}", y=y, label=figures.literal(class_names(f.data)[1]))
    heights = (-0.1, 1.15) if f.classifies else figures.padded(low, high, 0.2) if high > low else (low - 1, high + 1)
    return figures.figure(
        figures.axis(
            _("{x}, standardised", x=x) if f.scaling else x, *figures.padded(float(f.x.min()), float(f.x.max()), 0.15)
        ),
        figures.axis(chance if f.classifies else y, *heights),
        figures.dots(f.x[shown], f.y[shown], size=10 if len(shown) < 60 else 4),
    )


def comparison(e: LogisticValley) -> str:
    """The valley's shape and the steps it takes, in this scaling and in the other. (0, 0) is the same model in both."""
    f, other = (e.fit(standardise) for standardise in (e.standardise, not e.standardise))
    scaling = _("**x is standardised.**") + " " if e.standardise else ""
    if f.separation in NO_MINIMUM:
        return scaling + _(NO_MINIMUM[f.separation])
    bowl = f if e.standardise else other
    if e.loss.noisy or not (e.plan.plain and e.plan.steady):  # no count of plain steps would describe this run
        raw, standard = (number(condition_number(each, bowl), 3) for each in (other if e.standardise else f, bowl))
        return scaling + _(
            "The condition number is {raw} with x as given, and {standard} when standardised.",
            raw=raw,
            standard=standard,
        )
    here = _result(f, bowl, e.rate, e.steps)
    there = _result(other, bowl, survey.rate_for(other, survey.window_for(other), (0.0, 0.0), e.steps), e.steps)
    if e.standardise:
        return scaling + _("From (0, 0) to level ground: {here}. With x as given: {there}.", here=here, there=there)
    return _("From (0, 0) to level ground: {here}. With x standardised: {there}.", here=here, there=there)


def _result(f: gd.Fit, bowl: gd.Fit, rate: float, most: int) -> str:
    unstable = rate >= survey.limit(f, survey.window_for(f), 0) and norm(f.gradient([0, 0])) > LEVEL
    count = _("never") if unstable else _steps_to_level(f, rate, most)
    text = _("**{count}** at rate {rate} (condition number {condition})")
    return text.format(count=count, rate=number(rate), condition=number(condition_number(f, bowl), 3))


@cached_per_language
def _steps_to_level(f: gd.Fit, rate: float, most: int) -> str:
    trial = Trial(partial(gd.descend_many, f, steps=most), ((0.0, 0.0),), rate)
    sweep = tuning.rate_sweep(trial, survey.window_for(f))
    # On a small table, all the slider's rates together cost little more than one.
    if rate not in sweep.rates or f.seconds(len(sweep.rates), most) > 2 * f.seconds(1, most):
        sweep = trial.alone()
    run = sweeps.run(sweep)[sweep.rates.index(rate)]
    level = np.flatnonzero(norm(f.gradient(run.points)) <= LEVEL)
    if not len(level):
        return _("over {steps} steps", steps=f"{most:,}")
    count = _("1 step") if level[0] == 1 else _("{steps} steps", steps=f"{level[0]:,}")
    # With very small numbers in the table, the whole valley is nearly level.
    first, there, floor = run.losses[0], run.losses[level[0]], f.value(np.array(f.minimum))
    if there - floor > 1e-3 * (first - floor) + 1e-12 * first:
        return _("{count}, short of the minimum", count=count)
    return count


@cached
def condition_number(f: gd.Fit, bowl: gd.Fit) -> float:
    """The smaller curvature can be lost in the larger one's rounding, but their product is known from the bowl."""
    (*_smaller, largest), product = (curvatures(each, np.array([each.minimum]))[0] for each in (f, bowl))
    return float(largest**2 / (product.prod() * f.x.var()))
