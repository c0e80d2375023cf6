"""Which of several runs did best."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from gd_core.descent import Batch, Run
from gd_core.explore.rounding import tidy
from gd_core.objective import Array, Objective
from gd_core.outcomes import Outcome, Reason
from gd_core.runs import MAX_STEPS, Plan, record
from gd_core.verdict.arrival import LOW

SECONDS = 0.12  # the most that one trial may cost
AFTERWARDS = 500  # steps for which a winner must stay at its minimum


def trials(f: Objective, starts: Array, rates: ArrayLike, plan: Plan) -> Batch | tuple[()]:
    """The runs, unless they would take too long."""
    count = max(len(starts), np.size(rates))
    return Batch(record(f, starts, rates, plan)) if len(starts) and plan.seconds(f, count) <= SECONDS else ()


def level(run: Run) -> float:
    """The loss that a run has got down to. A wide swing may happen to end on its low side, so its top counts."""
    late = run.losses[-_tail(run) :]
    return float(late.max()) if len(late) else np.inf


def _tail(run: Run) -> int:
    return max(2, run.steps // 10) if run.outcome is Outcome.OSCILLATING or run.f.noisy else 1


def standing(run: Run) -> tuple[int, float, float]:
    """Sorts runs from best to worst: those that arrive, soonest first; the rest by their level; those that broke."""
    if run.outcome is Outcome.CONVERGED:
        return 0, run.verdict.arrival or 0, level(run)
    if run.outcome in (Outcome.DIVERGED, Outcome.UNDEFINED):
        return 2, 0, run.rate
    return 1, 0, level(run)


def leaps(run: Run) -> bool:
    """Whether the loss went further above its start than it ever came below. Where such a run lands is luck."""
    if not len(losses := run.losses):
        return False
    return bool(losses.max() - losses[0] > losses[0] - losses.min())


def late_peak(run: Run) -> float:
    return float(run.losses[run.steps // 2 :].max())


def dropped_first(run: Run) -> bool:
    """Whether the early steps brought the loss down, so that only the late ones need a smaller rate."""
    return bool(late_peak(run) < run.losses[0])


def best_of(sweep: Batch) -> Run:
    """The run that arrives first and stays, or failing that the one that ends lowest. A fluke does not count."""
    ranked = sorted(sweep, key=lambda run: (leaps(run), standing(run)))
    arrived = [run for run in ranked if run.verdict.arrival is not None and not leaps(run)]
    return next(iter(_staying(arrived) if arrived else ()), ranked[0])


def _staying(runs: list[Run]) -> list[Run]:
    """Those that are still at their minimum when they are left to go on."""
    f, plan = runs[0].f, runs[0].plan
    affordable = int(SECONDS / plan.seconds(f, len(runs), 1))
    longer = replace(plan, steps=min(plan.steps + min(AFTERWARDS, affordable), MAX_STEPS))
    sequels = Batch(record(f, [run.points[0] for run in runs], [run.rate for run in runs], longer))
    return [
        run
        for run, sequel in zip(runs, sequels, strict=True)
        if sequel.losses[run.steps :].max() - level(run) <= LOW * (run.losses[0] - level(run))
    ]


def cures(sweep: Batch) -> list[Run]:
    """The runs that converge, those first whose rate is most worth learning."""
    converged = {run.index: run for run in sweep if run.outcome is Outcome.CONVERGED}

    def drawbacks(run: Run) -> tuple[object, ...]:
        alone = run.index - 1 not in converged and run.index + 1 not in converged
        digits = next((digits for digits in (1, 2) if tidy(run.rate, digits) == run.rate), 3)
        return run.verdict.reason is Reason.LUCKY, leaps(run), alone, digits, standing(run)

    return sorted(converged.values(), key=drawbacks)


def cures_between(sweep: Batch, zooms: int = 2) -> list[Run]:
    """The rates that converge may all lie between two of the sweep's: one too small, and the next too large."""
    gaps = ((a, b) for a, b in pairwise(sweep) if a.outcome is Outcome.SLOW and b.outcome is not Outcome.SLOW)
    if not zooms or not (gap := next(gaps, None)):
        return []
    slow, fast = gap
    if slow.verdict.minimum is None or slow.f.noisy:
        return []
    rates = {tidy(rate, digits) for rate in np.geomspace(slow.rate, fast.rate, 16) for digits in (2, 3)}
    finer = trials(slow.f, slow.points[:1], sorted(rates), slow.plan)
    return cures(finer) or cures_between(finer, zooms - 1) if finer else []


def most_hopeful(sweep: Batch) -> Run | None:
    """The best run that is still on its way. Ending low is no merit in one that is stuck, or falling without limit."""
    hopeful = (run for run in sweep if run.outcome in (Outcome.SLOW, Outcome.OSCILLATING))
    return min(hopeful, key=lambda run: (leaps(run), standing(run)), default=None)


def improves(other: Run, run: Run) -> bool:
    """Whether the other run is enough better to be worth a word."""
    if other.outcome is Outcome.CONVERGED:
        return True
    if other.outcome not in (Outcome.SLOW, Outcome.OSCILLATING) or not len(run.losses):
        return False
    if run.outcome is Outcome.DIVERGED or run.verdict.reason is Reason.NO_VALUE:
        return bool(level(other) < run.losses[0])
    if run.outcome not in (Outcome.SLOW, Outcome.OSCILLATING):
        return False
    # Like is held against like: the top of the last swings, if either run has them.
    theirs = other.losses[-_tail(run) :].max()
    gain, floor = level(run) - max(theirs, level(other)), run.verdict.floor
    return bool(gain > (0.1 * abs(run.losses[0] - level(other)) if floor is None else 0.3 * abs(level(run) - floor)))
