"""Why the step about to be taken goes where it does: marks for a landscape, and a close-up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import gd_core as gd
from gd_core.optimizers import Parts
from gd_ui.charts import figures
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel, Place, Runner
from gd_ui.charts.step_parts import ALONG
from gd_ui.compute.cache import cached_per_language
from gd_ui.compute.tuning import TIMES_SLOPE
from gd_ui.text.i18n import _
from gd_ui.text.numerals import symbol

type Shape = dict[str, Sequence[float]]
CARRIED, SCALE, MODEL = "own2", "own3", "own2"


def why(runner: Runner, *, arrows: bool = True) -> list[Mark]:
    """For a landscape. Plain descent needs none of them."""
    plan, f = runner.trial.plan, runner.trial.f
    flat = len(f.variables) == 1
    marks = (_parabola if flat else _ellipse)(runner) if plan.method.hessians else []
    if plan.schedule.searches:
        marks.append(_mark(runner, "why.tried.x", "why.tried_loss" if flat else "why.tried.y", **_crosses()))
    if arrows and (not plan.plain or f.noisy):
        ball: tuple[Shape, Shape] = {"from_x": (1, 1)}, {"from_loss" if flat else "from_y": (1, 1)}
        marks += _arrows(runner, "why.arrows", *ball, downhill=not flat)
    return marks


def close_up(runner: Runner) -> Panel:
    if runner.trial.plan.schedule.searches:
        return _along_the_line(runner)
    variables = runner.trial.f.variables
    x: Shape = {"why.enlarged.ball.x": (1, 1)}
    y: Shape = {"why.enlarged.ball.y": (1, 1)}
    step = _from(runner, "why.enlarged.step", x, y, colour="ink", width=3, label=_("step"))
    marks = [*_arrows(runner, "why.enlarged", x, y, downhill=True), step]
    if len(variables) == 1:  # all lie along one line, so each gets a row
        marks = [replace(mark, y={"1": (0.5 - 0.4 * row,) * 2}) for row, mark in enumerate(marks)]
    else:
        marks.append(_mark(runner, x, y, size=13))
    return Panel("why", _("Why this step"), _close_up_figure(variables), marks, spoiler=True, hint=_("Enlarged."))


def _mark(runner: Runner, x: Place, y: Place, dash: str = "solid", **style: Any) -> Mark:
    return Mark(runner.id, "now", x, y, dash=dash, spoiler=True, detail=True, **style)


def _from(runner: Runner, vector: str, x: Shape, y: Shape, **style: Any) -> Mark:
    """An arrow. On a curve it is level."""
    up = {f"{vector}.y": (0, 1)} if len(runner.trial.f.variables) > 1 else {}
    return _mark(runner, x | {f"{vector}.x": (0, 1)}, y | up, arrow=True, **style)


@np.errstate(all="ignore")
def _parts(runner: Runner) -> Parts:
    """Those that its optimizer has."""
    method, start = runner.trial.plan.method, np.array(runner.trial.starts)
    ones = np.ones_like(start)
    return method.parts(ones, method.update(ones, method.init(start), start, runner.trial.f)[1])


def _arrows(runner: Runner, of: str, x: Shape, y: Shape, *, downhill: bool) -> list[Mark]:
    parts, variables, marks = _parts(runner), runner.trial.f.variables, []
    if parts.scale is not None and len(variables) > 1:
        for side, name in zip("xy", variables, strict=False):
            bar: Shape = {f"{of}.scale.{side}": (-0.5, 0.5)}
            ends = (x | bar, y) if side == "x" else (x, y | bar)
            label = _("{name} slope × {value}", name=symbol(name), value="{value}")
            marks.append(_mark(runner, *ends, colour=SCALE, width=2, label=label, value={f"why.scale.{side}": (1,)}))
    if downhill:
        label = "−α∇J" if isinstance(runner.trial.plan.optimizer, TIMES_SLOPE) else "−∇J"
        marks.append(_from(runner, f"{of}.downhill", x, y, colour="slope", width=2.2, label=label))
    if parts.carried is not None:
        marks.append(_from(runner, f"{of}.carried", x, y, colour=CARRIED, width=2.2, label=_("carried")))
        if len(variables) > 1:  # the rest of the step is new
            across, up = (
                ball | {f"{of}.carried.{side}": (1, 0), f"{of}.step.{side}": (0, 1)}
                for side, ball in zip("xy", (x, y), strict=True)
            )
            marks.append(_mark(runner, across, up, colour="slope", width=1.2, dash="dot"))
    return marks


@cached_per_language
def _close_up_figure(variables: tuple[str, ...]) -> Part:
    bare: dict[str, Any] = {
        "showgrid": False,
        "showticklabels": False,
        "showline": True,
        "linecolor": "$contour",
        "constrain": "domain",
    }
    up = symbol(variables[1]) if len(variables) > 1 else ""
    return figures.figure(
        figures.axis(symbol(variables[0]), -1.3, 1.3, **bare),
        figures.axis(up, -1.3, 1.3, scaleanchor="x", **bare),
    )


def _crosses() -> dict[str, Any]:
    return {"colour": "ink", "size": 9, "symbol": "x", "label": _("tries: {value}"), "value": "why.tries"}


def _along_the_line(runner: Runner) -> Panel:
    """The loss against the rate, in units of the step that was chosen."""
    search = runner.trial.plan.schedule
    marks = [
        _mark(runner, "why.line_share", "why.line_change", colour="ghost", width=2.5),
        _mark(runner, "why.tried_share", "why.tried_change", **_crosses()),
        _mark(runner, {"1": (1,)}, {"why.step_change": (1,)}, size=13, label="α = {value}", value={"why.rate": (1,)}),
    ]
    sufficient = search.sufficient if isinstance(search, gd.Backtracking) else None
    hint = _("It must end below the dashed line.") if sufficient else _("The loss along its line.")
    return Panel("why", _("Why this step"), _line_figure(sufficient), marks, spoiler=True, hint=hint)


@cached_per_language
def _line_figure(sufficient: float | None) -> Part:
    ends = ALONG[[0, -1]]
    lines = [figures.line(ends, -ends, "$slope", 1.5)]
    labels = [{"text": _("slope"), "x": [0.6], "y": [-0.95]}]
    if sufficient:
        lines.append(figures.line(ends, -sufficient * ends, "$ink", 1.2, "dash"))
    return figures.figure(
        figures.axis(_("Rate tried"), -0.05, ends[1], tickvals=[0, 1, 2], ticktext=["0", "α", "2α"]),
        figures.axis(_("Loss J"), -1.3, 1.9, tickvals=[0], ticktext=[_("now")]),
        *lines,
        labels=labels,
    )


def _parabola(runner: Runner) -> list[Mark]:
    """The one that fits the ground at the ball, and its level point."""

    def at(shares: Sequence[float]) -> tuple[Shape, Shape]:
        ones, falls = [1.0] * len(shares), [share - share**2 / 2 for share in shares]
        return {"from_x": ones, "why.to_level.x": shares}, {"from_loss": ones, "why.promised": falls}

    shares = np.linspace(-1, 3, 41).round(2).tolist()
    return [
        _mark(runner, *at(shares), colour=MODEL, width=2, dash="dash", label=_("Newton's parabola")),
        _mark(runner, *at([1.0]), colour=MODEL, size=9, symbol="square"),
    ]


def _ellipse(runner: Runner) -> list[Mark]:
    """The contour through the ball of the bowl that fits the ground there, and its level point."""

    def centre(side: str, points: int) -> Shape:
        return {f"from_{side}": [1] * points, f"why.to_level.{side}": [1] * points}

    around = np.linspace(0, 2 * np.pi, 73)
    cos, sin = np.cos(around).round(4).tolist(), np.sin(around).round(4).tolist()
    x, y = (centre(side, 73) | {f"why.first_axis.{side}": cos, f"why.second_axis.{side}": sin} for side in "xy")
    return [
        _mark(runner, x, y, colour=MODEL, width=2, dash="dash", label=_("Newton's ellipse")),
        _mark(runner, centre("x", 1), centre("y", 1), colour=MODEL, size=9, symbol="square"),
    ]
