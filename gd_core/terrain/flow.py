"""Follow the path that descent takes when its rate is tiny, in a few long strides.

On a parabola that path is known exactly: in time t, the slope along an axis of curvature λ shrinks by e^(−λt). So each
stride goes along the path of the local parabola, for as long as the real slope bears it out.
"""

import numpy as np

from gd_core.objective import Array, Mask, Objective, norm
from gd_core.terrain.curvature import principal

TIMES = 2.0 ** np.arange(-3, 9)  # those tried, as multiples of the last stride's
ASTRAY = 0.25  # the share of a stride by which it may miss the true path
ROUGHLY = 0.45  # the same for a stride that goes all the way to the parabola's bottom
FAR = 1e3  # in scales; a parabola that holds so far has no valley near


def follow(f: Objective, origins: Array, scales: Array, strides: int) -> Array:
    """Go down from each origin until a bottom is in plain sight, so that no straight line will miss it."""
    points, live, time = origins.copy(), np.arange(len(origins)), None
    far = FAR * (scales + norm(origins) + 1)
    for _ in range(strides):
        here, each = points[live], np.arange(len(live))
        bends, axes = principal(f.hessian(here, scales[live]))
        slopes = axes @ f.dJ(here)[..., None]
        if time is None:
            time = np.fmin(1 / norm(bends), scales / _size(slopes)[:, 0])

        # From here on, arrays are laid out as (origins, axes, times).
        λ, t = bends[..., None], time[:, None, None] * TIMES
        spans = np.where(λ == 0, t, -np.expm1(-λ * t) / λ)  # the distance gone for each unit of slope
        moves = spans * slopes
        probes = (here[..., None] - axes.mT @ moves).mT
        surprises = axes @ f.dJ(probes).mT - (slopes - λ * moves)
        lengths = _size(moves)
        misses = _size(spans * surprises) / lengths
        sound = (misses < ASTRAY) & ~_passed_something(_size(surprises) / _size(slopes))
        if not f.smooth:  # the slope does not show a jump
            sound &= np.diff(f.J(probes), prepend=f.J(here)[:, None]) <= 0

        bottomed = (misses < ROUGHLY).all(axis=1) & (lengths[:, -1] < 1.001 * lengths[:, -2]) & f.smooth
        count = np.where(bottomed | sound.all(axis=1), len(TIMES), sound.argmin(axis=1))
        endless = (count > 0) & (lengths[each, count - 1] > far[live])
        points[live] = np.where(((count > 0) & ~endless)[:, None], probes[each, count - 1], here)
        going = ~(bottomed | endless) & (lengths[:, -1] > 1e-3 * scales[live])
        live, time = live[going], (time * np.where(count > 0, TIMES[count - 1], TIMES[0] ** 2))[going]
        if not len(live):
            break
    return points


def _size(vectors: Array) -> Array:
    return np.asarray(np.abs(vectors).sum(axis=1))


def _passed_something(surprises: Array) -> Mask:
    """A parabola fits ever worse with distance. If it fits better again, a valley or a pole lay in between."""
    shrinks = (surprises[:, 1:] < 0.98 * surprises[:, :-1]) & (surprises[:, :-1] > 1e-11)
    return np.concatenate([shrinks, shrinks[:, -1:]], axis=1)
