"""Record what the loop does, and where and why each run of a batch stops."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.errors import InputError
from gd_core.loop import walk
from gd_core.objective import Array, Indices, Mask, Objective, norm
from gd_core.plan import MAX_STEPS, Plan

__all__ = ["MAX_POINTS", "MAX_STEPS", "Plan", "Runs", "end_points", "held_back", "record", "was_undone"]

MAX_POINTS = 20_000_000  # runs × steps kept in memory; fewer with more than two variables


@dataclass(frozen=True, eq=False)
class Runs:
    """A batch of runs. Time is the first axis; what lies past a run's length is not part of it."""

    f: Objective
    plan: Plan
    base_rates: Array  # (runs,)
    points: Array  # (time, runs, variables); row 0 is the start
    losses: Array  # (time, runs)
    rates: Array | None  # like losses: the rate of the step that led to each point. None if it never changes
    directions: Array | None  # like points: the direction of that step. None if it is simply the gradient
    lengths: Indices  # (runs,): steps taken
    short: Mask  # stopped by a step within the tolerance
    lost: Mask  # stopped because the next point, or its loss, was not finite

    def __len__(self) -> int:
        return len(self.lengths)

    def at(self, record: Array, steps: Indices, which: Indices | None = None) -> Array:
        """Look up a step, or rows of steps, of each run or of some. A run that has ended stays where it is."""
        which = np.arange(len(self)) if which is None else which
        places: Indices = np.minimum(np.maximum(steps, 0), self.lengths[which]) * len(self) + which
        return np.take(record.reshape(-1, *record.shape[2:]), places, axis=0)

    def rate(self, steps: Indices) -> Array:
        """The rate of a step, or rows of steps, of each run."""
        return np.broadcast_to(self.base_rates, steps.shape) if self.rates is None else self.at(self.rates, steps)

    def direction(self, steps: Indices) -> Array:
        """The direction of a step, or rows of steps, of each run. Step 0 has none."""
        if self.directions is not None:
            return self.at(self.directions, steps)
        return np.where((steps > 0)[..., None], self.f.gradient(self.at(self.points, steps - 1)), 0)

    @property
    def ends(self) -> Array:
        return self.at(self.points, self.lengths)

    @property
    def records(self) -> dict[str, Any]:
        """All that was kept for each step, by name."""
        records = {name: getattr(self, name) for name in ("points", "losses", "rates", "directions")}
        return {name: record for name, record in records.items() if record is not None}

    def select(self, which: Indices | Mask) -> Self:
        by_time = {name: record[:, which] for name, record in self.records.items()}
        by_run = {name: getattr(self, name)[which] for name in ("base_rates", "lengths", "short", "lost")}
        return replace(self, **by_time, **by_run)

    def until(self, step: int) -> Self:
        """Without the room for later steps, which no run may have taken."""
        return replace(self, **{name: record[: step + 1].copy() for name, record in self.records.items()})


@np.errstate(all="ignore")
def record(f: Objective, starts: ArrayLike, rates: ArrayLike, plan: Plan) -> Runs:
    """Run descent from each start at each one's rate. A single start or rate serves the whole batch."""
    θ, α = _checked(f, starts, rates)
    runs, steps, done = _blank(f, θ, α, plan), _steps(f, θ, α, plan), 0
    # Looking for stops once in a stretch of steps, not after each, keeps NumPy's overhead out of the loop.
    while done < runs.lengths.max():
        stretch = slice(done + 1, min(done + _stretch_length(runs, done), plan.steps) + 1)
        points, step_rates, directions = zip(*islice(steps, stretch.stop - stretch.start), strict=True)
        _write(runs, stretch, points, step_rates, directions)
        _mark_stops(runs, stretch, directions)
        done = stretch.stop - 1
    return runs if done == plan.steps else runs.until(done)


def _blank(f: Objective, θ: Array, α: Array, plan: Plan) -> Runs:
    """Room for every step, with only the starts filled in."""
    most = MAX_POINTS * 2 // max(len(f.variables), 2)
    if len(θ) * plan.steps > most:
        raise InputError("Runs × steps may be at most {most}. Use fewer of either.", most=most)
    points, losses = np.empty((plan.steps + 1, *θ.shape)), np.empty((plan.steps + 1, len(θ)))
    points[0], losses[0] = θ, f.value(θ)
    rates = None if plan.steady else np.tile(α, (len(losses), 1))
    directions = None if plan.plain and plan.steady and not f.noisy else np.zeros(points.shape)
    lost = ~np.isfinite(losses[0])
    return Runs(f, plan, α, points, losses, rates, directions, np.where(lost, 0, plan.steps), np.zeros_like(lost), lost)


def _stretch_length(runs: Runs, done: int) -> int:
    """Short at first, in case all runs stop early, and never more than fits the processor's cache."""
    fits = int(400_000 / (len(runs) * (runs.f.work + 10)))
    return min(max(fits, 8), 128 + done // 2)


def _write(runs: Runs, stretch: slice, points: ArrayLike, rates: ArrayLike, directions: ArrayLike) -> None:
    runs.points[stretch] = points
    runs.losses[stretch] = runs.f.value(runs.points[stretch])
    if runs.rates is not None:
        runs.rates[stretch] = np.array(rates)[..., 0]
    if runs.directions is not None:
        runs.directions[stretch] = directions


def _mark_stops(runs: Runs, stretch: slice, directions: ArrayLike) -> None:
    """End each run at its first short step, or just before its first point that is not finite."""
    stops = lost = ~_finite(runs.losses[stretch], runs.points[stretch])
    if runs.plan.tolerance is not None:
        stops = lost | _short(runs, stretch, np.array(directions), runs.plan.tolerance)
    ending = np.flatnonzero(stops.any(axis=0) & ~runs.lost & ~runs.short)
    first = stops[:, ending].argmax(axis=0)
    runs.lost[ending] = lost[first, ending]
    runs.short[ending] = ~runs.lost[ending]
    runs.lengths[ending] = stretch.start + first - runs.lost[ending]


def _short(runs: Runs, stretch: slice, directions: Array, tolerance: float) -> Mask:
    """Which steps were within the tolerance. One that was taken back or refused does not count."""
    before, after = runs.points[stretch.start - 1 : stretch.stop - 1], runs.points[stretch]
    rates = runs.base_rates if runs.rates is None else runs.rates[stretch]
    return (norm(rates[..., None] * directions) <= tolerance) & ~held_back(runs.plan, before, rates, directions, after)


@np.errstate(all="ignore")
def end_points(f: Objective, starts: ArrayLike, rates: ArrayLike, steps: int) -> Array:
    """Where plain descent ends from each start, NaN if it was lost. No path is kept, so the batch may be huge."""
    θ, α = _checked(f, starts, rates)
    plan, ends = Plan(steps), np.empty_like(θ)
    for first in range(0, len(θ), 8192):  # a block that fits the processor's cache
        block = slice(first, first + 8192)
        here = np.asfortranarray(θ[block])
        sound = np.isfinite(f.J(here))
        for here, _, _ in islice(_steps(f, here, α[block], plan), steps):  # noqa: B020
            sound &= np.isfinite(f.J(here))
        ends[block] = np.where(sound[:, None], here, np.nan)
    return ends


def was_undone(before: Array, tried: Array, after: Array) -> Mask:
    """Whether a step that would have moved the point left it in place."""
    return np.asarray((after == before).all(axis=-1) & (before - tried != before).any(axis=-1))


def held_back(plan: Plan, before: Array, rates: Array, directions: Array, after: Array) -> Mask:
    """Whether the schedule undid a step, or a line search found no rate for it."""
    if plan.schedule.searches:
        return np.asarray((rates == 0) & directions.any(axis=-1))
    return was_undone(before, rates[..., None] * directions, after)


def _finite(losses: Array, points: Array) -> Mask:
    if points.shape[-1] > 3:  # NumPy is slow along a short axis
        return np.asarray(np.isfinite(losses) & np.isfinite(points).all(axis=-1))
    return reduce(np.logical_and, map(np.isfinite, np.unstack(points, axis=-1)), np.isfinite(losses))


def _steps(f: Objective, θ: Array, α: Array, plan: Plan) -> Iterator[tuple[Array, Array, Array]]:
    rates = np.zeros_like(θ, order="A") + α[:, None]  # NumPy is quickest on arrays of one shape
    return walk(f, θ, rates, plan.method, plan.schedule)


def _checked(f: Objective, starts: ArrayLike, rates: ArrayLike) -> tuple[Array, Array]:
    try:
        θ, α = np.array(starts, dtype=float, ndmin=2), np.array(rates, dtype=float, ndmin=1)
        (runs,) = np.broadcast_shapes(θ.shape[:-1], α.shape)
    except (TypeError, ValueError):
        raise InputError("Starts and rates must be numbers: one of either, or as many of each.") from None
    if θ.shape[-1] != len(f.variables) or runs == 0:
        raise InputError("A start needs one number for each of: {names}.", names=", ".join(f.variables))
    if not np.isfinite(θ).all():
        raise InputError("A start must be finite, not NaN or infinity.")
    if not (np.isfinite(α) & (α > 0)).all():
        raise InputError("The learning rate must be a finite number above 0.")
    return np.broadcast_to(θ, (runs, θ.shape[-1])), np.broadcast_to(α, runs).copy()
