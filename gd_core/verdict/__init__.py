"""What a run's record means. A verdict goes by ratios alone, so units and offsets cannot change it.

A lecturer asks three things in turn: did the numbers break down, are they blowing up, and where did the run end?
The evidence for the answers is read in `trail.py` and `ending.py`.
"""

from dataclasses import replace

import numpy as np

from gd_core.objective import Array, Mask, Objective, norm
from gd_core.optimizers import AdaGrad, Adam, RMSProp
from gd_core.outcomes import Outcome, Reason, Verdict
from gd_core.runs import Runs, record
from gd_core.terrain import Ground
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
            verdicts |= zip(rest.tolist(), _verdicts(Ending(runs, rest)), strict=True)
    return [verdicts[i] for i in range(len(runs))]


def _checklist(run: Ending) -> list[tuple[Mask | bool, Reason]]:
    """For runs that neither broke down nor blew up. The first line that holds gives the reason."""
    least_bend, most_bend = run.bends[:, 0], run.bends[:, -1]
    return [
        # Is the slope gone, somewhere that is no minimum?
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
        (run.swinging & run.dying_down, Reason.DAMPED),
        (run.swinging, Reason.BOUNCING),
        (run.ends_higher, Reason.THROWN),
        # Then it is on its way. Where to?
        (run.ground == Ground.LEVEL, Reason.NO_MINIMUM),
        (run.short, Reason.SHORT_STEP),
        (run.above_minimum & ~run.flat_ahead, Reason.CREEPING),
        (np.ones_like(run.arrived), Reason.FALLING),
    ]


def _verdicts(run: Ending) -> list[Verdict]:
    conditions, reasons = zip(*_checklist(run), strict=True)
    chosen = [reasons[line] for line in np.argmax(conditions, axis=0).tolist()]
    converged = np.array([reason.outcome is Outcome.CONVERGED for reason in chosen])
    arrivals = dict(zip(np.flatnonzero(converged).tolist(), run.arrivals(converged).tolist(), strict=True))
    has_minimum, floors = run.above_minimum.tolist(), run.floor.tolist()
    return [
        Verdict(reason, run.bottom[i], floors[i], arrivals.get(i)) if has_minimum[i] else Verdict(reason)
        for i, reason in enumerate(chosen)
    ]


def _diverging(trail: Trail) -> Mask:
    """Growth over a short run may be an overshoot or the way into a cycle, so such a run is tried for longer."""
    runs, growing = trail.runs, trail.growing
    if isinstance(runs.plan.optimizer, AdaGrad | RMSProp | Adam):  # their steps are bounded by the rate
        return np.zeros_like(growing)
    if not runs.plan.steady:  # a decay can halt the growth without undoing it
        return (growing & trail.ends_higher) | trail.blown_up
    certain = growing & (trail.compounding | (trail.ends_higher & (runs.plan.steps > LONG)))
    doubtful = growing & ~certain & (runs.plan.steps <= LONG)
    if doubtful.any():
        starts, steps = (trail.end, SEQUEL) if trail.memoryless else (trail.start, runs.plan.steps + SEQUEL)
        longer = record(runs.f, starts[doubtful], trail.rate[doubtful], replace(runs.plan, steps=steps, tolerance=None))
        sequel = Trail(longer, np.arange(len(longer)))
        higher = sequel.loss > trail.first_loss[doubtful]
        certain[doubtful] = (longer.lost & higher) | (sequel.growing & (higher | sequel.compounding))
    return certain


def _why_broken(runs: Runs, i: int, has_gradient: bool) -> Reason:
    """For a run that met a loss or a gradient that is not a finite number."""
    f, n = runs.f, int(runs.lengths[i])
    losses = runs.losses[max(n - 3, 0) : n + 1, i].tolist()
    if not np.isfinite(losses[-1]):  # even at the start
        return Reason.OVERFLOW if _overflows(f, runs.points[0, i]) else Reason.NO_VALUE
    if not has_gradient and not _overflows(f, runs.points[n, i]):
        return Reason.NO_GRADIENT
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
