"""A reel is a film packed for the browser: the runs at all stops of a slider, or one run in full."""

from dataclasses import dataclass

import numpy as np

from gd_core.explore.survey import Window
from gd_ui.charts.columns import Columns
from gd_ui.charts.figures import height_range
from gd_ui.charts.packing import Part
from gd_ui.compute import sweeps
from gd_ui.compute.cache import cached_per_language
from gd_ui.compute.sweeps import Sweep
from gd_ui.text.numerals import symbol

MOST_SUMS = 1400  # steps of a sweep whose arithmetic is sent


@dataclass(frozen=True)
class Cut:
    """Which columns and cards to make of a batch."""

    film: type[Columns]
    window: Window
    columns: tuple[str, ...]
    brief: bool


@dataclass(frozen=True)
class Reel:
    part: Part
    tones: tuple[str, ...]


@cached_per_language
@np.errstate(all="ignore")
def reel(sweep: Sweep, stop: int | None, cut: Cut, frames: int) -> Reel:
    """The runs at all stops of a sweep, or at one of them."""
    batch = sweeps.run(sweep)
    which = np.arange(len(batch)) if stop is None else np.arange(sweep.balls) + stop * sweep.balls
    film = cut.film(batch, which, sweep.balls, cut.window, frames)
    columns = {}
    for name in cut.columns:
        if name == "arithmetic" and stop is None and film.step.size > MOST_SUMS:
            values = cut.film(batch, which, sweep.balls, cut.window, 1).column(name)  # of the last step only
        else:
            values = film.column(name)
        # Single precision is plenty for drawing, unless the picture is a sliver of large numbers, or of extreme size.
        if values.dtype != np.uint8:
            fine = name == "arithmetic" or (name != "step" and (stop is not None or _needs_double(film)))
            values = values.astype(float) if fine else np.clip(values, -3e38, 3e38).astype(np.float32)
        width = film.cells_across if name == "basins" else values.shape[-1]  # type: ignore[attr-defined]
        rows = values.reshape(len(values), -1)
        columns[name] = {"rows": rows[:1] if (rows == rows[0]).all() else rows, "width": width}
    cards = film.cards(cut.brief)
    counts = np.minimum(film.lengths + 1, len(film.step)).astype(np.int32)
    symbols = [symbol(variable) for variable in sweep.f.variables]
    steered = not sweep.plan.plain or sweep.f.noisy  # its steps do not follow the gradient itself
    part = Part.of(
        {"frames": counts, "columns": columns, "cards": list(map(vars, cards)), "symbols": symbols, "steered": steered}
    )
    return Reel(part, tuple(card.tone for card in cards))


def _needs_double(film: Columns) -> bool:
    ranges = (*film.window, height_range(film.f, film.window))
    return not all(max(1e-2 * abs(high), 1e-25) < high - low < 1e30 for low, high in ranges)
