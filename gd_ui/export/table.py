"""A run as a table or a CSV file."""

import csv
import io
from collections.abc import Iterable, Mapping
from itertools import zip_longest

import numpy as np

import gd_core as gd
from gd_core.objective import Array, norm
from gd_ui.text.i18n import _
from gd_ui.text.numerals import exact, symbol

MOST_ROWS = 100_001  # of a CSV file


def columns(run: gd.Run, most: int | None = None) -> dict[str, Array]:
    """The table of a run: all its rows, or the first and last `most`."""
    rows = np.arange(run.steps + 1)
    if most and len(rows) > most:
        rows = np.r_[rows[: most - 50], rows[-50:]]
    points, names = run.points[rows], [symbol(variable) for variable in run.f.variables]
    gradients = run.f.gradient(points)
    return {
        _("Step"): rows.astype(float),
        **{f"θ ({name})" if name == "J" else name: points[:, i] for i, name in enumerate(names)},
        "J": np.r_[run.losses, np.nan][rows],
        **{f"∂J/∂{name}": gradients[:, i] for i, name in enumerate(names)},
        "‖∇J‖": norm(gradients),
        _("Step length"): np.r_[np.nan, norm(np.diff(run.points, axis=0))][rows],
        _("Learning rate"): np.r_[np.nan, run.rates][rows],
        **({_("Undone"): np.r_[0.0, run.undone][rows]} if run.undone.any() else {}),
    }


def fit_one_file(runs: Iterable[gd.Run]) -> bool:
    return sum(run.steps + 1 for run in runs) <= MOST_ROWS


def steps_csv(tables: Mapping[str, Mapping[str, Array]]) -> bytes:
    """Every step at full precision. With several runs, the first column says whose it is."""
    text, named = io.StringIO(), len(tables) > 1
    header = list(dict.fromkeys(name for each in tables.values() for name in each))
    writer = csv.writer(text)
    writer.writerow([""] * named + header)
    for name, each in tables.items():
        cells = (["" if x != x else exact(x) for x in each[key].tolist()] if key in each else [] for key in header)
        writer.writerows((name,) * named + row for row in zip_longest(*cells))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read ∇ and Chinese
