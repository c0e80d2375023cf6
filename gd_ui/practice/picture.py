"""A question's picture, in the lessons' player."""

from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core.explore.survey import Point
from gd_ui.charts import figures, panels
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel, Runner, Scene
from gd_ui.lessons import LESSONS
from gd_ui.practice.question import Setup
from gd_ui.text.i18n import _


def scene(setup: Setup, picture: str, answered: bool) -> Scene:
    if picture == "model":
        return _model(setup)
    ball = Runner("ball", setup.trial, colour="" if answered else "ink")  # a verdict's colour would give it away
    f, y = setup.trial.f, panels.vertical(setup.trial.f)
    if picture == "losses":
        axes = figures.over_time(_("Loss J"), setup.run.steps, *setup.loss_range, floor=0)
        panel = Panel("losses", _("Loss at each step"), axes, panels.track(ball, "step", "loss"))
    elif picture == "line" and isinstance(f, gd.Fit):
        panel = Panel("data", _("The points and the line"), _line(f, setup.trial.starts[0]), [])
    else:
        start = Mark(ball.id, "now", "start_x", f"start_{y}", colour="ink", size=13, label=_("Start"))
        path = panels.track(ball, "x", y, dotted=True) if answered or picture == "path" else []
        panel = replace(panels.ground(f, setup.window, [start, *path]), title=_("The landscape"))
    return Scene(setup.window, [panel], [ball], [], layout="bare", without=("playback",) if picture == "line" else ())


def _model(setup: Setup) -> Scene:
    """The lesson's first chart, on which nothing can be moved."""
    whole = LESSONS[setup.lesson](setup.link | {"challenge": "1"}).scene()
    panel = replace(whole.panels[0], hint=whole.caption)
    runners = [replace(runner, colour="rate") for runner in whole.runners]
    return replace(whole, panels=[panel], runners=runners, sliders=[], layout="bare")


def _line(f: gd.Fit, weights: Point) -> Part:
    ends = np.array([0, f.x.max() + 1])
    heights = f.predict(weights, ends)
    return figures.figure(
        figures.axis("x", *ends, dtick=1),
        figures.axis("y", min(0, f.y.min() - 1), max(heights.max(), f.y.max()) + 1),
        figures.line(ends, heights, "$accent", 2.5),
        figures.dots(f.x, f.y, size=11),
    )
