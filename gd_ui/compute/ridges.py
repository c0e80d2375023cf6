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

MOST_WEIGHTS = 2400  # stops × weights
DIGITS = ((1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3))  # from fine stops to coarse


@dataclass(frozen=True, eq=False)
class RidgeSweep(Sweep):
    ridges: tuple[float, ...]

    @property
    def key(self) -> Hashable:
        return super().key, self.ridges


def most_stops(trial: Trial) -> int:
    """Of each of a regression's two sliders. They share the time of one, and the weights of every stop must be sent."""
    f, plan = trial.f, trial.plan
    timely = limits.most_stops(f, 1, plan.steps, 4 * limits.effort(f, plan))  # half is left for minima and contours
    return max(min(timely, MOST_WEIGHTS // len(f.variables), 64), limits.FEWEST_STOPS)


def ridge_stops(trial: Trial) -> tuple[float, ...]:
    """From no penalty to one that outweighs the rows, in as many round values as there is time for."""
    high = round_up(len(cast(gd.Fit, trial.f).y), (1, 3))
    choices = [log_stops(high / 1e4, high, digits) for digits in DIGITS]
    return 0, *next((stops for stops in choices if len(stops) < most_stops(trial)), choices[-1])


def ridge_sweeps(trial: Trial) -> list[Sweep]:
    """One, or none if that is too much work. Then the slider asks the server as it moves."""
    f, plan = cast(gd.Fit, trial.f).with_ridge(0), trial.plan  # so it is the same sweep wherever the slider stands
    if limits.most_stops(f, 1, plan.steps, limits.effort(f, plan)) < limits.FEWEST_STOPS:
        return []
    stops = ridge_stops(trial)
    return [RidgeSweep(partial(_descend, f, stops, **trial.descend.keywords), (trial.starts,), (trial.rate,), stops)]


def _descend(f: gd.Fit, ridges: tuple[float, ...], starts: Array, rates: Array, **plan: Any) -> gd.Batch:
    return gd.descend_ridges(f, ridges, starts[0], rates, **plan)
