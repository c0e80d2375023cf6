"""What to tell a run that went wrong. Every stop of a slider asks, so it rests on that sweep, or on theory."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from gd_core.descent import Batch, Run
from gd_core.explore.ranking import cures, cures_between, dropped_first, improves, level, most_hopeful
from gd_core.outcomes import Outcome, Reason
from gd_core.terrain.scaling import badly_scaled

EVERYTHING = frozenset({"rate", "steps", "start", "redo", "standardise"})  # the settings that advice may name


class Change(Enum):
    CURING_RATE = auto()
    BETTER_RATE = auto()
    LOWER_RATE = auto()
    LOWER_LATE_RATE = auto()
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
            ("redo", _bounces_low(run), Change.LOWER_LATE_RATE),
            ("steps", _closing_in(run), Change.MORE_STEPS),
            ("start", _ill_placed(run), Change.OTHER_START),
        ]
        return next((Hint(change) for setting, holds, change in sure if holds and setting in self.offered), None)

    @cached_property
    def _cure(self) -> Run | None:
        if not self.sweep:
            return None
        # At a kink, the few rates that converge usually slip between the sweep's.
        found = cures(self.sweep) or ([] if self.sweep.runs.f.smooth else cures_between(self.sweep))
        return found[0] if found else None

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
    """It gains nothing, so any rate that is small enough does better."""
    return run.outcome is Outcome.DIVERGED or (run.outcome is Outcome.OSCILLATING and level(run) >= run.losses[0])


def _bounces_low(run: Run) -> bool:
    """It came down in its first half, and only the size of its steps now keeps it from the bottom."""
    bounces = run.verdict.reason is Reason.BOUNCING and run.plan.memoryless
    first_half = run.losses[: run.steps // 2 + 1]
    return bounces and run.steps >= 4 and dropped_first(run) and float(first_half.min()) <= level(run)


def _closing_in(run: Run) -> bool:
    """It is on its way to a minimum that can hold it, at a rate that will not fade."""
    reason, plan = run.verdict.reason, run.plan
    if run.f.noisy or _past_limit(run):
        return False
    if plan.schedule.searches:  # it can jam at a kink
        return reason is Reason.CREEPING and run.f.smooth and not run.undone[-1:].any()
    if run.verdict.limit is None:  # with a memory and no theory, it may as well be about to overshoot
        return plan.steady and (reason is Reason.LEARNING or (reason is Reason.CREEPING and plan.memoryless))
    return plan.steady and reason in (Reason.CREEPING, Reason.DAMPED)


def _past_limit(run: Run) -> bool:
    return run.verdict.limit is not None and run.rate >= run.verdict.limit


def _ill_placed(run: Run) -> bool:
    """It is stuck although there is a minimum to find, or it could not take its first step."""
    if run.outcome is Outcome.STUCK:
        return run.verdict.minimum is not None and not _past_limit(run)
    return run.steps == 0 and (run.verdict.reason is Reason.NO_GRADIENT or not len(run.losses))
