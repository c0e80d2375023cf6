"""Follow the path that descent takes when its rate is tiny, in a few long strides.

On a parabola that path is known exactly: in time t, the slope along an axis of curvature λ shrinks by e^(−λt). So each
stride goes along the path of the local parabola, for as long as the real slope bears it out.
"""

import numpy as np

from gd_core.objective import Array, Mask, Objective, norm
from gd_core.terrain.curvature import along, principal

TIMES = 2.0 ** np.arange(-3, 9)[:, None]  # those tried, as multiples of the last stride's
ASTRAY = 0.2  # the share of a stride by which it may miss the true path
ROUGHLY = 0.45  # the same for a stride that goes all the way to the parabola's bottom
FAR = 1e3  # in scales; a parabola that holds so far has no valley near


def follow(f: Objective, origins: Array, scales: Array, strides: int) -> Array:
    """Go down from each origin until a bottom is in plain sight, so that no straight line will miss it."""
    points, live, time = origins.copy(), np.arange(len(origins)), np.full(len(origins), np.nan)
    far = FAR * (scales + norm(origins) + 1)
    for _ in range(strides):
        here, each = points[live], np.arange(len(live))
        bends, axes = principal(f.hessian(here, scales[live]))
        slopes = along(axes, f.dJ(here))
        time = np.where(np.isnan(time), np.fmin(1 / norm(bends), scales[live] / norm(slopes)), time)
        t = (TIMES * time)[..., None]
        spans = np.where(bends == 0, t, -np.expm1(-bends * t) / bends)  # distance gone for each unit of slope
        lengths = norm(spans * slopes)
        probes = here - along(axes.mT, spans * slopes)
        surprises = along(axes, f.dJ(probes)) - slopes * (1 - bends * spans)
        misses = norm(spans * surprises) / lengths
        sound = (misses < ASTRAY) & ~_passed_something(norm(surprises) / norm(slopes))
        if not f.smooth:  # the slope does not show a jump
            sound &= np.diff(f.J(probes), axis=0, prepend=f.J(here)[None]) <= 0
        count = np.logical_and.accumulate(sound).sum(axis=0)

        bottomed = (misses < ROUGHLY).all(axis=0) & f.smooth & (lengths[-1] < 1.001 * lengths[-2])
        last = np.where(bottomed, -1, count - 1)
        endless = (count > 0) & (lengths[last, each] > far[live])
        moves = (bottomed | (count > 0)) & ~endless
        points[live[moves]] = probes[last, each][moves]
        going = ~(bottomed | endless) & (lengths[0] > 1e-9 * scales[live])
        live, time = live[going], np.where(count > 0, t[last, each, 0], time * TIMES[0] ** 2)[going]
        if not len(live):
            break
    return points


def _passed_something(surprises: Array) -> Mask:
    """A parabola fits ever worse with distance. If it fits better again, a valley or a pole lay in between."""
    shrinks = (surprises[1:] < 0.8 * surprises[:-1]) & (surprises[:-1] > 1e-11)
    return np.concatenate([shrinks, shrinks[-1:]])
