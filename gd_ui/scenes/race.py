"""The surfaces lesson: the gradient as a direction, and a race of optimizers."""

from dataclasses import replace

import numpy as np

from gd_core.explore.remedy import best_of
from gd_core.explore.survey import extent
from gd_ui import engine, figures
from gd_ui.backstage import run_there
from gd_ui.engine import Trial
from gd_ui.experiment import RACERS, Experiment
from gd_ui.i18n import _
from gd_ui.memory import remember_worded
from gd_ui.numerals import exact
from gd_ui.panels import DASHES, landscape, losses, step_arrow, tangent, vertical
from gd_ui.player.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.readers import Link
from gd_ui.wire import Part

ANGLES = np.linspace(0, 2 * np.pi, 37)


def name_of(racer: str) -> str:
    return {"plain": _("Plain"), "momentum": _("Momentum")}.get(racer, RACERS[racer].__name__)


def _trial(e: Experiment, racer: str) -> Trial:
    return replace(engine.with_plan(e.trial, optimizer=e.own(racer)), rate=e.own(f"rate_{racer}") or e.rate)


def _rates(e: Experiment) -> tuple[float, float]:
    """Adaptive optimizers take steps about as long as their rate, whatever the slope."""
    low, high = engine.rate_range(e.f, e.window)
    if not e.race and e.optimizer == "plain":
        return low, high
    return min(low, extent(e.window) / 100), max(high, extent(e.window) / 3)


@run_there
def best_rates(e: Experiment) -> Link:
    stops = engine.rate_stops(*_rates(e), max(4, min(100, engine.most_stops(e.f, len(RACERS), e.steps))))
    return {f"rate_{racer}": exact(best_of(engine.run(_trial(e, racer).vary("rate", stops))).rate) for racer in RACERS}


def surface(e: Experiment) -> Scene:
    runners = []
    for i, racer in enumerate(RACERS):
        runner = Runner(racer, _trial(e, racer), setting=f"rate_{racer}" if e.own(f"rate_{racer}") else "rate")
        if e.race:
            runners.append(
                replace(
                    runner, name=name_of(racer), colour=f"own{i % 8}", dash=DASHES[i % 6], choose={"optimizer": racer}
                )
            )
        elif racer == e.optimizer:
            runners.append(replace(runner, name="" if racer == "plain" else name_of(racer)))
    focus = next(runner for runner in runners if runner.id == e.optimizer)

    extras = [tangent(focus)] if e.size == 1 else _dial(focus, extent(e.window) / 12, full=not e.race)
    panels = [
        replace(
            landscape(e.window, runners, [*extras, step_arrow(focus, vertical(e.f))], solid=e.solid, arrows=e.field),
            weight=1.7,
        ),
        *([_slopes(focus)] if e.size == 2 and not e.race else []),
        losses(e.window, runners, log=e.race, label="{name}" * e.race),
    ]
    label = _("Learning rate") if focus.setting == "rate" else _("Learning rate of {name}", name=name_of(focus.id))
    switches = {"race": _("Race")}
    if e.size == 2:
        switches |= ({} if e.solid else {"field": _("Gradient field")}) | {"solid": _("3-D")}
    slider = Slider(focus.setting, label, _rates(e))
    return Scene(
        e.window,
        panels,
        runners,
        [slider],
        switches,
        "board" if e.race else "single",
        runners.index(focus),
    )


def _dial(runner: Runner, radius: float, full: bool) -> list[Mark]:
    """Shapes drawn for a gradient that points along x, then turned with it."""

    def turned(shape: np.typing.ArrayLike, **style: object) -> Mark:
        along, across = (
            (radius * np.real(shape)).round(9 - int(np.log10(radius))),
            (radius * np.imag(shape)).round(9 - int(np.log10(radius))),
        )
        ones = [1.0] * len(along)
        x = {"dial_x": ones, "uphill_x": along.tolist(), "uphill_y": (-across).tolist()}
        y = {"dial_y": ones, "uphill_y": along.tolist(), "uphill_x": across.tolist()}
        return Mark(runner.id, "now", x, y, dash="solid", **style)  # type: ignore[arg-type]

    downhill = turned([0, -1], colour="ghost", width=2, arrow=True, label="−∇J")
    if not full:
        return [downhill]
    # Each spoke is as long as the slope in its direction, which is the cosine of its angle to the gradient.
    fan = np.radians(np.arange(-75, 76, 15))
    spokes = np.c_[0 * fan, np.cos(fan) * np.exp(1j * fan)].ravel()
    return [
        turned(np.exp(1j * ANGLES), colour="ghost", width=1),
        turned(spokes, colour="own1", width=1.2),
        turned([0, 1], colour="own1", width=2.5, arrow=True, label="∇J"),
        downhill,
    ]


def _slopes(runner: Runner) -> Panel:
    x, y = (
        {"1": np.degrees(ANGLES).round().tolist()},
        {"uphill_x": np.cos(ANGLES).round(4).tolist(), "uphill_y": np.sin(ANGLES).round(4).tolist()},
    )
    marks = [
        Mark(runner.id, "now", x, y, colour="own1", width=2.5, dash="solid"),
        Mark(
            runner.id,
            "now",
            {"uphill_angle": (1, 1)},
            {"1": (0, 1)},
            colour="own1",
            width=2.5,
            dash="solid",
            arrow=True,
            label="∇J",
        ),
    ]
    return Panel("slopes", _("The slope in each direction, at the dial"), _slope_figure(), marks, weight=0.9)


@remember_worded
def _slope_figure() -> Part:
    return figures.figure(
        figures.axis(_("Direction"), -10, 370, tickvals=[0, 90, 180, 270, 360], ticktext=list("→↑←↓→")),
        figures.axis(_("Directional derivative"), -1.2, 1.3, tickvals=[-1, 0, 1], ticktext=["−‖∇J‖", "0", "‖∇J‖"]),
    )
