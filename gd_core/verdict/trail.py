"""Evidence from the record alone: how the late steps of each run compare with those at its halfway mark."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core.objective import Array, Indices, Mask, dot, norm
from gd_core.runs import Runs
from gd_core.terrain.lines import ROUNDING

STRETCH = 32  # the most steps looked at in a row; enough for a few swings
SHRUNK = 0.97  # swings that keep more of their size than this over half a run are not dying down
UNCHECKED = 0.1  # the share of its whole climb that a diverging loss adds in the second half
WILD = 30  # steps that grow by this factor in the second half are diverging, however irregularly
BLOWN = 1000  # a run is blown up when it ends this many first steps away, and higher
OUTGROWN = 10  # no adaptive method's steps grow by this factor, for the same rate
NOISE_BAND = 2  # standard deviations by which a noisy loss must fall to count as falling


@dataclass(frozen=True)
class Stretch:
    """Steps in a row, the latest first. Time is the first axis; a short stretch is padded by standing still."""

    points: Array
    losses: Array
    counts: Indices  # the steps that are not padding

    @cached_property
    def strides(self) -> Array:
        return norm(self.points[:-1] - self.points[1:])

    @cached_property
    def real(self) -> Mask:
        return np.arange(len(self.points) - 1)[:, None] < self.counts

    @cached_property
    def peak(self) -> Array:
        return np.asarray(self.losses[:-1].max(axis=0, where=self.real, initial=-np.inf))

    def spread(self, centres: Array) -> Array:
        """The furthest from a centre that any of these steps led."""
        return np.asarray((norm(self.points[:-1] - centres) * self.real).max(axis=0))


class Trail:
    """Some runs of a batch, read in place."""

    def __init__(self, runs: Runs, which: Indices) -> None:
        self.runs, self.which, self.n = runs, which, runs.lengths[which]
        # The next step can be told from the point and the rate, with no momentum and no noise.
        self.memoryless = runs.plan.method.stateless and not runs.f.noisy
        quarter = np.minimum(np.maximum((self.n + 3) // 4, 1), STRETCH)
        self.late, self.middle = self.stretch(self.n, quarter), self.stretch(self.n // 2, quarter)
        self.start, self.first_loss = runs.points[0, which], runs.losses[0, which]
        self.end, self.loss, self.stride = self.late.points[0], self.late.losses[0], self.late.strides[0]
        self.rate = runs.rate(runs.lengths)[which]
        self.short = runs.short[which]
        self.rounding = ROUNDING * norm(self.end)

    def at(self, record: Array, steps: Indices) -> Array:
        return self.runs.at(record, steps, self.which)

    def stretch(self, last: Indices, counts: Indices) -> Stretch:
        steps = last - np.minimum(np.arange(counts.max() + 1)[:, None], counts)
        return Stretch(self.at(self.runs.points, steps), self.at(self.runs.losses, steps), counts)

    @cached_property
    def last_few(self) -> Stretch:
        return self.stretch(self.n, np.full_like(self.n, 9))

    @cached_property
    def second_half(self) -> Array:
        """The loss at evenly spaced steps."""
        return self.at(self.runs.losses, self.n - self.n * np.arange(48, -1, -1)[:, None] // 96)

    @cached_property
    def ends_higher(self) -> Mask:
        return np.asarray(self.loss - self.first_loss > ROUNDING * np.abs(self.loss))

    @cached_property
    def ends_lowest(self) -> Mask:
        return np.asarray((self.loss < self.first_loss) & (self.loss <= self.second_half.min(axis=0)))

    @cached_property
    def growing(self) -> Mask:
        """The steps lengthen and the loss climbs, with no sign of a ceiling."""
        losses, strides = self.last_few.losses, self.last_few.strides
        # Compared with two steps before, because the two walls of a valley differ.
        rising = (losses[:-2] > losses[2:]) | (2 * np.arange(8)[:, None] >= self.n)
        widening = (self.n > 0) & (strides[0] > (1 + 1e-9) * strides[2])
        peak, earlier_peak = self.late.peak, self.middle.peak
        unchecked = (peak - earlier_peak > UNCHECKED * (peak - self.first_loss)) & (peak > earlier_peak)
        leapt = strides[:3].max(axis=0) > WILD * self.middle.strides.max(axis=0)
        wild = leapt & (self.n >= 8) & (peak > self.first_loss) & (losses[:-1] > losses[1:]).any(axis=0)
        return np.asarray(((rising.all(axis=0) & widening & unchecked) | wild) & ~self.short & ~self.unmoved)

    @cached_property
    def first_stride(self) -> Array:
        return norm(self.at(self.runs.points, np.minimum(self.n, 1)) - self.start)

    @cached_property
    def size(self) -> Array:
        """The size of the numbers that the start is made of. A start of 0 is taken to be among numbers like 1."""
        return np.where(self.start.any(axis=1), norm(self.start), 1)

    @cached_property
    def unmoved(self) -> Mask:
        """Its first step was rounding error, and nothing that could be seen has come of it."""
        return np.asarray(
            (self.first_stride <= ROUNDING * self.size) & (norm(self.end - self.start) <= 1e-9 * self.size)
        )

    @cached_property
    def outgrown(self) -> Mask:
        """For their rate, the late steps are far longer than the first."""
        n = self.runs.lengths
        lengths = norm(self.runs.direction(np.array([np.ones_like(n), n - 1, n])))[:, self.which]
        return np.asarray(lengths[1:].max(axis=0) > OUTGROWN * lengths[0])

    @cached_property
    def blown_up(self) -> Mask:
        return np.asarray(self.ends_higher & (norm(self.end - self.start) > BLOWN * self.first_stride))

    @cached_property
    def compounding(self) -> Mask:
        """Every step is longer than the last by the same factor, as on a parabola."""
        late, middle = (each.strides[0] / each.strides[1:2].sum(axis=0) - 1 for each in (self.late, self.middle))
        return np.asarray((np.abs(late - middle) < 1e-4 * late) & (self.n >= 8))

    @cached_property
    def doubling_back(self) -> Mask:
        """The late steps walk much further than they get."""
        late = self.late if self.n.min() > 4 else self.stretch(self.n, np.maximum(self.late.counts, 2))
        walked = late.strides.sum(axis=0)
        return np.asarray(walked > 2 * norm(late.points[0] - late.points[-1]) + late.counts * self.rounding)

    @cached_property
    def turned(self) -> Mask:
        """The last step went back on the one before."""
        end, before, earlier = self.last_few.points[:3]
        return np.asarray(dot(end - before, before - earlier) < 0)

    @cached_property
    def climb(self) -> Array:
        """The most that the loss went back up in the second half."""
        rises = self.second_half - np.minimum.accumulate(self.second_half)
        return np.asarray(rises.max(axis=0) - ROUNDING * np.abs(self.loss))

    @cached_property
    def dying_down(self) -> Mask:
        """The swings are smaller than they were. Without momentum, each must be smaller than the last on its side."""
        strides = self.late.strides
        steadily = ((strides[:-2] <= strides[2:]) | ~self.late.real[2:]).all(axis=0) | (not self.memoryless)
        return np.asarray(steadily & (strides.max(axis=0) < SHRUNK * self.middle.strides.max(axis=0)))

    @cached_property
    def on_noise_floor(self) -> Mask:
        """The loss no longer falls by more than it wobbles."""
        earlier, later = np.array_split(self.second_half, 2)
        return np.asarray(earlier.mean(axis=0) - later.mean(axis=0) < NOISE_BAND * later.std(axis=0))
