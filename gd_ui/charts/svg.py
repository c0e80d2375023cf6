"""Any panel of a scene as a small picture that keeps still: its figure, and its marks at the end of the run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from gd_core.explore.rounding import even_stops
from gd_core.objective import Array
from gd_ui.charts.columns import Columns
from gd_ui.charts.coordinates import Points, contour_shapes, coordinates, sides
from gd_ui.charts.figures import Figure
from gd_ui.charts.packing import unpack
from gd_ui.charts.scene import Mark, Panel, Runner, Scene
from gd_ui.compute import sweeps
from gd_ui.text.numerals import number
from gd_ui.text.verdicts import tone_of

type Palette = Mapping[str, str]  # for the colours that player.css names; any other is drawn as "ink"

PAPER: Palette = {"ink": "#000", "ghost": "#777", "contour": "#888", "valley": "none"}
SCREEN: Palette = {  # middle tones, which read on a light page and on a dark one
    **{"ink": "#7d8496", "ghost": "#8a90a0", "contour": "#8b7be066", "valley": "#8b7be0"},
    **{"converged": "#2da04d", "slow": "#c79a10", "oscillating": "#2f81f7", "diverged": "#e5484d"},
    **{"rate": "#8b7be0", "slope": "#e8731c", "own0": "#8b6cf0", "own1": "#e8731c", "own2": "#12a3ad"},
    **{"own3": "#e055a8", "own4": "#a3754f", "own5": "#74839b", "own6": "#8a9a24", "own7": "#b8588a"},
}
MARGINS = (46, 6, 12, 34)  # left, top, right and bottom, for the axes' labels
FRAMES = 100


@dataclass(frozen=True)
class Canvas:
    """The part of the picture within the axes."""

    axes: tuple[Figure, Figure]
    size: tuple[float, float]
    palette: Palette

    def colour(self, name: str) -> str:
        return self.palette.get(name.lstrip("$"), self.palette["ink"])

    @np.errstate(all="ignore")
    def pixels(self, values: ArrayLike, side: int) -> Array:
        """A runaway is cut short, far outside the picture: browsers draw nothing for a line that is too long."""
        low, high = self.axes[side]["range"]
        scaled = np.log10(np.maximum(values, 1e-300)) if self.axes[side]["type"] == "log" else np.asarray(values)
        share = (high - scaled if side else scaled - low) / (high - low)
        return np.asarray(np.clip(share, -1000, 1000) * self.size[side]).round(1)

    def path(self, x: ArrayLike, y: ArrayLike, *, dots: bool = False) -> str:
        """Path data. NaN lifts the pen, and a dot is a line of no length."""
        d, last = [], None
        for point in zip(self.pixels(x, 0).tolist(), self.pixels(y, 1).tolist(), strict=True):
            if np.isnan(point).any():
                last = None
            elif point != last:
                d.append(f"{'L' if last and not dots else 'M'}{point[0]:g},{point[1]:g}{'h0' * dots}")
                last = point
        return "".join(d)

    def stroke(self, d: str, colour: str, width: float, dash: str = "solid", opacity: float = 1) -> str:
        dashes = "" if dash == "solid" else f' stroke-dasharray="{width:g} {2.5 * width:g}"'
        faint = "" if opacity == 1 else f' opacity="{opacity:g}"'
        return f'<path d="{d}" stroke="{self.colour(colour)}" stroke-width="{width:g}"{dashes}{faint}/>' if d else ""


def svg(scene: Scene, panel: Panel, size: tuple[int, int], palette: Palette, *, labelled: bool = True) -> str:
    """Without labels, the picture has no axes and no words, and fills its whole size."""
    panel = panel.flat or panel
    figure = unpack((panel.later.figure() if panel.later else panel.figure).packed)
    left, top, right, bottom = MARGINS if labelled else (0, 0, 0, 0)
    width, height = size[0] - left - right, size[1] - top - bottom
    canvas = Canvas((figure["layout"]["xaxis"], figure["layout"]["yaxis"]), (width, height), palette)
    shapes = [shape for trace in figure["data"] for shape in _trace(canvas, trace)]
    for runner in scene.runners:
        shapes += _marks(canvas, scene, runner, [mark for mark in panel.marks if mark.runner == runner.id])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size[0]} {size[1]}" role="img">'
        f'<title>{escape(panel.title)}</title><g transform="translate({left} {top})">'
        f'<svg width="{width}" height="{height}" fill="none" stroke-linecap="round" stroke-linejoin="round">'
        f"{''.join(shapes)}</svg>{_axes(canvas) if labelled else ''}</g></svg>"
    )


def _trace(canvas: Canvas, trace: Figure) -> Iterator[str]:
    if trace["type"] == "contour":
        yield from _contours(canvas, trace)
    elif trace["type"] == "heatmap":
        yield from _heatmap(canvas, trace)
    elif marker := trace.get("marker"):
        yield canvas.stroke(canvas.path(trace["x"], trace["y"], dots=True), marker["color"], min(marker["size"], 7) - 2)
    else:
        line = trace["line"]
        yield canvas.stroke(canvas.path(trace["x"], trace["y"]), line["color"], 0.7 * line["width"], line["dash"])


def _tint(canvas: Canvas, area: Points, colour: str, opacity: float) -> str:
    d = canvas.path(*area)
    return f'<path d="{d}" fill="{colour}" fill-opacity="{opacity}" fill-rule="evenodd"/>' if d else ""


def _heatmap(canvas: Canvas, trace: Figure) -> Iterator[str]:
    """Its scale runs from one colour to the paper's. x and y are the edges of the cells."""
    x, y, colour = canvas.pixels(trace["x"], 0), canvas.pixels(trace["y"], 1), canvas.colour(trace["colorscale"][0][1])
    for row, column in np.argwhere(np.isfinite(trace["z"])):
        d = f"M{x[column]:g},{y[row]:g}H{x[column + 1]:g}V{y[row + 1]:g}H{x[column]:g}"
        yield f'<path d="{d}" fill="{colour}" opacity="{1 - trace["z"][row, column]:.2f}"/>'


def _contours(canvas: Canvas, trace: Figure) -> Iterator[str]:
    """All that lies below each contour is tinted, so the tints add up toward the bottom."""
    valley = canvas.colour("valley")
    for below, line in contour_shapes(trace):
        if trace["contours"]["coloring"] == "fill" and valley != "none":
            yield _tint(canvas, below, valley, 0.06)
        yield canvas.stroke(canvas.path(*line), "contour", 0.7)


@np.errstate(all="ignore")
def _marks(canvas: Canvas, scene: Scene, runner: Runner, marks: list[Mark]) -> Iterator[str]:
    batch = sweeps.run(runner.trial.alone())
    columns = (runner.columns or Columns)(batch, np.arange(len(batch)), len(batch), scene.window, FRAMES)
    for mark in marks:
        if mark.span == "cells":
            yield from _cells(canvas, mark, columns)
        elif mark.span == "shading":
            yield from _shading(canvas, mark, columns)
        elif not mark.handle and not mark.detail and mark.span not in ("path", "dial", "links"):
            x, y = coordinates(mark, columns, FRAMES)
            colour = mark.colour or runner.colour or tone_of(batch[0].outcome)
            if mark.filled:
                yield f'<path d="{canvas.path(x, y)}" fill="{canvas.colour(colour)}" opacity="{mark.opacity or 1}"/>'
            if mark.width:
                fine = mark.span == "trail" and len(x) > 80  # a long path may zigzag
                width = min(0.8 * mark.width, 1 if fine else np.inf)
                yield canvas.stroke(canvas.path(x, y), colour, width, mark.dash or "solid", mark.opacity or 1)
            if mark.size:
                yield canvas.stroke(canvas.path(x, y, dots=True), colour, 0.65 * mark.size)


def _cells(canvas: Canvas, mark: Mark, columns: Columns) -> Iterator[str]:
    """Each stretch of one colour along a row is a rectangle."""
    assert isinstance(mark.x, str) and mark.box and mark.palette
    column = columns.column(mark.x)
    cells = column[0, 0].reshape(-1, columns.width_of(mark.x, column))
    x = canvas.pixels(np.linspace(mark.box[0], mark.box[1], cells.shape[1] + 1), 0)
    y = canvas.pixels(np.linspace(mark.box[2], mark.box[3], cells.shape[0] + 1), 1)
    for index, colour in enumerate(mark.palette):
        rows, edges = np.nonzero(np.diff(cells == index, prepend=False, append=False))
        boxes = zip(x[edges[::2]], x[edges[1::2]], y[rows[::2]], y[rows[::2] + 1], strict=True)
        d = "".join(f"M{left:g},{bottom:g}H{right:g}V{top:g}H{left:g}" for left, right, bottom, top in boxes)
        if d and colour != "none":
            yield f'<path d="{d}" fill="{canvas.colour(colour)}" fill-opacity="0.18"/>'


def _shading(canvas: Canvas, mark: Mark, columns: Columns) -> Iterator[str]:
    """Each side of the boundary has one tint."""
    assert mark.palette
    for *areas, line in sides(mark, columns, FRAMES):
        for colour, area in zip(mark.palette, areas, strict=True):
            yield _tint(canvas, area, canvas.palette.get(colour, "none"), 0.18)
        if mark.width:
            yield canvas.stroke(canvas.path(*line), "ink", mark.width)


def _axes(canvas: Canvas) -> str:
    (width, height), ink = canvas.size, canvas.colour("ink")
    names = [escape(axis["title"]["text"]) for axis in canvas.axes]
    across = "".join(f'<text x="{at:g}" y="{height + 12}">{text}</text>' for at, text in _ticks(canvas, 0))
    up = "".join(f'<text x="-4" y="{at + 3:g}" text-anchor="end">{text}</text>' for at, text in _ticks(canvas, 1))
    return (
        f'<rect width="{width}" height="{height}" fill="none" stroke="{ink}"/>'
        f'<g font-size="10" text-anchor="middle" fill="{ink}">{across}{up}'
        f'<text x="{width / 2:g}" y="{height + 27}">{names[0]}</text>'
        f'<text transform="translate(-36 {height / 2:g}) rotate(-90)">{names[1]}</text></g>'
    )


def _ticks(canvas: Canvas, side: int) -> Iterator[tuple[float, str]]:
    axis = canvas.axes[side]
    low, high = axis["range"]
    stops = even_stops(low, high, 7 - side)
    if axis["type"] == "log":
        stops = tuple(10**stop for stop in stops if stop.is_integer())
    values = axis.get("tickvals", stops)
    texts = axis.get("ticktext", map(number, values))
    return zip(canvas.pixels(values, side).tolist(), map(escape, texts), strict=True)
