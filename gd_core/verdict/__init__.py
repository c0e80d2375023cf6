"""What a run's record means. A verdict goes by ratios alone, so units and offsets cannot change it.

A lecturer asks three things in turn: did the numbers break down, are they blowing up, and where did the run end?
The evidence for the answers is read in `trail.py` and `ending.py`. Where no minimum can be named, `training.py` answers
the last.
"""

from dataclasses import replace

import numpy as np

from gd_core.objective import Array, Indices, Mask, Objective, norm
from gd_core.outcomes import Outcome, Reason, Verdict
from gd_core.runs import Runs, record
from gd_core.terrain import Ground
from gd_core.verdict import training
from gd_core.verdict.ending import Ending
from gd_core.verdict.trail import Trail

__all__ = ["Outcome", "Reason", "Verdict", "judge"]

SEQUEL = 64  # further steps in which growth must keep up
LONG = 300  # steps after which growth needs no sequel


@np.errstate(all="ignore")
def judge(runs: Runs) -> list[Verdict]:
    """The verdict on each run of a batch."""
    has_gradient = np.isfinite(norm(runs.f.dJ(runs.ends)))
    broken = runs.lost | ~has_gradient
    verdicts = {i: Verdict(_why_broken(runs, i, has_gradient[i])) for i in np.flatnonzero(broken).tolist()}
    if len(rest := np.flatnonzero(~broken)):
        diverging = _diverging(Trail(runs, rest))
        verdicts |= dict.fromkeys(rest[diverging].tolist(), Verdict(Reason.GROWING))
        if len(rest := rest[~diverging]):
            verdicts |= zip(rest.tolist(), _verdicts(runs, rest), strict=True)
    return [verdicts[i] for i in range(len(runs))]


def _checklist(run: Ending) -> list[tuple[Mask, Reason]]:
    """For runs that neither broke down nor blew up. The first line that holds gives the reason."""
    least_bend, most_bend = run.bends[:, 0], run.bends[:, -1]
    return [
        # Is the slope gone, somewhere that is no minimum?
        (run.climbing, Reason.CLIMBING),
        (run.at_flat_spot & (most_bend < 0), Reason.SUMMIT),
        (run.at_flat_spot & (least_bend < 0) & (most_bend > 0), Reason.SADDLE),
        (run.at_flat_spot, Reason.FLAT),
        (run.levelled_out, Reason.NO_MINIMUM),
        (run.on_plateau, Reason.FLAT),
        # Is it at a minimum?
        (run.arrived & run.lucky, Reason.LUCKY),
        (run.arrived, Reason.ARRIVED),
        # Is there a bottom to find?
        ((run.ground == Ground.ABYSS) & ~run.flat_ahead, Reason.NO_FLOOR),
        # Is the rate too large?
        (run.swinging & run.f.noisy, Reason.NOISY),
        (run.swinging & run.dying_down & ~run.unstable, Reason.DAMPED),
        (run.swinging, Reason.BOUNCING),
        (run.ends_higher, Reason.THROWN),
        (run.unstable, Reason.UNSTABLE),
        # Then it is on its way. Where to?
        (run.ground == Ground.LEVEL, Reason.NO_MINIMUM),
        (run.badly_scaled, Reason.BADLY_SCALED),
        (run.short, Reason.SHORT_STEP),
        (run.above_minimum & ~run.flat_ahead, Reason.CREEPING),
        (np.ones_like(run.arrived), Reason.FALLING),
    ]


def _first_that_holds(checklist: list[tuple[Mask, Reason]]) -> list[Reason]:
    conditions, reasons = zip(*checklist, strict=True)
    return [reasons[line] for line in np.argmax(conditions, axis=0).tolist()]


def _verdicts(runs: Runs, which: Indices) -> list[Verdict]:
    if not runs.f.searchable:
        return [Verdict(reason) for reason in _first_that_holds(training.checklist(Trail(runs, which)))]
    run = Ending(runs, which)
    reasons = _first_that_holds(_checklist(run))
    converged = np.array([reason.outcome is Outcome.CONVERGED for reason in reasons])
    arrivals = dict(zip(np.flatnonzero(converged).tolist(), run.arrivals(converged).tolist(), strict=True))
    has_minimum, floors = run.above_minimum.tolist(), run.floor.tolist()
    limits = [limit if limit < np.inf else None for limit in np.where(run.bowl[2][:, -1], run.limit, np.inf).tolist()]
    return [
        Verdict(reason, run.bottom[i], floors[i], arrivals.get(i), limits[i]) if has_minimum[i] else Verdict(reason)
        for i, reason in enumerate(reasons)
    ]


def _diverging(trail: Trail) -> Mask:
    """Growth over a short run may be an overshoot or the way into a cycle, so such a run is tried for longer."""
    runs, plan, growing = trail.runs, trail.runs.plan, trail.growing
    if not plan.steady or not runs.f.searchable:  # a decay can halt the growth without undoing it
        return ((growing & trail.ends_higher) | trail.blown_up) & _unleashed(trail)
    certain = growing & (trail.compounding | (trail.ends_higher & _unleashed(trail) & (plan.steps > LONG)))
    doubtful = growing & ~certain & (plan.steps <= LONG)
    if doubtful.any():
        starts, steps = (trail.end, SEQUEL) if trail.memoryless else (trail.start, plan.steps + SEQUEL)
        longer = record(runs.f, starts[doubtful], trail.rate[doubtful], replace(plan, steps=steps, tolerance=None))
        sequel = Trail(longer, np.arange(len(longer)))
        higher = sequel.loss > trail.first_loss[doubtful]
        keeps_growing = sequel.growing & ((higher & _unleashed(sequel)) | sequel.compounding)
        certain[doubtful] = (longer.lost & higher) | keeps_growing
    return certain


def _unleashed(trail: Trail) -> Mask | bool:
    """A method with a memory may hold its steps to about its rate, however steep the slope. Then they only swing."""
    return trail.runs.plan.method.stateless or trail.outgrown


def _why_broken(runs: Runs, i: int, has_gradient: bool) -> Reason:
    """For a run that met a loss or a gradient that is not a finite number."""
    f, n = runs.f, int(runs.lengths[i])
    losses = runs.losses[max(n - 3, 0) : n + 1, i].tolist()
    if not np.isfinite(losses[-1]):  # even at the start
        return Reason.OVERFLOW if _overflows(f, runs.points[0, i]) else Reason.NO_VALUE
    if not has_gradient and not _overflows(f, runs.points[n, i]):
        return Reason.NO_GRADIENT
    if has_gradient and runs.directions is not None and np.isnan(runs.directions[n + 1, i]).any():
        if len(losses) > 3 and losses == sorted(
            set(losses)
        ):  # it was flying off, and its curvature was lost in rounding
            return Reason.GROWING
        return Reason.NO_DIRECTION if np.isfinite(norm(f.dJ(runs.points[n, i])) ** 2) else Reason.OVERFLOW
    beyond = runs.losses[n + 1, i] if has_gradient else np.nan
    if has_gradient and np.isnan(beyond) and not _overflows(f, runs.points[n + 1, i]):
        return Reason.NO_VALUE
    falling = losses == sorted(set(losses), reverse=True)
    return Reason.NO_FLOOR if falling and (beyond == -np.inf or (n > 0 and np.isnan(beyond))) else Reason.OVERFLOW


def _overflows(f: Objective, point: Array) -> bool:
    """NaN marks a gap in the domain, but ∞ − ∞ is NaN too."""
    try:
        with np.errstate(over="raise"):
            if np.isfinite(f.J(point[None])[0]):
                f.dJ(point[None])
    except FloatingPointError:
        return True
    return bool(np.isinf(point).any())
