"""A regression's run: on the map of its loss, and as the loss on training and held-out rows."""

from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core.explore.rounding import log_stops
from gd_core.explore.survey import Window
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.charts.model import HELD_OUT
from gd_ui.charts.model_columns import ModelView
from gd_ui.charts.panels import landscape, track
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number


def contour_map(ball: Runner, window: Window) -> Panel:
    """For two weights. The minimum moves with the penalty, so it is a mark and not part of the figure."""
    panel, figure = landscape(window, [ball]), figures.contours(ball.trial.f, window, False, True, False)
    return replace(panel, figure=figure, marks=[_minimum(ball), *panel.marks], weight=1)


def slice_map(ball: Runner, view: ModelView, path: Array) -> Panel:
    """For more: the loss on the plane through a good run's `path`."""
    length, bend = np.abs(view.plane.shadow(path)).max(axis=0).tolist()
    length = length or 1
    half = max(0.7 * length, 0.8 * bend)
    window = ((-0.2 * length, 1.35 * length), (bend / 2 - half, bend / 2 + half))
    ground = view.plane.slice(ball.trial.f, (_("From start to end"), _("Sideways")))
    marks = [_minimum(ball), *track(ball, "shadow_x", "shadow_y")]
    hint = _("A plane through {count} weights, with the run's shadow.", count=len(view.plane.origin))
    figure = figures.contours(ground, window, False, True, False)
    return Panel("landscape", _("A slice of the landscape"), figure, marks, hint=hint)


def _minimum(ball: Runner) -> Mark:
    return Mark(ball.id, "now", "best_x", "best_y", colour="ink", size=15, symbol="x", opacity=0.7)


def both_losses(ball: Runner, view: ModelView) -> Panel:
    """The axis is logarithmic, as the two part ways only when little of the first loss is left."""
    low, high = _loss_range(view, np.array(ball.trial.starts[0]))
    marks = _curve(ball, "training_loss", _("training {value}") if view.held_out else "{value}", None)
    if view.held_out:
        marks += _curve(ball, "held_out_loss", _("held out {value}"), HELD_OUT)
    stops = log_stops(low, high, (1, 2, 5) if high < 300 * low else (1, 3) if high < 1e4 * low else (1,))
    y = figures.axis(_("Loss"), low, high, log=True, tickvals=stops, ticktext=[number(stop) for stop in stops])
    figure = figures.figure(figures.axis(_("Step"), *figures.padded(0, ball.trial.plan.steps, 0.03)), y)
    hint = _("The penalty is left out.") if isinstance(f := ball.trial.f, gd.Fit) and f.ridge else ""
    return Panel("losses", _("Loss at each step"), figure, marks, hint=hint)


def _curve(ball: Runner, column: str, label: str, colour: str | None) -> list[Mark]:
    *lines, tip = (replace(mark, colour=colour) for mark in track(ball, "step", column))
    return [*lines, replace(tip, size=10, label=label, value=column)]


def _loss_range(view: ModelView, start: Array) -> tuple[float, float]:
    """From the start and the best fit, so that it keeps still under both sliders."""
    fits, best = [f for f in (view.training, view.held_out) if f], view.training.minimum
    first = float(np.clip(np.nan_to_num(max(f.value(start) for f in fits), nan=1), 1e-100, 1e100))
    last = [first / 100, 8 * first] if best is None else [float(f.value(best)) for f in fits]
    return max(min(*last, first) / 2, 1e-6 * first), 1.6 * max(first, min(max(last), 20 * first))
