"""Record what the loop does, and where and why each run of a batch stops."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.errors import InputError
from gd_core.loop import walk
from gd_core.objective import Array, Indices, Mask, Objective, norm
from gd_core.optimizers import Optimizer, Plain
from gd_core.schedules import Schedule

MAX_STEPS = 100_000
MAX_POINTS = 20_000_000  # runs × steps kept in memory


@dataclass(frozen=True)
class Plan:
    """How to step and when to stop: all that the runs of a batch share."""

    steps: int
    tolerance: float | None = None
    optimizer: Optimizer = field(default_factory=Plain)
    schedule: Schedule = field(default_factory=Schedule)

    def __post_init__(self) -> None:
        if not (isinstance(self.steps, Integral) and 0 <= self.steps <= MAX_STEPS):
            raise InputError("The number of steps must be a whole number from 0 to {most}.", most=MAX_STEPS)
        if self.tolerance is not None and not (isinstance(self.tolerance, Real) and 0 <= self.tolerance < np.inf):
            raise InputError("The tolerance must be a finite number, 0 or more.")

    @property
    def steady(self) -> bool:
        return self.schedule == Schedule()

    @property
    def plain(self) -> bool:
        return self.optimizer == Plain()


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

    def select(self, which: Indices | Mask) -> Self:
        records = {name: getattr(self, name) for name in ("points", "losses", "rates", "directions")}
        by_time = {name: record[:, which] for name, record in records.items() if record is not None}
        by_run = {name: getattr(self, name)[which] for name in ("base_rates", "lengths", "short", "lost")}
        return replace(self, **by_time, **by_run)


@np.errstate(all="ignore")
def record(f: Objective, starts: ArrayLike, rates: ArrayLike, plan: Plan) -> Runs:
    """Run descent from each start at each one's rate. A single start or rate serves the whole batch."""
    θ, α = _checked(f, starts, rates)
    if len(θ) * plan.steps > MAX_POINTS:
        raise InputError("Runs × steps may be at most {most}. Use fewer of either.", most=MAX_POINTS)
    points, losses = np.empty((plan.steps + 1, *θ.shape)), np.empty((plan.steps + 1, len(θ)))
    points[0], losses[0] = θ, f.J(θ)
    used = None if plan.steady else np.tile(α, (len(losses), 1))
    directions = None if plan.plain and plan.steady and not f.noisy else np.zeros_like(points)
    lost, short = ~np.isfinite(losses[0]), np.zeros(len(θ), dtype=bool)
    lengths = np.where(lost, 0, plan.steps)

    # Looking for stops once in a stretch of steps, not after each, keeps NumPy's overhead out of the loop.
    steps, longest, done = _steps(f, θ, α, plan), max(int(400_000 / (len(θ) * (f.work + 10))), 8), 0
    while done < lengths.max():
        stretch = min(longest, 128 + done // 2)
        new = slice(done + 1, min(done + stretch, plan.steps) + 1)
        visited, step_rates, step_directions = zip(*islice(steps, new.stop - new.start), strict=True)
        points[new] = visited
        losses[new] = f.value(points[new])
        if used is not None:
            used[new] = np.array(step_rates)[..., 0]
        if directions is not None:
            directions[new] = step_directions
        stops = fell_off = ~_finite(losses[new], points[new])
        if plan.tolerance is not None:
            tried = np.multiply(step_rates, step_directions)
            undone = was_undone(points[done : new.stop - 1], tried, points[new])
            stops = fell_off | ((norm(tried) <= plan.tolerance) & ~undone)
        ending = np.flatnonzero(stops.any(axis=0) & ~lost & ~short)
        first = stops[:, ending].argmax(axis=0)
        lost[ending], short[ending] = fell_off[first, ending], ~fell_off[first, ending]
        lengths[ending] = done + first + short[ending]
        done = new.stop - 1
    if done < plan.steps:  # let go of the room that was not needed
        points, losses = points[: done + 1].copy(), losses[: done + 1].copy()
        used, directions = (None if each is None else each[: done + 1].copy() for each in (used, directions))
    return Runs(f, plan, α, points, losses, used, directions, lengths, short, lost)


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


def _finite(losses: Array, points: Array) -> Mask:
    return reduce(np.logical_and, map(np.isfinite, np.unstack(points, axis=-1)), np.isfinite(losses))


def _steps(f: Objective, θ: Array, α: Array, plan: Plan) -> Iterator[tuple[Array, Array, Array]]:
    rates = np.zeros_like(θ, order="A") + α[:, None]  # NumPy is quickest on arrays of one shape
    return walk(f.J, f.gradients(), θ, rates, plan.optimizer, plan.schedule)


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
