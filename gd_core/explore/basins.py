"""Many starts on one landscape: which minima they find, and how likely the best one is."""

from dataclasses import dataclass

import numpy as np

from gd_core.explore.survey import Window, distinct, extent, grid
from gd_core.objective import Array, Indices, Objective, dot, norm
from gd_core.outcomes import Verdict
from gd_core.runs import Plan, end_points, record
from gd_core.terrain import curvatures
from gd_core.verdict import judge
from gd_core.verdict.arrival import Approach


@dataclass(frozen=True, eq=False)
class Census:
    minima: Array  # those that were reached, lowest first
    losses: Array
    places: Indices  # 1 for the lowest. Equal minima share a place, as in 1, 1, 3
    ranks: Indices  # for each run, the row of its minimum; -1 if it reached none

    @property
    def ties(self) -> int:
        """How many minima share the lowest loss."""
        return int((self.places == 1).sum())


def census(verdicts: list[Verdict], window: Window, relief: float = 0) -> Census:
    arrived = [i for i, verdict in enumerate(verdicts) if verdict.arrival is not None]
    arrived.sort(key=lambda i: verdicts[i].floor or 0)
    ranks = np.full(len(verdicts), -1)
    ends = np.array([verdicts[i].minimum for i in arrived]).reshape(-1, len(window))
    found, ranks[arrived] = distinct(ends, 1e-5 * extent(window))
    floors = {ranks[i]: verdicts[i].floor for i in reversed(arrived)}
    losses = np.array([floors[rank] for rank in range(len(found))], dtype=float)
    return Census(found, losses, places(losses, relief), ranks)


def places(losses: Array, relief: float) -> Indices:
    """1 + the number of lower losses, on a landscape whose heights differ by `relief`."""
    return 1 + np.searchsorted(np.sort(losses), losses - 1e-9 * relief - 1e-14 * np.abs(losses))


def count_lowest(losses: Array, relief: float) -> int:
    return int((places(losses, relief) == 1).sum())


def spread(window: Window, count: int, seed: int | None = None) -> Array:
    """Starts over the window: even, or at random if there is a seed."""
    low, high = np.array(window).T
    if seed is not None:
        return np.asarray(low + (high - low) * np.random.RandomState(seed).random_sample((count, len(window))))
    if len(window) == 1:
        return grid(window, count)
    # A golden-ratio lattice is even for any count, where a square grid needs a square number.
    k = np.arange(count)[:, None] + 0.5
    turns = [(5**0.5 - 1) / 2, *np.exp(1 / np.arange(1, len(window) - 1))]  # any unrelated irrationals do for the rest
    return np.asarray(low + (high - low) * np.c_[k / count, k * turns % 1])


@np.errstate(all="ignore")
def basin_map(f: Objective, starts: Array, rates: Array, steps: int, minima: Array) -> Indices:
    """For each rate and start, the row of `minima` at which plain descent really ends; -1 for none.

    No paths are kept, so the evidence is where each run is halfway, at its end, and one step later.
    """
    if not len(minima):
        return np.full((len(rates), len(starts)), -1)
    every_start, α = np.tile(starts, (len(rates), 1)), np.repeat(rates, len(starts))
    middles = end_points(f, every_start, α, steps // 2)
    lost = np.isnan(middles[:, 0])
    ends = end_points(f, np.where(lost[:, None], every_start, middles), α, steps - steps // 2)
    rows = nearest(ends, minima)
    bottoms, floors, bends = minima[rows], f.value(minima)[rows], curvatures(f, minima)[rows]
    fall, excess_halfway, excess = (np.abs(f.value(points) - floors) for points in (every_start, middles, ends))
    way, halfway, left = (norm(points - bottoms) for points in (every_start, middles, ends))
    # Where the minima form a line, any point of it will do, and only height can tell how far off that is.
    if (in_line := bends[:, 0] < 1e-7 * bends[:, -1]).any():
        halfway = np.where(in_line, way * np.sqrt(excess_halfway / fall), halfway)
        left = np.where(in_line, np.fmin(left, way * np.sqrt(excess / fall)), left)
    hop = α[:, None] * f.gradient(ends)
    hopping = dot(hop, f.gradient(ends - hop)) < 0
    off = np.maximum(left, norm(hop) - left)
    approach = Approach(way, halfway, left, off, fall, excess, hopping, stable=α * bends[:, -1] < 2)
    return np.where(approach.arrived & ~lost, rows, -1).reshape(len(rates), len(starts))


def judged_basin_map(f: Objective, starts: Array, rates: Array, plan: Plan, minima: Array) -> Indices:
    """The same for any method, from the verdict on each run. That takes far longer."""
    rows = np.full((len(rates), len(starts)), -1)
    together = max(1, 500_000 // (len(starts) * max(plan.steps, 1)))  # rates whose paths are in memory at once
    for first in range(0, len(rates) if len(minima) else 0, together):
        some = rates[first : first + together]
        verdicts = judge(record(f, np.tile(starts, (len(some), 1)), np.repeat(some, len(starts)), plan))
        arrived = np.flatnonzero([verdict.arrival is not None for verdict in verdicts])
        bottoms = np.reshape(np.array([verdicts[i].minimum for i in arrived]), (-1, starts.shape[1]))
        rows.flat[first * len(starts) + arrived] = nearest(bottoms, minima)
    return rows


def nearest(points: Array, minima: Array) -> Indices:
    """For each point, the row of the nearest minimum. Of |p - m|² = |p|² - 2p·m + |m|², only two terms depend on m."""
    size = norm(minima - minima[0]).max() or 1  # in these units the squares keep their digits
    p, m = (points - minima[0]) / size, (minima - minima[0]) / size
    blocks = np.array_split(p, 1 + len(p) * len(m) // 50_000)  # each block's distances fit the processor's cache
    return np.concatenate([(dot(m, m) - block @ (2 * m.T)).argmin(axis=1) for block in blocks])


def chance_of_best(share: Array, starts: Array) -> Array:
    """The chance that at least one of so many random starts falls in a basin that covers `share` of the window."""
    return np.asarray(1 - (1 - share) ** starts)
