"""A network in training: what its charts draw of each run, its loss curve, and several starts side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

import gd_core as gd
from gd_core.explore.advice import Adviser, Change
from gd_core.explore.rounding import round_up
from gd_core.explore.survey import Window
from gd_core.objective import Array, Indices
from gd_ui.charts import figures
from gd_ui.charts.boundary import Shaded, as_bytes, grid_on, legend, row_dots, shading
from gd_ui.charts.frames import frames_of
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.text.i18n import _
from gd_ui.text.verdicts import Card

UNIT_BYTES = 1150  # for the pictures of all units in one frame
MOSTLY = 0.95  # a share of the rows
LARGE_WEIGHT = 3  # a line is nearly as thick as it gets


class Training(Shaded):
    most_pictures = 50
    curve_points = 160

    @property
    def net(self) -> gd.Network:
        return cast(gd.Network, self.f)

    def cards(self, adviser: Adviser, brief: bool) -> list[Card]:
        runs = (self.batch[i] for i in self.which)
        return [
            self._worded(card, run, adviser, brief)
            for card, run in zip(super().cards(adviser, brief), runs, strict=True)
        ]

    def _worded(self, card: Card, run: gd.Run, adviser: Adviser, brief: bool) -> Card:
        """With what can be said of a network, and of no other loss."""
        right, rows = self.net.correct(run.points[-1]) or (0, 0)
        if brief:
            return replace(card, text=_("with {right} of {rows} rows right", right=right, rows=rows))
        if run.verdict.reason is gd.Reason.ALIKE:
            return replace(card, advice=_("Random starting weights let the units differ."))
        if run.outcome is gd.Outcome.STUCK and not self.net.hidden:
            return replace(card, advice=_("With no hidden layer, its boundary can only be a straight line."))
        if run.outcome in (gd.Outcome.CONVERGED, gd.Outcome.STUCK) and right < MOSTLY * rows and not card.advice:
            return replace(card, advice=_("Another start, or more units, may get more rows right."))
        if (hint := adviser.hint(run)) and hint.change is Change.MORE_STEPS and self.net.hidden:
            return replace(card, advice=_("More steps, more units or another start may get further."))
        return card

    @cached_property
    def curve_step(self) -> Indices:
        return frames_of(self.lengths, self.curve_points).T[None]

    @property
    def curve_loss(self) -> Array:
        return self.runs.at(self.runs.losses, self.curve_step[0].T).T[None]

    @property
    def weights(self) -> NDArray[np.uint8]:
        lines = [place.source is not None for place in self.net.places]
        return as_bytes(np.tanh(self.pictured[..., lines] / LARGE_WEIGHT))

    @property
    def units(self) -> NDArray[np.uint8]:
        """A picture of the plane for each input and each hidden unit. One with no bounds is scaled."""
        net, points = self.net, self.pictured
        x = grid_on(self.plane, min(int(np.sqrt(UNIT_BYTES / sum(net.sizes[:-1]))) + 1, 13))
        inputs = net.scaling.apply(x).T if net.scaling else x.T
        layers = [np.broadcast_to(inputs, (*points.shape[:-1], *inputs.shape)), *net.activations(points, x)]
        signals = np.concatenate(layers, axis=-2)
        return as_bytes(signals / np.maximum(np.abs(signals).max(axis=-1, keepdims=True), 1))


class OneOfSeveral(Training):
    side = 26
    most_pictures = 36
    curve_points = 120


def loss_curves(runners: Sequence[Runner], *, log: bool) -> Panel:
    """The axis is set by the start and not by the runs, so it keeps still while the rate is dragged."""
    first = max(float(runner.trial.f.value(runner.trial.starts[0])) for runner in runners)
    low, high = (1e-4, 100) if log else figures.padded(0, round_up(1.3 * first, (1, 1.2, 1.5, 2, 3, 5, 7)), 0.03)
    marks = [
        mark
        for runner in runners
        for mark in (
            Mark(runner.id, "now", "curve_step", "curve_loss", width=1.5, opacity=0.25, spoiler=True),
            Mark(runner.id, "curve", "curve_step", "curve_loss", width=2.2),
            Mark(runner.id, "ball", "step", "loss", size=13),
        )
    ]
    figure = figures.over_time(_("Loss J"), runners[0].trial.plan.steps, low, high, log=log)
    return Panel("losses", _("Loss at each step"), figure, marks, weight=0.85)


def side_by_side(runners: Sequence[Runner], data: gd.Dataset, plane: Window, names: Sequence[str]) -> Panel:
    """The boundaries of four runners, each in a square of its own."""
    low, high = np.transpose(plane)
    marks, traces, titles = [], [], []
    for runner, (x, y) in zip(runners, [(0, 1.16), (1.06, 1.16), (0, 0), (1.06, 0)], strict=True):
        marks.append(replace(shading(runner, ((x, x + 1), (y, y + 1))), width=1.6))
        dots = row_dots((data.inputs - low) / (high - low) + [x, y], data.labels, names, 5)
        traces += [trace | {"showlegend": runner is runners[0]} for trace in dots]
        font = {"color": f"${runner.colour}", "weight": 600}
        titles.append({"text": runner.name, "x": x + 0.5, "y": y + 1.07, "showarrow": False, "font": font})
    x_axis, y_axis = (figures.axis("", -0.01, end, visible=False, constrain="domain") for end in (2.07, 2.3))
    margin = {"l": 0, "r": 0, "t": 26, "b": 2}
    figure = figures.figure(
        x_axis, y_axis | {"scaleanchor": "x"}, *traces, annotations=titles, margin=margin, **legend()
    )
    return Panel("boundaries", _("What each network predicts"), figure, marks)
