"""The bowl x₁² + κx₂². Its contours are marks, so that they follow a slider over κ."""

from dataclasses import replace

import numpy as np

from gd_core.explore.survey import Window
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.charts.columns import Columns
from gd_ui.charts.momentum_map import beta_of
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.compute.cache import cached

AROUND = np.linspace(0, 2 * np.pi, 61)
CONTOURS = 9


class Tuned(Columns):
    """With the numbers that sliders other than the rate's set."""

    @property
    def beta(self) -> Array:
        return np.full((1, len(self.runs)), beta_of(self.runs.plan.optimizer))

    @property
    def narrowness(self) -> Array:
        """The width of the bowl's contours, as a share of their length."""
        along, across = np.diagonal(self.f.hessian([0, 0]))
        return np.full((1, len(self.runs)), np.sqrt(along / across))


def with_live_contours(landscape: Panel, runner: Runner, window: Window) -> Panel:
    """Each contour is a tinted patch, so the tints add up toward the bottom."""
    reach = float(np.abs(window).max())
    patches = [
        Mark(
            runner.id,
            "now",
            {"1": (radius * np.cos(AROUND)).tolist()},
            {"narrowness": (radius * np.sin(AROUND)).tolist()},
            colour="valley",
            opacity=0.16,
            filled=True,
        )
        for radius in np.geomspace(reach / 7, 3 * reach, CONTOURS)
    ]
    bottom = Mark(runner.id, "now", {"1": (0,)}, {"1": (0,)}, colour="ink", size=15, symbol="x")
    return replace(landscape, figure=_empty(window), marks=[*patches, bottom, *landscape.marks])


@cached
def _empty(window: Window) -> Part:
    sides = [high - low for low, high in window]
    equal = {"scaleanchor": "x", "constrain": "domain"} if max(sides) < 3 * min(sides) else {}
    return figures.figure(
        figures.axis("x₁", *window[0], showgrid=False, constrain="domain"),
        figures.axis("x₂", *window[1], showgrid=False, **equal),  # type: ignore[arg-type]
    )
