"""A small picture of each lesson's opening run, for the home page."""

from functools import cache
from typing import Any

import numpy as np

from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.compute import sweeps
from gd_ui.lessons import LESSONS
from gd_ui.settings.values import link_from

WIDTH, HEIGHT = 220, 150
COLOURS = ("#c79a10", "#2da04d", "#2f81f7", "#e5484d")


@cache
def thumbnail(path: str) -> str:
    lesson = LESSONS[path]
    e: Any = lesson(link_from(lesson.opening))
    axes, heights = figures.samples(e.loss, e.window)
    trials = [runner.trial for runner in e.scene().runners]
    runs = [run for trial in trials for run in sweeps.run(trial.alone())]
    box = [e.window[0], e.window[1] if e.size == 2 else figures.padded(*figures.height_range(e.loss, e.window))]

    def line(x: Array, y: Array, colour: str, width: float = 2.5, dots: bool = False) -> str:
        (left, right), (bottom, top) = box
        pixels = np.c_[(x - left) / (right - left) * WIDTH, (top - y) / (top - bottom) * HEIGHT].round(1)
        pixels = pixels[np.r_[True, np.diff(pixels, axis=0).any(axis=1)]]
        d = "M" + ("h0M" if dots else " ").join(f"{x},{y}" for x, y in pixels) + "h0"
        return f'<path d="{d}" stroke="{colour}" stroke-width="{width}"/>'

    if len(trials) > 1:
        box = [figures.padded(0, e.steps), figures.padded(0, 1.6 * runs[0].losses[0])]
        shapes = [
            line(np.arange(len(run.losses), dtype=float), run.losses, colour)
            for run, colour in zip(runs, COLOURS, strict=True)
        ]
    else:
        if e.size == 1:
            shapes = [line(axes[0][::6], heights[::6], "#8a90a0", 2)]
        else:  # the lower the ground, the larger its dot
            x, y = np.meshgrid(axes[0][2::4], axes[1][2::5])
            ground = heights[2::5, 2::4]
            lows = [ground <= np.quantile(ground, share) for share in (1, 0.5, 0.25, 0.1)]
            shapes = [line(x[low], y[low], "#8b7be055", 2 + 2.4 * size, dots=True) for size, low in enumerate(lows)]
        for run in runs:
            x, y = run.points[:, 0], run.points[:, 1] if e.size == 2 else run.losses
            shapes += [line(x, y, COLOURS[1]), line(x[-1:], y[-1:], COLOURS[1], 13, dots=True)]
    style = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {style}>{"".join(shapes)}</svg>'
