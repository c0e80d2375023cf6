"""Gradient descent itself. Every run in Descent Lab is made by this loop."""

from collections.abc import Iterator

from gd_core.objective import Array, Objective
from gd_core.optimizers import Optimizer
from gd_core.schedules import Schedule


def walk(
    f: Objective, θ: Array, rate: Array, optimizer: Optimizer, schedule: Schedule
) -> Iterator[tuple[Array, Array, Array]]:
    """Step downhill for as long as the caller asks, yielding each new point, its rate and its direction.

    θ and the rate hold one row for each of many runs, which all step together.
    """
    state = optimizer.init(θ)
    for k, dJ in enumerate(f.gradients()):
        g = dJ(θ)
        direction, state = optimizer.update(g, state, θ, f)  # which way? In plain descent, g
        α = schedule.search(f, θ, g, direction, schedule.rate(rate, k))  # how far? In plain descent, the rate
        θ, rate = schedule.review(f, θ, θ - α * direction, rate)  # the step, which a schedule may take back
        yield θ, α, direction
