"""Which learning rates suit a method. What a rate means depends on the optimizer."""

import gd_core as gd
from gd_core.explore.ranking import best_of, cures
from gd_core.explore.rounding import log_stops, round_up
from gd_core.explore.survey import Window, extent, regimes
from gd_core.plan import Plan
from gd_ui.compute import limits, survey, sweeps
from gd_ui.compute.cache import cached
from gd_ui.compute.sweeps import Sweep, Trial

REGIMES = (gd.Outcome.SLOW, gd.Outcome.CONVERGED, gd.Outcome.OSCILLATING, gd.Outcome.DIVERGED)
TIMES_SLOPE = (gd.Plain, gd.Momentum, gd.Nesterov, gd.ConjugateGradient)  # a step is about the rate times the slope
WHOLE_STEP = (gd.Newton, gd.BFGS)  # a rate of 1 takes the step that they propose


def meaning(plan: Plan) -> str:
    """A rate carries over from one method to another only if this is the same for both."""
    if isinstance(plan.optimizer, WHOLE_STEP):
        return "share"
    if plan.schedule.searches:
        return "first try"
    if isinstance(plan.optimizer, gd.AdaDelta):
        return "times its own steps"
    return "times the slope" if isinstance(plan.optimizer, TIMES_SLOPE) else "length"


def widened(rates: tuple[float, float], plan: Plan, distance: float) -> tuple[float, float]:
    """The rates worth trying with a method, from those for plain descent and the size of the landscape."""
    low, high = rates
    if isinstance(plan.optimizer, gd.Newton):
        return 0.01, 3
    if isinstance(plan.optimizer, gd.AdaDelta):
        return 0.1, max(round_up(300 * distance, (1, 3)), 10)
    if not isinstance(plan.optimizer, TIMES_SLOPE + WHOLE_STEP):
        short, long = round_up(distance / 3000, (1, 3)), round_up(distance / 3, (1, 3))
        return min(short, high / 100) if isinstance(plan.optimizer, gd.RAdam) else short, long
    if isinstance(plan.optimizer, gd.BFGS):
        return min(high / 30, 0.01), 3
    return (min(10 * low, 0.1), max(10 * high, 3)) if plan.schedule.searches else rates


def rate_range(f: gd.Objective, window: Window, plan: Plan) -> tuple[float, float]:
    low, high = widened(survey.rate_range(f, window), plan, extent(window))
    return min(max(low, 1e-99), 1e96), min(max(high, 1e-96), 1e99)  # within what a link may hold


def rate_sweep(trial: Trial, window: Window) -> Sweep:
    """The very sweep that a lone ball's rate slider has."""
    f, plan = trial.f, trial.plan
    most = max(limits.FEWEST_STOPS, min(100, limits.most_stops(f, 1, plan.steps, limits.effort(f, plan))))
    return trial.vary("rate", survey.rate_stops(*rate_range(f, window, plan), most))


@cached
def best_rate(trial: Trial, window: Window) -> float:
    """The round rate that arrives first, whatever the trial's own is."""
    if trial.plan.schedule.searches and isinstance(trial.plan.optimizer, WHOLE_STEP):
        return 1.0  # the search shortens that step where it must
    return best_of(sweeps.run(rate_sweep(trial, window))).rate


@cached
def four_rates(trial: Trial, window: Window) -> dict[gd.Outcome, float]:
    """A rate for each regime. One that the loss lacks gets a rate in its usual part of the range."""
    stops = log_stops(*rate_range(trial.f, window, trial.plan))
    spare = {outcome: stops[len(stops) * (3 + 2 * i) // 10] for i, outcome in enumerate(REGIMES)}
    return spare | regimes(sweeps.run(rate_sweep(trial, window)))


def racing_rate(trial: Trial, window: Window) -> float:
    """The textbook's rate where there is one, and else the best."""
    if isinstance(trial.plan.optimizer, gd.Newton):
        return 1.0
    if trial.plan.schedule.searches and isinstance(trial.plan.optimizer, TIMES_SLOPE):
        return max(1.0, survey.rate_range(trial.f, window)[1])  # too large does no harm
    return best_rate(trial, window)


def suited_rate(trial: Trial, window: Window) -> float:
    """The rate on which to open. It is not the best, whose run may be a fluke, or too short to watch."""
    if trial.plan.plain and not trial.plan.schedule.searches:
        return survey.rate_for(trial.f, window, trial.starts[0], trial.plan.steps)
    has_usual_rate = trial.plan.schedule.searches and isinstance(trial.plan.optimizer, TIMES_SLOPE + WHOLE_STEP)
    if has_usual_rate or isinstance(trial.plan.optimizer, gd.Newton):
        return racing_rate(trial, window)
    watchable = (run.rate for run in cures(sweeps.run(rate_sweep(trial, window))) if (run.verdict.arrival or 0) > 3)
    return next(watchable, best_rate(trial, window))
