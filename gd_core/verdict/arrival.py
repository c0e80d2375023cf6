"""The rule for "has arrived". Verdicts and the map of basins both go by it."""

from typing import NamedTuple

import numpy as np

from gd_core.objective import Array, Mask

# Shares of the way from the start.
NEAR = 0.02  # near enough for a run that is still closing in
BESIDE = 0.05  # the same on a flat bottom, where the last of the way gains nothing
CLOSE = 1e-3  # near enough for a run that has come to rest
EXACT = 1e-6  # near enough whatever the run does next

LOW, LOWEST = 1e-2, 1e-5  # shares of the whole fall in loss that may be left, when NEAR and when BESIDE
CLOSING = 0.9  # a run is closing in if its second half cut the distance to this share


class Approach(NamedTuple):
    """How some runs stand to their minima."""

    way: Array  # the distance from the start
    halfway: Array  # from where the run was after half its steps
    lately: Array  # from where it was at its end
    off: Array  # the same, or further if the next step will carry it away
    fall: Array  # how far the loss was above the minimum at the start
    excess: Array  # and at the end
    hopping: Mask  # it goes from side to side
    stable: Mask  # the minimum can hold a run at this rate

    @property
    def exact(self) -> Mask:
        return np.asarray(self.off <= EXACT * self.way)

    @property
    def arrived(self) -> Mask:
        """Little is left, both of the way and of the fall in loss, and the run is staying."""
        near = (self.off <= NEAR * self.way) & (self.excess <= LOW * self.fall)
        beside = (self.off <= BESIDE * self.way) & (self.excess <= LOWEST * self.fall)
        closing = self.lately <= CLOSING * self.halfway
        resting = (self.off <= CLOSE * self.way) | (self.excess <= CLOSE**3 * self.fall)
        staying = np.where(self.hopping, closing & self.stable, closing | resting)
        return np.asarray(((near | beside) & staying) | self.exact)
