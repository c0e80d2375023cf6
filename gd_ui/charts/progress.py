"""Columns for how fast a run closes in on its minimum, and at what cost. Marks name them as "progress.…"."""

from functools import cached_property

import numpy as np

import gd_core as gd
from gd_core import anatomy
from gd_core.explore.survey import Window, extent
from gd_core.objective import Array, Indices
from gd_core.runs import Runs
from gd_core.terrain.curvature import bowl_curvatures
from gd_ui.charts import figures
from gd_ui.charts.frames import Frames

ROUNDING = 2.0**-52  # of a number, as a share of it


def evaluations_so_far(runs: Runs) -> Indices:
    """Of the loss and of the gradient, up to each step. A Hessian counts as one gradient for each variable."""
    losses, gradients, hessians = anatomy.evaluations(runs)
    return np.cumsum(losses + gradients + len(runs.f.variables) * hessians, axis=0)


def floor_below(run: gd.Run, window: Window) -> float:
    """The loss at the minimum that a run is heading for, or else at the lowest in view. A model's is 0 at least."""
    if run.verdict.floor is not None:
        return run.verdict.floor
    if run.f.convex or not run.f.searchable:
        return 0 if run.f.minimum is None else float(run.f.value(run.f.minimum))
    return figures.floor_of(run.f, window)


class Progress:
    def __init__(self, frames: Frames) -> None:
        self.frames, self.runs = frames, frames.runs
        self.each = [frames.batch[i] for i in frames.which]

    @cached_property
    def gap(self) -> Array:
        """J − J*. Below the rounding error of J* it cannot be known, and lies level."""
        floors = np.array([floor_below(run, self.frames.window) for run in self.each])
        return np.asarray(np.maximum(self.frames.loss - floors, ROUNDING * np.abs(floors)))

    @cached_property
    def evaluations(self) -> Array:
        return self.runs.at(evaluations_so_far(self.runs).astype(float), self.frames.step)

    # Theory's straight line, from the first point to the last step or to the bottom of the chart.

    @cached_property
    def factor(self) -> Array:
        """What a step multiplies J − J* by, near the minimum."""
        return np.array([[_factor(run, self.frames.window) ** 2 for run in self.each]])

    @cached_property
    def theory_step(self) -> Array:
        last = np.minimum(self.runs.plan.steps, np.log(ROUNDING / 100) / np.log(self.factor))
        return np.asarray(last[..., None] * [0, 1])

    @property
    def theory_evaluations(self) -> Array:
        return np.asarray(self.theory_step * (self.evaluations[-1] / self.runs.lengths)[:, None])

    @property
    def theory_gap(self) -> Array:
        return np.asarray(self.gap[:1, :, None] * self.factor[..., None] ** self.theory_step)


def _factor(run: gd.Run, window: Window) -> float:
    """Of the distance to the minimum. Theory needs a bottom like a parabola, a stable rate and no noise."""
    if run.verdict.minimum is None or run.f.noisy:
        return np.nan
    bends, _, parabolic = bowl_curvatures(run.f, run.verdict.minimum[None], extent(window) / 10)
    factor = run.plan.factor(run.rate, bends[0].tolist()) if parabolic.all() else None
    return factor if factor is not None and 1e-8 < factor < 1 else np.nan
