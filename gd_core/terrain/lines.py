"""Follow straight lines downhill, many at once, each until its ground stops falling."""

from typing import NamedTuple

import numpy as np

from gd_core.objective import Array, Indices, Mask, Objective

ROUNDING = 64 * float(np.finfo(float).eps)  # the share of a computed number that may be rounding error
# Each pass feels the ground at 17 places: first around a guess, then further out or between two of the last places.
AROUND = np.r_[0, 2.0 ** np.arange(-6, 10)][:, None]
FURTHER = 2.0 ** np.arange(17)[:, None]
BETWEEN = np.linspace(0, 1, 17)[:, None]
PASSES = 20  # enough to go out to the horizon and then close in to the last digit
UNABATED = 0.7  # the fall has no end if each decade adds this share of what the last one did: log x, but not 1/√x
LEVELLED = 1e-6  # the share of the whole fall within which ground counts as level


class Lines(NamedTuple):
    origins: Array  # (lines, variables)
    headings: Array  # unit vectors that lead down
    guesses: Array  # a likely distance to each bottom
    resolutions: Array  # distances that are too short to matter
    horizons: Array  # distances that count as for ever
    noise: Array  # rises that may be rounding error

    def at(self, distances: Array, which: Indices | Mask | slice = slice(None)) -> Array:
        """The points at rows of distances, laid out so that each variable is one block of memory."""
        return (self.origins[which].T[:, None] + distances * self.headings[which].T[:, None]).transpose(1, 2, 0)


class Stops(NamedTuple):
    distances: Array
    rounded: Mask  # the bottom is shaped like a parabola
    endless: Mask  # there is no bottom; the distance is where most of the fall is over
    floorless: Mask  # nor does the fall ever level off


def slide(f: Objective, lines: Lines, tolerance: float) -> Stops:
    """Close in on the first bottom of each line, until the curvature around it is even to within `tolerance`."""
    count = len(lines.origins)
    distances, (rounded, endless) = np.zeros(count), np.zeros((2, count), dtype=bool)
    live = np.flatnonzero(lines.guesses > lines.resolutions)
    t = AROUND * lines.guesses[live]
    for _ in range(PASSES):
        if not len(live):
            break
        probes, each = lines.at(t, live), np.arange(len(live))
        heights, slopes = f.J(probes), np.einsum("ijk,jk->ij", f.dJ(probes), lines.headings[live])
        # A smooth loss is never truly flat: its slope has only underflowed. Heights catch a jump over a pole.
        falling = (slopes[1:] <= 0) if f.smooth else (slopes[1:] < 0)
        falling &= heights[1:] - heights[:-1] <= lines.noise[live] + ROUNDING * np.abs(heights[0])
        last = falling.argmin(axis=0)
        stopped = ~falling[last, each]
        near, far, down, up = t[last, each], t[last + 1, each], slopes[last, each], slopes[last + 1, each]
        bends = (slopes[1:] - slopes[:-1]) / (t[1:] - t[:-1])
        bend, next_bend = bends[last, each], bends[np.where(last < 15, last + 1, 14), each]
        even = stopped & (up >= 0) & (np.abs(next_bend - bend) < tolerance * bend)
        gone = np.where(stopped, heights[last + 1, each] == -np.inf, t[-1] > lines.horizons[live])
        distances[live] = np.where(even, near - down / bend, np.where(stopped, np.where(up == 0, far, near), t[-1]))
        rounded[live], endless[live] = even, gone
        going = ~(even | gone | (stopped & (far - near <= lines.resolutions[live])))
        t = np.where(stopped, near + (far - near) * BETWEEN, t[-1] * FURTHER)[:, going]
        live = live[going]

    # Far along a level stretch, rounding makes false bottoms.
    if (doubtful := ~rounded & (distances > 4 * lines.guesses)).any():
        top, before, bottom, after = f.J(lines.at(distances * np.array([[0], [0.5], [1], [2]])))
        wobble = np.maximum(np.abs(before - bottom), np.abs(after - bottom)) + lines.noise + ROUNDING * np.abs(top)
        endless |= doubtful & (wobble < LEVELLED * (top - bottom))
    floorless = np.zeros(count, dtype=bool)
    if endless.any():
        distances[endless], floorless[endless] = _far_view(f, lines, distances, endless)
    return Stops(distances, rounded, endless, floorless)


def _far_view(f: Objective, lines: Lines, distances: Array, which: Mask) -> tuple[Array, Mask]:
    """Where nine tenths of an endless fall is over, and whether its last decades are unabated."""
    t = distances[which] * np.r_[0, 10 ** np.arange(-20, 0.1, 0.5)][:, None]
    heights = f.J(lines.at(t, which))
    fall, last, previous = heights[0] - heights[-1], heights[-3] - heights[-1], heights[-5] - heights[-3]
    floorless = (heights[-1] == -np.inf) | ((last > UNABATED * previous) & (last > 100 * LEVELLED * fall))
    return t[(heights[0] - heights >= 0.9 * fall).argmax(axis=0), np.arange(t.shape[1])], floorless
