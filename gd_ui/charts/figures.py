"""The still part of each chart, as a Plotly figure. Plain dicts, because validating them would take longer
than the descent; the tests validate them instead. "$name" is a colour of the theme."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator

import gd_core as gd
from gd_core.explore.rounding import round_up, tidy
from gd_core.explore.survey import Window, extent, grid
from gd_core.objective import Array, Indices, norm
from gd_ui.charts.packing import Part
from gd_ui.compute import survey
from gd_ui.compute.cache import cached, cached_per_language
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number, symbol

type Figure = dict[str, Any]
NEVER = 1.15  # where runs that did not converge are drawn, in units of the steps allowed


def literal(text: str) -> str:
    """A user's text, which neither Plotly nor the theme will take for markup."""
    return text.replace("<", "<\u2060").replace("&", "&\u2060").replace("$", "$\u2060")


def axis(title: str, low: float, high: float, *, log: bool = False, **more: object) -> Figure:
    more = ({"dtick": 1 + int(np.log10(high / low) > 7)} if log and "tickvals" not in more else {}) | more
    ends = np.log10([low, high]).tolist() if log else [float(low), float(high)]
    style = {
        "gridcolor": "$grid",
        "zeroline": False,
        "ticks": "",
        "exponentformat": "power",
        "minexponent": 4,
        "automargin": True,
    }
    return {"title": {"text": title, "standoff": 4}, "range": ends, "type": "log" if log else "linear", **style, **more}


def figure(x: Figure, y: Figure, *traces: Figure, labels: Sequence[Figure] = (), **more: object) -> Part:
    """Each of the `labels` is a text and some places (x, y) for it. The player takes the first that is free."""
    layout = {"xaxis": x, "yaxis": y, "margin": {"l": 52, "r": 8, "t": 6, "b": 38}}
    return Part.of({"data": traces, "layout": BARE | layout | more, "labels": labels})


BARE: Figure = {
    "paper_bgcolor": "$none",
    "plot_bgcolor": "$none",
    "showlegend": False,
    "hovermode": False,
    "modebar": {"bgcolor": "$none", "color": "$ghost", "activecolor": "$ink"},
}


def line(x: Array, y: Array, colour: str = "$ink", width: float = 2, dash: str = "solid") -> Figure:
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.array(x, dtype=float),
        "y": np.array(y, dtype=float),
        "line": style,
    }


def dots(x: Array, y: Array, shape: str = "circle", size: float = 9, colour: str = "$ink") -> Figure:
    marker = {"symbol": shape, "size": size, "color": colour, "line": {"width": 2 * ("thin" in shape), "color": colour}}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": np.array(x, dtype=float),
        "y": np.array(y, dtype=float),
        "marker": marker,
    }


@cached
def samples(f: gd.Objective, window: Window) -> tuple[list[Array], Array]:
    """The loss over the window: the axes, and the heights with NaN for gaps."""
    count = 601 if len(window) == 1 else int(np.clip(np.sqrt(1.5e8 / f.work), 30, 81))
    axes = [np.linspace(low, high, count) for low, high in window]
    points = np.stack(np.meshgrid(*axes), axis=-1)
    heights = f.value(points)
    heights = np.where(np.abs(heights) < 1e300, heights, np.nan)
    if len(window) == 1:
        heights[_beside_poles(heights, f.gradient(points)[:, 0], axes[0][1] - axes[0][0])] = np.nan
    return axes, heights


@np.errstate(all="ignore")
def _beside_poles(heights: Array, slopes: Array, dx: float) -> Indices:
    """Samples after a break: the height jumps against the slopes, or the slopes grow steeply into it."""
    rise, steep = np.diff(heights), np.abs(slopes)
    sizeable = np.abs(rise) > 1e-3 * (np.nanmax(heights, initial=0) - np.nanmin(heights, initial=0))
    against = (rise * slopes[:-1] < 0) & (rise * slopes[1:] < 0)
    leap = sizeable & (against | (np.abs(rise) > 20 * dx * np.maximum(steep[:-1], steep[1:])))
    spike = (slopes[1:-2] * slopes[2:-1] < 0) & (steep[1:-2] > 1.9 * steep[:-3]) & (steep[2:-1] > 1.9 * steep[3:])
    return np.asarray(np.flatnonzero(leap | np.r_[False, spike, False]) + 1)


@cached
def height_range(f: gd.Objective, window: Window) -> tuple[float, float]:
    """The heights worth showing: all of them, unless a pole would flatten the rest."""
    heights = samples(f, window)[1]
    known = heights[np.isfinite(heights)]
    if not len(known):
        return -1, 1
    lowest, low, high, highest = np.quantile(known, [0, 0.05, 0.95, 1]).tolist()
    spread = high - low
    low, high = (
        (low - spread / 4 if low - lowest > 3 * spread > 0 else lowest),
        (high + spread / 4 if highest - high > 3 * spread > 0 else highest),
    )
    return (
        (low, high) if high - low > 1e-13 * abs(high) else (low - max(1, abs(low) / 10), high + max(1, abs(high) / 10))
    )


@cached
def floor_of(f: gd.Objective, window: Window) -> float:
    found = survey.minima(f, window)
    return float(f.value(found[0])) if len(found) else 0 if isinstance(f, gd.Fit) else height_range(f, window)[0]


def padded(low: float, high: float, share: float = 0.06) -> tuple[float, float]:
    return low - share * (high - low), high + share * (high - low)


@cached_per_language
def curve(f: gd.Objective, window: Window, marked: bool) -> Part:
    (x,), heights = samples(f, window)
    found = survey.minima(f, window)[: 30 * marked]
    return figure(
        axis(_("Position {name}", name=symbol(f.variables[0])), *window[0]),
        axis(_("Loss J"), *padded(*height_range(f, window), 0.08)),
        line(x, heights, "$ghost", 2.5),
        dots(found[:, 0], f.value(found), "x-thin", 12),
    )


def contour_levels(f: gd.Objective, window: Window) -> tuple[Array, Array]:
    """Round heights for the contours, and the samples on a scale from 0 to 1 on which those are evenly spaced.

    The scale is roughly the logarithm of the height above the floor, so that contours crowd into the valley.
    """
    heights, (low, high) = samples(f, window)[1], height_range(f, window)
    above = (np.clip(heights, low, high) - low) / (high - low)
    soft = max(float(np.quantile(above[np.isfinite(above)], 0.02)) if np.isfinite(above).any() else 1, 1e-6)
    even = low + (high - low) * soft * np.expm1(np.linspace(0, 1, 8)[1:-1] * np.log1p(1 / soft))
    units = [round_up(gap / 10) for gap in np.gradient(even).clip(1e-300)]
    levels = np.unique([tidy(round(height / unit) * unit, 15) for height, unit in zip(even, units, strict=True)])
    levels = levels[(low < levels) & (levels < high)]
    steps = np.log1p((np.r_[low, levels, high] - low) / (high - low) / soft)
    return levels, np.interp(np.log1p(above / soft), steps, np.linspace(0, 1, len(steps))).astype(np.float32)


def _contour_labels(f: gd.Objective, window: Window, levels: Array) -> list[Figure]:
    """Places for a contour's value: where it passes nearest to a few points on the window's edge."""
    (x, y), heights = samples(f, window)
    contours = contour_generator(x, y, heights, line_type="ChunkCombinedNan")
    corner, sides = np.array([x[0], y[0]]), np.array([x[-1] - x[0], y[-1] - y[0]])
    edge = np.array([[1, 0.9], [0, 0.9], [1, 0.1], [0, 0.1], [0.5, 1], [0.5, 0]])
    labels = []
    for level in levels:
        points: Any = contours.lines(level)[0][0]
        shares: Array = np.empty((0, 2)) if points is None else (points - corner) / sides
        shares = shares[(np.abs(shares - 0.5) < 0.45).all(axis=1)]
        if len(shares):
            distances: Array = norm(shares - edge[:, None])
            nearest: Array = shares[distances.argmin(axis=1)]
            places = corner + sides * nearest
            labels.append({"text": number(level, 12), "x": places[:, 0].tolist(), "y": places[:, 1].tolist()})
    return labels


@cached_per_language
def contours(f: gd.Objective, window: Window, marked: bool, filled: bool, arrows: bool) -> Part:
    (x, y), _heights = samples(f, window)
    found = survey.minima(f, window)[: 30 * marked]
    levels, shades = contour_levels(f, window)
    band = 0.5 / (len(levels) + 1)  # between two that have a value there is one that has none
    ground = {
        "type": "contour",
        **{"x0": x[0], "dx": x[1] - x[0], "y0": y[0], "dy": y[1] - y[0], "z": shades},
        "contours": {"start": band, "end": 1 - band / 2, "size": band, "coloring": "fill" if filled else "none"},
        "colorscale": [[0, "$valley"], [1, "$paper"]],
        "line": {"color": "$contour", "width": 0.8, "smoothing": 0},
        "showscale": False,
        "connectgaps": False,
    }
    sides = [high - low for low, high in window]
    # At equal aspect, steps are seen to cross the contours at right angles.
    equal = {"scaleanchor": "x", "constrain": "domain"} if max(sides) < 3 * min(sides) else {}
    names = [symbol(variable) for variable in f.variables]
    return figure(
        axis(names[0], *window[0], showgrid=False, constrain="domain"),
        axis(names[1], *window[1], showgrid=False, **equal),  # type: ignore[arg-type]
        ground,
        *([_gradient_field(f, window)] if arrows else []),
        dots(found[:, 0], found[:, 1], "x-thin", 19),
        labels=_contour_labels(f, window, levels[::-1]),
    )


@np.errstate(all="ignore")
def _gradient_field(f: gd.Objective, window: Window) -> Figure:
    """Arrows of −∇J as one line, the steeper the longer."""
    points = grid(window, 15, 11)
    g = f.gradient(points)
    steepness = np.nan_to_num(norm(g), posinf=0)
    arrows = -(g @ [1, 1j]) / steepness * np.sqrt(steepness / steepness.max()) * extent(window) / 17
    outline = (points @ [1, 1j])[:, None] + arrows[:, None] * np.array(
        [-0.5, 0.5, 0.2 + 0.16j, 0.5, 0.2 - 0.16j, np.nan]
    )
    return line(outline.real.ravel(), outline.imag.ravel(), "$ghost", 1.2)


@cached_per_language
def surface(f: gd.Objective, window: Window) -> Part:
    (x, y), heights = samples(f, window)
    ground = {
        "type": "surface",
        **{"x": x[::2], "y": y[::2], "z": heights[::2, ::2], "surfacecolor": contour_levels(f, window)[1][::2, ::2]},
        **{"colorscale": [[0, "$accent"], [1, "$summit"]], "showscale": False, "opacity": 0.85, "hoverinfo": "skip"},
        "contours": {side: {"highlight": False} for side in "xyz"},
    }
    titles, ranges = [*map(symbol, f.variables), "J"], [*window, padded(*height_range(f, window), 0.02)]
    axes = {
        f"{side}axis": {"title": {"text": title}, "range": ends, "gridcolor": "$contour", "showspikes": False}
        for side, title, ends in zip("xyz", titles, ranges, strict=True)
    }
    view = {
        "camera": {"eye": {"x": -1.1, "y": -1.5, "z": 1.1}, "center": {"z": -0.15}},
        "aspectratio": {"x": 1.1, "y": 1.1, "z": 0.6},
        "dragmode": False,  # the player makes it turn
        "hovermode": False,
    }
    margin = dict.fromkeys("lrtb", 0)
    return Part.of({"data": [ground], "layout": BARE | {"scene": axes | view, "margin": margin}})


@cached_per_language
def over_time(title: str, steps: int, low: float, high: float, log: bool = False, floor: float | None = None) -> Part:
    """Empty axes for something drawn against the step, with a dotted line at its floor."""
    level = [] if floor is None else [line(np.array([0.0, steps]), np.array([floor, floor]), "$ghost", 1, "dot")]
    ticks = {"dtick": 1} if steps < 8 else {}
    return figure(axis(_("Step"), *padded(0, steps, 0.03), **ticks), axis(title, low, high, log=log), *level)  # type: ignore[arg-type]
