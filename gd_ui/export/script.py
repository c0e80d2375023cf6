"""A run as a NumPy script."""

import re
from inspect import getsource
from textwrap import fill

import gd_core as gd
from gd_core.fit import minibatches
from gd_core.loop import walk


def script(run: gd.Run, title: str = "") -> str:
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
