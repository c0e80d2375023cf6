"""A regression's run at every stop of the ridge penalty's slider, in one batch."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import gd_core as gd
from gd_core.explore.rounding import log_stops, round_up
from gd_core.objective import Array
from gd_ui.compute import limits
from gd_ui.compute.sweeps import Sweep, Trial


@dataclass(frozen=True, eq=False)
class RidgeSweep(Sweep):
    ridges: tuple[float, ...]

    @property
    def key(self) -> Hashable:
        return super().key, self.ridges


def ridge_sweep(trial: Trial) -> RidgeSweep:
    f = cast(gd.Fit, trial.f).with_ridge(0)  # so that it is the same sweep wherever the slider stands
    ridges = _stops(len(f.y), limits.most_stops(f, 2, trial.plan.steps))
    descend = partial(_descend, f, ridges, **trial.descend.keywords)
    return RidgeSweep(descend, (trial.starts,), (trial.rate,), ridges)


def _descend(f: gd.Fit, ridges: tuple[float, ...], starts: Array, rates: Array, **plan: Any) -> gd.Batch:
    return gd.descend_ridges(f, ridges, starts[0], rates, **plan)


def _stops(rows: int, most: int) -> tuple[float, ...]:
    """From no penalty to one that outweighs the rows, in as many round values as there is time for."""
    high = round_up(rows, (1, 3))
    choices = [log_stops(high / 1e4, high, digits) for digits in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3))]
    return 0, *next((stops for stops in choices if len(stops) < most), choices[-1])
