"""The direction dial: a needle that turns about the ball, and reads out the slope in its direction."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gd_core.explore.rounding import round_up
from gd_core.explore.survey import Window, extent
from gd_core.objective import norm
from gd_ui.charts import figures
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Dial, Mark, Panel, Runner
from gd_ui.compute.cache import cached_per_language
from gd_ui.text.i18n import _
from gd_ui.text.numerals import symbol

type Shape = dict[str, Sequence[float]]

# A stop of the dial is either a fixed direction, or so much along the gradient.
DEGREES = np.arange(0, 360, 15)
EAST = np.r_[np.cos(np.radians(DEGREES)).round(12), 0, 0]
NORTH = np.r_[np.sin(np.radians(DEGREES)).round(12), 0, 0]
UPHILL = np.r_[0 * DEGREES, 1, -1]
AROUND = np.linspace(0, 2 * np.pi, 49)


def dial() -> Dial:
    return Dial(_("Direction"), [f"{angle}°" for angle in DEGREES], ["∇J", "−∇J"])


def _shape(**weights: ArrayLike) -> Shape:
    arrays = np.broadcast_arrays(*weights.values())
    return {name: array.ravel().tolist() for name, array in zip(weights, arrays, strict=True)}


def _slope() -> Shape:
    """The slope in a direction is its dot product with the gradient."""
    return _shape(slope_x=EAST, slope_y=NORTH, steepness=UPHILL)


def _about_ball(east: ArrayLike, north: ArrayLike, uphill: ArrayLike, window: Window) -> tuple[Shape, Shape]:
    east, north, uphill = (extent(window) / 11 * np.asarray(each) for each in (east, north, uphill))
    return (
        _shape(from_x=1, uphill_x=uphill, **{"1": east}),
        _shape(from_y=1, uphill_y=uphill, **{"1": north}),
    )


def gradient_arrow(runner: Runner, window: Window, *, downhill: bool = False) -> Mark:
    x, y = _about_ball(0, 0, [0, -1 if downhill else 1], window)
    label = "−∇J" if downhill else "∇J"
    return Mark(runner.id, "now", x, y, colour="slope", width=2.2, dash="solid", arrow=True, label=label)


def _knob(runner: Runner, x: Shape, y: Shape) -> Mark:
    label = _("slope {value}")
    return Mark(runner.id, "dial", x, y, colour="slope", size=17, handle=True, label=label, value=_slope())


def dial_marks(runner: Runner, window: Window) -> list[Mark]:
    rim = _about_ball(np.cos(AROUND), np.sin(AROUND), 0, window)
    needles = _about_ball(np.c_[0 * EAST, EAST], np.c_[0 * NORTH, NORTH], np.c_[0 * UPHILL, UPHILL], window)
    return [
        Mark(runner.id, "now", *rim, colour="slope", width=1, dash="solid", opacity=0.6),
        gradient_arrow(runner, window),
        Mark(runner.id, "dial", *needles, colour="slope", width=1.5, dash="dot"),
        _knob(runner, *_about_ball(EAST, NORTH, UPHILL, window)),
    ]


def slopes(runner: Runner) -> Panel:
    """The slope against the direction. Its axis suits the start, so the wave is seen to flatten on the way down."""
    f, start = runner.trial.f, runner.trial.starts[0]
    steepness = float(norm(f.gradient(start)))
    wave = _shape(**{"1": np.degrees(AROUND)}), _shape(slope_x=np.cos(AROUND), slope_y=np.sin(AROUND))
    angles = _shape(uphill_angle=UPHILL > 0, downhill_angle=UPHILL < 0, **{"1": np.r_[DEGREES, 0, 0]})
    peak = _shape(uphill_angle=[1, 1]), _shape(steepness=[0, 1])
    marks = [
        Mark(runner.id, "now", *wave, colour="slope", width=2.2, dash="solid"),
        Mark(runner.id, "now", *peak, colour="slope", width=1, dash="dot", label="∇J"),
        _knob(runner, {name: list(map(float, shape)) for name, shape in angles.items()}, _slope()),
    ]
    most = round_up(1.3 * steepness, (1, 1.5, 2, 3, 5, 7)) if 1e-300 < steepness < 1e300 else 1
    title, hint = _("The slope in each direction"), _("Drag the orange dot.")
    return Panel("slopes", title, _slope_figure(f.variables, most), marks, hint=hint)


@cached_per_language
def _slope_figure(variables: tuple[str, ...], most: float) -> Part:
    ways = [sign + symbol(variable) for sign in "+−" for variable in variables]
    return figures.figure(
        figures.axis(_("Direction"), -20, 370, tickvals=[0, 90, 180, 270, 360], ticktext=[*ways, ways[0]]),
        figures.axis(_("Slope"), -most, most, zeroline=True, zerolinecolor="$contour"),
    )
