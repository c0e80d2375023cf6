"""What the charts of a regression draw of its runs: the weights, the loss on two sets of rows, and a shadow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import gd_core as gd
from gd_core.explore.plane import Plane
from gd_core.explore.survey import Window
from gd_core.objective import Array, Indices, norm
from gd_ui.charts.boundary import Shaded
from gd_ui.charts.fitted import Fitted
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number

CURVE_POINTS = 64  # of a probability against one input
MOST_NUMBERS = 18_000  # of the models of one batch, so a model with many weights has fewer frames
RISEN = 1.2  # a held-out loss this many times its lowest is worth a remark


@dataclass(frozen=True)
class ModelView:
    """What the columns need besides the runs. It stands for their class in a `Runner`."""

    training: gd.Fit  # without a penalty
    held_out: gd.Fit | None  # the same weights on the other rows
    ranges: Window  # of the inputs on the chart
    plane: Plane

    def __call__(self, batch: gd.Batch, which: Indices, balls: int, window: Window, most: int) -> "ModelColumns":
        f = self.training
        numbers = 6 + len(f.variables) + CURVE_POINTS * (f.classifies and len(self.ranges) == 1)
        frames = min(most, max(MOST_NUMBERS // (numbers * (len(which) + 1)), 8))
        kind = BoundaryColumns if f.classifies and len(self.ranges) == 2 else ModelColumns
        columns = kind(batch, which, balls, window, frames)
        columns.view = self
        return columns


class ModelColumns(Fitted):
    view: ModelView

    def column(self, name: str) -> Array:
        """Each weight is a column too, so a mark can be a weighted sum of the terms."""
        if name in self.f.variables:
            return self.θ[..., self.f.variables.index(name)].T[..., None]
        return super().column(name)

    @cached_property
    def training_loss(self) -> Array:
        """The run has recorded it, but for the penalty."""
        penalties = np.array([f.penalties for f in self.fits])
        return np.asarray(self.loss - (penalties * self.θ**2).sum(axis=-1) / 2)

    @cached_property
    def held_out_loss(self) -> Array:
        assert self.view.held_out
        return self.view.held_out.value(self.θ)

    @property
    def inputs(self) -> Array:
        return np.tile(np.linspace(*self.view.ranges[0], CURVE_POINTS), (1, len(self.which), 1))

    @property
    def chances(self) -> Array:
        return self.view.training.predict(self.θ, self.inputs[0, 0])

    @cached_property
    def shadow(self) -> Array:
        return self.view.plane.shadow(self.θ)

    @cached_property
    def best(self) -> Array:
        """Each run's minimum, if it lies on the plane."""
        plane, nowhere = self.view.plane, np.full(len(self.f.variables), np.nan)
        found = (f.nearest_minimum(end) for f, end in zip(self.fits, self.runs.ends, strict=True))
        minima = np.array([[nowhere if each is None else each for each in found]])
        on_it = norm(plane.point(plane.shadow(minima)) - minima) <= 0.02 * norm(minima - plane.origin)
        return np.where(on_it[..., None], plane.shadow(minima), np.nan)

    shadow_x = property(lambda self: self.shadow[..., 0])
    shadow_y = property(lambda self: self.shadow[..., 1])
    best_x = property(lambda self: self.best[..., 0])
    best_y = property(lambda self: self.best[..., 1])

    def notes(self) -> list[str]:
        held_out = [self._on_held_out(run) for run in range(len(self.which))]
        return ["\n".join(filter(None, lines)) for lines in zip(held_out, super().notes(), strict=True)]

    def _on_held_out(self, run: int) -> str:
        if self.view.held_out is None or not self.training_loss[-1, run] < self.training_loss[0, run]:
            return ""
        training, losses = self.training_loss[:, run], self.held_out_loss[:, run]
        best, sentences = losses.argmin(), []
        if right := self.view.held_out.correct(self.runs.ends[run]):
            sentences.append(_("Held-out rows that it gets right: {right} of {rows}.", right=right[0], rows=right[1]))
        if losses[-1] > max(RISEN * losses[best], 2 * training[-1]) and training[-1] < training[best]:
            text = _("It overfits: while the training loss fell, the held-out loss rose from about {low} to {end}.")
            sentences.append(text.format(low=number(losses[best], 2), end=number(losses[-1], 3)))
        return " ".join(sentences)


class BoundaryColumns(ModelColumns, Shaded):
    side, most_pictures = 32, 60  # a polynomial's boundary is smooth

    @property
    def plane(self) -> Window:
        return self.view.ranges

    @property
    def model(self) -> gd.Fit:
        return self.view.training
