"""What lies downhill of a point, found without gradient descent, so that descent can be judged against it.

Everything here goes by slopes and by ratios of lengths. Shifting, scaling or moving the loss changes nothing.
A `scale` is a rough length of interest, such as how far a run has come.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_core.objective import Array, Indices, Mask, Objective, dot, norm
from gd_core.terrain.curvature import condition_number, curvatures, flat_spot_near, principal, stability_limit
from gd_core.terrain.flow import follow
from gd_core.terrain.lines import ROUNDING, Lines, slide

__all__ = ["Bottoms", "Ground", "condition_number", "curvatures", "settle", "stability_limit"]

HORIZON = 1e13  # in scales; further out, rounding hides the shape of the ground
FINEST = 1e-13  # in scales; how closely a kink or a pole is pinned down
RINGS = np.array([1e-11, 1e-6, 1e-3])  # in scales; where the ground is felt around a bottom
RING_MARGINS = np.array([1e-13, 1e-11, 1e-10])  # of the distance from the origin; keeps the rings clear of rounding
CANCELLED = 1e-7  # a slope that is this share of the terms it is summed from counts as none
FAINTEST = 1e-19  # nor does one that is this share of the steepest on its ring


class Ground(IntEnum):
    """How the way down ends."""

    UNKNOWN = 0
    MINIMUM = 1
    LEVEL = 2  # it flattens out, and never turns up again
    EDGE = 3  # at the edge of the domain, or at a jump
    ABYSS = 4  # the loss falls without limit


class Bottoms(NamedTuple):
    points: Array
    grounds: Indices


@np.errstate(all="ignore")
def settle(f: Objective, origins: Array, scales: ArrayLike = 1.0) -> Bottoms:
    """Follow the ground down from each origin to the first bottom, and see what kind of place that is."""
    points, grounds = origins.copy(), np.zeros(len(origins), dtype=np.intp)
    scale = np.full(len(origins), scales, dtype=float)
    horizons = HORIZON * np.maximum(scale + norm(origins), 1)
    moving = np.flatnonzero(np.isfinite(f.J(origins) + norm(f.dJ(origins))))
    resting = moving[:0]
    rounds = min(max(int(20_000 / f.work), 6), 16) if f.smooth else 6  # fewer where each is costly
    # One slide goes far in one variable, so it must set out from the right valley. In more, later rounds go on.
    points[moving] = follow(f, points[moving], scale[moving], 2 * rounds if f.smooth and origins.shape[1] == 1 else 6)
    for turn in range(1, rounds + 1):
        if not len(moving):
            break
        was_level = grounds[moving] == Ground.LEVEL
        points[moving], grounds[moving], done = _descend(f, points[moving], scale[moving], horizons[moving])
        scale = np.maximum(scale, norm(points - origins))
        unknown = grounds[moving] == Ground.UNKNOWN
        done |= was_level & (grounds[moving] == Ground.LEVEL)
        if turn % 3 == 1 and len(winding := moving[unknown & ~done]) and f.smooth:
            points[winding] = _short_cut(f, points[winding], scale[winding])
        resting, moving = np.append(resting, moving[unknown & done]), moving[~done]
        if len(resting) and (not len(moving) or turn % 4 == 0 or turn == rounds):
            points[resting], grounds[resting] = _look_around(f, points[resting], scale[resting])
            resting, moving = resting[:0], np.append(moving, resting[grounds[resting] == Ground.UNKNOWN])
    return Bottoms(points, grounds)


def _axes(f: Objective, g: Array, hessians: Array) -> Array:
    """Unit vectors along the valley and across it: the Hessian's eigenvectors, or on a plane the gradient's."""
    if not f.smooth:  # over a kink the differences are lopsided, but all of them point across it
        hessians = hessians.mT @ (hessians / (np.abs(hessians).max(axis=(1, 2), keepdims=True) + 1e-300))
    uphill = np.nan_to_num(g / norm(g)[:, None])
    flat = ~hessians.any(axis=(1, 2), keepdims=True)
    return principal(np.where(flat, uphill[:, :, None] * uphill[:, None], hessians))[1]


def _slopes(g: Array, ways: Array, hessians: Array, points: Array) -> Array:
    """The slope along each way; 0 where it is no more than rounding error."""
    blur = CANCELLED * np.abs(g) + ROUNDING * (np.abs(hessians).sum(axis=-1) * norm(points)[:, None])[:, None]
    slopes: Array = np.einsum("...k,...k->...", g, ways)
    noise: Array = np.einsum("...k,...k->...", blur, np.abs(ways))
    return np.where(np.abs(slopes) < noise, 0, slopes)


def _descend(f: Objective, points: Array, scales: Array, horizons: Array) -> tuple[Array, Indices, Mask]:
    """Slide across the valley and along it. Gives the new points, any endless ground seen, and which are done."""
    (count, size), offsets = points.shape, norm(points)
    g, hessians = f.dJ(points), f.hessian(points, scales)
    axes = _axes(f, g, hessians)
    slopes, bends = _slopes(g[:, None], axes, hessians, points), dot(axes @ hessians, axes)
    headings = -np.sign(slopes)[..., None] * axes
    guesses = np.where(slopes == 0, 0, np.minimum(np.abs(slopes / bends), 8 * scales[:, None]))
    resolutions = FINEST * scales + ROUNDING / 16 * offsets
    noise = ROUNDING * offsets**2 * np.abs(bends).max(axis=1)  # terms this large cancel in an expanded square
    per_line = (each.repeat(size) for each in (resolutions, horizons, noise))
    lines = Lines(points.repeat(size, axis=0), headings.reshape(-1, size), guesses.ravel(), *per_line)
    # One slide must do in one variable. In more, the next round refines it.
    stops = slide(f, lines, tolerance=1e-4 if size == 1 else 0.2)
    distances = stops.distances.reshape(count, size)
    rounded, endless, floorless = (each.reshape(count, size) for each in stops[1:])
    grounds = np.where(floorless.any(axis=1), Ground.ABYSS, endless.any(axis=1) * Ground.LEVEL)
    if size == 1:
        return points + distances * headings[:, 0], grounds, np.ones(count, dtype=bool)

    # An endless line is believed only from the bottom of the others, which may lead into a basin after all.
    as_guessed = rounded & (np.abs(distances - guesses) < 0.5 * guesses)
    enough = np.where(endless.any(axis=1, keepdims=True), RINGS[2], np.where(as_guessed, RINGS[1], 0))
    done = np.asarray((endless | (distances <= enough * scales[:, None] + 10 * resolutions[:, None])).all(axis=1))
    moves = np.where(endless & ~done[:, None], 0, distances)[..., None] * headings
    options = points[:, None] + np.r_[np.ones((1, size)), np.eye(size)[::-1]] @ moves  # all the moves, or one alone
    heights = f.J(options)
    in_bowl = bends.min(axis=1) > 1e-7 * bends.max(axis=1)
    heights[:, 0] -= noise * in_bowl + ROUNDING * np.abs(heights[:, 0])  # in a tie, make them all
    # If going across is all it takes, sliding along too would only lead to another point of a level floor.
    heights[:, 1] -= np.where(done, 0, 0.1 * (f.J(points) - heights[:, 1]))
    return options[np.arange(count), np.fmin(heights, np.inf).argmin(axis=1)], grounds, done


def _look_around(f: Objective, points: Array, scales: Array) -> tuple[Array, Indices]:
    """Feel the slope on three rings. If some way still leads down, as from a saddle, move onto it."""
    rows, hessians = np.arange(len(points)), f.hessian(points, scales)
    ways = _axes(f, f.dJ(points), hessians)
    first, second = ways[:, :-1], ways[:, 1:]  # and two slanting ways between each axis and the next
    ways = np.concatenate([ways, 0.6 * first + 0.8 * second, 0.8 * first - 0.6 * second], axis=1)
    ways = np.concatenate([ways, -ways], axis=1)
    radii = RINGS[:, None] * scales + RING_MARGINS[:, None] * norm(points)
    rings = points[:, None] + radii[..., None, None] * ways
    rises = f.J(rings[1]) - f.J(points)[:, None]
    inner, near, far = _slopes(f.dJ(rings), ways, hessians, points)
    inner_peak, near_peak, far_peak = (np.fmax.reduce(each, axis=1) for each in (inner, np.abs(near), np.abs(far)))
    for slopes, peak in (near, near_peak), (far, far_peak):
        slopes[np.abs(slopes) < FAINTEST * peak[:, None]] = 0
    # Slope × radius is the fall per decade. Towards a pole it does not die away.
    pole = (inner_peak * radii[0] > 0.5 * near_peak * radii[1]) & (inner_peak > 100 * far_peak)
    jump = (near < 0) & (rises > 1e3 * near_peak[:, None] * radii[2, :, None])
    # A dip that fits inside the far ring is believed if heights bear the slope out; rounding error would not.
    dip = (rises < 0) & (rises > 2 * near * radii[1, :, None])
    checks = [
        (pole & (rises > 0).any(axis=1), Ground.ABYSS),
        (np.isnan(rises + near).any(axis=1) | (jump.any(axis=1) & (not f.smooth)), Ground.EDGE),
        ((near > 0).all(axis=1), Ground.MINIMUM),
        (((far < 0) | dip).any(axis=1), Ground.UNKNOWN),
        ((far > 0).all(axis=1), Ground.MINIMUM),
        (np.ones(len(points), dtype=bool), Ground.LEVEL),
    ]
    grounds = np.array([ground for _, ground in checks])[np.argmax([holds for holds, _ in checks], axis=0)]
    if len(flat := np.flatnonzero(grounds == Ground.LEVEL)):
        floor = _is_floor(f, points[flat], ways[flat] * scales[flat, None, None], far[flat] * radii[2, flat, None])
        grounds[flat[floor]] = Ground.MINIMUM
    ring = np.where((far < 0).any(axis=1), 2, 1)
    way_down = rings[ring, rows, np.fmin(np.where(ring[:, None] == 2, far, near), 0).argmin(axis=1)]
    return np.where((grounds == Ground.UNKNOWN)[:, None], way_down, points), grounds


def _is_floor(f: Objective, points: Array, ways: Array, rises: Array) -> Mask:
    """Whether ground that is level in some ways is a valley's floor, not a plateau. It depends on what comes next."""
    height = f.J(points)[:, None]
    changes = f.J(points[:, None] + 2.0 ** np.arange(-6, 12)[:, None, None, None] * ways) - height
    changed = np.abs(changes) > rises.max(axis=1, keepdims=True) + ROUNDING * np.abs(height)
    first = np.take_along_axis(np.where(changed, np.sign(changes), 0), changed.argmax(axis=0)[None], axis=0)[0]
    turns = np.where(rises > 0, 1, first)
    # A smooth loss that is level one way and not the opposite way has merely underflowed.
    one_sided = (turns != np.roll(turns, turns.shape[1] // 2, axis=1)) & f.smooth
    return np.asarray((turns > 0).any(axis=1) & ~((turns < 0) | one_sided).any(axis=1))


def _short_cut(f: Objective, points: Array, scales: Array) -> Array:
    """Straight lines are slow to follow a winding valley, so jump to any lower bowl that Newton's method finds."""
    spots = flat_spot_near(f, points, scales, patience=np.inf)
    bends = curvatures(f, spots, scales)
    better = (f.J(spots) < f.J(points)) & (bends[:, 0] > 1e-7 * bends[:, -1])  # a level floor is no bowl
    return np.where(better[:, None], spots, points)
