"""Columns that show why the step about to be taken goes where it does. Marks name them as "why.…"."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gd_core import anatomy
from gd_core.objective import Array, dot, norm
from gd_core.terrain.curvature import principal
from gd_ui.charts.frames import Frames
from gd_ui.compute.tuning import TIMES_SLOPE

MOST_TRIES = 8  # the last of a line search, which are the ones in view
ALONG = np.linspace(0, 2.5, 21)  # multiples of the step, at which the loss along its line is drawn


class Vector(NamedTuple):
    x: Array
    y: Array

    @staticmethod
    def of(vectors: Array) -> "Vector":
        return Vector(vectors[..., 0], vectors[..., -1])


class Arrows(NamedTuple):
    ball: Vector  # where they all begin
    step: Vector
    downhill: Vector  # as long as a plain step where the rate multiplies the slope, and else as long as the step
    carried: Vector
    scale: Vector  # the larger one is as long as the step


class StepParts:
    def __init__(self, frames: Frames) -> None:
        self.frames, self.runs, self.f = frames, frames.runs, frames.f
        self.origin, self.gradient, self.move = frames.origin, frames.gradient, frames.move
        self.rate = self.runs.rate(frames.coming)

    def _coming(self, record: Array | None) -> Array:
        return np.zeros_like(self.move) if record is None else self.runs.at(record, self.frames.coming)

    # Momentum, and a scale for each axis

    @cached_property
    def _vectors(self) -> Array:
        carried, scale = map(self._coming, anatomy.parts(self.runs))
        rate, length = self.rate[..., None], norm(self.move)[..., None]
        times_slope = isinstance(self.runs.plan.optimizer, TIMES_SLOPE)
        downhill = -self.gradient * (rate if times_slope else length / norm(self.gradient)[..., None])
        bars = np.nan_to_num(length * scale / scale.max(axis=-1, keepdims=True))
        return np.array([self.move, downhill, -rate * carried, bars, scale])

    @property
    def arrows(self) -> Arrows:
        """On the landscape. Those too small to see are left out, as their labels would only be clutter."""
        vectors, sides = self._vectors[:4], np.ptp(self.frames.window, axis=1)
        seen = norm(vectors / sides)[..., None] > 0.02
        seen[-1] = norm(self.move / sides)[..., None] > 0.06
        return Arrows(*map(Vector.of, (self.origin, *np.where(seen, vectors, np.nan))))

    @property
    def enlarged(self) -> Arrows:
        """To fill the square from −1 to 1."""
        *arrows, bars = self._vectors[:4]
        ends = np.array([*arrows, bars / 2, -bars / 2])
        low, high = ends.min(axis=0), ends.max(axis=0)
        zoom = 2 / (high - low).max(axis=-1, keepdims=True)
        arrows = [np.where(norm(arrow)[..., None] > 0, arrow, np.nan) for arrow in arrows]
        return Arrows(*(Vector.of(zoom * vector) for vector in (-(low + high) / 2, *arrows, bars)))

    scale = property(lambda self: Vector.of(self._vectors[4]))

    # A line search

    @cached_property
    def _trials(self) -> Array:
        return self._coming(np.pad(anatomy.trials(self.runs), [(0, 0), (0, 0), (0, 1)], constant_values=np.nan))

    tries = property(lambda self: np.isfinite(self._trials).sum(axis=-1))

    @cached_property
    def _tried_rates(self) -> Array:
        turns = np.maximum(self.tries - MOST_TRIES, 0)[..., None] + np.arange(np.clip(self.tries.max(), 1, MOST_TRIES))
        return np.take_along_axis(self._trials, turns, axis=-1)

    def _along(self, rates: Array) -> Array:
        return np.asarray(self.origin[..., None, :] - rates[..., None] * self.frames.direction[..., None, :])

    def _change(self, rates: Array) -> Array:
        """In the loss, as a share of the fall that the slope promises for the step. Rounding must not swamp it."""
        loss, promised = self.frames.from_loss, -dot(self.gradient, self.move)
        promised = np.where(promised > 1e-13 * np.abs(loss), promised, np.nan)
        return np.asarray((self.f.value(self._along(rates)) - loss[..., None]) / promised[..., None])

    tried = property(lambda self: Vector.of(self._along(self._tried_rates)))
    tried_loss = property(lambda self: self.f.value(self._along(self._tried_rates)))
    tried_share = property(lambda self: self._tried_rates / self.rate[..., None])
    tried_change = property(lambda self: self._change(self._tried_rates))
    line_share = property(lambda self: np.broadcast_to(ALONG, (1, len(self.runs), len(ALONG))))
    line_change = property(lambda self: self._change(self.rate[..., None] * ALONG))
    step_change = property(lambda self: self._change(self.rate[..., None]))

    # Newton's model of the ground

    @cached_property
    def _to_level(self) -> Array:
        """The way from the ball to the model's level point."""
        bends, axes = principal(self.f.hessian(self.origin))
        return np.asarray(-dot(axes.mT, (dot(axes, self.gradient[..., None, :]) / bends)[..., None, :]))

    to_level = property(lambda self: Vector.of(self._to_level))
    promised = property(lambda self: dot(self.gradient, self._to_level))  # by the slope, over that way

    @cached_property
    def _half_axes(self) -> Array:
        """Of the model's contour through the ball. On a saddle that is no ellipse, and one of them is NaN."""
        bends, axes = principal(self.f.hessian(self.origin))
        return np.asarray(axes * np.sqrt(-self.promised[..., None] / bends)[..., None])

    first_axis = property(lambda self: Vector.of(self._half_axes[..., 0, :]))
    second_axis = property(lambda self: Vector.of(self._half_axes[..., -1, :]))
