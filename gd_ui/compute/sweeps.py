"""A lesson's call to the engine, repeated at every stop of a slider in one batch."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

import gd_core as gd
from gd_core.explore.survey import Point
from gd_core.runs import Plan
from gd_ui.compute.cache import cached_large, cached_runs

LARGE = 100_000  # runs × steps × variables; such a batch has a cache of its own


@dataclass(frozen=True, eq=False)
class Call:
    """`gd.descend_many` with all but its starts and rates, which are what sliders move."""

    descend: partial[gd.Batch]

    @property
    def f(self) -> gd.Objective:
        f: gd.Objective = self.descend.args[0]
        return f

    @cached_property
    def plan(self) -> Plan:
        return Plan(**{name: value for name, value in self.descend.keywords.items() if value is not None})

    def with_plan(self, **changes: object) -> Self:
        return replace(self, descend=partial(self.descend, **changes))


@dataclass(frozen=True, eq=False)
class Trial(Call):
    """A run, or a crowd of runs at one rate."""

    starts: tuple[Point, ...]
    rate: float

    @property
    def key(self) -> Hashable:
        return self.f.key, self.plan, self.starts, self.rate

    def vary(self, setting: str, stops: tuple[float, ...]) -> "Sweep":
        if setting == "start":
            return Sweep(self.descend, tuple(((stop,),) for stop in stops), (self.rate,))
        return Sweep(self.descend, (self.starts,), stops)

    def without_redo(self) -> "Trial":
        """A redo of the late steps belongs to one rate alone."""
        return self.with_plan(schedule=None) if isinstance(self.plan.schedule, gd.Redo) else self

    def alone(self) -> "Sweep":
        return self.vary("rate", (self.rate,))


@dataclass(frozen=True, eq=False)
class Sweep(Call):
    """A trial at every stop of a slider: several rates, or several starts."""

    starts: tuple[tuple[Point, ...], ...]
    rates: tuple[float, ...]

    @property
    def key(self) -> Hashable:
        return self.f.key, self.plan, self.starts, self.rates

    @property
    def balls(self) -> int:
        return len(self.starts[0])


def run(sweep: Sweep) -> gd.Batch:
    """Every ball of every stop, as one batch."""
    points = len(sweep.starts) * len(sweep.rates) * sweep.balls * sweep.plan.steps
    return _large_batch(sweep) if points * max(len(sweep.f.variables), 2) > LARGE else _small_batch(sweep)


def _batch(sweep: Sweep) -> gd.Batch:
    starts, rates = np.broadcast_arrays(np.array(sweep.starts), np.array(sweep.rates)[:, None, None])
    return sweep.descend(starts.reshape(-1, starts.shape[-1]), rates[..., 0].ravel())


_small_batch, _large_batch = cached_runs(_batch), cached_large(_batch)
