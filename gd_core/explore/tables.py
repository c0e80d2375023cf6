"""How to begin on a table: whether to standardise it, and at what rate. Every run here starts with all weights at 0."""

from typing import NamedTuple

import numpy as np

from gd_core.descent import descend_many
from gd_core.explore.ranking import SECONDS
from gd_core.explore.rounding import tidy
from gd_core.objective import Objective
from gd_core.outcomes import Outcome
from gd_core.runs import MAX_STEPS
from gd_core.terrain import curvatures
from gd_core.terrain.scaling import badly_scaled


class Opening(NamedTuple):
    standardise: bool
    rate: float
    steps: int


def suited_rate(f: Objective) -> float:
    """A round rate that is safe, since a regression curves most at 0. On a round bowl it leaves steps to watch."""
    origin = np.zeros(len(f.variables))
    sharpest = curvatures(f, origin)[-1]
    gentlest = 0 if f.minimum is None else curvatures(f, f.minimum)[0]
    return tidy(1 / max(sharpest / 1.3, gentlest / 0.5), 1)


def opening(f: Objective, steps: int) -> Opening:
    """The least change that gives a run that converges: another rate, then standardising, then more steps.

    Where no such run is found, as on separable data, it is the calm run on the better scaling.
    """
    twin = f.standardised
    scalings = [] if badly_scaled(f, steps) else [(False, f)]
    scalings += [] if twin is None else [(True, twin)]
    if f.minimum is not None:
        longer = [n for n in (5 * steps, 30 * steps) if n <= MAX_STEPS and f.seconds(1, n) <= 3 * SECONDS]
        trials = [(*each, steps) for each in scalings] + [(*scalings[-1], n) for n in longer]
        for standardise, loss, count in trials:
            if rate := converging_rate(loss, count):
                return Opening(standardise, rate, count)
    standardise, loss = scalings[0 if f.minimum is None else -1]
    return Opening(standardise, suited_rate(loss), steps)


def converging_rate(f: Objective, steps: int) -> float | None:
    """The suited rate if it will do. A logistic loss is gentler near its minimum, so larger ones are tried too."""
    rate = suited_rate(f)
    for rates in ([rate], [tidy(times * rate, 2) for times in (1.4, 2, 4, 10, 30)]):
        for run in descend_many(f, np.zeros(len(f.variables)), rates, steps):
            if run.outcome is Outcome.CONVERGED:
                return run.rate
    return None
