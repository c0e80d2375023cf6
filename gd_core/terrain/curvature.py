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
def flat_spot_near(f: Objective, origins: Array, scales: Array) -> Array:
    """The point of zero slope that Newton's method closes in on, be it a summit, saddle or inflection; else NaN."""
    points, moves, slopes = origins, [], []
    for _ in range(8):
        g = f.dJ(points)
        move = _newton(g, f.hessian(points, scales))
        points = points - move
        moves.append(norm(move))
        slopes.append(norm(g))
        if not (moves[-1] > 1e-9 * moves[0]).any():
            break
    closing = (moves[-1] <= 0.2 * moves[0]) & (slopes[-1] <= 0.01 * slopes[0])
    return np.where((closing | (moves[0] <= ROUNDING * norm(origins)))[:, None], points, np.nan)


def _newton(g: Array, hessians: Array) -> Array:
    """Solve hessian · move = g. The tiny ridge lets a direction with neither slope nor curvature stay put."""
    bends, axes = principal(hessians)
    slopes = along(axes, g)
    return along(axes.mT, np.where(slopes == 0, 0, slopes / (bends + 1e-14 * norm(bends)[:, None])))
