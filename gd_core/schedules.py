"""Schedules give the rate of each step from the base rate α and the number of steps done, k = 0, 1, …"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gd_core.objective import Array, Objective


@dataclass(frozen=True)
class Schedule:
    """The constant rate, and the base of all other schedules."""

    searches: ClassVar[bool] = False  # whether it is a line search
    evaluations: ClassVar[tuple[int, int]] = 0, 0  # of the loss and of the gradient, for each point that it tries

    def rate(self, α: Array, k: int) -> Array:
        return α

    def search(self, f: Objective, θ: Array, g: Array, direction: Array, α: Array) -> Array:
        """The rate to use, after any look along the direction."""
        return α

    def review(self, f: Objective, θ: Array, tried: Array, α: Array) -> tuple[Array, Array]:
        """The point and the base rate to go on with, after trying a step from θ."""
        return tried, α

    def seconds(self, f: Objective, runs: int) -> float:
        """Roughly the most that it adds to one step."""
        return 0


@dataclass(frozen=True)
class StepDecay(Schedule):
    every: int = 10
    factor: float = 0.5

    def rate(self, α: Array, k: int) -> Array:
        return α * self.factor ** (k // self.every)


@dataclass(frozen=True)
class ExponentialDecay(Schedule):
    factor: float = 0.95

    def rate(self, α: Array, k: int) -> Array:
        return α * self.factor**k


@dataclass(frozen=True)
class FractionalDecay(Schedule):
    decay: float = 0.2

    def rate(self, α: Array, k: int) -> Array:
        return α / (1 + self.decay * k)


@dataclass(frozen=True)
class Cosine(Schedule):
    """Climb to α during the warm-up, then fall along half a cosine, to reach 0 after `steps`."""

    steps: int = 100
    warmup: int = 5

    def rate(self, α: Array, k: int) -> Array:
        if k < self.warmup:
            return α * (k + 1) / self.warmup
        done = min(1, (k - self.warmup) / max(1, self.steps - self.warmup))
        return α * float(1 + np.cos(np.pi * done)) / 2


@dataclass(frozen=True)
class Redo(Schedule):
    """Keep the first steps as they were, and take the later ones at another rate."""

    after: int
    late_rate: float

    def rate(self, α: Array, k: int) -> Array:
        return α if k < self.after else np.full_like(α, self.late_rate)


@dataclass(frozen=True)
class BoldDriver(Schedule):
    """If the loss fell, go 5% faster. If it rose, undo the step and halve the rate."""

    evaluations = 1, 0

    def review(self, f: Objective, θ: Array, tried: Array, α: Array) -> tuple[Array, Array]:
        change = (f.J(tried) - f.J(θ))[..., None]
        kept = change <= 0  # false for NaN too, so a step off the landscape is undone
        return np.where(kept, tried, θ), α * np.where(change < 0, 1.05, np.where(kept, 1, 0.5))

    def seconds(self, f: Objective, runs: int) -> float:
        return f.seconds(runs, 2)
