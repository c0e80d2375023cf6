"""A question's picture, in the lessons' player."""

from dataclasses import replace

from gd_ui import figures, panels, wire
from gd_ui.i18n import _
from gd_ui.player import component
from gd_ui.player.projector import Projector
from gd_ui.player.scene import Mark, Panel, Runner, Scene
from gd_ui.practice.question import Setup
from gd_ui.readers import Link
from gd_ui.visit import Visit


def scene(setup: Setup, picture: str, answered: bool) -> Scene:
    ball = Runner("ball", setup.trial, colour="" if answered else "ink")  # a verdict's colour would give it away
    f, y = setup.trial.f, panels.vertical(setup.trial.f)
    if picture == "losses":
        axes = figures.over_time(_("Loss J"), setup.run.steps, *setup.loss_range, floor=0)
        panel = Panel("losses", _("Loss at each step"), axes, panels.track(ball, "step", "loss"))
    else:
        start = Mark(ball.id, "now", "start_x", f"start_{y}", colour="ink", size=13, label=_("Start"))
        path = panels.track(ball, "x", y, dotted=True) if answered or picture == "path" else []
        panel = replace(panels.ground(f, setup.window, [start, *path]), title=_("The landscape"))
    return Scene(setup.window, [panel], [ball], [], layout="bare")


def show(visit: Visit, key: str, setup: Setup, picture: str, answered: bool, saved: Link) -> None:
    projector = Projector(scene(setup, picture, answered), hints=False)
    described = projector.describe("practice", hidden=picture == "start" and not answered)
    component.mount(wire.message(described | vars(visit.exchange()) | {"link": saved})[0], key, visit.hear)
