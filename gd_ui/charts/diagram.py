"""A network as a diagram: a line for each weight, and for each unit a picture of what it makes of the plane."""

from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.charts.boundary import COLOURS, shading
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.text.i18n import _

WIDTH = 1.3  # the height is 1
EVENLY = np.linspace(0, 1, 65).round(3).tolist()


def _squares(net: gd.Network) -> list[Array]:
    """For each layer, the left, right, bottom and top of each of its units."""
    side = min(0.88 / max(net.sizes), 0.2, 0.62 * WIDTH / len(net.sizes))
    layers = []
    for left, units in zip(np.linspace(0, WIDTH - side, len(net.sizes)), net.sizes, strict=True):
        pitch = min(1 / units, side + 0.16)
        middles = 0.5 + pitch * ((units - 1) / 2 - np.arange(units))
        layers.append(np.array([[left, left + side, y - side / 2, y + side / 2] for y in middles]))
    return layers


def _line(squares: list[Array], layer: int, unit: int, source: int) -> list[float]:
    start, end = squares[layer][source], squares[layer + 1][unit]
    return [start[1], end[0], start[2:].mean(), end[2:].mean()]


def diagram(runner: Runner, net: gd.Network, chosen: int | None = None) -> Panel:
    """The runner's columns must be `Training`. `chosen` is a weight to point out, by its place in θ."""
    squares = _squares(net)
    lines = [_line(squares, layer, unit, source) for layer, unit, source in net.places if source is not None]
    line_ends, corners = (np.round(boxes, 4).ravel().tolist() for boxes in (lines, np.concatenate(squares[:-1])))
    left, right, bottom, top = squares[-1][0].tolist()
    marks = [
        Mark(
            runner.id, "links", "weights", "weights", box=line_ends, palette=COLOURS, width=min(24 / max(net.sizes), 5)
        ),
        Mark(runner.id, "shading", "units", "1", box=corners, palette=COLOURS, ramp=EVENLY, opacity=0.75),
        replace(shading(runner, ((left, right), (bottom, top))), width=None, opacity=0.75),
    ]
    hint = _("A square is what one unit sees. A line is a weight.")
    if chosen is not None:
        hint = _("The dots mark the chosen weight.")
        layer, unit, source = net.places[chosen]
        if source is None:  # a bias has no line, so its unit is framed
            x, y = squares[layer + 1][unit][[[0, 1, 1, 0, 0], [2, 2, 3, 3, 2]]].tolist()
        else:
            x, y = np.reshape(_line(squares, layer, unit, source), (2, 2)).tolist()
        marks.append(Mark(runner.id, "now", {"1": x}, {"1": y}, colour="ink", width=2.5, dash="dot"))
    return Panel("diagram", _("The network"), _figure(net, squares), marks, weight=1.1, hint=hint)


def _figure(net: gd.Network, squares: list[Array]) -> Part:
    middles = [float(layer[0, :2].mean()) for layer in squares]
    hidden = [_("Hidden {name}", name=name) for name in "ABC"[: len(net.hidden)]]
    bare = {"showgrid": False, "constrain": "domain", "fixedrange": True}
    names = [
        {"text": figures.literal(name[:14]), "x": 0, "y": float(square[3]), "xanchor": "left", "yanchor": "bottom"}
        for name, square in zip(net.data.x_names, squares[0], strict=True)
    ]
    return figures.figure(
        figures.axis("", -0.01, WIDTH + 0.01, tickvals=middles, ticktext=[_("Inputs"), *hidden, _("Output")], **bare),  # type: ignore[arg-type]
        figures.axis("", -0.01, 1.01, showticklabels=False, scaleanchor="x", **bare),  # type: ignore[arg-type]
        annotations=[name | {"showarrow": False} for name in names],
        margin={"l": 4, "r": 4, "t": 6, "b": 24},
    )
