"""One run for each of many ridge penalties, all made in one batch."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gd_core.descent import Batch, Run
from gd_core.errors import InputError
from gd_core.fit.losses import penalised
from gd_core.fit.model import Model
from gd_core.fit.regression import Fit
from gd_core.objective import Array, Indices
from gd_core.optimizers import Optimizer, Plain
from gd_core.runs import Plan, record
from gd_core.schedules import Schedule
from gd_core.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class Ridges(Model):
    """A loss whose penalty differs from run to run, so a point's last batch axis must be the runs."""

    bare: Fit = field(compare=False, repr=False)
    penalties: Array = field(compare=False, repr=False)  # (runs, weights)

    def value(self, points: ArrayLike) -> Array:
        return np.asarray(self.bare.value(points) + (self.penalties * np.asarray(points) ** 2).sum(axis=-1) / 2)

    def gradient(self, points: ArrayLike) -> Array:
        return np.asarray(self.bare.gradient(points) + self.penalties * np.asarray(points))

    def among(self, runs: Indices) -> "Ridges":
        return _ridges(self.bare, self.penalties[runs])


def _ridges(bare: Fit, penalties: Array) -> Ridges:
    J, dJ = penalised(bare.J, bare.dJ, penalties)
    own: dict[str, Any] = {
        "key": f"ridges {penalties[:, 1].tolist()} {bare.key}",
        "J": J,
        "dJ": dJ,
        "ddJ": lambda θ: bare.hessian(θ) + penalties[..., None] * np.eye(len(bare.variables)),
        "loss": lambda x, y: penalised(*bare.loss(x, y), penalties),
    }
    shared = {each.name: getattr(bare, each.name) for each in fields(Model)}
    return Ridges(**shared | own, bare=bare, penalties=penalties)


@dataclass(frozen=True, eq=False)
class RidgeBatch(Batch):
    """Each run has a loss of its own, and is judged by that."""

    fits: tuple[Fit, ...]

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [run.verdict for run in self]

    @cached_property
    def _singles(self) -> list[Run]:
        return [Batch(replace(self.runs.select(np.array([i])), f=fit))[0] for i, fit in enumerate(self.fits)]

    def __getitem__(self, index: int) -> Run:
        return self._singles[index]

    def __iter__(self) -> Iterator[Run]:
        return iter(self._singles)


def descend_ridges(
    f: Fit,
    ridges: ArrayLike,
    start: ArrayLike,
    rates: ArrayLike,
    steps: int,
    tolerance: float | None = None,
    *,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
) -> Batch:
    """Like `descend_many`, with a run for each ridge penalty in place of f's own. Give one rate, or one for each."""
    fits = tuple(f.with_ridge(ridge) for ridge in np.ravel(ridges))
    if not fits or np.size(rates) not in (1, len(fits)) or np.ndim(start) > 1:
        raise InputError("Give one start, at least one penalty, and one rate or as many as penalties.")
    together = _ridges(f.with_ridge(0), np.array([fit.penalties for fit in fits]))
    plan = Plan(steps, tolerance, optimizer or Plain(), schedule or Schedule())
    return RidgeBatch(record(together, np.tile(start, (len(fits), 1)), rates, plan), fits)
