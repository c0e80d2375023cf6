"""A run as a NumPy program that a first-year student could have written.

The loop is written out with only the lines that this run needs. The loss, the optimizer and the schedule are the
engine's own source, with each method turned into a plain function.
"""

import ast
import re
from collections.abc import Callable
from inspect import getsource, isfunction
from textwrap import dedent, fill, indent
from typing import Any

import gd_core as gd
from gd_core.fit import Model
from gd_core.line_search import Line
from gd_core.objective import second_differences

# The engine's own are quicker on large batches, and longer.
_HELPERS = {
    "dot": "def dot(a, b):\n    return (a * b).sum(axis=-1)",
    "norm": "def norm(a):\n    return np.hypot.reduce(np.abs(a), axis=-1)",
}


def script(run: gd.Run, title: str = "") -> str:
    """A program that repeats the run. `title` tells its reader which run that is."""
    if not run.f.source:
        raise ValueError("A loss made of Python functions has no source to export.")
    pieces = [*_loss(run.f), *_method(run), _loop(run)]
    code = _without_annotations("\n\n\n".join(piece.strip() for piece in pieces))
    imports = "from types import SimpleNamespace\n\n" * ("SimpleNamespace" in code) + "import numpy as np"
    return f'''"""Gradient descent, as run in Descent Lab. It needs only NumPy.{_as_docstring(title)}"""

{imports}

np.seterr(all="ignore")  # a sigmoid far from 0, for one, overflows on its way to the right answer

{code}

print("theta =", θ.tolist())
print("J =", float(J(θ)))
'''


def _loss(f: gd.Objective) -> list[str]:
    if not isinstance(f, Model):
        return [f.source]
    arrays = (f"{name} = np.array({values.tolist()})" for name, values in (("x", f.x), ("y", f.y)))
    return ["\n".join(fill(array, 110, subsequent_indent="    ") for array in arrays), f.source]


def _method(run: gd.Run) -> list[str]:
    """The functions that the loop calls, beyond the gradient. Plain descent has none."""
    plan, pieces = run.plan, []
    if not plan.plain:
        pieces += _as_functions(plan.optimizer, "init", "update")
    if hooks := _hooks(plan.schedule):
        pieces += _as_functions(plan.schedule, *hooks)
    if plan.schedule.searches:
        pieces.append(getsource(Line))
    known = "J=J, dJ=dJ"
    if plan.method.hessians:
        exact = "ddJ" in run.f.source
        pieces += [] if exact else [getsource(second_differences), "def ddJ(θ):\n    return second_differences(dJ, θ)"]
        known += ", hessian=lambda θ: np.nan_to_num(ddJ(θ), posinf=0, neginf=0)"
    pieces += [code for name, code in _HELPERS.items() if f"{name}(" in "".join(pieces)]
    if not plan.plain or {"search", "review"} & set(hooks):
        pieces.append(f"f = SimpleNamespace({known})")
    return pieces


def _loop(run: gd.Run) -> str:
    f, hooks = run.f, _hooks(run.plan.schedule)
    before = [f"θ = np.array({run.points[0].tolist()})", f"α = {run.rate!r}"]
    step = ["g = dJ(θ)"]
    if isinstance(f, Model) and f.batch_size:
        before += [f"shuffler = np.random.RandomState({f.seed})", "unseen = []"]
        step = [
            "if len(unseen) == 0:  # a new pass through the data",
            "    unseen = shuffler.permutation(len(x))",
            f"batch, unseen = unseen[:{f.batch_size}], unseen[{f.batch_size}:]",
            "_, batch_dJ = loss(x[batch], y[batch])",
            "g = batch_dJ(θ)",
        ]
    if f.noise:
        before.append(f"dice = np.random.RandomState({f.noise_seed})")
        step.append(f"g = g + {f.noise!r} * dice.standard_normal(len(θ))")
    rate, direction = "α", "g"
    if not run.plan.plain:
        before.append("state = init(θ)")
        step.append("direction, state = update(g, state, θ, f)")
        direction = "direction"
    if "rate" in hooks:
        rate = "rate(α, k)"
    if "search" in hooks:
        step.append(f"found = search(f, θ[None], g[None], {direction}[None], np.array([[α]]))  # it takes rows of runs")
        rate = "found[0]"
    move = f"θ - {rate} * {direction}"
    step.append(f"θ, α = review(f, θ, {move}, α)" if "review" in hooks else f"θ = {move}")
    return "\n".join([*before, f"for k in range({run.steps}):", indent("\n".join(step), "    ")])


def _hooks(schedule: gd.Schedule) -> list[str]:
    """The methods in which a schedule differs from the constant rate."""
    names = ("rate", "search", "review")
    return [name for name in names if getattr(type(schedule), name) is not getattr(gd.Schedule, name)]


def _as_functions(owner: Any, *names: str) -> list[str]:
    """These methods, and all that they use of `self`, as constants and functions."""
    kind, waiting = type(owner), list(names)
    constants: dict[str, object] = {}
    functions: list[str] = []
    for name in waiting:
        if not isfunction(method := getattr(kind, name, None)):
            constants[name] = getattr(owner, name)
            continue
        code = _source(method)
        if "super()" in code:
            parent = kind.__mro__[1]
            renamed = f"{parent.__name__.lower()}_{name}"
            code = _source(getattr(parent, name)).replace(name, renamed, 1) + "\n\n" + code
            code = code.replace(f"super().{name}", renamed)
        waiting += [used for used in dict.fromkeys(re.findall(r"self\.(\w+)", code)) if used not in waiting]
        functions.append(re.sub(r"self(\.|, )|\.among\(runs\)", "", code))
    settings = (f"{name} = {value}" for name, value in constants.items())
    return ["\n".join([f"# {kind.__name__}", *settings]), *functions]


def _source(function: Callable[..., object]) -> str:
    return dedent(getsource(function))


def _without_annotations(code: str) -> str:
    """They name the engine's own types."""
    annotations = [
        annotation
        for node in ast.walk(ast.parse(code))
        if (annotation := getattr(node, "annotation", None) or getattr(node, "returns", None))
    ]
    lines = code.encode().split(b"\n")  # the tree counts columns in bytes
    for each in sorted(annotations, key=lambda each: (each.lineno, each.col_offset), reverse=True):
        head, tail = lines[each.lineno - 1][: each.col_offset], lines[each.end_lineno - 1][each.end_col_offset :]
        lines[each.lineno - 1 : each.end_lineno] = [re.sub(rb"(:| ->) $", b"", head) + tail]
    return b"\n".join(lines).decode()


def _as_docstring(title: str) -> str:
    """One line that can neither end the docstring nor start an escape."""
    line = "".join(letter if letter.isprintable() else " " for letter in title).strip()
    return "\n\n" + line.replace("\\", "\\\\").replace('"', '\\"') + "\n" if line else ""
