"""A first look at a loss: where its minima are, and which window, start and rates will show it well."""

from itertools import product

import numpy as np

from gd_core.descent import Batch, descend, descend_many
from gd_core.explore.rounding import log_stops, round_up, tidy
from gd_core.objective import Array, Indices, Mask, Objective, norm
from gd_core.optimizers import Newton
from gd_core.outcomes import Outcome, Reason
from gd_core.terrain import Ground, curvatures, settle, stability_limit

type Window = tuple[tuple[float, float], ...]  # (low, high) for each variable
type Point = tuple[float, ...]

PLATEAU = 0.05  # a slope that would fall this share of the window's relief across the window is next to none


def grid(window: Window, *counts: int) -> Array:
    """The centres of equal cells that fill the window; the first variable changes fastest."""
    axes = [low + (high - low) * (np.arange(n) + 0.5) / n for (low, high), n in zip(window, counts, strict=False)]
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(window))


def extent(window: Window) -> float:
    return max(high - low for low, high in window)


def inside(points: Array, window: Window) -> Mask:
    low, high = np.array(window).T
    return np.asarray(((low <= points) & (points <= high)).all(axis=-1))


def distinct(points: Array, apart: float) -> tuple[Array, Indices]:
    """One of each cluster of points, and the cluster that each point belongs to."""
    labels = np.full(len(points), -1)
    firsts: list[int] = []
    while len(free := np.flatnonzero(labels < 0)):
        labels[free[norm(points[free] - points[free[0]]) <= apart]] = len(firsts)
        firsts.append(int(free[0]))
    return points[firsts], labels


def minima(f: Objective, window: Window) -> Array:
    """The minima that a search of the window finds, lowest first."""
    if f.convex:
        return np.empty((0, len(window))) if f.minimum is None else f.minimum[None]
    found = _bottoms(f, _sample(window, _afford(f, 120 if len(window) == 1 else 170)), extent(window) / 10)
    found = distinct(found[inside(found, window)], 1e-3 * extent(window))[0]
    return found[np.argsort(f.value(found), kind="stable")]


@np.errstate(all="ignore")
def find_window(f: Objective) -> Window:
    """A view of the minima nearest the origin, or failing that of where the loss is defined."""
    if f.convex:
        return _valley_window(f)
    size = len(f.variables)
    seeds = _seeds(f, np.r_[0.02, 0.15, 0.4, np.arange(0.8, 8, 0.9), np.geomspace(10, 1e4, 16), 1e6, 1e9])
    if not len(seeds):  # the domain is small, if there is one
        seeds = _seeds(f, np.geomspace(1e-6, 1e10, 4000))
    found = _bottoms(f, seeds[:: -(-len(seeds) // _afford(f, 120)) or 1], 1)
    found = distinct(found[np.argsort(norm(found))], 1e-3)[0][: 4 * size]
    found = found[norm(found) <= 12 + 8 * norm(found[:1]).sum()]
    centre, half = np.zeros(size), 4.0
    if len(found):
        centre = (found.max(axis=0) + found.min(axis=0)) / 2
        half = max(0.85 * np.ptp(found, axis=0).max(), _bowl_radius(f, found[0]))
    elif len(seeds) and norm(seeds[0]) > 3:  # undefined around the origin: look where the domain begins
        centre = _first_defined(f, centre, seeds[0])
    window = _trimmed(f, centre, half)
    for zoom in range(1, 7):  # a domain that slips through the grid
        if window is None and len(seeds):
            window = _trimmed(f, seeds[0], half / 10**zoom)
    return window or _rounded(centre - half, centre + half)


def widened(window: Window, points: Array) -> Window:
    """The window, grown if need be to hold the points."""
    if inside(points, window).all():
        return window
    low, high = np.array(window).T
    reach = 1.15 * np.abs(points - (low + high) / 2).max(axis=0)
    return _rounded(np.minimum(low, (low + high) / 2 - reach), np.maximum(high, (low + high) / 2 + reach))


@np.errstate(all="ignore")
def find_start(f: Objective, window: Window) -> Point:
    """A round point well up a slope, and if possible above a minimum."""
    low, high = np.array(window).T
    unit = np.array([round_up(side / 50) for side in high - low])
    points = np.round((low + _patterns([0.88, 0.12, 0.72, 0.28, 0.55], len(window)) * (high - low)) / unit) * unit
    slopes = np.nan_to_num(norm(f.gradient(points)) + 0 * f.value(points), nan=-1, posinf=-1)
    fair = (slopes > 0.1 * np.median(slopes[slopes >= 0].tolist() or [0])) & (slopes > 0)
    bottoms = settle(f, points, extent(window) / 10)
    above_minimum = (bottoms.grounds == Ground.MINIMUM) & inside(bottoms.points, window)
    start = points[np.argmax(4 * (slopes >= 0) + 2 * fair + above_minimum)]
    return tuple(tidy(x) for x in _off_the_plateau(f, window, start))


def _off_the_plateau(f: Objective, window: Window, start: Array) -> Array:
    """A start where the ground is all but level is moved towards the lowest minimum, onto the side of its bowl."""
    heights = f.value(_sample(window, 400))
    relief = np.ptp(heights[np.isfinite(heights)].tolist() or [0])
    if not norm(f.gradient(start)) * extent(window) < PLATEAU * relief or not len(found := minima(f, window)):
        return start
    shares = 0.85 ** np.arange(40)[:, None]
    distance = float(norm(start - found[0]))
    units = np.array([[round_up(share * distance / 20 or 1)] for share in shares[:, 0]])
    points = np.round((found[0] + shares * (start - found[0])) / units) * units
    steep = norm(f.gradient(points)) * norm(points - found[0]) > 0.5 * (f.value(points) - f.value(found[0]))
    return np.asarray(points[steep.argmax()])


@np.errstate(all="ignore")
def rate_range(f: Objective, window: Window, bottoms: Array) -> tuple[float, float]:
    """From a rate that crawls to one that overshoots."""
    limits = [limit for bottom in bottoms[:3] if (limit := stability_limit(f, bottom, extent(window) / 10))]
    if f.convex:
        limit = limits[0] if limits else 8 / curvatures(f, np.zeros(len(window)))[-1]
        return round_up(limit / 300, (1, 3)), round_up(2.5 * limit, (1, 3))
    slopes = norm(f.gradient(_sample(window, 24 ** min(len(window), 2))))
    slopes = slopes[np.isfinite(slopes) & (slopes > 0)]
    leap = extent(window) / np.quantile(slopes, 0.9) if len(slopes) else 1  # crosses the window in one step
    rates = np.clip([leap, *(np.clip(limit, leap / 1e3, leap * 1e3) for limit in limits)], 1e-300, 1e300)
    return round_up(rates.min() / 1000, (1, 3)), round_up(2 * rates.max(), (1, 3))


def find_rate(
    f: Objective, start: Point, rates: tuple[float, float], steps: int, window: Window | None = None
) -> float:
    """A round rate that gets there in a run worth watching; else the one that gets lowest, calmly and in view."""
    stops = log_stops(*rates, (1, 2, 3, 5))
    affordable = int(np.clip(0.15 / max(f.seconds(2, steps) - f.seconds(1, steps), 1e-9), 4, len(stops)))
    batch = descend_many(f, start, stops[:: -(-len(stops) // affordable)], steps)
    if converged := [run for run in batch if run.outcome is Outcome.CONVERGED]:
        return converged[min(1, (len(converged) - 1) // 2)].rate
    calm = [run for run in batch if run.outcome in (Outcome.SLOW, Outcome.STUCK)]
    calm = [run for run in calm if window is None or inside(run.points, window).all()] or calm[:1]
    return min(calm, key=lambda run: run.losses[-1]).rate if calm else stops[len(stops) // 3]


def regimes(sweep: Batch) -> dict[Outcome, float]:
    """A telling rate for each of the four outcomes that a sweep of rising rates has."""
    found = {}
    for outcome, place in [
        (Outcome.SLOW, 0.4),
        (Outcome.CONVERGED, 0.3),
        (Outcome.OSCILLATING, 0.3),
        (Outcome.DIVERGED, 0),
    ]:
        runs = [run for run in sweep if run.outcome is outcome]
        if outcome is Outcome.OSCILLATING:  # the blue curve drops, then stays level
            runs = [run for run in runs if run.verdict.reason is Reason.BOUNCING] or runs
            runs = [run for run in runs if run.losses[-1] < 0.99 * run.losses[0] + 0.01 * run.losses.min()] or runs
        if runs:
            found[outcome] = runs[int(place * len(runs))].rate
    return found


def _sample(window: Window, count: int) -> Array:
    """About so many points all over the window. A grid in more than two variables would be too coarse."""
    if len(window) <= 2:
        return grid(window, *[round(count ** (1 / len(window)))] * len(window))
    low, high = np.array(window).T
    return np.asarray(np.random.RandomState(0).uniform(low, high, (count, len(window))))


def _patterns(values: list[float], size: int) -> Array:
    """Every choice of values for the first two variables. Further variables repeat those."""
    return np.array(list(product(values, repeat=min(size, 2))))[:, np.arange(size) % 2]


def _seeds(f: Objective, radii: Array) -> Array:
    """Points about so far from the origin, off the lines of symmetry, where the loss is defined."""
    size = len(f.variables)
    ways = _patterns([1, -1.1], size) * 0.83 ** np.arange(size)
    seeds = (radii[:, None, None] * ways).reshape(-1, size)
    return np.asarray(seeds[np.isfinite(f.value(seeds))])


def _first_defined(f: Objective, outside: Array, within: Array) -> Array:
    for _ in range(4):
        way = np.linspace(outside, within, 500)
        first = int(np.isfinite(f.value(way)).argmax())
        outside, within = way[max(first - 1, 0)], way[first]
    return within


def _trimmed(f: Objective, centre: Array, half: float) -> Window | None:
    """A square window, less its sides where there is no loss to draw; None if that leaves next to nothing."""
    window = _rounded(centre - half, centre + half)
    points = _sample(window, 40 ** min(len(window), 2))
    defined = points[np.isfinite(f.value(points))]
    if len(defined) == len(points):
        return window
    if len(defined) < 3:
        return None
    margin = 0.08 * np.ptp(defined, axis=0) + half / 40
    return _rounded(defined.min(axis=0) - margin, defined.max(axis=0) + margin)


def _afford(f: Objective, wanted: int) -> int:
    """Fewer seeds for a formula that is costly to evaluate."""
    return int(np.clip(50_000 / (f.work + 2 * f.calls), 9, wanted))


def _bottoms(f: Objective, seeds: Array, scale: float) -> Array:
    points, grounds = settle(f, seeds, scale)
    # A bottom reached from far away is known only roughly, so look again from there.
    points, grounds = settle(f, distinct(points[grounds == Ground.MINIMUM], 1e-6 * scale)[0], scale)
    return np.asarray(points[(grounds == Ground.MINIMUM) & (norm(points) < 1e11)])


def _bowl_radius(f: Objective, minimum: Array) -> float:
    """How far out the loss stops looking like a parabola; 3 if it always or never does."""
    radii = np.geomspace(1e-3, 1e3, 61)
    ways = np.r_[np.eye(len(minimum)), -np.eye(len(minimum))]
    bends = (f.value(minimum + radii[:, None, None] * ways) - f.value(minimum)) / radii[:, None] ** 2
    ratios = bends / bends[0]
    unlike = ~((ratios > 0.25) & (ratios < 4)).all(axis=1)
    return max(1.3 * float(radii[unlike.argmax()]), 0.02) if unlike.argmax() > 7 else 3.0


def _rounded(low: Array, high: Array) -> Window:
    units = [round_up(side / 30) for side in high - low]
    return tuple(
        (tidy(np.floor(a / unit + 1e-6) * unit, 14), tidy(np.ceil(b / unit - 1e-6) * unit, 14))
        for a, b, unit in zip(low, high, units, strict=True)
    )


def _valley_window(f: Objective) -> Window:
    """A view of the origin and the minimum, or of the way that the weights head when there is none."""
    origin = np.zeros(len(f.variables))
    target = descend(f, origin, 1, 5, optimizer=Newton()).points[-1] if f.minimum is None else f.minimum
    # At 0, a regression's Hessian is a multiple of the mean products of its columns, the first of which is all ones.
    products = f.hessian(origin) / f.hessian(origin)[0, 0]
    mean_score = products[0] @ target
    unit = np.sqrt(max(target @ products @ target - mean_score**2, 0)) or np.abs(mean_score) or 1
    sizes = np.sqrt(np.diag(products))
    half = np.maximum(1.1 * np.abs(target), np.r_[unit, 1.1 * unit / np.where(sizes > 0, sizes, 1)[1:]])
    return _rounded(target / 2 - half, target / 2 + half)
