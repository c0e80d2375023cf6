"""The home page's figure: the first lesson, with nothing but its ball and one slider."""

from dataclasses import replace

from gd_ui.charts.scene import Feature, Scene
from gd_ui.lessons.descent import Descent


class Welcome(Descent):
    path = "home"
    opening = "f=x^2&start=10&rate=0.95&steps=16&window=-12,12"

    def scene(self) -> Scene:
        scene = super().scene()
        without: tuple[Feature, ...] = (
            "tools",
            "arithmetic",
            "playback",
            "evidence",
            "advice",
            "titles",
            "ticks",
            "zoom",
        )
        panels, sliders = scene.panels[:1], scene.sliders[:1]
        return replace(scene, panels=panels, sliders=sliders, switches={}, layout="compact", without=without)
