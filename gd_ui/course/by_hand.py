"""Figures in which the student moves the weights, and descent takes no step."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np

import gd_core as gd
from gd_core.explore.survey import Point, Window, extent
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel
from gd_ui.course.stops import stops_of
from gd_ui.course.tasks import Facts
from gd_ui.player.words import words
from gd_ui.text.i18n import _
from gd_ui.text.numerals import exact, number, symbol

MOST_POSITIONS = 2500
MOST_ROWS = 60
HAND = "hand"  # the only runner


class ByHand:
    """The loss at every position of the sliders. Each slider moves one weight, or turns the `direction`."""

    @np.errstate(all="ignore")
    def __init__(
        self, f: gd.Objective, start: Point, window: Window, sliders: Mapping[str, str], names: Mapping[str, str]
    ) -> None:
        self.f, self.start, self.window, self.names = f, np.array(start), window, names
        self.opening = dict(zip(f.variables, start, strict=True)) | ({"direction": 0.0} if len(start) == 2 else {})
        if len(start) > 2:
            raise gd.InputError("These charts need a loss of one or two variables.")
        if not sliders or sliders.keys() - self.opening.keys():
            raise gd.InputError("These charts need a slider for one of: {names}.", names=", ".join(self.opening))
        self.stops = {name: stops_of(name, text, self.opening[name]) for name, text in sliders.items()}
        if prod(map(len, self.stops.values())) > MOST_POSITIONS:
            raise gd.InputError("Together, the sliders may have at most {most} positions.", most=MOST_POSITIONS)

        grid = np.array(list(product(*self.stops.values())))
        self.values = {name: np.full(len(grid), value) for name, value in self.opening.items()}
        self.values |= dict(zip(self.stops, grid.T, strict=True))
        self.points = np.stack([self.values[name] for name in f.variables], axis=-1)
        self.moved = next((f.variables.index(name) for name in sliders if name in f.variables), 0)
        heading = np.eye(len(start))[self.moved]
        if "direction" in sliders:
            angle = np.radians(self.values["direction"])
            heading = np.c_[np.cos(angle), np.sin(angle)]
        self.heading = np.broadcast_to(heading, self.points.shape)
        self.loss, self.slope = f.value(self.points), (f.gradient(self.points) * heading).sum(axis=-1)
        self.columns: dict[str, Array] = {"step": np.zeros(len(grid))}

    @property
    def facts(self) -> list[Facts]:
        columns = self.values | {"loss": self.loss, "slope": self.slope}
        return [dict(zip(columns, row, strict=True)) for row in np.transpose(list(columns.values())).tolist()]

    def mark(self, x: Array, y: Array, z: Array | None = None, **style: object) -> Mark:
        """Its coordinates have a row for each position of the sliders."""
        names = []
        for values in np.broadcast_arrays(*(each for each in (x, y, z) if each is not None)):
            names.append(f"column{len(self.columns)}")
            self.columns[names[-1]] = values
        return Mark(HAND, "now", *names, **style)  # type: ignore[arg-type]

    def label(self, name: str) -> str:
        return self.names.get(name, symbol(name))

    @np.errstate(all="ignore")
    def describe(self, show: list[str]) -> dict[str, object]:
        """The scene as the player's `types.js` has it. All sliders pick from one batch."""
        charts = {name: CHARTS[name](self) for name in show if name in CHARTS}
        panels = [replace(each, name=name, title=self.names.get(name, each.title)) for name, each in charts.items()]
        shape = [len(stops) for stops in self.stops.values()]
        opening = np.ravel_multi_index([stops.index(self.opening[name]) for name, stops in self.stops.items()], shape)
        batch = self._batch(np.arange(len(self.points)), show)
        runner = {"name": "", "colour": "accent", "dash": "solid", "own": self._batch(np.array([opening]), show)}
        sliders = [
            {
                **{"setting": name, "value": exact(self.opening[name]), "stride": prod(shape[i + 1 :])},
                "label": self.names.get(name, _("Direction (°)") if name == "direction" else symbol(name)),
                **dict.fromkeys(("stops", "swept"), tuple(map(exact, stops))),
                **{"tones": [], "ticks": [], "sweeps": {HAND: batch}, "runners": [HAND]},
            }
            for i, (name, stops) in enumerate(self.stops.items())
        ]
        scene = {"panels": panels, "runners": {HAND: runner}, "focus": HAND, "sliders": sliders}
        return scene | {"words": words(), "switches": []}

    def _batch(self, positions: np.typing.NDArray[np.intp], show: list[str]) -> Part:
        columns = {}
        for name, values in self.columns.items():
            rows = values[positions].reshape(len(positions), -1)
            columns[name] = {"rows": rows[:1] if (rows == rows[0]).all() else rows, "width": rows.shape[1]}
        cards = [{"tone": "accent", "title": self._reading(i, show), "text": "", "advice": ""} for i in positions]
        return Part.of({"frames": np.ones(len(positions), np.int32), "columns": columns, "cards": cards, "symbols": []})

    def _reading(self, i: int, show: list[str]) -> str:
        slope = self.slope[i] if abs(self.slope[i]) > 1e-12 * np.nanmax(np.abs(self.slope)) else 0  # else rounding
        readings = {
            "score": _("Loss: {value}", value=number(self.loss[i])),
            "slope": _("Slope: {value}", value=number(slope)),
        }
        return "\u2003\u2003".join(readings[name] for name in show if name in readings)


def _fit(hand: ByHand) -> gd.Fit:
    f = hand.f
    if not isinstance(f, gd.Fit) or f.classifies or f.scaling or len(f.y) > MOST_ROWS:
        raise gd.InputError("These charts need a link with model=linear and its own data, not standardised.")
    return f


def _line(hand: ByHand) -> Panel:
    f = _fit(hand)
    ends = np.array(figures.padded(min(f.x.min(), 0), max(f.x.max(), 0), 0.08))
    figure = figures.figure(
        figures.axis(figures.literal(hand.label("x")), *ends),
        figures.axis(figures.literal(hand.label("y")), *figures.padded(min(f.y.min(), 0), max(f.y.max(), 1e-9), 0.12)),
    )
    every = np.ones((len(hand.points), 1))
    marks = [
        hand.mark(ends, f.predict(hand.points, ends), width=3),
        hand.mark(f.x, every * f.y, colour="ink", size=11),
    ]
    return Panel("", _("The data and the line"), figure, marks, weight=1.3)


def _upright(hand: ByHand, x: Array, bottom: Array, top: Array, width: float) -> Mark:
    """A stick at each x. NaN lifts the pen between them."""
    heights = np.stack(np.broadcast_arrays(bottom, top, np.nan), axis=-1).reshape(len(top), -1)
    return hand.mark(x.repeat(3), heights, colour="own1", width=width)


def _residuals(hand: ByHand) -> Panel:
    f, panel = _fit(hand), _line(hand)
    return replace(panel, marks=[_upright(hand, f.x, f.y, f.predict(hand.points, f.x), 3), *panel.marks])


def _squares(hand: ByHand) -> Panel:
    f = _fit(hand)
    squares = (f.predict(hand.points, f.x) - f.y) ** 2
    ends, tallest = np.array(figures.padded(f.x.min(), f.x.max(), 0.15)), max(np.quantile(squares, 0.95), 1e-9)
    figure = figures.figure(figures.axis(figures.literal(hand.label("x")), *ends), figures.axis("", 0, 1.05 * tallest))
    marks = [
        _upright(hand, f.x, np.zeros(1), squares, min(18, 120 / len(f.x))),
        hand.mark(ends, squares.mean(axis=1)[:, None], colour="ink", width=1.5, dash="dash", label=_("average")),
    ]
    return Panel("", _("Squared residuals"), figure, marks)


def _profile(hand: ByHand, *, tangent: bool = False) -> Panel:
    """The loss as one weight moves, and the other stays where it began."""
    name = hand.f.variables[hand.moved]
    if list(hand.stops) != [name]:
        raise gd.InputError("This chart needs one slider, which moves a variable.")
    ends = figures.padded(hand.stops[name][0], hand.stops[name][-1], 0.04)
    points = np.tile(hand.start, (200, 1))
    points[:, hand.moved] = along = np.linspace(*ends, 200)
    heights = hand.f.value(points)
    if not np.isfinite(heights).any():
        raise gd.InputError("The loss has no value at the stops of this slider.")
    low, high = np.quantile(heights[np.isfinite(heights)], [0, 1]).tolist()
    low, high = figures.padded(low, high if high > low else low + 1, 0.1)
    figure = figures.figure(
        figures.axis(figures.literal(hand.label(name)), *ends),
        figures.axis(_("Loss"), low, high),
    )
    x = hand.points[:, [hand.moved]]
    # Until a prediction is made, the student sees only the ground underfoot.
    marks = [hand.mark(along, np.tile(heights, (len(x), 1)), colour="ghost", width=2.5, spoiler=True)]
    if tangent:  # it looks equally long at any slope
        reach = 0.2 / np.hypot(1.3 / np.ptp(ends), hand.slope / (high - low))[:, None] * [-1, 1]
        rise = reach * hand.slope[:, None]
        marks.append(hand.mark(x + reach, hand.loss[:, None] + rise, colour="slope", width=3))
    marks.append(hand.mark(x[:, 0], hand.loss, size=16))
    return Panel("", _("The loss at each weight"), figure, marks)


def _map(hand: ByHand) -> Panel:
    if len(hand.window) != 2:
        raise gd.InputError("This chart needs a loss of two variables.")
    marks = []
    if "direction" in hand.stops:
        ends = hand.points[:, None] + extent(hand.window) / 6 * np.array([[0], [1]]) * hand.heading[:, None]
        marks.append(hand.mark(ends[..., 0], ends[..., 1], colour="slope", width=3, arrow=True))
    elif len(hand.stops) == 1:
        ends = hand.points[:, None].repeat(2, axis=1)
        ends[..., hand.moved] = hand.window[hand.moved]
        marks.append(hand.mark(ends[..., 0], ends[..., 1], colour="ink", width=1.5, dash="dot"))
    marks.append(hand.mark(hand.points[:, 0], hand.points[:, 1], size=16))
    return Panel("", _("The map"), figures.contours(hand.f, hand.window, False, True, False), marks)


def _surface(hand: ByHand) -> Panel:
    flat = replace(_map(hand), name="surface")
    ball = hand.mark(hand.points[:, 0], hand.points[:, 1], hand.loss, colour="ink", size=16)
    return Panel("", _("The surface"), figures.surface(hand.f, hand.window), [ball], flat=flat)


CHARTS: dict[str, Callable[[ByHand], Panel]] = {
    "line": _line,
    "residuals": _residuals,
    "squares": _squares,
    "profile": _profile,
    "tangent": lambda hand: _profile(hand, tangent=True),
    "map": _map,
    "surface": _surface,
}
READINGS = ("score", "slope")
