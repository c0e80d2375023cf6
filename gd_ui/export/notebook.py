"""`gd_ui.animate`: the lessons' charts for runs that were made in a notebook."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

import gd_core as gd
from gd_core.explore.plane import FLAT, Plane
from gd_core.explore.survey import Window, widened
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.charts.boundary import Shaded, boundary, plane_of, row_dots
from gd_ui.charts.columns import Columns
from gd_ui.charts.model import model_panel
from gd_ui.charts.model_columns import ModelView
from gd_ui.charts.panels import DASHES, landscape, step_arrow, tangent, track, vertical
from gd_ui.charts.scene import Panel, Runner
from gd_ui.compute import survey
from gd_ui.compute.sweeps import Trial
from gd_ui.export.animated_figure import animated_figure
from gd_ui.text.equations import class_names
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number
from gd_ui.text.verdicts import TITLES, tone_of

MOST_RUNS = 24
MOST_POINTS = 201  # of one run's trail
RUNAWAYS = (gd.Outcome.DIVERGED, gd.Outcome.UNBOUNDED)


@np.errstate(all="ignore")
def animate(
    runs: gd.Run | Iterable[gd.Run] | Mapping[str, gd.Run], *, window: ArrayLike | None = None, log: bool = False
) -> go.Figure:
    """A Plotly figure that plays a run, a list of runs on one loss, or a dict of such runs by name.

    `window` is the landscape's (low, high) along each axis. With `log`, the loss has a logarithmic axis.
    """
    names, runs = _named(runs)
    f, alone = runs[0].f, len(runs) == 1
    runners = [
        Runner(
            str(i),
            _trial(run),
            f"{figures.literal(name)}: {_(TITLES[run.outcome])}",
            tone_of(run.outcome) if alone else f"own{i % 8}",
            DASHES[i % len(DASHES)],
        )
        for i, (name, run) in enumerate(zip(names, runs, strict=True))
    ]
    if isinstance(f, gd.Fit):
        panels, columns = _regression(f, runs, runners, window)
    elif isinstance(f, gd.Network) and len(f.data.x_names) == 2:
        panels, columns = _network(f, runs, runners)
    elif len(f.variables) > 2:
        panels, columns = _slice(f, runs, runners, window)
    else:
        panels, columns = _landscape(f, runs, runners, window)
    return animated_figure([*panels, _losses(runs, runners, log)], runners, columns)


def _named(given: Any) -> tuple[list[str], list[gd.Run]]:
    several = given.values() if isinstance(given, Mapping) else given
    runs: list[gd.Run] = list(several) if isinstance(several, Iterable) else [given]
    if not 1 <= len(runs) <= MOST_RUNS or not all(isinstance(run, gd.Run) for run in runs):
        raise gd.InputError("animate takes a run from gd.descend, or a list of 1 to {most} runs.", most=MOST_RUNS)
    if len({run.f.ground for run in runs}) > 1:
        raise gd.InputError("These runs are on different losses. Make them all on one, or animate each alone.")
    if isinstance(given, Mapping):
        return [str(name) for name in given], runs
    names = [f"{type(run.plan.optimizer).__name__}, α = {number(run.rate)}" for run in runs]
    return [name if names.count(name) == 1 else f"{i + 1}. {name}" for i, name in enumerate(names)], runs


def _trial(run: gd.Run) -> Trial:
    """Charts read the loss and the number of steps from it. It is never run: the student's own run is shown."""
    return Trial(partial(gd.descend_many, run.f, steps=run.steps), (tuple(run.points[0]),), run.rate)


# The charts for each kind of loss, and the columns that they draw of each run.

type Charts = tuple[list[Panel], list[Columns]]


def _landscape(f: gd.Objective, runs: list[gd.Run], runners: list[Runner], given: ArrayLike | None) -> Charts:
    window = _window(f, runs) if given is None else _checked(given, len(f.variables))
    ball, extras = replace(runners[0], colour=""), []
    if len(runs) == 1 and runs[0].steps:
        extras = [*[tangent(ball)] * (len(window) == 1), step_arrow(ball, vertical(f))]
    columns = [Columns(run.batch, np.array([run.index]), 1, window, MOST_POINTS) for run in runs]
    return [landscape(window, runners, extras)], columns


def _slice(f: gd.Objective, runs: list[gd.Run], runners: list[Runner], given: ArrayLike | None) -> Charts:
    """The loss on a plane through the best run, with each run's shadow."""
    paths = map(_in_view, _calm(runs))
    plane = Plane.through(min(paths, key=lambda path: np.nan_to_num(f.value(path[-1]), nan=np.inf)))
    window = _around(plane.shadow(_points(runs))) if given is None else _checked(given, 2)
    ground = figures.contours(plane.slice(f, (_("From start to end"), _("Sideways"))), window, False, True, False)
    columns = [Columns(run.batch, np.array([run.index]), 1, window, MOST_POINTS) for run in runs]
    for each in columns:
        each.x, each.y = np.unstack(plane.shadow(each.θ), axis=-1)
    marks = [mark for runner in runners for mark in track(runner, "x", "y")]
    return [Panel("landscape", _("A slice of the landscape"), ground, marks, weight=1.35)], columns


def _regression(f: gd.Fit, runs: list[gd.Run], runners: list[Runner], given: ArrayLike | None) -> Charts:
    view = ModelView(f, None, plane_of(f.data), FLAT)
    panels = [_together([model_panel(runner, view) for runner in runners])]
    if len(f.variables) == 2:
        panels.append(landscape(_window(f, runs) if given is None else _checked(given, 2), runners))
    return panels, [view(run.batch, np.array([run.index]), 1, view.ranges, MOST_POINTS) for run in runs]


def _network(f: gd.Network, runs: list[gd.Run], runners: list[Runner]) -> Charts:
    names = [f"{f.data.y_name} = {name}" for name in class_names(f.data)]
    plane, dots = plane_of(f.data), row_dots(f.data.inputs, f.y, names)
    panel = _together([boundary(runner, f.data, plane, *dots) for runner in runners])
    return [panel], [Shaded(run.batch, np.array([run.index]), 1, plane, MOST_POINTS) for run in runs]


def _together(panels: Sequence[Panel]) -> Panel:
    """Several models on one chart are told apart by their runners' colours, and shade nothing."""
    marks = [replace(mark, colour=None, palette=None) for panel in panels for mark in panel.marks]
    return replace(panels[0], marks=marks if len(panels) > 1 else panels[0].marks, weight=1.35)


def _losses(runs: list[gd.Run], runners: list[Runner], log: bool) -> Panel:
    """A runaway leaves the chart, so that it flattens no other run."""
    shown = [run.losses[: len(_in_view(run))] for run in _calm(runs)]
    losses = np.concatenate([*shown, *(run.losses[:1] for run in runs)])
    losses = np.clip(losses[losses > 0] if log else losses, -1e300, 1e300)
    low, high = (float(losses.min()), float(losses.max())) if len(losses) else (1, 1)
    if log:
        ends = max(low, 1e-16 * high) / 3, 3 * high
    else:
        ends = figures.padded(low, high, 0.08) if high > low else (low - max(abs(low), 1), high + max(abs(low), 1))
    figure = figures.over_time(_("Loss J"), max(1, *(run.steps for run in runs)), *ends, log=log)
    marks = [mark for runner in runners for mark in track(runner, "step", "loss", dotted=len(runs) == 1)]
    return Panel("losses", _("Loss at each step"), figure, marks)


# What is in view.


def _in_view(run: gd.Run) -> Array:
    """A run's points. Of a runaway, only those before it has gone far."""
    if run.outcome not in RUNAWAYS or not run.steps:
        return run.points
    distances = np.abs(run.points - run.points[0]).max(axis=1)
    far = np.flatnonzero(distances > 4 * max(min(distances[1], 1e100), np.abs(run.points[0]).max()))
    return run.points[: far[0] if len(far) else None]


def _calm(runs: list[gd.Run]) -> list[gd.Run]:
    """Runaways have a say in the axes only if there is no other run."""
    return [run for run in runs if run.outcome not in RUNAWAYS] or runs


def _points(runs: list[gd.Run]) -> Array:
    return np.vstack([*map(_in_view, _calm(runs)), *(run.points[0] for run in runs)])


def _window(f: gd.Objective, runs: list[gd.Run]) -> Window:
    points = _points(runs)
    if f.convex:
        return widened(survey.window_for(f), points)
    minima = [run.verdict.minimum for run in _calm(runs) if run.verdict.minimum is not None]
    if len(f.variables) == 1:  # the valley's other side is worth seeing too
        minima += [2 * minimum - points[0] for minimum in minima]
    return _around(np.vstack([points, *minima]))


def _around(points: Array) -> Window:
    low, high = points.min(axis=0), points.max(axis=0)
    widest = (high - low).max()
    margin = 0.1 * (high - low + widest) if widest > 1e-9 * np.abs(high).max() else np.maximum(np.abs(high) / 10, 1)
    return tuple(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))


def _checked(window: ArrayLike, size: int) -> Window:
    try:
        ends = np.array(window, dtype=float).reshape(size, 2)
    except (TypeError, ValueError):
        ends = np.full((size, 2), np.nan)
    if not (np.isfinite(ends).all() and (ends[:, 0] < ends[:, 1]).all()):
        raise gd.InputError("The window needs a pair (low, high) for each axis of the landscape: {count}.", count=size)
    return tuple((low, high) for low, high in ends.tolist())
