"""What marks can draw of a batch: a column for each quantity, and the verdicts."""

from functools import cached_property
from operator import attrgetter

import numpy as np

from gd_core.explore.advice import Adviser
from gd_core.explore.rounding import checkable
from gd_core.explore.survey import extent
from gd_core.objective import Array, norm
from gd_core.runs import was_undone
from gd_ui.charts import figures
from gd_ui.charts.frames import Frames
from gd_ui.charts.progress import Progress
from gd_ui.charts.step_parts import StepParts
from gd_ui.text.numerals import symbol
from gd_ui.text.verdicts import Card, brief_card, full_card


class Columns(Frames):
    """Columns are attributes, computed when a mark names them."""

    written_out = slice(2)  # the variables whose arithmetic is shown
    offline = False  # no server will send what a sweep leaves out

    def cards(self, adviser: Adviser, brief: bool) -> list[Card]:
        return [brief_card(self.batch[i]) if brief else full_card(self.batch[i], adviser) for i in self.which]

    def column(self, name: str) -> Array:
        """A column as (stops, frames, numbers per frame)."""
        values = attrgetter(name)(self)
        if name == "step":
            values = values[:, :: self.balls]
        return np.asarray(values).reshape(len(values), len(self.lengths), -1).swapaxes(0, 1)

    @property
    def symbols(self) -> list[str]:
        return [symbol(variable) for variable in self.f.variables[self.written_out]]

    def width_of(self, name: str, column: Array) -> int:
        """How many numbers of a frame make one row. Only a map of cells has more than one row."""
        return int(column.shape[-1])

    @cached_property
    def rate(self) -> Array:
        return self.runs.rate(np.maximum(self.step, 1))

    @cached_property
    def progress(self) -> Progress:
        return Progress(self)

    @cached_property
    def why(self) -> StepParts:
        return StepParts(self)

    @property
    def relative_loss(self) -> Array:
        return self.loss / self.loss[:1]

    @property
    def height(self) -> Array:
        """The loss, where the 3-D box has room for it."""
        low, high = figures.height_range(self.f, self.window)
        return np.where(np.abs(self.loss - low) < 1e3 * (high - low), self.loss + 0.004 * (high - low), np.nan)

    # The step about to be taken, and the slope that it follows.

    from_x = property(lambda self: self.origin[..., 0])
    from_y = property(lambda self: self.origin[..., -1])
    step_x = property(lambda self: self.move[..., 0])
    step_y = property(lambda self: self.move[..., -1])
    slope_x = property(lambda self: self.gradient[..., 0])
    slope_y = property(lambda self: self.gradient[..., -1])
    steepness = property(lambda self: norm(self.gradient))
    uphill_x = property(lambda self: np.nan_to_num(self.slope_x / self.steepness))
    uphill_y = property(lambda self: np.nan_to_num(self.slope_y / self.steepness))
    uphill_angle = property(lambda self: np.degrees(np.arctan2(self.slope_y, self.slope_x)) % 360)
    downhill_angle = property(lambda self: (self.uphill_angle + 180) % 360)

    @cached_property
    def tangent_x(self) -> Array:
        """Half the tangent's width, such that it looks equally long at any slope."""
        low, high = figures.height_range(self.f, self.window)
        return np.asarray(0.16 / np.hypot(1.4 / extent(self.window), self.slope_x / (high - low)))

    tangent_y = property(lambda self: self.tangent_x * self.slope_x)

    @property
    def arithmetic(self) -> Array:
        """For each variable: position, rate, slope, result, and whether a tiny slope is shown as 0.

        Last comes whether the step was undone. A crowd shows its longest run's.
        """
        shown = self.runs.lengths.reshape(-1, self.balls).argmax(axis=1) + self.balls * np.arange(len(self.lengths))
        undone = was_undone(self.origin, -self.move, self.runs.at(self.runs.points, self.coming))[:, shown]
        before, slope, move = (each[:, shown, self.written_out] for each in (self.origin, self.direction, self.move))
        tiny = 1e-6 * np.array([norm(self.runs.points[0, shown]), norm(move[0])]).max(axis=0)[:, None]
        level = (np.abs(move) < tiny) & (np.abs(slope) < 1e-6 * norm(slope[0])[:, None]) & (slope != 0)
        before, slope = np.where(level & (np.abs(before) < tiny), 0, before), np.where(level, 0, slope)
        sums = checkable(before, self.runs.rate(self.coming)[:, shown, None], slope)
        sums = np.concatenate([sums, level[..., None]], axis=-1)
        return np.concatenate([sums.reshape(*undone.shape, -1), undone[..., None]], axis=-1)

    # The step just taken.

    @cached_property
    def tried(self) -> tuple[Array, Array, Array, Array]:
        """Where it began, its direction, where it led, and whether it was undone."""
        before, direction = self.runs.at(self.runs.points, self.step - 1), self.runs.direction(self.step)
        move = self.rate[..., None] * direction
        return before, direction, before - move, was_undone(before, move, self.θ).astype(float)

    undone_x = property(lambda self: np.where(self.tried[3], self.tried[2][..., 0], np.nan))
    undone_y = property(lambda self: np.where(self.tried[3], self.tried[2][..., -1], np.nan))
    undone_loss = property(lambda self: np.where(self.tried[3], self.f.value(self.tried[2]), np.nan))
    undone_rate = property(lambda self: np.where(self.tried[3], self.rate, np.nan))

    # One number for the whole run.

    own_rate = property(lambda self: self.runs.base_rates[None])

    @property
    def arrival(self) -> Array:
        """Steps to converge; a run that did not is put above the last step."""
        never = figures.NEVER * self.runs.plan.steps
        return np.array(
            [[never if (k := self.batch.verdicts[i].arrival) is None else k for i in self.which]], dtype=float
        )

    # The model, where the loss is a fit: the sigmoid's centre and width along x.

    @cached_property
    def width(self) -> Array:
        return 1 / np.where(self.y == 0, 1e-12, self.y)

    threshold = property(lambda self: -self.x * self.width)
