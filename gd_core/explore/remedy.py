"""What to try when a run went wrong. Nothing is offered that has not been run."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core.descent import Batch, Run
from gd_core.explore.advice import EVERYTHING
from gd_core.explore.ranking import (
    cures,
    cures_between,
    dropped_first,
    improves,
    late_peak,
    level,
    most_hopeful,
    trials,
)
from gd_core.explore.rounding import round_up, tidy
from gd_core.explore.tables import suited_rate
from gd_core.objective import Array
from gd_core.outcomes import Outcome, Reason
from gd_core.runs import MAX_STEPS, record
from gd_core.schedules import Cosine, Redo
from gd_core.terrain.scaling import badly_scaled


@dataclass(frozen=True)
class Remedy:
    """What to change; the rest stays as it was."""

    rate: float | None = None
    steps: int | None = None
    redo: Redo | None = None
    start: tuple[float, ...] | None = None
    standardise: bool = False  # and begin again from 0, at a rate that suits the new scaling
    cures: bool = True  # False if the run then does better, but still does not converge


def remedy(run: Run, sweep: Batch, starts: Array, offered: Collection[str] = EVERYTHING) -> Remedy | None:
    """The first change that cures the run, or else the first that helps.

    `sweep` holds the same run at rising rates, `starts` are other places to begin, and `offered` names the settings
    that may change.
    """
    if run.outcome is Outcome.CONVERGED or run.verdict.reason in (Reason.NO_MINIMUM, Reason.ALIKE):
        return None
    second_best = None
    for each in _candidates(run, sweep, starts, offered):
        if each.cures or each.standardise:  # where scale is the trouble, nothing else is worth trying
            return each
        second_best = second_best or each
    return second_best


def _candidates(run: Run, sweep: Batch, starts: Array, offered: Collection[str]) -> Iterator[Remedy]:
    """The smallest changes come first. Each is tried only when it is asked for."""
    rates = [other.rate for other in cures(sweep)]
    if "redo" in offered:
        yield from _redo(run, rates)
    if "rate" in offered and rates:
        yield Remedy(rate=rates[0])
    if "standardise" in offered:
        yield from _standardising(run)
    if "rate" in offered:
        yield from (Remedy(rate=other.rate) for other in cures_between(sweep))
    hope = most_hopeful(sweep)
    if hope and "rate" in offered and "steps" in offered:
        yield from _more_steps(hope)
    if "start" in offered and run.outcome in (Outcome.STUCK, Outcome.UNBOUNDED, Outcome.UNDEFINED):
        others = trials(run.f, starts, run.rate, run.plan)
        yield from (Remedy(start=tuple(each.points[0].tolist())) for each in others if each.verdict.arrival)
    if hope and "rate" in offered and improves(hope, run):
        yield Remedy(rate=hope.rate, cures=False)


def _redo(run: Run, curing_rates: list[float]) -> Iterator[Remedy]:
    """Keep the steps that brought the loss down, and find a rate for the rest."""
    if run.outcome is not Outcome.OSCILLATING or not run.plan.steady or run.steps < 4 or not dropped_first(run):
        return
    peak = late_peak(run)
    after = int(np.clip(np.argmax(run.losses <= peak + 0.02 * abs(run.losses[0] - peak)), 1, run.steps // 2))
    rates = [rate for rate in curing_rates if rate < run.rate][:1] + [tidy(run.rate / k, 1) for k in (3, 10)]
    better = []
    for redo in (Redo(after, rate) for rate in dict.fromkeys(rates)):
        for trial in trials(run.f, run.points[:1], run.rate, replace(run.plan, schedule=redo)):
            if trial.outcome is Outcome.CONVERGED:
                yield Remedy(redo=redo)
            elif improves(trial, run):  # at a kink or under noise no rate settles, but a smaller one ends lower
                better.append((level(trial), redo))
    if better:
        yield Remedy(redo=min(better, key=lambda each: each[0])[1], cures=False)


def _standardising(run: Run) -> Iterator[Remedy]:
    if (twin := run.f.standardised) and run.f.minimum is not None and badly_scaled(run.f, run.plan.steps):
        # One run of the same size as the user's own is affordable, whatever it costs.
        (trial,) = Batch(record(twin, np.zeros(len(twin.variables)), suited_rate(twin), run.plan))
        if improves(trial, run) or run.verdict.reason is Reason.BADLY_SCALED:
            yield Remedy(standardise=True, cures=trial.outcome is Outcome.CONVERGED)


def _more_steps(run: Run) -> Iterator[Remedy]:
    if run.verdict.minimum is None and run.verdict.reason is not Reason.LEARNING:
        return
    for times in (5, 30):
        steps = int(min(round_up(max(run.plan.steps, 1) * times), MAX_STEPS))
        plan = replace(run.plan, steps=steps)
        if isinstance(plan.schedule, Cosine) and plan.schedule.steps == run.plan.steps:  # it spans the run
            plan = replace(plan, schedule=replace(plan.schedule, steps=steps))
        if any(trial.outcome is Outcome.CONVERGED for trial in trials(run.f, run.points[:1], run.rate, plan)):
            yield Remedy(rate=run.rate, steps=steps)
