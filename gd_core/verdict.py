"""What a run's record means. A verdict goes by ratios alone, so units and offsets cannot change it."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum
from functools import cached_property

import numpy as np

from gd_core.fit import Fit
from gd_core.objective import Array, Indices, Mask, Objective, dot, norm
from gd_core.runs import Runs, record
from gd_core.terrain import ROUNDING, Bottoms, Ground, curvatures, flat_spot_near, settle

NEAR = 0.02  # a run has arrived when this share of the way from its start is left


class Outcome(StrEnum):
    CONVERGED = "converged"
    SLOW = "slow"
    OSCILLATING = "oscillating"
    DIVERGED = "diverged"
    STUCK = "stuck"
    UNBOUNDED = "unbounded"
    UNDEFINED = "undefined"


class Reason(Enum):
    """The ways in which each outcome comes about."""

    ARRIVED = Outcome.CONVERGED, "it is at a minimum, and staying"
    LUCKY = Outcome.CONVERGED, "its first step happened to land on a minimum"
    CREEPING = Outcome.SLOW, "it is still on its way to a minimum"
    FALLING = Outcome.SLOW, "it is still going down, though not to a minimum"
    SHORT_STEP = Outcome.SLOW, "the tolerance stopped it early"
    NO_MINIMUM = Outcome.SLOW, "the loss levels off ahead, and never turns up"
    BOUNCING = Outcome.OSCILLATING, "its swings do not die down"
    DAMPED = Outcome.OSCILLATING, "its swings die down too slowly"
    THROWN = Outcome.OSCILLATING, "it overshot, and ends above its start"
    NOISY = Outcome.OSCILLATING, "mini-batches keep shaking it"
    GROWING = Outcome.DIVERGED, "its swings keep growing"
    OVERFLOW = Outcome.DIVERGED, "its numbers grew too large to hold"
    SUMMIT = Outcome.STUCK, "it rests on a maximum"
    SADDLE = Outcome.STUCK, "it rests on a saddle"
    FLAT = Outcome.STUCK, "it rests on a flat spot"
    NO_FLOOR = Outcome.UNBOUNDED, "the loss falls without limit"
    NO_VALUE = Outcome.UNDEFINED, "it left the domain"
    NO_GRADIENT = Outcome.UNDEFINED, "it met a point with no gradient"

    def __init__(self, outcome: Outcome, meaning: str) -> None:
        self.outcome = outcome


@dataclass(frozen=True, eq=False)
class Verdict:
    reason: Reason
    minimum: Array | None = None  # the one downhill of the run's end
    floor: float | None = None  # the loss there
    arrival: int | None = None  # the step from which a converged run stays near it

    @property
    def outcome(self) -> Outcome:
        return self.reason.outcome


@np.errstate(all="ignore")
def judge(runs: Runs) -> list[Verdict]:
    """The verdict on each run of a batch."""
    sound = ~runs.lost & np.isfinite(norm(runs.f.dJ(runs.ends)))
    verdicts = {i: Verdict(_why_lost(runs, int(i))) for i in np.flatnonzero(~sound)}
    diverging = sound & _diverging(runs)
    verdicts |= dict.fromkeys(np.flatnonzero(diverging), Verdict(Reason.GROWING))
    if len(rest := np.flatnonzero(sound & ~diverging)):
        verdicts |= dict(zip(rest, _Ending(runs.select(rest)).verdicts(), strict=True))
    return [verdicts[i] for i in np.arange(len(runs))]


def _why_lost(runs: Runs, i: int) -> Reason:
    f, n = runs.f, runs.lengths[i]
    end, losses = runs.points[n, i], runs.losses[: n + 1, i]
    if not np.isfinite(losses[0]):
        return Reason.OVERFLOW if _overflows(f, end) else Reason.NO_VALUE
    if not runs.lost[i] or not np.isfinite(f.dJ(end)).all():
        beyond = np.nan
        if not _overflows(f, end):
            return Reason.NO_GRADIENT
    else:
        point, beyond = runs.points[n + 1, i], runs.losses[n + 1, i]
        if np.isfinite(point).all() and not _overflows(f, point):
            return Reason.NO_VALUE
    falling = (np.diff(losses[-4:]) < 0).all() and (beyond == -np.inf or (n > 0 and np.isnan(beyond)))
    return Reason.NO_FLOOR if falling else Reason.OVERFLOW


def _overflows(f: Objective, point: Array) -> bool:
    try:
        with np.errstate(over="raise"):
            f.J(point[None]), f.dJ(point[None])
    except FloatingPointError:
        return True
    return False


def _diverging(runs: Runs) -> Mask:
    """Growth over a short run may be an overshoot or the way into a cycle, so such a run is tried for longer."""
    growing, above_start = _growing(runs), runs.at(runs.losses, runs.lengths) > runs.losses[0]
    if not (growing.any() and runs.plan.steady and runs.plan.steps <= 300):
        return growing & above_start
    longer = replace(runs.plan, steps=runs.plan.steps + 80, tolerance=None)
    sequel = record(runs.f, runs.points[0, growing], runs.base_rates[growing], longer)
    higher = sequel.at(sequel.losses, sequel.lengths) > sequel.losses[0]
    growing[growing] = higher & (sequel.lost | _growing(sequel))
    return growing


def _growing(runs: Runs) -> Mask:
    n = runs.lengths
    last = np.maximum(n - np.arange(8)[::-1, None], np.minimum(n, 1))
    loss, stride = runs.at(runs.losses, last), _strides(runs, last)
    # Compared with two steps before, because the two walls of a valley differ.
    rising = ((loss > runs.at(runs.losses, last - 2)) | (last <= n // 2)).all(axis=0) & (n > 0)
    widening = (n < 3) | (stride[-1] > (1 + 1e-9) * stride[-3])
    early, middle, late = (_stretch(runs, n * quarters // 4) for quarters in (1, 3, 4))
    peak, earlier_peak = (runs.at(runs.losses, steps).max(axis=0) for steps in (late, middle))
    unchecked = peak - earlier_peak > 0.05 * np.abs(peak - runs.losses[0])
    first, before, now = (_strides(runs, steps).max(axis=0) for steps in (early, middle, late))
    wild = (n >= 8) & (now > 100 * first) & (now > 3 * before) & (peak > runs.losses[0])
    return np.asarray((rising & widening & (unchecked | (loss[-1] < runs.losses[0]))) | (wild & ~_falling(runs, last)))


def _falling(runs: Runs, steps: Indices) -> Mask:
    return np.asarray((runs.at(runs.losses, steps) <= runs.at(runs.losses, steps - 1)).all(axis=0))


def _stretch(runs: Runs, last: Indices, share: int = 4) -> Indices:
    """Rows of step numbers that end at `last` and cover a share of each run, though no more than 48 steps."""
    count = np.clip(-(-runs.lengths // share), 1, 48)
    return np.asarray(last - np.minimum(np.arange(count.max())[:, None], count - 1))


def _strides(runs: Runs, steps: Indices) -> Array:
    return norm(runs.at(runs.points, steps) - runs.at(runs.points, steps - 1))


class _Ending:
    """The last steps of runs that stayed finite, held against the ground that lies below their ends."""

    def __init__(self, runs: Runs) -> None:
        self.runs, self.f, self.n = runs, runs.f, runs.lengths
        self.start, self.end = runs.points[0], runs.ends
        self.loss, self.g = runs.at(runs.losses, self.n), self.f.dJ(self.end)
        self.late, self.middle = _stretch(runs, self.n), _stretch(runs, self.n // 2)
        self.travelled = norm(self.end - self.start)
        reach = np.maximum(self.travelled, _strides(runs, self.n))
        self.scale = np.where(reach > 1e-9 * norm(self.end), reach, 1)
        self.bottom, self.ground = _bottoms(self.f, self.end, self.scale)
        self.floor = self.f.J(self.bottom)
        self.rounding = ROUNDING * norm(self.end)
        self.way = norm(self.start - self.bottom)
        self.left = norm(self.end - self.bottom)

    def verdicts(self) -> list[Verdict]:
        runs, has_minimum = self.runs, self.ground == Ground.MINIMUM
        rules = [
            (self.converged & self.lucky, Reason.LUCKY),
            (self.converged, Reason.ARRIVED),
            (self.stuck & (self.bends[:, -1] < 0), Reason.SUMMIT),
            (self.stuck & (self.bends[:, 0] < 0) & (self.bends[:, -1] > 0), Reason.SADDLE),
            (self.stuck, Reason.FLAT),
            ((self.ground == Ground.ABYSS) & ~self.flat_ahead, Reason.NO_FLOOR),
            (self.swinging & self.f.noisy, Reason.NOISY),
            (self.swinging & self.shrinking, Reason.DAMPED),
            (self.swinging, Reason.BOUNCING),
            (self.loss - runs.losses[0] > ROUNDING * np.abs(self.loss), Reason.THROWN),
            (self.ground == Ground.LEVEL, Reason.NO_MINIMUM if self.f.smooth else Reason.FALLING),
            (runs.short, Reason.SHORT_STEP),
            (has_minimum & ~self.flat_ahead, Reason.CREEPING),
            (np.ones(len(runs), dtype=bool), Reason.FALLING),
        ]
        chosen, arrivals = np.argmax([holds for holds, _ in rules], axis=0), self.arrivals()
        return [
            Verdict(rules[rule][1], self.bottom[i], float(self.floor[i]), arrivals[i])
            if has_minimum[i] or self.converged[i]
            else Verdict(rules[rule][1])
            for i, rule in enumerate(chosen)
        ]

    def spread(self, steps: Indices, centre: Array) -> Array:
        return np.asarray(norm(self.runs.at(self.runs.points, steps) - centre).max(axis=0))

    @cached_property
    def memoryless(self) -> bool:
        return self.runs.plan.plain and not self.f.noisy

    @cached_property
    def next_stride(self) -> Array:
        """How far a memoryless run would step next."""
        return self.runs.at(self.runs.rates, self.n) * norm(self.g) * self.memoryless

    @cached_property
    def shrinking(self) -> Mask:
        late, middle = (_strides(self.runs, np.maximum(s, 1)).max(axis=0) for s in (self.late, self.middle))
        return np.asarray(late < 0.97 * middle)

    @cached_property
    def swinging(self) -> Mask:
        runs, n = self.runs, self.n
        if self.f.noisy:  # it always wobbles; the question is whether the loss still falls through the noise
            late, middle = runs.at(runs.losses, self.late), runs.at(runs.losses, self.middle)
            return np.asarray(middle.mean(axis=0) - late.mean(axis=0) < 3 * late.std(axis=0))
        steps = n - np.minimum(np.arange(max(2, len(self.late)) + 1)[:, None], np.maximum(n - self.late[-1] + 1, 2))
        path = runs.at(runs.points, steps)
        moves = np.diff(path, axis=0)
        walked = norm(moves).sum(axis=0)
        doubling_back = (walked > 2 * norm(path[0] - path[-1])) & (walked > len(moves) * self.rounding)
        overshoots = (self.ground == Ground.MINIMUM) & (self.next_stride > 1.999 * self.left + self.rounding)
        # An optimizer with a memory swings slowly, so it is enough that it went uphill in its second half.
        half = np.linspace(n // 2, n, 64).astype(int)
        climbed = np.diff(runs.at(runs.losses, half), axis=0) > ROUNDING * np.abs(self.loss)
        turned_at_once = (n == 1) & (dot(self.g, self.end - self.start) > 0)
        return np.asarray(doubling_back | overshoots | turned_at_once | (climbed.any(axis=0) & (not self.memoryless)))

    @cached_property
    def converged(self) -> Mask:
        runs = self.runs
        # Passing through the minimum is not arriving: count the next step, or the last few where there is momentum.
        off = np.maximum(self.left, self.next_stride - self.left)
        if not self.memoryless:
            off = np.maximum(self.spread(_stretch(runs, self.n, 10), self.bottom), _strides(runs, self.n))
        off = np.maximum(off - self.rounding, 0)
        closing = self.spread(self.late, self.bottom) <= 0.8 * self.spread(self.middle, self.bottom)
        low = self.loss - self.floor <= 0.01 * np.abs(runs.losses[0] - self.floor) + ROUNDING * np.abs(self.floor)
        rate = runs.at(runs.rates, self.n)
        repelled = self.memoryless & self.swinging & (rate * curvatures(self.f, self.bottom, self.scale)[:, -1] >= 2)
        arrived = (
            ((off <= NEAR * self.way) & closing & low & ~repelled)
            | ((off <= 1e-3 * self.way) & ~(self.swinging & self.memoryless))
            | (off <= 1e-6 * self.way)
        )
        # A hinge such as max(x, 0) has a floor that is truly flat.
        lowest = self.loss <= runs.at(runs.losses, np.linspace(0, self.n, 64).astype(int)).min(axis=0)
        on_floor = (self.ground == Ground.LEVEL) & (self.left == 0) & lowest & (self.loss < runs.losses[0])
        return np.asarray((arrived & (self.ground == Ground.MINIMUM)) | (on_floor & (not self.f.smooth)))

    @cached_property
    def lucky(self) -> Mask:
        """A rate of exactly 1/curvature lands on a parabola's minimum from anywhere; that is not luck."""
        landed = norm(self.runs.at(self.runs.points, 1) - self.bottom) < 1e-9 * self.way
        fitted = np.abs(self.runs.base_rates * curvatures(self.f, self.bottom, self.scale)[:, -1] - 1) < 1e-3
        return np.asarray(landed & ~fitted)

    @cached_property
    def flat_spot(self) -> Array:
        """A point of zero slope that is nearer than the bottom, and is not the bottom; else NaN."""
        spots = np.full_like(self.end, np.nan)
        asked = ~self.converged & ~self.swinging & (not isinstance(self.f, Fit))
        spots[asked] = flat_spot_near(self.f, self.end[asked], self.scale[asked])
        gap = norm(spots - self.end)
        apart = (self.ground == Ground.ABYSS) | ((gap < self.left) & (norm(spots - self.bottom) > gap + self.rounding))
        return np.where(apart[:, None], spots, np.nan)

    @cached_property
    def flat_ahead(self) -> Mask:
        towards = self.flat_spot - self.end
        return -dot(self.g, towards) > 0.99 * norm(self.g) * norm(towards)

    @cached_property
    def at_flat_spot(self) -> Mask:
        gap, stride = norm(self.flat_spot - self.end), _strides(self.runs, self.n)
        creeping_up = self.flat_ahead & (gap <= 0.1 * self.travelled) & (self.memoryless | (stride < 0.1 * gap))
        resting = np.maximum(gap, stride * (not self.memoryless)) <= 1e-3 * self.travelled + self.rounding
        return np.asarray(creeping_up | resting)

    @cached_property
    def stuck(self) -> Mask:
        slope, stride = norm(self.g), _strides(self.runs, self.n) * (not self.memoryless)
        # On a plateau the slope is next to nothing beside the mean slope on the way down.
        drop = self.loss - self.floor
        plateau = (slope * self.left < 1e-3 * drop) & (drop > ROUNDING * np.abs(self.loss))
        plateau &= np.isin(self.ground, [Ground.MINIMUM, Ground.LEVEL]) & (stride <= 1e-3 * self.left)
        return np.asarray(self.at_flat_spot | plateau | ((slope == 0) & (self.ground != Ground.MINIMUM)))

    @cached_property
    def bends(self) -> Array:
        """The curvatures of the flat spot where a run rests; zeros where it is flat rather than bent."""
        bends = np.zeros_like(self.end)
        spots, scale = self.flat_spot[self.at_flat_spot], self.scale[self.at_flat_spot]
        at_end = curvatures(self.f, self.end[self.at_flat_spot], scale)
        at_spot = curvatures(self.f, spots, scale)
        bends[self.at_flat_spot] = np.where(np.abs(at_spot) > 0.1 * np.abs(at_end), at_spot, 0)
        return bends

    def arrivals(self) -> list[int | None]:
        steps = np.arange(len(self.runs.points))[:, None]
        away = (norm(self.runs.points - self.bottom) > NEAR * self.way + self.rounding) & (steps <= self.n)
        first = np.minimum((away * (steps + 1)).max(axis=0), self.n)
        return [int(step) if converged else None for step, converged in zip(first, self.converged, strict=True)]


def _bottoms(f: Objective, points: Array, scales: Array) -> Bottoms:
    if not isinstance(f, Fit):
        return settle(f, points, scales)
    if f.minimum is None:
        return Bottoms(points, np.full(len(points), Ground.LEVEL))
    return Bottoms(np.broadcast_to(f.minimum, points.shape), np.full(len(points), Ground.MINIMUM))
