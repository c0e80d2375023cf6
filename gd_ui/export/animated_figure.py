"""A scene's panels as one ordinary Plotly figure, with frames, a play button and a slider for the step.

Every trace is a scatter, even the contours: during a frame Plotly wipes out any other kind, which would flicker.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gd_ui.charts.columns import Columns
from gd_ui.charts.coordinates import Points, contour_shapes, coordinates, sides
from gd_ui.charts.figures import Figure
from gd_ui.charts.frames import frames_of
from gd_ui.charts.packing import unpack
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.charts.svg import SCREEN
from gd_ui.text.i18n import _

COLOURS = {**SCREEN, "ink": "#1f2330", "paper": "#ffffff", "grid": "#eff0f1", "grey": "#6b7280"}
FONT = {"color": COLOURS["ink"]}  # given to each part, or Streamlit's dark theme writes white on our white paper
MOST_FRAMES = 101  # fewer with many runs, so that the figure stays small
SECONDS = 5  # for a whole run
GAP = 0.09  # between two panels, as a share of the figure's width


def animated_figure(panels: Sequence[Panel], runners: Sequence[Runner], columns: Sequence[Columns]) -> go.Figure:
    """It opens on the end of the runs, so that a viewer that cannot play it shows all of them."""
    runs = {runner.id: (runner, each) for runner, each in zip(runners, columns, strict=True)}
    steps = max((each.step[:, 0] for each in columns), key=lambda steps: steps[-1])
    steps = steps[frames_of(np.array([len(steps) - 1]), int(np.clip(303 // len(runs), 20, MOST_FRAMES)))[:, 0]]
    layout: Figure = {"annotations": []}
    traces: list[Figure] = []
    moving: dict[int, list[Figure]] = {}  # a trace's index, and its points at each step

    for number, (panel, domain) in enumerate(zip(panels, _domains(panels), strict=True), start=1):
        still, suffix = _coloured(unpack(panel.figure.packed)), str(number) * (number > 1)
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        layout |= _axes(still["layout"], suffix, domain)
        layout["annotations"] += _words(panel.title, still["labels"], suffix, domain)
        traces += [trace | axes for trace in _still_traces(still)]
        for mark in (mark for mark in panel.marks if not mark.handle):
            runner, run = runs[mark.runner]
            named = panel is panels[-1] and mark.span == "trail" and bool(mark.width)
            legend = {"name": runner.name, "legendgroup": runner.id, "showlegend": named}
            frames = np.searchsorted(run.step[:, 0], steps[-1:] if mark.span == "path" else steps, "right") - 1
            places = zip(*(_places(mark, run, frame, still["layout"]) for frame in frames), strict=True)
            for look, points in zip(_looks(mark, runner), places, strict=True):
                if mark.span != "path":
                    moving[len(traces)] = list(map(_at, points))
                traces.append(look | _at(points[-1]) | axes | legend)

    names = [str(step) for step in steps]
    data = zip(*moving.values(), strict=True)
    pictures = [{"name": name, "traces": list(moving), "data": each} for name, each in zip(names, data, strict=True)]
    return go.Figure(traces, LAYOUT | layout | _controls(names), pictures)


LAYOUT: Figure = {
    "template": "none",
    "height": 520,
    "margin": {"l": 60, "r": 20, "t": 80, "b": 130},
    "font": FONT,
    "paper_bgcolor": COLOURS["paper"],
    "plot_bgcolor": COLOURS["paper"],
    "hovermode": False,
    "showlegend": True,
    "legend": {"orientation": "h", "x": 0, "y": 1.1, "yanchor": "bottom", "tracegroupgap": 0, "font": FONT},
}


def _coloured(value: Any) -> Any:
    """A copy, with colours such as "$ink" filled in."""
    if isinstance(value, dict):
        return {name: _coloured(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_coloured(each) for each in value]
    return COLOURS.get(value[1:], value) if isinstance(value, str) and value.startswith("$") else value


def _domains(panels: Sequence[Panel]) -> list[tuple[float, float]]:
    weights = np.array([panel.weight for panel in panels])
    widths = weights / weights.sum() * (1 - GAP * (len(panels) - 1))
    rights = np.minimum(np.cumsum(widths + GAP) - GAP, 1)
    return list(zip(np.maximum(rights - widths, 0).tolist(), rights.tolist(), strict=True))


def _axes(layout: Figure, suffix: str, domain: tuple[float, float]) -> Figure:
    equal = {"scaleanchor": f"x{suffix}"} if "scaleanchor" in layout["yaxis"] else {}
    fonts = {"tickfont": FONT, "title_font": FONT}
    return {
        f"xaxis{suffix}": layout["xaxis"] | fonts | {"anchor": f"y{suffix}", "domain": domain},
        f"yaxis{suffix}": layout["yaxis"] | fonts | {"anchor": f"x{suffix}"} | equal,
    }


def _words(title: str, labels: Sequence[Figure], suffix: str, domain: tuple[float, float]) -> list[Figure]:
    """A panel's title, and the values of its contours."""
    above = {"x": sum(domain) / 2, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "bottom"}
    small = {"xref": f"x{suffix}", "yref": f"y{suffix}", "font": {"size": 10, "color": COLOURS["grey"]}}
    words = [{"text": label["text"], "x": label["x"][0], "y": label["y"][0], **small} for label in labels]
    return [each | {"showarrow": False} for each in [{"text": f"<b>{title}</b>", **above}, *words]]


def _at(points: Points) -> Figure:
    return {"x": points[0], "y": points[1]}


def _tint(colour: str, opacity: float) -> Figure:
    return {"mode": "none", "fill": "toself", "fillcolor": COLOURS[colour], "opacity": opacity}


def _still_traces(figure: Figure) -> Iterator[Figure]:
    for trace in figure["data"]:
        if trace["type"] != "contour":
            yield {"showlegend": figure["layout"]["showlegend"]} | trace
            continue
        line = {"mode": "lines", "line": {"color": COLOURS["ink"], "width": 0.8}, "opacity": 0.2}
        for below, level in contour_shapes(trace):
            yield _tint("valley", 0.06) | _at(below) | {"showlegend": False}
            yield line | _at(level) | {"showlegend": False}


def _looks(mark: Mark, runner: Runner) -> list[Figure]:
    """A mark is one trace. A shading is its boundary, after a tint for each side if it has a palette."""
    colour = COLOURS["ink" if mark.palette else mark.colour or runner.colour]
    marker: Figure = {"color": colour, "size": mark.size, "symbol": mark.symbol}
    if mark.arrow:
        marker |= {"size": 13, "opacity": [0, 1, 0], "symbol": "arrow", "angleref": "previous"}
    parts = {"lines": mark.width, "markers": mark.size or mark.arrow, "text": mark.label}
    look: Figure = {
        "mode": "+".join(name for name, present in parts.items() if present),
        "line": {"color": colour, "width": mark.width, "dash": mark.dash or runner.dash},
        "marker": marker,
        "opacity": mark.opacity,
    }
    if mark.label:
        look |= {"text": ["", mark.label, ""], "textposition": "top left", "textfont": {"color": colour}}
    return [*(_tint(name, 0.18) for name in mark.palette or ()), look]


def _places(mark: Mark, columns: Columns, frame: int, layout: Figure) -> list[Points]:
    """The points of each of a mark's traces."""
    if mark.span == "shading":
        (shapes,) = sides(mark, columns, frame)
        return list(shapes if mark.palette else shapes[-1:])
    x, y = coordinates(mark, columns, frame)
    if mark.size or mark.label:  # a browser puts what is absurdly far away in the chart's corner
        for values, axis in ((x, layout["xaxis"]), (y, layout["yaxis"])):
            values[(axis["type"] != "log") & (np.abs(values) > 1e6 * np.abs(axis["range"]).max())] = np.nan
    return [(x, y)]


def _controls(steps: list[str]) -> Figure:
    def go_to(frames: list[str | None] | None, label: str, seconds: float = 0) -> Figure:
        timing = {"frame": {"duration": 1000 * seconds, "redraw": False}, "transition": {"duration": 0}}
        options = {"mode": "immediate", "fromcurrent": True, **timing}
        return {"label": label, "method": "animate", "args": [frames, options]}

    buttons = [go_to(None, _("Play"), min(SECONDS / len(steps), 0.4)), go_to([None], _("Pause"))]
    below = {"y": 0, "yanchor": "top", "xanchor": "left", "x": 0}
    return {
        "updatemenus": [
            {"type": "buttons", "buttons": buttons, "direction": "left", "showactive": False, "pad": {"t": 72}, **below}
        ],
        "sliders": [
            {
                "steps": [go_to([step], step) for step in steps],
                "active": len(steps) - 1,
                "currentvalue": {"prefix": _("Step") + " ", "xanchor": "right"},
                "transition": {"duration": 0},
                "pad": {"t": 50, "l": 140},
                **below,
            }
        ],
    }
