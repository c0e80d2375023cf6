"""How the ground bends around a point. All of it is read from `Objective.hessian`."""

import numpy as np
from numpy.typing import ArrayLike

from gd_core.objective import Array, Mask, Objective, dot, norm
from gd_core.terrain.lines import ROUNDING


def principal(hessians: Array) -> tuple[Array, Array]:
    """The curvatures, smallest first, and a row for the unit vector along each. In a valley, the last runs across."""
    if hessians.shape[-1] == 1:
        return hessians[..., 0], np.ones_like(hessians)
    bends, columns = np.linalg.eigh(hessians)
    return bends, columns.mT


def along(axes: Array, vectors: Array) -> Array:
    """Each vector's part along each of its axes."""
    return np.asarray(np.einsum("...ij,...j->...i", axes, vectors))


def curvatures(f: Objective, points: Array, scales: ArrayLike = 1.0) -> Array:
    """The Hessian's eigenvalues, smallest first."""
    return principal(f.hessian(points, scales))[0]


def agree(fine: Array, coarse: Array) -> Mask:
    """Whether a curvature is the same at two scales. At a kink or a flat bottom it is not."""
    return np.asarray(np.abs(coarse - fine) < 0.01 * fine)


@np.errstate(all="ignore")
def bowl_curvatures(f: Objective, minima: Array, scales: ArrayLike = 1.0) -> tuple[Array, Array, Mask]:
    """The curvatures and axes at each minimum, and along which of them it is shaped like a parabola."""
    bends, axes = principal(f.hessian(minima, scales))
    # Feel the slope a little way out along each axis: a parabola's is curvature × distance.
    reach = (1e-4 * np.asarray(scales) + 1e-9 * norm(minima))[..., None]
    ahead, behind = f.dJ(minima[:, None] + np.array([reach[..., None] * axes, -reach[..., None] * axes]))
    return bends, axes, agree(bends, dot(ahead - behind, axes) / (2 * reach))


def stability_limit(f: Objective, minimum: Array, scale: float = 1.0) -> float | None:
    """2/curvature: above this rate, plain descent is thrown out of the minimum. A kink or flat bottom has none."""
    bends, _, parabolic = bowl_curvatures(f, minimum[None], scale)
    limit = 2 / float(bends[0, -1]) if parabolic[0, -1] or (f.convex and bends[0, -1] > 0) else np.inf
    return limit if limit < np.inf else None


def condition_number(f: Objective) -> float:
    """How many times steeper a convex loss is across its valley than along it: at its minimum, or else at 0."""
    bends = curvatures(f, np.zeros(len(f.variables)) if f.minimum is None else f.minimum)
    return float(bends[-1] / max(bends[0], np.finfo(float).eps * bends[-1])) if bends[-1] > 0 else 1.0


@np.errstate(all="ignore")
def flat_spot_near(f: Objective, origins: Array, scales: Array, patience: float = 1) -> Array:
    """The point of zero slope that Newton's method closes in on, be it a summit, saddle or inflection; else NaN.

    It gives up on moves that do not shrink, unless they are within `patience` times the first.
    """
    g = f.dJ(origins)
    move = _newton(g, f.hessian(origins, scales))
    points, first_move, first_slope = origins - move, norm(move), norm(g)
    last_move, last_slope, live = first_move.copy(), first_slope.copy(), np.flatnonzero(first_move > 0)
    for turn in range(7):
        if not len(live):
            break
        g = f.dJ(points[live])
        move = _newton(g, f.hessian(points[live], scales[live]))
        points[live] -= move
        last_move[live], last_slope[live] = norm(move), norm(g)
        shrunk = last_move[live] / first_move[live]
        live = live[(shrunk > 1e-6) & (shrunk < patience * 0.8**turn)]
    closing = (last_move <= 0.2 * first_move) & (last_slope <= 0.01 * first_slope)
    return np.where((closing | (first_move <= ROUNDING * norm(origins)))[:, None], points, np.nan)


def _newton(g: Array, hessians: Array) -> Array:
    """Solve hessian · move = g. The tiny ridge lets a direction with neither slope nor curvature stay put."""
    if g.shape[1] == 1:
        return np.where(g == 0, 0, g / hessians[:, 0])
    ridge = 1e-14 * np.abs(hessians).sum(axis=(1, 2), keepdims=True) + 1e-300
    return np.asarray(np.linalg.solve(hessians + ridge * np.eye(g.shape[1]), g[..., None])[..., 0], dtype=float)
