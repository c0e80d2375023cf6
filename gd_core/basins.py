"""Many starts on one landscape: which minima they find, and how likely the best one is."""

from dataclasses import dataclass

import numpy as np

from gd_core.objective import Array, Indices, Objective, norm
from gd_core.runs import end_points
from gd_core.survey import Window, distinct, extent, grid
from gd_core.terrain import curvatures
from gd_core.verdict import NEAR, Outcome, Verdict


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
    found, ranks[arrived] = distinct(ends, 1e-3 * extent(window))
    floors = {ranks[i]: verdicts[i].floor for i in arrived}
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


def basin_map(f: Objective, starts: Array, rates: Array, steps: int, minima: Array) -> Indices:
    """For each rate and start, the row of `minima` at which plain descent really ends; -1 for none."""
    every_start, every_rate = np.tile(starts, (len(rates), 1)), np.repeat(rates, len(starts))
    ends, labels = end_points(f, every_start, every_rate, steps), np.full(len(every_rate), -1)
    with np.errstate(all="ignore"):
        for row, (minimum, bend) in enumerate(zip(minima, curvatures(f, minima)[:, -1], strict=True)):
            # As in a verdict: nearly all the way there, and not about to be thrown out again.
            share = np.where(every_rate * bend < 2, NEAR, 1e-6)
            labels[norm(ends - minimum) <= share * norm(every_start - minimum) + 1e-12 * norm(minimum)] = row
    return labels.reshape(len(rates), len(starts))


def chance_of_best(share: Array, starts: Array) -> Array:
    """The chance that at least one of so many random starts falls in a basin that covers `share` of the window."""
    return np.asarray(1 - (1 - share) ** starts)
