"""What to try when a run went wrong. Nothing is offered that has not been run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core.descent import Batch, Run
from gd_core.explore.rounding import round_up, tidy
from gd_core.objective import Array
from gd_core.outcomes import Outcome, Reason
from gd_core.runs import MAX_STEPS, Plan, record
from gd_core.schedules import Cosine, Redo

SECONDS = 0.12  # the most that one trial may cost


@dataclass(frozen=True)
class Remedy:
    """What to change; the rest stays as it was."""

    rate: float | None = None
    steps: int | None = None
    redo: Redo | None = None
    start: tuple[float, ...] | None = None


def best_of(sweep: Batch) -> Run:
    """The run that arrives first, or failing that the one that ends lowest."""
    return min(sweep, key=standing)


def standing(run: Run) -> tuple[int, float, float]:
    """Sorts runs from best to worst."""
    if run.verdict.arrival is not None:
        return 0, run.verdict.arrival, float(run.losses[-1])
    if run.outcome in (Outcome.DIVERGED, Outcome.UNDEFINED):
        return 2, 0, run.rate
    if run.outcome is Outcome.OSCILLATING:  # a wide swing may happen to end on its low side
        return 1, 0, float(run.losses[-max(2, run.steps // 10) :].max())
    return 1, 0, float(run.losses[-1])


def remedy(run: Run, sweep: Batch, starts: Array, *, may_redo: bool = True) -> Remedy | None:
    """The first change that cures the run, or else a rate that at least helps.

    `sweep` holds the same run at other rates, and `starts` are other places to begin.
    """
    if run.outcome is Outcome.CONVERGED or run.verdict.reason is Reason.NO_MINIMUM:
        return None
    cured = [other for other in sweep if other.outcome is Outcome.CONVERGED]
    # One good rate between bad ones has only happened to land well, as on a kink.
    cured = [
        each for each in cured if any(abs(each.index - other.index) == 1 for other in cured)
    ] or cured * run.f.smooth
    # A lucky landing is nothing to learn from, and a rate of one digit is easier to remember.
    cured.sort(
        key=lambda other: (other.verdict.reason is Reason.LUCKY, tidy(other.rate, 1) != other.rate, standing(other))
    )
    if may_redo and run.outcome is Outcome.OSCILLATING and (redo := _redo(run, cured)):
        return Remedy(redo=redo)
    if cured:
        return Remedy(rate=cured[0].rate)
    # Ending low is no merit in a run that is stuck, or falling without limit.
    hopeful = [other for other in sweep if other.outcome in (Outcome.SLOW, Outcome.OSCILLATING)]
    best = min(hopeful, key=standing, default=None)
    if best and best.verdict.minimum is not None and (steps := _enough_steps(best)):
        return Remedy(rate=best.rate, steps=steps)
    if run.outcome in (Outcome.STUCK, Outcome.UNBOUNDED, Outcome.UNDEFINED):
        others = _trials(run, run.plan, starts)
        return next((Remedy(start=tuple(each.points[0].tolist())) for each in others if each.verdict.arrival), None)
    if best is None or standing(best) >= standing(run):
        return None
    floor = best.verdict.floor
    if run.outcome is Outcome.SLOW and floor is not None and best.losses[-1] - floor > (run.losses[-1] - floor) / 2:
        return None  # hardly any better
    return Remedy(rate=best.rate)


def dropped_first(run: Run) -> bool:
    """Whether the early steps brought the loss down, so that only the late ones need a smaller rate."""
    return bool(_late_peak(run) < run.losses[0])


def _late_peak(run: Run) -> float:
    return float(run.losses[run.steps // 2 :].max())


def _trials(run: Run, plan: Plan, starts: Array) -> Iterator[Run]:
    if run.f.seconds(len(starts), plan.steps) <= SECONDS:
        yield from Batch(record(run.f, starts, run.rate, plan))


def _redo(run: Run, cured: list[Run]) -> Redo | None:
    """Keep the steps that brought the loss down, and find a rate for the rest."""
    if not run.plan.steady or run.steps < 4 or not dropped_first(run):
        return None
    level = _late_peak(run)
    after = int(np.clip(np.argmax(run.losses <= level + 0.02 * abs(run.losses[0] - level)), 1, run.steps // 2))
    rates = [other.rate for other in cured if other.rate < run.rate][:1] + [tidy(run.rate / k, 1) for k in (3, 10)]
    tried = []
    for rate in dict.fromkeys(rates):
        for trial in _trials(run, replace(run.plan, schedule=Redo(after, rate)), run.points[:1]):
            if trial.outcome is Outcome.CONVERGED:
                return Redo(after, rate)
            if trial.outcome in (Outcome.SLOW, Outcome.OSCILLATING):
                tried.append((float(trial.losses[-2:].max()), rate))
    # At a kink or under mini-batch noise no rate settles, but a smaller one still ends lower.
    return Redo(after, min(tried)[1]) if not cured and tried and min(tried)[0] < run.losses[-2:].mean() else None


def _enough_steps(run: Run) -> int | None:
    for times in (5, 30):
        steps = int(min(round_up(max(run.plan.steps, 1) * times), MAX_STEPS))
        plan = replace(run.plan, steps=steps)
        if isinstance(plan.schedule, Cosine) and plan.schedule.steps == run.plan.steps:  # it spans the run
            plan = replace(plan, schedule=replace(plan.schedule, steps=steps))
        if any(trial.verdict.arrival for trial in _trials(run, plan, run.points[:1])):
            return steps
    return None
