"""What to tell a run that went wrong, at no cost in further runs. Each hint rests on a sweep of rates, or on theory."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from gd_core.descent import Batch, Run
from gd_core.explore.ranking import cures, improves, most_hopeful
from gd_core.outcomes import Outcome, Reason
from gd_core.terrain.scaling import badly_scaled

EVERYTHING = frozenset({"rate", "steps", "start", "redo", "standardise"})  # the settings that advice may name


class Change(Enum):
    CURING_RATE = auto()
    BETTER_RATE = auto()
    LOWER_RATE = auto()
    MORE_STEPS = auto()
    STANDARDISE = auto()
    OTHER_START = auto()


@dataclass(frozen=True)
class Hint:
    change: Change
    rate: float | None = None  # the one that was seen to cure the run, or to do better


@dataclass(frozen=True)
class Adviser:
    """Advises runs that differ in their rate alone. `sweep` holds that run at many rates, if there is one."""

    sweep: Batch | None = None
    offered: Collection[str] = EVERYTHING

    def hint(self, run: Run) -> Hint | None:
        if run.outcome is Outcome.CONVERGED or run.verdict.reason in (Reason.NO_MINIMUM, Reason.ALIKE):
            return None
        if self._cure and "rate" in self.offered:
            return Hint(Change.CURING_RATE, self._cure.rate)
        if "standardise" in self.offered and (run.verdict.reason is Reason.BADLY_SCALED or self._badly_scaled):
            return Hint(Change.STANDARDISE)
        if self._hope and "rate" in self.offered and improves(self._hope, run):
            return Hint(Change.BETTER_RATE, self._hope.rate)
        sure = [
            ("rate", self.sweep is None and _overshoots(run), Change.LOWER_RATE),
            ("steps", _closing_in(run), Change.MORE_STEPS),
            ("start", _ill_placed(run), Change.OTHER_START),
        ]
        return next((Hint(change) for setting, holds, change in sure if holds and setting in self.offered), None)

    @cached_property
    def _cure(self) -> Run | None:
        return next(iter(cures(self.sweep)), None) if self.sweep else None

    @cached_property
    def _hope(self) -> Run | None:
        return most_hopeful(self.sweep) if self.sweep else None

    @cached_property
    def _badly_scaled(self) -> bool:
        if not self.sweep:
            return False
        f, plan = self.sweep.runs.f, self.sweep.runs.plan
        return plan.plain and f.minimum is not None and badly_scaled(f, plan.steps)


def _overshoots(run: Run) -> bool:
    """Momentum swings at a good rate too, and a schedule may have left the rate behind."""
    simple = run.plan.memoryless or run.verdict.reason is Reason.UNSTABLE
    return run.outcome is Outcome.DIVERGED or (run.outcome is Outcome.OSCILLATING and simple)


def _closing_in(run: Run) -> bool:
    """It is on its way to a minimum that can hold it, at a rate that will not fade."""
    verdict, plan = run.verdict, run.plan
    on_its_way = verdict.reason in (Reason.CREEPING, Reason.DAMPED, Reason.LEARNING)
    blocked = plan.schedule.searches and bool(run.undone[-1:].any())
    lasting = (plan.steady or plan.schedule.searches) and not blocked and not run.f.noisy
    return on_its_way and lasting and (verdict.limit is None or run.rate < verdict.limit)


def _ill_placed(run: Run) -> bool:
    """It is stuck although there is a minimum to find, or it could not take its first step."""
    if run.outcome is Outcome.STUCK:
        return run.verdict.minimum is not None
    return run.steps == 0 and (run.verdict.reason is Reason.NO_GRADIENT or not len(run.losses))
