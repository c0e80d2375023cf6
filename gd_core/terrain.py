"""What lies downhill of a point, found without gradient descent, so that descent can be judged against it.

Everything here goes by slopes and by ratios of lengths. Shifting, scaling or moving the loss changes nothing.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_core.objective import Array, Indices, Mask, Objective, dot, norm

ROUNDING = 64 * np.finfo(float).eps
# Multiples of Newton's step to try: close together near 1, and reaching very far both ways.
RUNGS = np.r_[0, 2.0 ** np.array([-30, -20, -14, -10, -8, *range(-6, 7), 8, 11, 15, 22, 32])]
ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
COMPASS = np.c_[np.cos(ANGLES), np.sin(ANGLES)].round(15)


class Ground(IntEnum):
    """How the way down ends."""

    UNKNOWN = 0
    MINIMUM = 1
    LEVEL = 2  # it flattens out, and never turns up again
    EDGE = 3  # at the edge of the domain
    ABYSS = 4  # the loss falls without limit


class Bottoms(NamedTuple):
    points: Array
    grounds: Indices


@np.errstate(all="ignore")
def settle(f: Objective, origins: Array, scales: ArrayLike = 1.0) -> Bottoms:
    """Follow the ground down from each origin, by Newton's method, to the first bottom.

    `scales` are rough lengths of interest; a bottom is found to a tiny fraction of them.
    """
    points, grounds = origins.copy(), np.full(len(origins), Ground.UNKNOWN)
    scale = np.broadcast_to(scales, len(origins)).astype(float)
    first_scale, top = scale.copy(), f.J(origins)
    moving = np.flatnonzero(np.isfinite(top) & np.isfinite(norm(f.dJ(origins))))
    history = [top]
    for _ in range(40):
        if not len(moving):
            break
        here = points[moving]
        there, blocked, plunged = _slide(f, here, _downhill(f, here, scale[moving]))
        scale[moving] = np.maximum(scale[moving], norm(there - origins[moving]))
        ground = np.where(plunged, Ground.ABYSS, Ground.UNKNOWN)
        still = ~plunged & (norm(there - here) <= 1e-10 * scale[moving] + ROUNDING * norm(here))
        if still.any():
            there[still], ground[still] = _look_around(f, there[still], scale[moving][still], blocked[still])
        points[moving], grounds[moving] = there, ground
        history.append(history[-1].copy())
        history[-1][moving] = f.J(there)
        moving = moving[(ground == Ground.UNKNOWN) & (scale[moving] < 1e30 * first_scale[moving])]

    # A path that goes on for ever has a floor only if its last stretch gained next to nothing.
    heights = np.array(history)
    last_stretch = heights[np.maximum((heights > heights[-1]).sum(axis=0) - 2, 0), np.arange(len(top))]
    gaining = last_stretch - heights[-1] > 1e-3 * (top - heights[-1])
    endless = (grounds == Ground.UNKNOWN) & (scale > 1e6 * first_scale)
    grounds[endless] = np.where(gaining, Ground.ABYSS, Ground.LEVEL)[endless]
    edge = np.flatnonzero(grounds == Ground.EDGE)
    grounds[edge[_is_pole(f, points[edge], origins[edge])]] = Ground.ABYSS
    return Bottoms(points, grounds)


@np.errstate(all="ignore")
def flat_spot_near(f: Objective, origins: Array, scales: Array) -> Array:
    """The point of zero slope that plain Newton steps close in on, be it a summit, saddle or inflection; else NaN."""
    points, moves = origins, []
    for _ in range(10):
        λ, axes = np.linalg.eigh(f.hessian(points, scales))
        move = _solve(np.where(λ == 0, np.inf, λ), axes, f.dJ(points))
        points = points - move
        moves.append(norm(move))
        if not (moves[-1] > 1e-9 * moves[0]).any():
            break
    rounding = ROUNDING * norm(points)
    level = norm(f.dJ(points)) <= 0.01 * norm(f.dJ(origins)) + rounding * np.abs(λ).max(axis=-1)
    closing = level & (moves[-1] <= 0.1 * moves[0] + rounding)
    return np.where(closing[:, None], points, np.nan)


def curvatures(f: Objective, points: Array, scales: ArrayLike = 1.0) -> Array:
    """The Hessian's eigenvalues, smallest first."""
    return np.asarray(np.linalg.eigvalsh(f.hessian(points, scales)), dtype=float)


def stability_limit(f: Objective, minimum: Array, scale: float = 1.0) -> float | None:
    """2/curvature: above this rate, plain descent is thrown out of the minimum. A kink or flat bottom has none."""
    fine, coarse = curvatures(f, np.array([minimum, minimum]), [scale, 10 * scale])[:, -1]
    return float(2 / fine) if fine > 0 and abs(coarse - fine) < 0.01 * fine else None


def _solve(λ: Array, axes: Array, g: Array) -> Array:
    return dot(axes, (dot(axes.mT, g[:, None]) / λ)[:, None])


def _downhill(f: Objective, points: Array, scales: Array) -> Array:
    """Newton's step, with all curvatures made positive so that it leads down. On straight ground: one scale."""
    g = f.dJ(points)
    λ, axes = np.linalg.eigh(f.hessian(points, scales))
    steepest = np.abs(λ).max(axis=-1, keepdims=True)
    step = -_solve(np.maximum(np.abs(λ), 1e-12 * steepest), axes, g)
    usable = norm(step) < 1e9 * (scales + norm(points))
    return np.nan_to_num(np.where(usable[:, None], step, -g * (scales / norm(g))[:, None]), posinf=0, neginf=0)


def _slide(f: Objective, points: Array, steps: Array) -> tuple[Array, Mask, Mask]:
    """Go along each step's line until the ground stops falling.

    Also tells which lines were blocked by a gap or a wall, and which fell to minus infinity.
    """
    rows, heading = np.arange(len(points)), steps / norm(steps)[:, None]
    multiples = np.broadcast_to(RUNGS, (len(points), len(RUNGS)))
    for _ in range(2):  # the second pass looks closer, between the two rungs that the first one found
        probes = points[:, None] + multiples[..., None] * steps[:, None]
        heights, slopes = f.J(probes), dot(f.dJ(probes), heading[:, None])
        not_higher = np.diff(heights) <= 1e-12 * np.abs(heights[:, 1:]) + 1e-9 * np.abs(heights[:, 1:] - heights[:, :1])
        # Over a very short way, heights differ by rounding alone, and only slopes can be trusted.
        alike = np.abs(np.diff(slopes)) < 0.01 * np.abs(slopes[:, 1:])
        tiny = alike & (multiples[:, 1:] < 2**-7) & np.isfinite(heights[:, 1:])
        falling = (slopes[:, 1:] < 0) & (not_higher | tiny)
        low = np.cumprod(falling, axis=1).sum(axis=1)
        high = np.minimum(low + 1, multiples.shape[1] - 1)
        before, after = multiples[rows, low], multiples[rows, high]
        multiples = before[:, None] + (after - before)[:, None] * np.linspace(0, 1, 13)
    down, up = slopes[rows, low], slopes[rows, high]
    turned = (down < 0) & (up >= 0) & np.isfinite(up + heights[rows, high])
    crossing = before + np.where(turned, down / (down - up), 0) * (after - before)
    plunged = (heights[rows, low] < -1e100) | (heights[rows, high] == -np.inf)
    jumped = np.abs(up - down) > 0.5 * np.abs(down)
    blocked = (down < 0) & ~turned & (~np.isfinite(up + heights[rows, high]) | jumped)
    return points + crossing[:, None] * steps, blocked, plunged


def _look_around(f: Objective, points: Array, scales: Array, blocked: Mask) -> tuple[Array, Indices]:
    """Feel the slope on two small rings. If some way still leads down, as from a saddle, move onto it."""
    rows, size = np.arange(len(points)), points.shape[1]
    axes = np.linalg.eigh(f.hessian(points, scales))[1].mT
    compass = np.broadcast_to(COMPASS, (len(points), 16, 2)) if size == 2 else axes[:, :0]
    ways = np.concatenate([axes, -axes, compass], axis=1)
    radii = np.multiply.outer([1e-6, 1e-3], scales) + 1e-12 * norm(points)
    rings = points[:, None] + radii[..., None, None] * ways
    near, far = np.where(np.isfinite(f.J(rings)), dot(f.dJ(rings), ways), np.nan)
    leads_down = far < -1e-9 * np.fmax.reduce(np.abs(far), axis=1, keepdims=True)
    # A smooth loss that is flat on one side has merely underflowed there.
    walled = (far > 0).mean(axis=1) > (0.5 if f.smooth else 0)
    ground = np.select(
        [(near > 0).all(axis=1), np.isnan(near).any(axis=1), blocked, leads_down.any(axis=1), walled],
        [Ground.MINIMUM, Ground.EDGE, Ground.EDGE, Ground.UNKNOWN, Ground.MINIMUM],
        Ground.LEVEL,
    )
    way_down = rings[1, rows, np.where(leads_down, far, 0).argmin(axis=1)]
    # At a pole such as that of -1/x², the slopes turn just as they do at a minimum.
    ground[(ground == Ground.MINIMUM) & (near > 500 * far).all(axis=1) & (far > 0).all(axis=1)] = Ground.EDGE
    return np.where((ground == Ground.UNKNOWN)[:, None], way_down, points), ground


def _is_pole(f: Objective, edges: Array, origins: Array) -> Mask:
    """Whether the loss falls as much in each further decade of the approach: log x does, √x does not."""
    back = origins - edges
    far, near = (share * np.abs(dot(f.dJ(edges + share * back), back)) for share in (1e-3, 1e-6))
    return near > 0.7 * far
