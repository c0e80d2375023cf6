"""What a classifier with two inputs predicts all over their plane: its boundary, over shaded probabilities."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

import gd_core as gd
from gd_core.explore.survey import Window
from gd_core.fit import Model
from gd_core.objective import Array, Indices
from gd_ui.charts import figures
from gd_ui.charts.columns import Columns
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.text.i18n import _

COLOURS = ("own1", "own2")  # of label 0 and label 1, and of negative and positive numbers
SHAPES = ("square", "circle")
SURE = 6  # beyond this score a probability looks like 0 or 1
CERTAINTY = np.tanh(np.linspace(0, SURE, 121) / 2).round(3).tolist()  # twice the probability's distance from ½


def plane_of(data: gd.Dataset) -> Window:
    """The ranges of the two inputs, with a margin."""
    ends = zip(data.inputs.min(axis=0).tolist(), data.inputs.max(axis=0).tolist(), strict=True)
    return tuple(
        figures.padded(low, high, 0.1) if high > low else (low - max(abs(low), 1), high + max(abs(low), 1))
        for low, high in ends
    )


def grid_on(plane: Window, side: int) -> Array:
    """Points that reach the plane's edges, row by row from the bottom."""
    return np.stack(np.meshgrid(*(np.linspace(low, high, side) for low, high in plane)), axis=-1).reshape(-1, 2)


def as_bytes(shares: Array) -> NDArray[np.uint8]:
    """Numbers from −1 to 1 as bytes from 0 to 254. Only 0 itself becomes 127, so every sign is kept.

    The bytes hold square roots, and so are finest near 0, where the boundary is.
    """
    shares = np.clip(np.nan_to_num(shares), -1, 1)
    return np.asarray(127 + np.sign(shares) * np.maximum(np.round(127 * np.sqrt(np.abs(shares))), 1), dtype=np.uint8)


def from_bytes(values: Array) -> Array:
    roots = values / 127 - 1
    return roots * np.abs(roots)


class Shaded(Columns):
    """A picture for each frame is large, so a run has fewer frames, and a sweep has pictures of its ends alone:
    the server sends the rest when the hand lets go."""

    side = 40  # points along each edge of a picture
    most_pictures = 72

    def __init__(self, batch: gd.Batch, which: Indices, balls: int, window: Window, most: int) -> None:
        self.is_sweep = len(which) > balls
        super().__init__(batch, which, balls, window, most if self.is_sweep else min(most, self.most_pictures))

    @property
    def model(self) -> Model:
        return cast(Model, self.f)

    @property
    def plane(self) -> Window:
        """It must be the one that the chart was given."""
        return plane_of(self.model.data)

    @property
    def pictured(self) -> Array:
        return self.θ[-1:] if self.is_sweep and not self.offline else self.θ

    @cached_property
    def scores(self) -> Array:
        return np.nan_to_num(self.model.scores(self.pictured, grid_on(self.plane, self.side))).clip(-1e30, 1e30)

    @cached_property
    def deepest(self) -> Array:
        """The score that the largest byte stands for. Scores beside the boundary must fit, or it would be jagged."""
        grid = self.scores.reshape(*self.scores.shape[:-1], self.side, self.side)
        across: Array = np.concatenate([grid, grid.mT], axis=-2)
        crossing = np.diff(across >= 0)
        jumps: Array = np.abs(np.diff(across)) * crossing
        jump: Array = jumps.sum(axis=(-2, -1)) / np.maximum(crossing.sum(axis=(-2, -1)), 1)
        largest: Array = np.abs(self.scores).max(axis=-1)
        return np.asarray(np.minimum(largest, np.maximum(4 * jump, SURE)))

    @property
    def shades(self) -> NDArray[np.uint8]:
        return as_bytes(self.scores / self.deepest[..., None].clip(1e-300))  # at weights of 0, all scores are 0

    @property
    def contrast(self) -> Array:
        return self.deepest / SURE


def shading(runner: Runner, plane: Window) -> Mark:
    """The runner's columns must be `Shaded`."""
    box = np.ravel(plane).tolist()
    return Mark(runner.id, "shading", "shades", "contrast", box=box, palette=COLOURS, ramp=CERTAINTY, width=2)


def row_dots(x: Array, labels: Array, names: Sequence[str], size: float = 8) -> list[figures.Figure]:
    """A trace for each label. Of rows that would be drawn on top of each other, one stands for all."""
    traces = []
    for label, name in enumerate(names):
        rows = x[labels == label]
        if len(rows) > 500:
            cells = ((rows - x.min(axis=0)) / np.maximum(np.ptp(x, axis=0), 1e-300) * 36).round()
            rows = rows[np.unique(cells, axis=0, return_index=True)[1]]
        small = size * (1 if len(x) <= 500 else 0.65) * (0.9 if SHAPES[label] == "square" else 1)
        trace = figures.dots(rows[:, 0], rows[:, 1], SHAPES[label], small, f"${COLOURS[label]}")
        trace["marker"]["line"] = {"width": 1, "color": "$paper"}
        traces.append(trace | {"name": figures.literal(name)})
    return traces


def legend() -> figures.Figure:
    """The layout that names the two labels above a chart."""
    place = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    still = {"itemclick": False, "itemdoubleclick": False, "itemsizing": "constant"}
    return {"showlegend": True, "legend": place | still}


def plane_figure(data: gd.Dataset, plane: Window, *traces: figures.Figure) -> Part:
    x, y = (
        figures.axis(figures.literal(name), *ends, showgrid=False, constrain="domain")
        for name, ends in zip(data.x_names, plane, strict=True)
    )
    sides = [high - low for low, high in plane]
    equal = {"scaleanchor": "x"} if max(sides) < 1.3 * min(sides) else {}  # so that a ring is round
    return figures.figure(x, y | equal, *traces, margin={"l": 44, "r": 4, "t": 26, "b": 42}, **legend())


def boundary(runner: Runner, data: gd.Dataset, plane: Window, *traces: figures.Figure) -> Panel:
    """`traces` are drawn over the shading, as are marks that a lesson adds. `row_dots` makes the usual ones."""
    figure = plane_figure(data, plane, *traces)
    return Panel("boundary", _("What the model predicts"), figure, [shading(runner, plane)])
