"""Evidence from the landscape: where each run ends, held against the ground that lies below that point."""

from functools import cached_property

import numpy as np

from gd_core.fit import Fit
from gd_core.objective import Array, Indices, Mask, dot, norm
from gd_core.runs import Runs
from gd_core.terrain import Ground, agree, curvatures, flat_spot_near, settle
from gd_core.terrain.lines import ROUNDING
from gd_core.verdict.trail import Trail

# Shares of the way from the start.
NEAR = 0.02  # near enough for a run that is still closing in
BESIDE = 0.05  # the same on a flat bottom, where the last of the way gains nothing
CLOSE = 1e-3  # near enough for a run that has come to rest
EXACT = 1e-6  # near enough whatever the run does next

LOW, LOWEST = 1e-2, 1e-5  # shares of the whole fall in loss that may be left, when NEAR and when BESIDE
CLOSING = 0.9  # a run is closing in if its second half cut the distance to this share
FADED = 0.03  # the slope has faded when it is this share of the run's mean slope
PLATEAU = 1e-3  # on a plateau, the slope is this share of the mean slope further down


def near_enough(off: Array, way: Array, excess: Array, fall: Array) -> Mask:
    """Whether little is left, both of the way to a minimum and of the fall in loss."""
    return ((off <= NEAR * way) & (excess <= LOW * fall)) | ((off <= BESIDE * way) & (excess <= LOWEST * fall))


class Ending(Trail):
    def __init__(self, runs: Runs, which: Indices) -> None:
        super().__init__(runs, which)
        f = self.f = runs.f
        self.g = f.dJ(self.end)
        self.slope, self.travelled = norm(self.g), norm(self.end - self.start)
        reach = np.maximum(self.travelled, self.stride)
        self.scale = np.where(reach > EXACT * norm(self.end), reach, 1)
        if isinstance(f, Fit):  # convex, so all runs share one bottom
            self.ground = np.full(len(which), Ground.LEVEL if f.minimum is None else Ground.MINIMUM)
            bottoms = self.end if f.minimum is None else f.minimum[None]
        else:
            bottoms, self.ground = settle(f, self.end, self.scale)
        self._bottoms = bottoms
        self.bottom, self.floor = np.broadcast_to(bottoms, self.end.shape), f.J(bottoms) + np.zeros(len(which))
        self.above_minimum = self.ground == Ground.MINIMUM
        self.way, self.left = norm(self.start - self.bottom), norm(self.end - self.bottom)
        # How far the next step would go: known without momentum, and otherwise taken to be like the last.
        self.next_stride = self.rate * self.slope if self.memoryless else self.stride

    @cached_property
    def swinging(self) -> Mask:
        if self.f.noisy:  # it always wobbles
            return self.on_noise_floor
        # A small zigzag across a long valley is not what holds a run back.
        matters = np.where(self.above_minimum, LOW * np.maximum(self.loss - self.floor, 0), 0)
        zigzag = self.doubling_back & (self.slope * self.late.strides.max(axis=0) >= matters)
        turned_at_once = (self.n == 1) & (dot(self.g, self.end - self.start) > 0)
        if self.memoryless:
            overshoots = self.above_minimum & (self.next_stride > (2 - CLOSE) * self.left + self.rounding)
        else:  # momentum swings too slowly to be seen in a few steps
            overshoots = self.climb > matters
        return np.asarray(zigzag | turned_at_once | overshoots)

    # At a minimum?

    def _bowl(self) -> tuple[Array, Mask]:
        """The greatest curvature at each bottom, and whether the run is where that bottom's parabola holds."""
        scales = self.scale[: len(self._bottoms)] * np.array([[1], [10]])
        (fine, coarse), (axes, _) = np.linalg.eigh(self.f.hessian(np.array([self._bottoms] * 2), scales))
        parabolic = agree(fine, coarse) & (fine > EXACT * fine[:, -1:]) & self.f.smooth
        # On a parabola, slope ÷ curvature is the distance to the bottom.
        by_slope, in_truth = dot(axes.mT, self.g[:, None]) / fine, dot(axes.mT, (self.end - self.bottom)[:, None])
        holds = np.abs(by_slope - in_truth) <= 0.5 * np.maximum(np.abs(by_slope), self.left[:, None])
        return fine[:, -1], np.asarray((holds | ~parabolic).all(axis=1))

    @cached_property
    def arrived(self) -> Mask:
        """Near a minimum, inside its bowl, and staying there."""
        curvature, in_bowl = self._bowl()  # seen from a distant start, much is near that is not yet in the bowl
        if self.memoryless:
            off = np.maximum(self.left, self.next_stride - self.left)
        else:  # passing through is not arriving
            lately = self.stretch(self.n, np.minimum(self.n // 10 + 1, self.late.counts))
            off = np.maximum(lately.spread(self.bottom), self.stride)
        off = off - self.rounding
        excess, fall = self.loss - self.floor - ROUNDING * np.abs(self.floor), np.abs(self.first_loss - self.floor)
        near = near_enough(off, self.way, excess, fall)
        closing = self.late.spread(self.bottom) <= CLOSING * self.middle.spread(self.bottom)
        hopping = self.swinging & self.memoryless
        staying = np.where(hopping, closing & (self.rate * curvature < 2), closing | (off <= CLOSE * self.way))
        on_flat_floor = (self.slope == 0) & (self.loss == self.late.losses[1])
        return np.asarray(self.above_minimum & ((near & staying & in_bowl) | (off <= EXACT * self.way) | on_flat_floor))

    @cached_property
    def lucky(self) -> Mask:
        """A rate of exactly 1/curvature lands on a parabola's minimum from anywhere; that is not luck."""
        landed = norm(self.at(self.runs.points, np.minimum(self.n, 1)) - self.bottom) < 1e-8 * self.way
        landed &= self.f.smooth
        if landed.any():
            bend = curvatures(self.f, self.start[landed], self.way[landed])[:, -1]
            landed[landed] = np.abs(self.runs.base_rates[self.which[landed]] * bend - 1) > CLOSE
        return np.asarray(landed)

    @cached_property
    def levelled_out(self) -> Mask:
        """It came so far down an endless slope that the gradient underflowed."""
        return np.asarray((self.ground == Ground.LEVEL) & (self.slope == 0) & self.f.smooth & self.ends_lowest)

    def arrivals(self, chosen: Mask) -> Indices:
        """The step from which each chosen run stays near its bottom."""
        n, radius = self.n[chosen], (NEAR * self.way + self.rounding)[chosen]
        which, bottom, arrivals = self.which[chosen], self.bottom[chosen], np.zeros_like(n)
        block = 1 + 30_000 // (1 + len(n))  # as many steps as fit the processor's cache
        for first in range(0, n.max(initial=0) + 1, block):
            offsets = self.runs.points[first : first + block].take(which, axis=1) - bottom
            steps = first + np.arange(len(offsets))[:, None]
            # In radii, squares are safe to sum, and twice as quick as `norm`.
            away = (sum((offset / radius) ** 2 for offset in np.unstack(offsets, axis=-1)) > 1) & (steps <= n)
            arrivals = np.maximum(arrivals, (away * (steps + 1)).max(axis=0))
        return np.asarray(np.minimum(arrivals, n))

    # At some other place where the slope is 0?

    @cached_property
    def _room(self) -> Array:
        """How far there is still to go down."""
        return np.where(self.ground == Ground.ABYSS, np.inf, self.left)

    @cached_property
    def _flat_spot(self) -> tuple[Array, Array, Array]:
        """The way to a flat spot that comes before the bottom, else NaN; the curvatures there, and at the end."""
        towards, there, here = np.full((3, *self.end.shape), np.nan)
        asked = ~self.above_minimum | (self.left > EXACT * self.scale)
        if asked.any() and not isinstance(self.f, Fit):
            towards[asked] = flat_spot_near(self.f, self.end[asked], self.scale[asked]) - self.end[asked]
        spots = self.end + towards
        found = (norm(towards) < self._room) & (norm(spots - self.bottom) > 0.2 * self.left + self.rounding)
        if found.any():  # but not another point of the same valley floor
            found &= (self.f.J(spots) - self.floor > LOW * (self.loss - self.floor)) | (self._room == np.inf)
            places = np.array([spots, self.end])[:, found]
            there[found], here[found] = curvatures(self.f, places, self.scale[found])
        return np.where(found[:, None], towards, np.nan), there, here

    @cached_property
    def bends(self) -> Array:
        """The flat spot's curvatures, smallest first; 0 for one that dies away on the approach."""
        _, there, here = self._flat_spot
        return np.where(np.abs(there) > 0.1 * np.abs(here), there, 0)

    @cached_property
    def flat_ahead(self) -> Mask:
        """The slope leads to the flat spot. A saddle is reached only head-on."""
        towards, _, here = self._flat_spot
        cosine = -dot(self.g / self.slope[:, None], towards) / norm(towards)
        attracts = (here[:, 0] >= 0) & (self.bends[:, 0] >= 0)
        return np.asarray(cosine > np.where(attracts, 0, 1 - EXACT))

    @cached_property
    def at_flat_spot(self) -> Mask:
        off = np.maximum(norm(self._flat_spot[0]), self.next_stride)
        faded = self.slope * self.travelled <= FADED * np.abs(self.first_loss - self.loss)
        creeping_up = self.flat_ahead & faded & (off <= np.minimum(BESIDE * self._room, 2 * BESIDE * self.travelled))
        steeper_below = self.slope * self.left <= FADED * (self.loss - self.floor)
        span = np.where(self._room < np.inf, steeper_below * self.left, faded * self.travelled)
        resting = off <= CLOSE * span + self.rounding
        return np.asarray(creeping_up | resting)

    @cached_property
    def on_plateau(self) -> Mask:
        drop = self.loss - self.floor
        gentle = (self.slope * self.left < PLATEAU * drop) & (drop > ROUNDING * np.abs(self.loss))
        stalled = gentle & (self.next_stride <= CLOSE * self.left) & (self._room < np.inf)
        return np.asarray(stalled | ((self.slope == 0) & ~self.above_minimum))
