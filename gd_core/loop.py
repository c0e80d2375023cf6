"""Gradient descent itself. Every run in Descent Lab is made by this loop."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from gd_core.objective import Array
from gd_core.optimizers import Optimizer
from gd_core.schedules import Schedule


def walk(
    J: Callable[[Array], Array],
    gradients: Iterable[Callable[[Array], Array]],
    θ: Array,
    rate: Array,
    optimizer: Optimizer,
    schedule: Schedule,
) -> Iterator[tuple[Array, Array, Array]]:
    """Step downhill for as long as the caller asks, yielding each new point, its rate and its direction.

    θ and the rate may hold one row for each of many runs, which then all step together.
    """
    m = v = np.zeros_like(θ)
    for k, dJ in enumerate(gradients):
        α = schedule.rate(rate, k)
        direction, m, v = optimizer.direction(dJ(θ), m, v, k + 1)
        θ, rate = schedule.review(J, θ, θ - α * direction, rate)
        yield θ, α, direction
