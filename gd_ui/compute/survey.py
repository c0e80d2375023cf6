"""What suits a loss, found once for the whole class: its window, start, minima and rates."""

import numpy as np

import gd_core as gd
from gd_core.explore import survey
from gd_core.explore.rounding import RATE_DIGITS, even_stops, log_stops
from gd_core.explore.survey import Point, Window
from gd_core.explore.tables import suited_rate
from gd_core.objective import Array
from gd_core.terrain import stability_limit
from gd_ui.compute.cache import cached, cached_large
from gd_ui.compute.sweeps import Trial

LARGE_TABLE = 10_000  # numbers

parse = cached(gd.parse)
window_for = cached(survey.find_window)
start_for = cached(survey.find_start)
minima = cached(survey.minima)


@cached
def rate_range(f: gd.Objective, window: Window) -> tuple[float, float]:
    low, high = survey.rate_range(f, window, minima(f, window))
    return min(max(low, 1e-99), 1e96), min(max(high, 1e-96), 1e99)  # within what a link may hold


@cached
def rate_for(f: gd.Objective, window: Window, start: Point, steps: int) -> float:
    if f.convex:  # its runs are long, and theory gives a good rate without one
        return suited_rate(f)
    return survey.find_rate(f, start, rate_range(f, window), steps, window)


@cached
def limit(f: gd.Objective, window: Window, which: int) -> float:
    """The stability limit at one of the window's minima; 0 if it has none."""
    found = minima(f, window)
    return (stability_limit(f, found[which], survey.extent(window) / 10) or 0) if len(found) else 0


@cached
def rate_stops(low: float, high: float, most: int) -> tuple[float, ...]:
    """As many round rates as there is time for."""
    for digits in (RATE_DIGITS, (1, 1.2, 1.5, 1.7, 2, 2.5, 3, 4, 5, 6, 7, 8), (1, 1.5, 2, 3, 4, 5, 6, 8), (1, 2, 3, 5)):
        if len(stops := log_stops(low, high, digits)) <= most:
            return stops
    return stops[:: -(-len(stops) // most)]


@cached
def start_stops(window: Window, most: int) -> tuple[float, ...]:
    return even_stops(*window[0], most)


def fit(data: gd.Dataset, model: str, standardise: bool, degree: int = 1) -> gd.Fit:
    """Both scalings are made of one copy of the rows."""
    build = _large_fit if data.x.size * degree > LARGE_TABLE else _small_fit
    raw = build(data, model, degree)
    return (raw.standardised or raw) if standardise else raw


def _fit(data: gd.Dataset, model: str, degree: int) -> gd.Fit:
    return (gd.logistic_loss if model == "logistic" else gd.squared_loss)(data, degree=degree)


_small_fit, _large_fit = cached(_fit), cached_large(_fit)


def nearest_limit(trial: Trial, window: Window, verdict_minimum: Array | None) -> float:
    """The limit at the minimum that the run is heading for, or else at the best one in view."""
    found = minima(trial.f, window)
    if verdict_minimum is None or not len(found):
        return limit(trial.f, window, 0)
    return limit(trial.f, window, int(np.abs(found - verdict_minimum).sum(axis=1).argmin()))
