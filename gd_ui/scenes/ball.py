"""The first lesson: one ball, with the slope beneath it and the step that it is about to take."""

from gd_ui.experiment import Experiment
from gd_ui.i18n import _
from gd_ui.panels import landscape, losses, step_arrow, tangent, vertical
from gd_ui.player.scene import Runner, Scene, Slider


def one_ball(e: Experiment) -> Scene:
    ball = Runner("ball", e.trial)
    slope = [tangent(ball)] if e.size == 1 else []
    panels = [landscape(e.window, [ball], [*slope, step_arrow(ball, vertical(e.f))]), losses(e.window, [ball])]
    sliders = [Slider("rate", _("Learning rate"))]
    if e.size == 1 and not e.challenge:
        sliders.append(Slider("start", _("Start")))
    return Scene(e.window, panels, [ball], sliders)
