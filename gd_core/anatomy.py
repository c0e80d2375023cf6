"""What shaped each step, and what it cost. It is worked out again from the record, so only those who ask pay for it.

As in the record, time is the first axis and the runs are the second; row k is about the step that led to point k.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from gd_core.line_search import Line, LineSearch
from gd_core.objective import Array, Indices, Objective
from gd_core.optimizers import Method, Parts
from gd_core.own_optimizer import OwnOptimizer
from gd_core.runs import Runs


class Evaluations(NamedTuple):
    losses: Indices
    gradients: Indices
    hessians: Indices


@np.errstate(all="ignore")
def gradients(runs: Runs) -> Array:
    """The gradient that each step saw, noise included."""
    seen = np.zeros_like(runs.points)
    if runs.f.noisy:
        for k, dJ in zip(range(1, len(seen)), runs.f.gradients(), strict=False):
            seen[k] = dJ(runs.points[k - 1])
    else:
        seen[1:] = runs.f.gradient(runs.points[:-1])
    return seen


@np.errstate(all="ignore")
def parts(runs: Runs) -> Parts:
    """Momentum's part of each direction, and the scale of each axis; None where the optimizer has no such thing."""
    method, start = runs.plan.method, runs.points[0]
    state, ones = method.init(start), np.ones_like(start)
    if type(method).parts is Method.parts:  # it tells of none
        return Parts()
    g, sample = gradients(runs), method.parts(ones, method.update(ones, state, start, runs.f)[1])
    found = Parts(*(None if part is None else np.zeros_like(g) for part in sample))
    for k in range(1, len(g)):
        _, state = method.update(g[k], state, runs.points[k - 1], runs.f)
        for record, part in zip(found, method.parts(g[k], state), strict=True):
            if record is not None:
                record[k] = part
    return found


def trials(runs: Runs) -> Array:
    """The rates that a line search tried, along a third axis that is padded with NaN."""
    attempts = list(_attempts(runs))
    rates = np.full((*runs.losses.shape, max((turn + 1 for _, _, turn, _ in attempts), default=0)), np.nan)
    for steps, which, turn, α in attempts:
        rates[steps, which, turn] = α
    return rates


def evaluations(runs: Runs) -> Evaluations:
    """One gradient for each step, and whatever else the optimizer and the schedule asked for; 0 past a run's end."""
    taken, schedule = _taken(runs), runs.plan.schedule
    tried = np.zeros_like(taken) if schedule.searches else taken
    for steps, which, _, _ in _attempts(runs):
        tried[steps, which] += 1
    losses, slopes = schedule.evaluations
    counts = Evaluations(losses * tried, taken + slopes * tried, runs.plan.method.hessians * taken)
    if isinstance(runs.plan.method, OwnOptimizer):  # it declares nothing, so watch it
        _count_questions(runs, counts)
    return counts


def _taken(runs: Runs) -> Indices:
    steps = np.arange(len(runs.losses))[:, None]
    return np.asarray((steps > 0) & (steps <= runs.lengths), dtype=np.intp)


def _attempts(runs: Runs) -> Iterator[tuple[Indices, Indices, int, Array]]:
    """Steps and runs, a turn, and the rates tried at that turn. A search remembers nothing, so all are made at once."""
    search, f = runs.plan.schedule, runs.f
    if not isinstance(search, LineSearch) or runs.directions is None:
        return
    g, taken = gradients(runs), np.argwhere(_taken(runs))
    for block in np.array_split(taken, 1 + int(len(taken) * (f.work + 100) / 2e6)):  # to bound the memory
        if not len(block):
            continue
        steps, which = block.T
        with np.errstate(all="ignore"):
            line = Line(f.among(which), runs.points[steps - 1, which], g[steps, which], runs.directions[steps, which])
            search.choose(line, runs.base_rates[which])
        for turn, (rows, α) in enumerate(line.trials):
            yield steps[rows], which[rows], turn, α


class _Watched:
    """Stands in for a loss, and counts the points that it is asked about."""

    def __init__(self, f: Objective) -> None:
        self.f, self.asked = f, Counter[str]()

    def __getattr__(self, name: str) -> Any:
        answer = getattr(self.f, name)
        if name not in ("J", "value", "dJ", "gradient", "hessian"):
            return answer

        def counted(points: Array, *more: Any) -> Any:
            self.asked[name] += np.size(points) // len(self.f.variables)
            return answer(points, *more)

        return counted


@np.errstate(all="ignore")
def _count_questions(runs: Runs, counts: Evaluations) -> None:
    method, g = runs.plan.method, gradients(runs)
    for i, length in enumerate(runs.lengths):
        state = method.init(runs.points[0, [i]])
        for k in range(1, length + 1):
            f = _Watched(runs.f)
            _, state = method.update(g[k, [i]], state, runs.points[k - 1, [i]], cast(Objective, f))
            counts.losses[k, i] += f.asked["J"] + f.asked["value"]
            counts.gradients[k, i] += f.asked["dJ"] + f.asked["gradient"]
            counts.hessians[k, i] += f.asked["hessian"]
