"""Line searches choose each step's rate by trying points along the optimizer's direction.

Every search starts afresh from the base rate. If the direction is uphill, or no trial is good enough, the rate is 0.
"""

from dataclasses import dataclass
from math import ceil, log

import numpy as np

from gd_core.errors import InputError
from gd_core.objective import Array, Indices, Objective, dot
from gd_core.schedules import Schedule


class Line:
    """The loss along the direction of each run, as a function of the rate."""

    def __init__(self, f: Objective, θ: Array, g: Array, direction: Array) -> None:
        self.f, self.θ, self.direction = f, θ, direction
        self.loss, self.slope = f.J(θ), -dot(g, direction)  # at the rate 0
        self.downhill = np.flatnonzero((self.slope < 0) & np.isfinite(self.loss))  # the runs worth searching
        self.blur = np.fmin.reduce(np.abs(1e-16 * θ / direction).T.copy())  # a rate whose step is lost in rounding
        self.trials: list[tuple[Indices, Array]] = []

    def attempt(self, runs: Indices, α: Array) -> Array:
        """The points that these rates lead some runs to."""
        self.trials.append((runs, α))
        return self.θ.take(runs, axis=0) - α[:, None] * self.direction.take(runs, axis=0)


@dataclass(frozen=True)
class LineSearch(Schedule):
    searches = True
    evaluations = 1, 0

    def search(self, f: Objective, θ: Array, g: Array, direction: Array, α: Array) -> Array:
        return self.choose(Line(f, θ, g, direction), α[:, 0])[:, None]

    def choose(self, line: Line, rates: Array) -> Array:
        """The rate for each run."""
        raise NotImplementedError


@dataclass(frozen=True)
class Backtracking(LineSearch):
    """Shrink the rate until the loss falls by a sufficient share of what the slope promised."""

    sufficient: float = 0.1
    shrink: float = 0.5

    def __post_init__(self) -> None:
        if not (0 < self.sufficient < 1 and 0 < self.shrink < 1):
            raise InputError("Backtracking needs two numbers between 0 and 1.")

    @property
    def most_trials(self) -> int:
        return min(ceil(log(1e-18, self.shrink)), 400)

    def choose(self, line: Line, rates: Array) -> Array:
        chosen, runs = np.zeros_like(rates), line.downhill
        α = rates[runs]
        for _ in range(self.most_trials):
            if not len(runs):
                break
            loss = line.f.among(runs).J(line.attempt(runs, α))
            enough = loss <= line.loss[runs] + self.sufficient * α * line.slope[runs]
            enough |= α < line.blur[runs]  # no smaller rate could do better
            chosen[runs[enough]] = α[enough]
            runs, α = runs[~enough], α[~enough] * self.shrink
        return chosen

    def seconds(self, f: Objective, runs: int) -> float:
        return f.seconds(runs, self.most_trials)


@dataclass(frozen=True)
class ExactSearch(LineSearch):
    """Find the bottom of a valley along the line: the rate at which the slope is 0.

    It lies between a rate that is too `low` and one that is too `high`. The next trial is where the last two slopes
    point to (the secant method), or, when that fails to help, midway.
    """

    evaluations = 1, 1
    most_trials = 50

    def choose(self, line: Line, rates: Array) -> Array:
        chosen, runs = np.zeros_like(rates), line.downhill
        α, floor, last_slope = rates[runs], line.loss[runs], line.slope[runs]
        low, high, last_α = np.zeros_like(α), np.full_like(α, np.inf), np.zeros_like(α)
        by_secant = np.zeros(len(runs), dtype=bool)
        for _ in range(self.most_trials):
            if not len(runs):
                break
            points, f = line.attempt(runs, α), line.f.among(runs)
            loss, slope = f.J(points), -dot(f.dJ(points), line.direction.take(runs, axis=0))
            lower = loss <= floor + 1e-14 * np.abs(floor)  # false for NaN too
            falling = lower & (slope < 0)
            low, high, floor = np.where(falling, α, low), np.where(falling, high, α), np.where(falling, loss, floor)
            chosen[runs] = np.where(lower, α, low)

            secant = α - slope * (α - last_α) / (slope - last_slope)
            helped = ~by_secant | (np.abs(slope) < 0.3 * np.abs(last_slope))
            by_secant = helped & (low < secant) & (secant < np.minimum(high, 1000 * α))
            next_α = np.where(by_secant, secant, self.midway(low, high))

            level = lower & (np.abs(slope) <= -1e-12 * line.slope[runs])
            going = ~level & (np.abs(next_α - α) > 1e-12 * α + 8 * line.blur[runs])
            runs, α, last_α, last_slope = runs[going], next_α[going], α[going], slope[going]
            low, high, floor, by_secant = low[going], high[going], floor[going], by_secant[going]
        return chosen

    def midway(self, low: Array, high: Array) -> Array:
        """On a log scale, since the rate may be out by many powers of ten."""
        return np.where(high == np.inf, 4 * low, np.where(low == 0, high / 16, np.sqrt(low) * np.sqrt(high)))

    def seconds(self, f: Objective, runs: int) -> float:
        return f.seconds(runs, self.most_trials) + self.most_trials * (40e-6 + runs * 40e-9)
