"""Lets an optimizer that was written for one point step a whole batch."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from gd_core.errors import InputError
from gd_core.objective import Array, Objective
from gd_core.optimizers import Method, Optimizer, State


@dataclass(frozen=True)
class OwnOptimizer(Method):
    """Each run gets copies of the optimizer, the point and the gradient, so that it cannot disturb another.

    An optimizer that says `batched = True` is given all the rows at once.
    """

    optimizer: Optimizer

    def __post_init__(self) -> None:
        if isinstance(self.optimizer, type) or not all(hasattr(self.optimizer, name) for name in ("init", "update")):
            raise InputError("An optimizer is an object with the methods init and update, such as gd.Adam().")

    def init(self, θ: Array) -> State:
        copies = [(deepcopy(self.optimizer), point) for point in self._shares(θ)]
        return [(optimizer, optimizer.init(point)) for optimizer, point in copies]

    def update(self, g: Array, state: State, θ: Array, f: Objective) -> tuple[Array, State]:
        directions, states = [], []
        for (optimizer, memory), slope, point in zip(state, self._shares(g), self._shares(θ), strict=True):
            if not self._batched and not np.isfinite(slope).all():  # this run is over, though others go on
                answer = slope, memory
            else:
                answer = optimizer.update(slope, memory, point, f)
            if not (isinstance(answer, tuple) and len(answer) == 2 and np.shape(answer[0]) == point.shape):
                raise InputError("An optimizer's update must return a direction shaped like the gradient, and a state.")
            directions.append(answer[0])
            states.append((optimizer, answer[1]))
        return np.array(directions, dtype=float).reshape(θ.shape), states

    @property
    def stateless(self) -> bool:
        try:
            return self.init(np.ones((1, 2)))[0][1] is None
        except (IndexError, ValueError):  # it reads the start, and was written for another number of variables
            return False

    def seconds(self, f: Objective, runs: int) -> float:
        return 20e-6 + runs * (20e-9 * len(f.variables) if self._batched else 15e-6)

    @property
    def _batched(self) -> bool:
        return bool(getattr(self.optimizer, "batched", False))

    def _shares(self, rows: Array) -> Array:
        """What each copy of the optimizer is given."""
        return np.array([rows] if self._batched else rows)
