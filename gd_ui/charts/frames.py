"""The steps of a batch that are sent to the browser, and where each run stands at them."""

from functools import cached_property

import numpy as np

import gd_core as gd
from gd_core.explore.survey import Window
from gd_core.objective import Array, Indices


def frames_of(lengths: Indices, most: int) -> Indices:
    """For each run, at most `most` step numbers. All gaps but the last are odd, which keeps a zigzag's two sides."""
    count = min(most, int(lengths.max()) + 1)
    extra = np.maximum(lengths + 1 - count, 0)  # left out mostly late in the run, where less happens
    steps = np.arange(count)[:, None] + 2 * (np.linspace(0, 1, count)[:, None] ** 3 * (extra / 2)).astype(int)
    steps[-1] = lengths
    return np.asarray(np.minimum(steps, lengths))


class Frames:
    """The axes of its arrays are (frames, runs), or more."""

    def __init__(self, batch: gd.Batch, which: Indices, balls: int, window: Window, most: int) -> None:
        self.batch, self.which, self.balls, self.window = batch, which, balls, window
        self.runs = batch.runs if len(which) == len(batch) else batch.runs.select(which)
        self.f = self.runs.f
        self.lengths = self.runs.lengths.reshape(-1, balls).max(axis=1)
        self.step = frames_of(self.lengths, most).repeat(balls, axis=1)
        self.θ = self.runs.at(self.runs.points, self.step)
        self.x, self.y = self.θ[..., 0], self.θ[..., -1]
        self.loss = self.runs.at(self.runs.losses, self.step)
        self.start_x, self.start_y, self.start_loss = self.x[:1], self.y[:1], self.loss[:1]

    # The step about to be taken. A run that has ended shows its first step again.

    @cached_property
    def coming(self) -> Indices:
        return np.where(self.step < self.runs.lengths, self.step + 1, 1)

    @cached_property
    def origin(self) -> Array:
        return self.runs.at(self.runs.points, self.coming - 1)

    @cached_property
    def gradient(self) -> Array:
        return self.f.gradient(self.origin)

    @cached_property
    def direction(self) -> Array:
        return self.gradient if self.runs.directions is None else self.runs.direction(self.coming)

    @cached_property
    def move(self) -> Array:
        return -self.runs.rate(self.coming)[..., None] * self.direction

    from_loss = property(lambda self: self.runs.at(self.runs.losses, self.coming - 1))
