"""The pages' way into gd_core: its results, remembered, and the share of the server that one visitor may use."""

from dataclasses import dataclass, replace

import numpy as np

import gd_core as gd
from gd_core import Outcome
from gd_core.explore import survey
from gd_core.explore.rounding import RATE_DIGITS, even_stops, log_stops, tidy
from gd_core.explore.survey import Point, Window
from gd_core.objective import Array
from gd_core.runs import MAX_STEPS, Plan, record
from gd_core.terrain import stability_limit
from gd_ui.memory import remember, remember_bulky, remember_runs

RUN_SECONDS = 0.4  # for one run, by the engine's count of work
SWEEP_SECONDS = 0.5  # for the further runs of a live slider
LIGHT_SECONDS = 0.1  # for a scene that the rest of the class may have to wait for
MOST_POINTS = 600_000  # runs × steps in one batch
BULKY_POINTS = 50_000  # such a batch has a shelf of its own
FEWEST_STOPS = 10
JUDGING = 700  # a verdict feels the ground at about this many points
REGIMES = (Outcome.SLOW, Outcome.CONVERGED, Outcome.OSCILLATING, Outcome.DIVERGED)

parse = remember(gd.parse)
window_for = remember(survey.find_window)
start_for = remember(survey.find_start)
minima = remember(survey.minima)


@dataclass(frozen=True)
class Trial:
    """All that decides a run, or a crowd of runs at one rate."""

    f: gd.Objective
    starts: tuple[Point, ...]
    rate: float
    plan: Plan

    def vary(self, setting: str, stops: tuple[float, ...]) -> "Sweep":
        if setting == "start":
            return Sweep(self.f, tuple(((stop,),) for stop in stops), (self.rate,), self.plan)
        return Sweep(self.f, (self.starts,), stops, self.plan)

    def afresh(self) -> "Trial":
        """Without a redo of its late steps, which belongs to one rate alone."""
        return with_plan(self, schedule=gd.Schedule()) if isinstance(self.plan.schedule, gd.Redo) else self

    def alone(self) -> "Sweep":
        return self.vary("rate", (self.rate,))


@dataclass(frozen=True)
class Sweep:
    """A trial at every stop of a slider: several rates, or several starts."""

    f: gd.Objective
    starts: tuple[tuple[Point, ...], ...]
    rates: tuple[float, ...]
    plan: Plan

    @property
    def balls(self) -> int:
        return len(self.starts[0])


def run(sweep: Sweep) -> gd.Batch:
    """Every ball of every stop, as one batch."""
    points = len(sweep.starts) * len(sweep.rates) * sweep.balls * sweep.plan.steps
    return _bulky_batch(sweep) if points > BULKY_POINTS else _small_batch(sweep)


def _batch(sweep: Sweep) -> gd.Batch:
    starts, rates = np.broadcast_arrays(np.array(sweep.starts), np.array(sweep.rates)[:, None, None])
    return gd.Batch(record(sweep.f, starts.reshape(-1, starts.shape[-1]), rates[..., 0].ravel(), sweep.plan))


_small_batch, _bulky_batch = remember_runs(_batch), remember_bulky(_batch)


def most_steps(f: gd.Objective, balls: int, turns: int) -> int:
    most = min(RUN_SECONDS / (turns * f.seconds(balls, 1)), MOST_POINTS / balls, MAX_STEPS)
    return max(int(float(f"{most * 0.96:.2g}")), 10) if most < MAX_STEPS else MAX_STEPS


def most_stops(f: gd.Objective, balls: int, steps: int) -> int:
    judging = 0 if isinstance(f, gd.Fit) else JUDGING
    each = f.seconds(balls + 1, steps + judging) - f.seconds(1, steps + judging)
    return int(min(SWEEP_SECONDS / each, MOST_POINTS / (balls * steps)))


def is_heavy(f: gd.Objective, steps: int, turns: int) -> bool:
    """Most of a scene's work is a sweep of about a hundred runs."""
    return f.seconds(100, turns * steps + JUDGING) > LIGHT_SECONDS


def default_steps(f: gd.Objective, most: int, usual: int) -> int:
    """The lesson's usual number, or fewer if that would leave no time for a live slider."""
    options = [usual, *(steps for steps in (2000, 1000, 500, 200, 100, 50, 20) if steps < usual)]
    fitting = (n for n in options if n <= most and most_stops(f, 1, n) >= 2 * FEWEST_STOPS)
    return next(fitting, min(options[-1], most))


@remember
def rate_range(f: gd.Objective, window: Window) -> tuple[float, float]:
    low, high = survey.rate_range(f, window, minima(f, window))
    return min(max(low, 1e-99), 1e96), min(max(high, 1e-96), 1e99)  # within what a link may hold


@remember
def rate_for(f: gd.Objective, window: Window, start: Point, steps: int) -> float:
    if isinstance(f, gd.Fit):  # its runs are long, and theory gives a good rate without one
        return tidy(0.65 * limit(f, window, 0), 1) if f.minimum is not None else tidy(rate_range(f, window)[1] / 8, 1)
    return survey.find_rate(f, start, rate_range(f, window), steps, window)


@remember
def limit(f: gd.Objective, window: Window, which: int) -> float:
    """The stability limit at one of the window's minima; 0 if it has none."""
    found = minima(f, window)
    return (stability_limit(f, found[which], survey.extent(window) / 10) or 0) if len(found) else 0


@remember
def rate_stops(low: float, high: float, most: int) -> tuple[float, ...]:
    """As many round rates as there is time for."""
    for digits in (RATE_DIGITS, (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 4, 5, 6, 7, 8), (1, 1.5, 2, 3, 4, 5, 6, 8), (1, 2, 3, 5)):
        if len(stops := log_stops(low, high, digits)) <= most:
            return stops
    return stops[:: -(-len(stops) // most)]


@remember
def start_stops(window: Window, most: int) -> tuple[float, ...]:
    return even_stops(*window[0], most)


def rate_sweep(trial: Trial, window: Window) -> Sweep:
    """The very sweep that a lone ball's rate slider has."""
    most = max(FEWEST_STOPS, min(100, most_stops(trial.f, 1, trial.plan.steps)))
    return trial.vary("rate", rate_stops(*rate_range(trial.f, window), most))


@remember
def regimes(f: gd.Objective, window: Window, start: Point, steps: int) -> dict[Outcome, float]:
    return survey.regimes(run(rate_sweep(Trial(f, (start,), 1, Plan(steps)), window)))


def four_rates(f: gd.Objective, window: Window, start: Point, steps: int) -> dict[Outcome, float]:
    """A rate for each regime. One that the loss lacks gets a rate in its usual part of the range."""
    stops = log_stops(*rate_range(f, window))
    spare = {outcome: stops[len(stops) * (3 + 2 * i) // 10] for i, outcome in enumerate(REGIMES)}
    return spare | regimes(f, window, start, steps)


def fit(data: gd.Dataset, model: str, standardise: bool) -> gd.Fit:
    y = data.labels if model == "logistic" else data.y
    return _fit(data.x.tobytes(), y.tobytes(), model, standardise)


@remember
def _fit(x: bytes, y: bytes, model: str, standardise: bool) -> gd.Fit:
    loss = gd.logistic_loss if model == "logistic" else gd.squared_loss
    return loss(gd.Dataset(np.frombuffer(x), np.frombuffer(y)), standardise=standardise)


def nearest_limit(trial: Trial, window: Window, verdict_minimum: Array | None) -> float:
    """The limit at the minimum that the run is heading for, or else at the best one in view."""
    found = minima(trial.f, window)
    if verdict_minimum is None or not len(found):
        return limit(trial.f, window, 0)
    return limit(trial.f, window, int(np.abs(found - verdict_minimum).sum(axis=1).argmin()))


def with_plan(trial: Trial, **changes: object) -> Trial:
    return replace(trial, plan=replace(trial.plan, **changes))  # type: ignore[arg-type]
