"""Evidence from the landscape: where each run ends, held against the ground that lies below that point."""

from functools import cached_property

import numpy as np

from gd_core.objective import Array, Indices, Mask, dot, norm
from gd_core.runs import Runs
from gd_core.terrain import Ground, settle
from gd_core.terrain.curvature import along, bowl_curvatures, curvatures, flat_spot_near, principal
from gd_core.terrain.lines import ROUNDING
from gd_core.terrain.scaling import badly_scaled
from gd_core.verdict.arrival import BESIDE, CLOSE, EXACT, LOW, NEAR, Approach
from gd_core.verdict.trail import SHRUNK, Trail

FADED = 0.03  # the slope has faded when it is this share of the run's mean slope
PLATEAU = 1e-3  # on a plateau, the slope is this share of the mean slope further down
WOBBLES = 10  # a loss that is more wobbles than this above the minimum is not held there by noise


class Ending(Trail):
    def __init__(self, runs: Runs, which: Indices) -> None:
        super().__init__(runs, which)
        f = self.f = runs.f
        self.plan, self.g = runs.plan, f.dJ(self.end)
        self.slope, self.travelled = norm(self.g), norm(self.end - self.start)
        reach = np.maximum(self.travelled, self.stride)
        self.scale = np.where(reach > EXACT * norm(self.end) + ROUNDING, reach, 1)
        if not f.convex:
            self.bottom, self.ground = settle(f, self.end, self.scale)
        elif (nearest := f.nearest_minimum(self.end)) is None:
            self.bottom, self.ground = self.end, np.full(len(which), Ground.LEVEL)
        else:
            self.bottom, self.ground = np.broadcast_to(nearest, self.end.shape), np.full(len(which), Ground.MINIMUM)
        bottoms = self.bottom[:1] if f.convex else self.bottom  # all minima of a convex loss are alike
        self.floor = f.J(bottoms) + np.zeros(len(which))
        self.above_minimum = self.ground == Ground.MINIMUM
        self.way, self.left = norm(self.start - self.bottom), norm(self.end - self.bottom)
        self.bowl = bowl_curvatures(f, bottoms, self.scale[: len(bottoms)])

    @cached_property
    def next_stride(self) -> Array:
        """How far the next step would go. With momentum, noise or a line search, it is taken to be like the last."""
        if not self.memoryless or self.plan.schedule.searches:
            return np.asarray(self.stride)
        return np.asarray(self.rate * norm(self._direction(self.end)))

    def _direction(self, points: Array) -> Array:
        """What a method without memory does at these points."""
        method = self.plan.method
        return np.asarray(method.update(self.f.dJ(points), method.init(points), points, self.f)[0])

    # Is the rate too large?

    @cached_property
    def limit(self) -> Array:
        """The largest rate at which each bottom holds this method; infinite if theory knows of none."""
        method, searches = self.plan.method, self.plan.schedule.searches
        limits = [method.limit(bend) if bend > 0 and not searches else None for bend in self.bowl[0][:, -1].tolist()]
        return np.broadcast_to([limit or np.inf for limit in limits], len(self.end))

    @cached_property
    def unstable(self) -> Mask:
        """The rate is past the limit, here and at the bottom, and there is a swing for it to magnify."""
        past = self.above_minimum & self.bowl[2][:, -1] & (self.rate > (1 + EXACT) * self.limit) & self.plan.steady
        if past.any():
            bends, axes = principal(self.f.hessian(self.end[past], self.scale[past]))
            across = np.abs(dot(axes[:, -1], self.g[past]))
            as_sharp = bends[:, -1] * self.rate[past] > (self.bowl[0][:, -1] * self.limit)[past]
            past[past] = as_sharp & (across > 1e-9 * self.slope[past] + bends[:, -1] * self.rounding[past])
        return np.asarray(past)

    @cached_property
    def swinging(self) -> Mask:
        excess = np.where(self.above_minimum, np.maximum(self.loss - self.floor, 0), 0)
        if self.f.noisy:  # it always wobbles
            held = self.on_noise_floor & (excess < WOBBLES * self.second_half.std(axis=0))
            return np.asarray(held & ~self.badly_scaled)
        if self.plan.schedule.searches:  # it takes no step that raises the loss
            return np.zeros(len(self.end), dtype=bool)
        # A small zigzag across a long valley is not what holds a run back.
        matters = self.slope * self.late.strides.max(axis=0) >= LOW * excess
        went_past = dot(self.g, self.end - self.late.points[1]) > 0
        swings = (self.doubling_back & matters) | (went_past & (self.n == 1))
        if not self.memoryless:  # momentum swings too slowly to be seen in a few steps
            return np.asarray(swings | (self.climb > LOW * excess))
        will_overshoot = self.above_minimum & (self.next_stride > (2 - CLOSE) * self.left + self.rounding)
        comes_back = went_past & matters & (self.next_stride > SHRUNK * self.stride) & (self.left < self.next_stride)
        return np.asarray(swings | will_overshoot | comes_back)

    @cached_property
    def badly_scaled(self) -> Mask:
        return np.asarray(self.above_minimum & (self.plan.plain and badly_scaled(self.f, self.plan.steps)))

    # At a minimum?

    @cached_property
    def in_bowl(self) -> Mask:
        """It is where its bottom's parabola holds. Seen from a distant start, much is near that is not yet there."""
        bends, axes, parabolic = self.bowl
        parabolic = parabolic & (bends > EXACT * bends[:, -1:]) & self.f.smooth
        # On a parabola, slope ÷ curvature is the distance to the bottom.
        by_slope, in_truth = along(axes, self.g) / bends, along(axes, self.end - self.bottom)
        holds = np.abs(by_slope - in_truth) <= 0.5 * np.maximum(np.abs(by_slope), self.left[:, None])
        return np.asarray((holds | ~parabolic).all(axis=1))

    @cached_property
    def arrived(self) -> Mask:
        if self.memoryless:
            off = np.maximum(self.left, self.next_stride - self.left)
            # Exactly on a kink there is no slope, so only rounding would send it on.
            off = np.where((self.left <= ROUNDING * self.way) & ~self.turned, self.left, off)
        else:  # passing through is not arriving
            lately = self.stretch(self.n, np.minimum(self.n // 10 + 1, self.late.counts))
            off = np.maximum(lately.spread(self.bottom), self.stride)
        approach = Approach(
            way=self.way,
            halfway=self.middle.spread(self.bottom),
            lately=self.late.spread(self.bottom),
            off=off - self.rounding,
            fall=np.abs(self.first_loss - self.floor),
            excess=self.loss - self.floor - ROUNDING * np.abs(self.floor),
            hopping=self.swinging & self.memoryless,
            stable=self.rate < self.limit,
        )
        on_flat_floor = (self.slope == 0) & (self.loss == self.late.losses[1])
        never_left = self.unmoved & (self.way <= ROUNDING * self.size)
        there = (approach.arrived & self.in_bowl & ~self.unstable) | approach.exact | on_flat_floor | never_left
        return np.asarray(self.above_minimum & there)

    @cached_property
    def lucky(self) -> Mask:
        """A rate of exactly 1/curvature lands on a parabola's minimum from anywhere; that is not luck."""
        landed = norm(self.at(self.runs.points, np.minimum(self.n, 1)) - self.bottom) < 1e-8 * self.way
        landed &= self.f.smooth and self.plan.plain and not self.plan.schedule.searches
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
            offsets /= radius[:, None]  # in radii, squares are safe to sum, and twice as quick as `norm`
            away = (sum(offset**2 for offset in np.unstack(offsets, axis=-1)) > 1) & (steps <= n)
            arrivals = np.maximum(arrivals, (away * (steps + 1)).max(axis=0))
        return np.asarray(np.minimum(arrivals, n))

    # At some other place where the slope is 0?

    @cached_property
    def climbing(self) -> Mask:
        """Where the ground curves down, the method leads uphill, as Newton's does. At rest, its start is asked."""
        if self.plan.plain or not self.memoryless or self.f.convex:
            return np.zeros(len(self.end), dtype=bool)
        points = np.where(self.at_flat_spot[:, None], self.start, self.end)
        bends, axes = principal(self.f.hessian(points, self.scale))
        uphill = dot(axes[:, 0], self.f.dJ(points)) * dot(axes[:, 0], self._direction(points)) < 0
        return np.asarray((bends[:, 0] < 0) & uphill & (self.at_flat_spot | ~(self.arrived | self.doubling_back)))

    @cached_property
    def _room(self) -> Array:
        """How far there is still to go down."""
        return np.where(self.ground == Ground.ABYSS, np.inf, self.left)

    @cached_property
    def _flat_spot(self) -> tuple[Array, Array, Array]:
        """The way to a flat spot that comes before the bottom, else NaN; the curvatures there, and at the end."""
        towards, there, here = np.full((3, *self.end.shape), np.nan)
        on_parabola = self.in_bowl & self.bowl[2].all(axis=1) & self.f.smooth
        asked = ~self.above_minimum | ((self.left > EXACT * self.scale) & ~on_parabola)
        if asked.any() and not self.f.convex:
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
