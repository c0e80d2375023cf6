"""A run as a table, a CSV file or a NumPy script."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from inspect import getsource
from itertools import zip_longest
from textwrap import fill

import numpy as np

import gd_core as gd
from gd_core.fit import minibatches
from gd_core.loop import walk
from gd_core.objective import Array, norm
from gd_ui.i18n import _
from gd_ui.numerals import exact, symbol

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


def script(run: gd.Run) -> str:
    """A NumPy program that repeats the run, made of the engine's own source."""
    f, plan = run.f, run.plan
    pieces: list[object] = [type(plan.optimizer), *type(plan.schedule).__mro__[-2::-1], walk]
    data, gradients = "", "repeat(dJ)"
    if isinstance(f, gd.Fit):
        data = (
            "".join(
                fill(f"{name} = np.array({values.tolist()})", 110, subsequent_indent="    ") + "\n"
                for name, values in (("x", f.x), ("y", f.y))
            )
            + "\n\n"
        )
        if f.noisy:
            pieces.append(minibatches)
            gradients = f"minibatches({f.model.__name__}, x, y, size={f.batch_size}, seed={f.seed})"
    code = "\n\n".join(getsource(piece) for piece in pieces)  # type: ignore[arg-type]
    code = re.sub(r"    rule: ClassVar\[str\] = (\(\n.*?\n    \)|[^\n]*)\n", "", code, flags=re.DOTALL)
    return f'''"""Gradient descent, as run in Descent Lab. It needs only NumPy."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

np.seterr(over="ignore")  # a sigmoid far from 0 overflows on its way to the right answer

{data}{f.source.strip()}


{code}

θ, rate = np.array({run.points[0].tolist()}), np.array([{run.rate!r}])
steps = walk(J, {gradients}, θ, rate, {plan.optimizer!r}, {plan.schedule!r})
for θ, α, direction in islice(steps, {run.steps}):
    pass  # print(θ) here to see every step
print("θ =", θ.tolist())
print("J =", float(J(θ)))
'''
