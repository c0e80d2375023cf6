"""The words in which a page describes its picture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from gd_core.explore.survey import Window
from gd_core.objective import Array
from gd_ui.charts.packing import Part
from gd_ui.compute.sweeps import Sweep, Trial

if TYPE_CHECKING:
    from gd_ui.charts.columns import Columns

# One coordinate of a mark: the name of a column of the run (see columns.py), or a fixed shape that is a weighted sum of
# columns. {"from_x": (1, 1), "step_x": (0, 1)} is the two ends of the step's arrow. The column "1" is a constant.
type Place = str | Mapping[str, Sequence[float] | Array]
# single: a card for each runner. tabs: one runner's slider and card at a time. board: ranked, a line for each.
# compact: for a figure beside text. bare: charts and playback alone.
type Layout = Literal["single", "tabs", "board", "compact", "bare"]
type Feature = Literal[
    "playback", "tools", "cards", "evidence", "advice", "arithmetic", "sliders", "key", "ticks", "titles", "zoom"
]


@dataclass(frozen=True)
class Runner:
    """A ball, or a crowd of them, and its verdict card."""

    id: str
    trial: Trial
    name: str = ""
    colour: str = ""  # by default, that of its verdict
    dash: str = "solid"
    setting: str = "rate"  # the one that holds its rate
    choose: dict[str, str] | None = None  # what a click on its name changes
    columns: "Callable[..., Columns] | None" = None


@dataclass(frozen=True)
class Mark:
    """Something that moves with a run.

    A `trail` reaches the step on show and a `path` the end. A `ball` glides between steps, `now` does not.
    A `dial` has a shape for each stop of the scene's dial, one after another, and shows the chosen one.
    `cells` paints the `box` with colours from the `palette`.
    A `curve` is a trail against the step whose points are all in one frame, so that it can be finer than the frames.
    `shading` fills each `box` from a square grid of bytes, x. Their sign picks a colour of the `palette`, and their
    size times y picks a depth from the `ramp`. `links` join two corners of each `box`, as thick as their bytes in x.
    """

    runner: str
    span: Literal["trail", "path", "ball", "now", "dial", "cells", "curve", "shading", "links"]
    x: Place
    y: Place
    z: Place | None = None
    colour: str | None = None  # a --dl-… colour of player.css
    width: float | None = None  # of its line, if it has one
    dash: str | None = None
    size: float | None = None  # of its markers, if it has them
    symbol: str | None = None
    opacity: float | None = None
    arrow: bool | None = None
    label: str | None = None  # {verdict} stands for the run's verdict, and {value} for the next field
    value: Place | None = None
    group: int | None = None  # only the balls with this number in the column "group"
    spoiler: bool | None = None  # left out while the outcome is hidden
    detail: bool | None = None  # left out during a drag, as sweeps would be too large with its columns
    filled: bool | None = None  # its points are the outline of a patch
    handle: bool | None = None  # can be dragged
    palette: Sequence[str] | None = None
    box: Sequence[float] | None = None  # left, right, bottom and top; there may be several
    ramp: Sequence[float] | None = None


@dataclass(frozen=True)
class Pointer:
    """What a click or drag on a panel sets."""

    setting: str
    size: int
    adds: bool = False
    value: str = ""
    upright: str = ""  # a second setting, which goes by the height; both must have sliders
    stops: Sequence[Sequence[str]] | None = None  # the values that those two can take


@dataclass(frozen=True)
class Later:
    """The runs at every pair of stops of a panel's pointer, and a figure drawn from them. They follow the picture."""

    runner: str
    rows: Sequence[Sweep]
    figure: Callable[[], Part]


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    figure: Part  # the Plotly figure that stays still
    marks: Sequence[Mark]
    weight: float = 1  # its share of the width
    pointer: Pointer | None = None
    flat: "Panel | None" = None  # a 3-D panel's stand-in where there is no WebGL
    spoiler: bool = False
    hint: str = ""  # what can be done on it
    later: "Later | None" = None  # a costly figure, for which the first one stands in


@dataclass(frozen=True)
class Slider:
    """A live slider. It drives the runners whose rate is its setting; "start" drives them all.

    For any other setting, give its `stops`, its `value`, and the `sweeps` of each runner that it drives: their runs,
    one after another, are the stops. Two sliders may hold the same sweeps, over the grid of their stops. Then a stop
    of one is `stride` runs after the last.
    """

    setting: str
    label: str
    rates: tuple[float, float] | None = None  # by default, a range that suits the loss
    ticks: dict[float, str] | None = None  # by default, the stability limit
    stops: tuple[float, ...] | None = None  # by default, round values, as many as there is time to run
    value: float | None = None
    sweeps: Mapping[str, Sequence[Sweep]] = field(default_factory=dict)
    stride: int = 1


@dataclass(frozen=True)
class Dial:
    """A choice that changes what marks show, and not the run."""

    label: str
    stops: Sequence[str]  # on a slider
    named: Sequence[str]  # further stops, each with a button


@dataclass(frozen=True)
class Scene:
    window: Window
    panels: Sequence[Panel]
    runners: Sequence[Runner]
    sliders: Sequence[Slider]
    switches: dict[str, str] = field(default_factory=dict)  # setting: label
    layout: Layout = "single"
    focus: int = 0  # the runner whose arithmetic is shown, and whose outcomes paint a shared slider
    dial: Dial | None = None
    caption: str = ""  # of a saved picture; by default, the formula
    without: Sequence[Feature] = ()
    autoplay: bool = True
