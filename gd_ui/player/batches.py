"""Runs packed for the browser: those at all stops of a slider, or one in full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.explore.advice import Adviser
from gd_core.explore.survey import Window
from gd_core.objective import Array
from gd_ui.charts.columns import Columns
from gd_ui.charts.figures import height_range
from gd_ui.charts.packing import Part
from gd_ui.compute import sweeps
from gd_ui.compute.cache import cached_per_language
from gd_ui.compute.sweeps import Sweep

MOST_SUMS = 1400  # steps of a sweep whose arithmetic is sent
OFFLINE_PICTURES = 16  # frames of a shaded run in a sweep


@dataclass(frozen=True)
class Contents:
    """Which columns and cards to make of a batch."""

    kind: Callable[..., Columns]
    window: Window
    columns: tuple[str, ...]
    details: tuple[str, ...]  # further columns, of a single run only
    brief: bool
    offered: frozenset[str]  # the settings that advice may name
    offline: bool = False  # its sweeps must hold all that playing them takes


@dataclass(frozen=True)
class PackedBatch:
    part: Part
    tones: tuple[str, ...]


@cached_per_language
@np.errstate(all="ignore")
def pack_batch(sweep: Sweep, stop: int | None, contents: Contents, frames: int, rates: Sweep | None) -> PackedBatch:
    """The runs at all stops of a sweep, or at one of them. Advice looks for a better run among `rates`."""
    return _pack([sweep], stop, contents, frames, [rates])


@cached_per_language
@np.errstate(all="ignore")
def pack_joined(contents: Contents, frames: int, *joined: Sweep) -> PackedBatch:
    """The runs of several sweeps, one after another."""
    return _pack(joined, None, contents, frames, [sweep if len(sweep.rates) > 1 else None for sweep in joined])


def _pack(
    joined: Sequence[Sweep], stop: int | None, contents: Contents, frames: int, rates: Sequence[Sweep | None]
) -> PackedBatch:
    if stop is None and contents.offline and "shades" in contents.columns:
        frames = min(frames, OFFLINE_PICTURES)

    def tables_of(frames: int) -> list[Columns]:
        tables = []
        for sweep in joined:
            batch = sweeps.run(sweep)
            which = np.arange(len(batch)) if stop is None else np.arange(sweep.balls) + stop * sweep.balls
            tables.append(contents.kind(batch, which, sweep.balls, contents.window, frames))
            tables[-1].offline = contents.offline
        return tables

    tables, columns = tables_of(frames), {}
    many = stop is None and (contents.brief or sum(table.step.size for table in tables) > MOST_SUMS)
    for name in contents.columns + (contents.details if stop is not None else ()):
        first_step_only = name == "arithmetic" and many
        values = _joined([table.column(name) for table in (tables_of(1) if first_step_only else tables)])
        # Single precision is plenty for drawing, unless the picture is a sliver of large numbers, or of extreme size.
        if values.dtype != np.uint8:
            fine = name == "arithmetic" or (name != "step" and (stop is not None or _needs_double(tables[0])))
            values = values.astype(float) if fine else np.clip(values, -3e38, 3e38).astype(np.float32)
        width = tables[0].width_of(name, values)
        rows = values.reshape(len(values), -1)
        columns[name] = {"rows": rows[:1] if (rows == rows[0]).all() else rows, "width": width}
    cards = [
        card
        for table, others in zip(tables, rates, strict=True)
        for card in table.cards(Adviser(sweeps.run(others) if others else None, contents.offered), contents.brief)
    ]
    counts = np.concatenate([np.minimum(table.lengths + 1, len(table.step)) for table in tables]).astype(np.int32)
    f, plan = joined[0].f, joined[0].plan
    symbols = tables[0].symbols
    steered = not plan.plain or f.noisy  # its steps do not follow the gradient itself
    part = Part.of(
        {"frames": counts, "columns": columns, "cards": list(map(vars, cards)), "symbols": symbols, "steered": steered}
    )
    return PackedBatch(part, tuple(card.tone for card in cards))


def _joined(columns: list[Array]) -> Array:
    """A column with fewer frames than the rest repeats its last."""
    frames = np.arange(max(column.shape[1] for column in columns))
    return np.concatenate([column.take(frames, axis=1, mode="clip") for column in columns])


def _needs_double(table: Columns) -> bool:
    if len(table.f.variables) > 2:  # it has no landscape
        return False
    ranges = (*table.window, height_range(table.batch[0].f, table.window))  # each run may have its own loss
    return not all(max(1e-2 * abs(high), 1e-25) < high - low < 1e30 for low, high in ranges)
