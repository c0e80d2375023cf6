"""Marks and contours as plain points, for pictures that are made without the player. NaN lifts the pen."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from contourpy import contour_generator

from gd_core.objective import Array
from gd_ui.charts.boundary import from_bytes
from gd_ui.charts.columns import Columns
from gd_ui.charts.figures import Figure
from gd_ui.charts.scene import Mark, Place

type Points = tuple[Array, Array]  # x and y


@np.errstate(all="ignore")
def coordinates(mark: Mark, columns: Columns, frame: int) -> Points:
    """A mark at one frame, as `player/web/marks.js` has it."""
    x, y = np.broadcast_arrays(*(_lines(mark, place, columns, frame) for place in (mark.x, mark.y)))
    x, y = (np.c_[each, np.full(len(each), np.nan)].ravel() for each in (x, y))
    return x, y


def _at_frame(columns: Columns, name: str, frame: int) -> Array:
    """A column may hold one frame for all frames."""
    values = columns.column(name)[0]
    return np.asarray(values[min(frame, len(values) - 1)])


def _lines(mark: Mark, place: Place, columns: Columns, frame: int) -> Array:
    if not isinstance(place, str):
        weights = {name: 1 if name == "1" else _at_frame(columns, name, frame)[0] for name in place}
        return np.array([sum(np.multiply(weights[name], shape) for name, shape in place.items())])
    values = columns.column(place)[0, : None if mark.span == "path" else frame + 1]
    if mark.group is not None:
        values = values[:, columns.column("group")[0, 0] == mark.group]
    return np.asarray(values.T if mark.span in ("trail", "path") else values[-1:])


def contour_shapes(trace: Figure) -> Iterator[tuple[Points, Points]]:
    """For each level of a contour trace: the outline of all that lies below it, and its line."""
    z, levels = trace["z"], trace["contours"]
    x, y = (trace[f"{side}0"] + trace[f"d{side}"] * np.arange(n) for side, n in zip("xy", z.shape[::-1], strict=True))
    grid = _Grid(x, y, z)
    for level in np.arange(levels["start"], levels["end"], levels["size"]):
        if len((line := grid.line(level))[0]):
            yield grid.area(-1, level), line


def sides(mark: Mark, columns: Columns, frame: int) -> Iterator[tuple[Points, Points, Points]]:
    """For each box of a shading: the outlines of its negative and its positive side, and the line between them."""
    assert isinstance(mark.x, str) and mark.box
    boxes = np.reshape(mark.box, (-1, 2, 2))
    values = from_bytes(_at_frame(columns, mark.x, frame)) + 1e-9  # 0 counts as positive
    for box, shades in zip(boxes, np.split(values, len(boxes)), strict=True):
        side = round(len(shades) ** 0.5)
        x, y = (np.linspace(low, high, side) for low, high in box)
        grid = _Grid(x, y, shades.reshape(side, side))
        yield grid.area(-2, 0), grid.area(0, 2), grid.line(0)


class _Grid:
    def __init__(self, x: Array, y: Array, z: Array) -> None:
        self.contours: Any = contour_generator(x, y, z, line_type="ChunkCombinedNan", fill_type="ChunkCombinedOffset")

    def line(self, level: float) -> Points:
        ((points,),) = self.contours.lines(level)
        return (np.empty(0), np.empty(0)) if points is None else (points[:, 0], points[:, 1])

    def area(self, low: float, high: float) -> Points:
        (points,), (offsets,) = self.contours.filled(low, high)
        if points is None:
            return np.empty(0), np.empty(0)
        points = np.insert(points, offsets[1:-1].astype(int), np.nan, axis=0)
        # Along the grid's edge, the corners are enough.
        needless = np.r_[False, ((points[:-2] == points[1:-1]) & (points[1:-1] == points[2:])).any(axis=1), False]
        return points[~needless, 0], points[~needless, 1]
