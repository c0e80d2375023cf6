"""The front door: descend, and get the path with its verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gd_core import anatomy
from gd_core.errors import InputError
from gd_core.objective import Array, Mask, Objective
from gd_core.optimizers import Optimizer, Parts, Plain
from gd_core.runs import Plan, Runs, held_back, record
from gd_core.schedules import Schedule
from gd_core.verdict import Outcome, Verdict, judge


@dataclass(frozen=True, eq=False)
class Batch:
    """Many runs made at once. They are judged together, when the first verdict is asked for."""

    runs: Runs

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return judge(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def __getitem__(self, index: int) -> "Run":
        return Run(self, range(len(self))[index])

    def __iter__(self) -> Iterator["Run"]:
        return (Run(self, index) for index in range(len(self)))


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    batch: Batch
    index: int

    @property
    def f(self) -> Objective:
        return self.batch.runs.f

    @property
    def plan(self) -> Plan:
        return self.batch.runs.plan

    @property
    def rate(self) -> float:
        return float(self.batch.runs.base_rates[self.index])

    @property
    def steps(self) -> int:
        """The number of steps taken."""
        return int(self.batch.runs.lengths[self.index])

    @property
    def points(self) -> Array:
        """Row 0 is the start."""
        return self.batch.runs.points[: self.steps + 1, self.index]

    @property
    def losses(self) -> Array:
        """The loss at each point. Empty if it has no finite value even at the start."""
        losses = self.batch.runs.losses[: self.steps + 1, self.index]
        return losses if np.isfinite(losses[0]) else losses[:0]

    @property
    def rates(self) -> Array:
        """The rate tried at each step."""
        rates = self.batch.runs.rates
        return np.full(self.steps, self.rate) if rates is None else rates[1 : self.steps + 1, self.index]

    @property
    def undone(self) -> Mask:
        """Which steps the schedule took back, or a line search found no rate for."""
        if (directions := self.batch.runs.directions) is None:
            return np.zeros(self.steps, dtype=bool)
        tried = directions[1 : self.steps + 1, self.index]
        return held_back(self.plan, self.points[:-1], self.rates, tried, self.points[1:])

    @property
    def gradients(self) -> Array:
        """The gradient that each step saw, noise included."""
        return anatomy.gradients(self._alone)[1:, 0]

    @property
    def carried(self) -> Array | None:
        """The part of each step's direction that came from earlier gradients, if the optimizer has momentum."""
        return None if self._parts.carried is None else self._parts.carried[1:, 0]

    @property
    def scales(self) -> Array | None:
        """What each step multiplied each axis by, if the optimizer adapts."""
        return None if self._parts.scale is None else self._parts.scale[1:, 0]

    @property
    def trials(self) -> list[Array]:
        """For each step, the rates that a line search tried, in order."""
        return [rates[~np.isnan(rates)] for rates in anatomy.trials(self._alone)[1:, 0]]

    @property
    def evaluations(self) -> anatomy.Evaluations:
        """How many losses, gradients and Hessians each step asked for."""
        return anatomy.Evaluations(*(counts[1:, 0] for counts in anatomy.evaluations(self._alone)))

    @cached_property
    def _alone(self) -> Runs:
        return self.batch.runs.select(np.array([self.index])).until(self.steps)

    @cached_property
    def _parts(self) -> Parts:
        return anatomy.parts(self._alone)

    @property
    def verdict(self) -> Verdict:
        return self.batch.verdicts[self.index]

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome

    def __repr__(self) -> str:
        return f"<Run: {self.outcome} after {self.steps} steps, at {self.points[-1].tolist()}>"


def descend(
    f: Objective,
    start: ArrayLike,
    rate: float,
    steps: int,
    tolerance: float | None = None,
    *,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
) -> Run:
    """Take `steps` steps downhill, or fewer if one is no longer than `tolerance`.

    >>> import gd_core as gd
    >>> gd.descend(gd.parse("θ^2"), start=[1], rate=0.4, steps=4).points.round(6).ravel().tolist()
    [1.0, 0.2, 0.04, 0.008, 0.0016]
    """
    batch = descend_many(f, start, rate, steps, tolerance, optimizer=optimizer, schedule=schedule)
    if len(batch) > 1:
        raise InputError("descend takes one start and one rate. For several, use descend_many.")
    return batch[0]


def descend_many(
    f: Objective,
    starts: ArrayLike,
    rates: ArrayLike,
    steps: int,
    tolerance: float | None = None,
    *,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
) -> Batch:
    """Like `descend`, for rows of starts, a list of rates, or as many of each."""
    return Batch(record(f, starts, rates, Plan(steps, tolerance, optimizer or Plain(), schedule or Schedule())))
