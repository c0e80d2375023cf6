"""Runs packed for the browser: those at all stops of a slider, or one in full."""

from dataclasses import dataclass

import numpy as np

from gd_core.explore.advice import Adviser
from gd_core.explore.survey import Window
from gd_ui.charts.columns import WRITTEN_OUT, Columns
from gd_ui.charts.figures import height_range
from gd_ui.charts.packing import Part
from gd_ui.compute import sweeps
from gd_ui.compute.cache import cached_per_language
from gd_ui.compute.sweeps import Sweep
from gd_ui.text.numerals import symbol

MOST_SUMS = 1400  # steps of a sweep whose arithmetic is sent


@dataclass(frozen=True)
class Contents:
    """Which columns and cards to make of a batch."""

    kind: type[Columns]
    window: Window
    columns: tuple[str, ...]
    brief: bool
    offered: frozenset[str]  # the settings that advice may name


@dataclass(frozen=True)
class PackedBatch:
    part: Part
    tones: tuple[str, ...]


@cached_per_language
@np.errstate(all="ignore")
def pack_batch(sweep: Sweep, stop: int | None, contents: Contents, frames: int, rates: Sweep | None) -> PackedBatch:
    """The runs at all stops of a sweep, or at one of them. Advice looks for a better run among `rates`."""
    batch = sweeps.run(sweep)
    which = np.arange(len(batch)) if stop is None else np.arange(sweep.balls) + stop * sweep.balls
    table = contents.kind(batch, which, sweep.balls, contents.window, frames)
    columns = {}
    for name in contents.columns:
        if name == "arithmetic" and stop is None and table.step.size > MOST_SUMS:
            values = contents.kind(batch, which, sweep.balls, contents.window, 1).column(name)  # of the first step only
        else:
            values = table.column(name)
        # Single precision is plenty for drawing, unless the picture is a sliver of large numbers, or of extreme size.
        if values.dtype != np.uint8:
            fine = name == "arithmetic" or (name != "step" and (stop is not None or _needs_double(table)))
            values = values.astype(float) if fine else np.clip(values, -3e38, 3e38).astype(np.float32)
        width = table.width_of(name, values)
        rows = values.reshape(len(values), -1)
        columns[name] = {"rows": rows[:1] if (rows == rows[0]).all() else rows, "width": width}
    cards = table.cards(Adviser(sweeps.run(rates) if rates else None, contents.offered), contents.brief)
    counts = np.minimum(table.lengths + 1, len(table.step)).astype(np.int32)
    symbols = [symbol(variable) for variable in sweep.f.variables[:WRITTEN_OUT]]
    steered = not sweep.plan.plain or sweep.f.noisy  # its steps do not follow the gradient itself
    part = Part.of(
        {"frames": counts, "columns": columns, "cards": list(map(vars, cards)), "symbols": symbols, "steered": steered}
    )
    return PackedBatch(part, tuple(card.tone for card in cards))


def _needs_double(table: Columns) -> bool:
    ranges = (*table.window, height_range(table.f, table.window))
    return not all(max(1e-2 * abs(high), 1e-25) < high - low < 1e30 for low, high in ranges)
