"""The charts that most lessons share: a landscape with its balls, and the loss over time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core.explore.rounding import round_up
from gd_core.explore.survey import Window
from gd_ui.charts import figures
from gd_ui.charts.scene import Mark, Panel, Place, Pointer, Runner
from gd_ui.compute import survey, sweeps
from gd_ui.compute.sweeps import Trial
from gd_ui.text.i18n import _

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def track(runner: Runner, x: str, y: str, *, label: str | None = None, dotted: bool = False) -> list[Mark]:
    """The whole path, faintly; the way so far; and the ball."""
    return [
        Mark(runner.id, "path", x, y, width=1.5, opacity=0.25, spoiler=True),
        Mark(runner.id, "trail", x, y, width=2.2, label=label),
        *([Mark(runner.id, "trail", x, y, size=6)] if dotted and runner.trial.plan.steps <= 100 else []),
        Mark(runner.id, "ball", x, y, size=13),
    ]


def step_arrow(runner: Runner, y: str) -> Mark:
    """The step about to be taken. On a curve it is level: a step changes the position, and the loss follows."""
    across: Place = {"from_x": (1, 1), "step_x": (0, 1)}
    up: Place = {"from_y": (1, 1), "step_y": (0, 1)} if y == "y" else {"from_loss": (1, 1)}
    label = None if runner.colour else _("step")  # a race has labels enough
    colour = "ink" if runner.colour else "rate"
    return Mark(
        runner.id, "now", across, up, colour=colour, width=2.8, dash="solid", arrow=True, label=label, spoiler=True
    )


def tangent(runner: Runner) -> Mark:
    x: Place = {"from_x": (1, 1), "tangent_x": (1, -1)}
    y: Place = {"from_loss": (1, 1), "tangent_y": (1, -1)}
    return Mark(runner.id, "now", x, y, colour="slope", width=2.2, dash="solid", label=_("slope"))


def vertical(f: gd.Objective) -> str:
    """The column that a landscape's upright axis shows."""
    return "loss" if len(f.variables) == 1 else "y"


def ground(
    f: gd.Objective, window: Window, marks: Sequence[Mark], *, bare: bool = False, arrows: bool = False
) -> Panel:
    """A curve or contours. A bare one leaves the colours and the minima to its marks."""
    figure = (
        figures.curve(f, window, not bare)
        if len(window) == 1
        else figures.contours(f, window, not bare, not bare, arrows)
    )
    return Panel("landscape", "", figure, marks, weight=1.35)


def landscape(
    window: Window, runners: Sequence[Runner], extras: Sequence[Mark] = (), *, solid: bool = False, arrows: bool = False
) -> Panel:
    """Balls on the loss, from a start that can be dragged."""
    f = runners[0].trial.f
    y = vertical(f)
    handle = Mark(runners[0].id, "now", "start_x", f"start_{y}", colour="ink", size=24, handle=True)
    marks = [*(mark for runner in runners for mark in track(runner, "x", y, dotted=len(runners) == 1)), *extras, handle]
    flat = ground(f, window, marks, arrows=arrows)
    hint = _("The small arrows show −∇J, the steepest way down.") if arrows else _("Drag the ring to move the start.")
    flat = replace(flat, title=_("The landscape"), hint=hint, pointer=Pointer("start", len(window)))
    if not solid or len(window) == 1:
        return flat
    lifted = [replace(mark, z="height") for runner in runners for mark in track(runner, "x", "y")[1:]]
    return Panel(
        "solid", flat.title, figures.surface(f, window), lifted, flat.weight, flat=flat, hint=_("Drag to turn it.")
    )


def steps_shown(trial: Trial) -> int:
    """Those of a chart's axis. A run that a tolerance stops early needs fewer."""
    steps = trial.plan.steps
    return min(steps, int(round_up(max(sweeps.run(trial.alone())[0].steps, 10)))) if trial.plan.tolerance else steps


def losses(window: Window, runners: Sequence[Runner], *, label: str = "") -> Panel:
    """The axis is set by the start and not by the runs, so a runaway leaves the chart and flattens nothing."""
    trial = runners[0].trial
    f = trial.f
    lowest, highest = figures.height_range(f, window)
    floor, first = (
        figures.floor_of(f, window),
        float(np.nan_to_num(f.value(trial.starts[0]), nan=highest, posinf=highest, neginf=highest)),
    )
    low = min(floor, first, lowest if len(window) == 1 else floor)
    # A live start slider can go anywhere on a curve, so there the axis covers all of it.
    room = max(first - low, 1e-6 * (highest - lowest))
    high = (
        max(highest, low + 1.1 * room)
        if len(window) == 1 and not label
        else low + round_up(1.35 * room, (1, 1.5, 2, 3, 5, 7))
    )
    has_floor = len(survey.minima(f, window)) > 0
    figure = figures.over_time(
        _("Loss J"), steps_shown(trial), *figures.padded(low, high, 0.08), floor=floor if has_floor else None
    )
    marks = [
        mark
        for runner in runners
        for mark in track(
            runner, "step", "loss", label=label.replace("{name}", runner.name) or None, dotted=len(runners) == 1
        )
    ]
    return Panel("losses", _("Loss at each step"), figure, marks)
