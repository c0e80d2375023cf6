"""The loss chart in its other forms: J − J* on a log axis, and against evaluations in place of steps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gd_core.explore.rounding import round_up
from gd_core.explore.survey import Window
from gd_ui.charts import figures
from gd_ui.charts.packing import Part, unpack
from gd_ui.charts.panels import losses, steps_shown, track
from gd_ui.charts.progress import ROUNDING, evaluations_so_far, floor_below
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.compute import survey, sweeps
from gd_ui.compute.cache import cached, cached_per_language
from gd_ui.compute.sweeps import Trial
from gd_ui.text.i18n import _


def loss_chart(window: Window, runners: Sequence[Runner], label: str, *, log: bool, evaluations: bool) -> Panel:
    f = runners[0].trial.f
    has_floor = log and (f.convex or not f.searchable or len(survey.minima(f, window)) > 0)
    panel = _above_the_minimum(window, runners, label) if has_floor else losses(window, runners, label=label)
    if log and not has_floor:
        panel = replace(panel, hint=_("With no minimum in view, there is none to measure from."))
    return _against_evaluations(panel, runners) if evaluations else panel


def _above_the_minimum(window: Window, runners: Sequence[Runner], label: str) -> Panel:
    """As on the plain chart, the axis is set by the start, and holds still when the rate changes."""
    trial = runners[0].trial
    f, named = trial.f, trial.f.searchable and (not trial.f.convex or trial.f.minimum is not None)
    floor = figures.floor_of(f, window) if named and not f.convex else floor_below(sweeps.run(trial.alone())[0], window)
    heights = f.value(trial.starts) - floor
    first = float(np.max(heights, where=np.isfinite(heights), initial=0))
    if len(window) == 1:  # a live start slider can go anywhere on the curve
        first = max(first, figures.height_range(f, window)[1] - floor)
    first = 10 ** float(np.clip(np.ceil(np.log10(first or 1)), -250, 250))
    rounding = ROUNDING * abs(floor)
    lowest = max(rounding, ROUNDING * first) if named else 1e-5 * first
    figure = _log_figure(named, steps_shown(trial), min(lowest, first / 10) / 8, 30 * first, rounding)

    alone = len(runners) == 1 and len(trial.starts) == 1
    marks = [_theory(runner, len(runners) <= 2) for runner in runners if named and len(trial.starts) == 1]
    for runner in runners:
        marks += track(runner, "step", "progress.gap", label=label.replace("{name}", runner.name) or None, dotted=alone)
    return Panel("losses", _("Loss above the minimum") if named else _("Loss at each step"), figure, marks)


def _theory(runner: Runner, labelled: bool) -> Mark:
    return Mark(
        runner.id,
        "now",
        "progress.theory_step",
        "progress.theory_gap",
        width=1,
        opacity=0.8,
        dash="dot",
        label=_("theory: × {value} a step") if labelled else None,
        value="progress.factor",
        spoiler=True,
        detail=True,
    )


@cached_per_language
def _log_figure(named: bool, steps: int, low: float, high: float, rounding: float) -> Part:
    x = figures.axis(_("Step"), *figures.padded(0, steps, 0.03), **({"dtick": 1} if steps < 8 else {}))  # type: ignore[arg-type]
    powers = np.log10(high / low)
    y = figures.axis("J − J*" if named else _("Loss J"), low, high, log=True, dtick=1 + int(powers / 7))
    if rounding < low:
        return figures.figure(x, y)
    label = {"text": _("rounding error"), "x": [0.2 * steps, 0.8 * steps], "y": [5 * rounding] * 2}
    level = figures.line(np.array([0, 1e9]), np.array([rounding, rounding]), "$ghost", 1, "dot")
    return figures.figure(x, y, level, labels=[label])


def _against_evaluations(panel: Panel, runners: Sequence[Runner]) -> Panel:
    most = round_up(max(_cost(runner.trial) for runner in runners), (1, 1.5, 2, 3, 5, 7))
    figure = unpack(panel.figure.packed)
    figure["layout"]["xaxis"] = figures.axis(_("Evaluations of J and its slope"), *figures.padded(0, most, 0.03))
    for level in figure["data"]:
        level["x"] = [0, most]
    for label in figure["labels"]:
        label["x"] = [0.2 * most, 0.8 * most]
    counted = {"step": "progress.evaluations", "progress.theory_step": "progress.theory_evaluations"}
    return replace(panel, figure=Part.of(figure), marks=[replace(mark, x=counted[str(mark.x)]) for mark in panel.marks])


@cached
def _cost(trial: Trial) -> int:
    """Up to the step from which the loss no longer changes, as a search goes on trying in vain after that."""
    runs = sweeps.run(trial.alone()).runs
    first, last = runs.losses[0], runs.at(runs.losses, runs.lengths)
    settled = np.abs(runs.losses - last) <= ROUNDING * np.maximum(np.abs(first), np.abs(last))
    return max(int(runs.at(evaluations_so_far(runs).astype(float), settled.argmax(axis=0)).max()), 10)
