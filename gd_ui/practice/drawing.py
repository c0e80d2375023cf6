"""A question's picture for paper: black lines in SVG."""

from html import escape

import numpy as np

from gd_core.explore.rounding import even_stops
from gd_core.explore.survey import Window
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.practice.question import Setup
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number, symbol

LEFT, TOP, WIDTH, HEIGHT = 46, 6, 228, 152  # the plot, within a picture of 286 × 192


def drawing(setup: Setup, picture: str) -> str:
    run, window = setup.run, setup.window
    names = [symbol(variable) for variable in run.f.variables]
    if picture == "losses":
        box: Window = (figures.padded(0, run.steps, 0.03), setup.loss_range)
        names, path = [_("Step"), _("Loss J")], np.c_[range(len(run.losses)), run.losses]
        ground = np.array([[[0, 0], [run.steps, 0]]], dtype=float)
    elif len(window) == 1:
        (x,), heights = figures.samples(run.f, window)
        box = (window[0], figures.padded(*figures.height_range(run.f, window)))
        names, path, ground = [*names, _("Loss J")], np.c_[run.points, run.losses], np.c_[x, heights][None, ::5]
    else:
        (x, y), heights = figures.samples(run.f, window)
        levels = np.quantile(heights, np.linspace(0.1, 0.95, 8) ** 2)
        box, path, ground = window, run.points, np.concatenate([_contour(x, y, heights, level) for level in levels])
    shown = path[:1] if picture == "start" else path
    return (
        f'<svg viewBox="0 0 286 192" role="img" font-size="10" text-anchor="middle">'
        f"<title>{escape(_('Loss at each step') if picture == 'losses' else _('The landscape'))}</title>"
        f"{_axes(box, names)}"
        f'<svg x="{LEFT}" y="{TOP}" width="{WIDTH}" height="{HEIGHT}" fill="none" stroke-linecap="round">'
        f"{_lines(ground, box, '#888', 1)}{_lines(shown[None], box, '#000', 1.4)}"
        f"{_lines(path[None, [0, 0]], box, '#000', 8)}</svg></svg>"
    )


def _pixels(points: Array, box: Window) -> Array:
    """A runaway is cut short, far outside the picture: browsers draw nothing for a line that is too long."""
    (left, right), (bottom, top) = box
    shares = (points - [left, top]) / [right - left, bottom - top]
    return np.asarray(np.clip(shares, -1000, 1000) * [WIDTH, HEIGHT]).round(1)


def _lines(lines: Array, box: Window, colour: str, width: float) -> str:
    d = "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in line) for line in _pixels(lines, box).tolist())
    return f'<path d="{d}" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"/>'


def _axes(box: Window, names: list[str]) -> str:
    parts = [f'<rect x="{LEFT}" y="{TOP}" width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="#000"/>']
    for stop in even_stops(*box[0], 7):
        x = LEFT + _pixels(np.array([stop, 0]), box)[0]
        parts.append(f'<text x="{x:g}" y="170">{number(stop)}</text>')
    for stop in even_stops(*box[1], 6):
        y = TOP + _pixels(np.array([0, stop]), box)[1]
        parts.append(f'<text x="42" y="{y + 3:g}" text-anchor="end">{number(stop)}</text>')
    parts.append(f'<text x="160" y="185">{escape(names[0])}</text>')
    parts.append(f'<text transform="translate(10 82) rotate(-90)">{escape(names[1])}</text>')
    return "".join(parts)


def _contour(x: Array, y: Array, heights: Array, level: float) -> Array:
    """Marching squares: a contour that enters a cell of the grid by one side leaves it by another."""
    nodes = np.stack([*np.meshgrid(x, y), heights - level], axis=-1)
    corners = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)
    following = np.roll(corners, 1, axis=2)
    crossed = (corners[..., 2] > 0) != (following[..., 2] > 0)
    a, b = corners[crossed], following[crossed]
    return np.asarray(a + (b - a) * a[:, 2:] / (a[:, 2:] - b[:, 2:]))[:, :2].reshape(-1, 2, 2)
