"""How to step and when to stop."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import cast

import numpy as np

from gd_core.errors import InputError
from gd_core.objective import Objective
from gd_core.optimizers import OPTIMIZERS, Method, Optimizer, Plain
from gd_core.own_optimizer import OwnOptimizer
from gd_core.schedules import Schedule

MAX_STEPS = 100_000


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
        if not isinstance(self.schedule, Schedule):
            raise InputError("A schedule is an object such as gd.Cosine() or gd.Backtracking().")

    @property
    def steady(self) -> bool:
        return self.schedule == Schedule()

    @property
    def plain(self) -> bool:
        return type(self.optimizer) is Plain

    @property
    def method(self) -> Method:
        """The optimizer, ready for a batch."""
        return cast(Method, self.optimizer) if type(self.optimizer) in OPTIMIZERS else OwnOptimizer(self.optimizer)

    @property
    def memoryless(self) -> bool:
        """Whether the next step depends on the point alone, unless the loss is noisy."""
        return self.method.stateless and (self.steady or self.schedule.searches)

    def limit(self, curvature: float) -> float | None:
        """The rate above which a run diverges on a parabola of this curvature, if there is such a rate."""
        return self.method.limit(curvature) if self.steady and curvature > 0 else None

    def factor(self, rate: float, curvatures: Iterable[float]) -> float | None:
        """What a step multiplies the error by in the long run, near a minimum with these curvatures, if theory says."""
        factors = [self.method.factor(rate, curvature) for curvature in curvatures]
        return None if not self.steady or None in factors else max(cast(list[float], factors))

    def seconds(self, f: Objective, runs: int, steps: int | None = None) -> float:
        """Roughly how long a batch takes, if every line search uses all its trials."""
        each = f.seconds(runs, 1) + self.method.seconds(f, runs) + self.schedule.seconds(f, runs)
        return each * (self.steps if steps is None else steps)
