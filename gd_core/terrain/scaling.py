"""Whether the units of a table are what keeps descent from its best fit."""

import numpy as np

from gd_core.objective import Array, Objective, norm
from gd_core.terrain.curvature import along, condition_number, principal

GAIN = 5  # standardising must cut the steps by this factor to be worth it
COUNTS = np.geomspace(1, 1e18, 181)


def steps_needed(f: Objective) -> float:
    """Roughly how long plain descent takes on a convex loss, from 0 at its best rate, to go 98% of the way."""
    if f.minimum is None:
        return 2 * condition_number(f)
    bends, axes = principal(f.hessian(f.minimum))
    decay: Array = 2 * np.maximum(bends, 0) / float(bends[-1] or 1)
    left: Array = along(axes, f.minimum) * np.exp(-np.outer(COUNTS, decay))
    return float(COUNTS[norm(left) > 0.02 * norm(f.minimum)].max(initial=1))


def badly_scaled(f: Objective, steps: int) -> bool:
    """No rate gets there in so many steps, and standardised inputs need far fewer."""
    twin = f.standardised
    return twin is not None and (needed := steps_needed(f)) > steps and needed > GAIN * steps_needed(twin)
