"""Many starts on one landscape: which minima they find, and how likely the best one is."""

from dataclasses import dataclass

import numpy as np

from gd_core.explore.survey import Window, distinct, extent, grid
from gd_core.objective import Array, Indices, Objective, dot, norm
from gd_core.outcomes import Outcome, Verdict
from gd_core.runs import end_points
from gd_core.terrain import curvatures
from gd_core.verdict.ending import EXACT, near_enough


@dataclass(frozen=True, eq=False)
class Census:
    minima: Array  # those that were reached, lowest first
    losses: Array
    ties: int  # how many of them share the lowest loss
    ranks: Indices  # for each run, the row of its minimum; -1 if it reached none


def census(verdicts: list[Verdict], window: Window, relief: float = 0) -> Census:
    arrived = [i for i, verdict in enumerate(verdicts) if verdict.outcome is Outcome.CONVERGED]
    arrived.sort(key=lambda i: verdicts[i].floor or 0)
    ranks = np.full(len(verdicts), -1)
    ends = np.array([verdicts[i].minimum for i in arrived]).reshape(-1, len(window))
    found, ranks[arrived] = distinct(ends, 1e-5 * extent(window))
    floors = {ranks[i]: verdicts[i].floor for i in reversed(arrived)}
    losses = np.array([floors[rank] for rank in range(len(found))], dtype=float)
    return Census(found, losses, count_lowest(losses, relief), ranks)


def count_lowest(losses: Array, relief: float) -> int:
    """How many losses tie for lowest, on a landscape whose heights differ by `relief`."""
    return int((losses <= losses.min(initial=np.inf) + 1e-9 * relief + 1e-14 * np.abs(losses)).sum())


def spread(window: Window, count: int, seed: int | None = None) -> Array:
    """Starts over the window: even, or at random if there is a seed."""
    low, high = np.array(window).T
    if seed is not None:
        return np.asarray(low + (high - low) * np.random.RandomState(seed).random_sample((count, len(window))))
    if len(window) == 1:
        return grid(window, count)
    # A golden-ratio lattice is even for any count, where a square grid needs a square number.
    k = np.arange(count) + 0.5
    return np.asarray(low + (high - low) * np.c_[k / count, k * (5**0.5 - 1) / 2 % 1])


@np.errstate(all="ignore")
def basin_map(f: Objective, starts: Array, rates: Array, steps: int, minima: Array) -> Indices:
    """For each rate and start, the row of `minima` at which plain descent really ends; -1 for none.

    Only end points are kept, so in place of a full verdict, a run must be near enough and still closing in.
    """
    every_start, α = np.tile(starts, (len(rates), 1)), np.repeat(rates, len(starts))[:, None]
    ends = end_points(f, every_start, α[:, 0], steps)
    if not len(minima):
        return np.full((len(rates), len(starts)), -1)
    rows = nearest(ends, minima)
    bottoms, floors, bends = minima[rows], f.value(minima)[rows], curvatures(f, minima)[rows]
    excess, fall = f.value(ends) - floors, np.abs(f.value(every_start) - floors)
    way, left = norm(every_start - bottoms), norm(ends - bottoms)
    # Where the minima form a line, any point of it will do, and only height can tell how far off that is.
    left = np.where(bends[:, 0] < 1e-7 * bends[:, -1], np.fmin(left, way * np.sqrt(np.abs(excess) / fall)), left)
    hop = α * f.gradient(ends)
    left = np.maximum(left, norm(hop) - left)  # at a kink it may be passing through
    closing = norm(α * f.gradient(ends - hop)) < norm(hop) * (1 - 1e-9)
    arrived = (near_enough(left, way, excess, fall) & closing & (α[:, 0] * bends[:, -1] < 2)) | (left <= EXACT * way)
    return np.where(arrived, rows, -1).reshape(len(rates), len(starts))


def nearest(points: Array, minima: Array) -> Indices:
    """For each point, the row of the nearest minimum. Of |p - m|² = |p|² - 2p·m + |m|², only two terms depend on m."""
    size = norm(minima - minima[0]).max() or 1  # in these units the squares keep their digits
    p, m = (points - minima[0]) / size, (minima - minima[0]) / size
    blocks = np.array_split(p, 1 + len(p) * len(m) // 50_000)  # each block's distances fit the processor's cache
    return np.concatenate([(dot(m, m) - block @ (2 * m.T)).argmin(axis=1) for block in blocks])


def chance_of_best(share: Array, starts: Array) -> Array:
    """The chance that at least one of so many random starts falls in a basin that covers `share` of the window."""
    return np.asarray(1 - (1 - share) ** starts)
