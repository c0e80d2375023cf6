"""Verdicts where no minimum can be named, as for a network. They go by the loss alone, which is taken to be above 0."""

import numpy as np

from gd_core.objective import Mask
from gd_core.outcomes import Reason
from gd_core.verdict.trail import Trail

# Shares of the first loss.
SMALL = 0.1  # a loss this small has learnt what there is to learn
JUMP = 0.01  # a rise this large in one step is an overshoot
LEARNT = 0.5  # a loss that levels off above this has learnt little

# Shares of the whole fall that came in the second half.
SETTLED, STALLED = 0.02, 0.002


def checklist(run: Trail) -> list[tuple[Mask, Reason]]:
    """The first line that holds gives the reason."""
    first, late = np.abs(run.first_loss), run.late
    jumps = (late.losses[:-1] - late.losses[1:]).max(axis=0) > JUMP * first
    swinging = jumps | (run.doubling_back & (run.climb > JUMP * first))
    fall, late_fall = run.first_loss - run.loss, np.ptp(run.second_half, axis=0)
    return [
        ((late.peak <= SMALL * first) & (run.n > 0) & ~jumps, Reason.LEARNT),
        (_alike(run), Reason.ALIKE),
        (swinging & run.runs.f.noisy & ~run.ends_higher, Reason.NOISY),
        (swinging, Reason.BOUNCING),
        (run.ends_higher, Reason.THROWN),
        ((late_fall < SETTLED * fall) & (run.loss <= LEARNT * first), Reason.LEARNT),
        ((late_fall < STALLED * fall) | ((run.end == run.start).all(axis=1) & (run.n > 0)), Reason.STALLED),
        (np.ones_like(jumps), Reason.LEARNING),
    ]


def _alike(run: Trail) -> Mask:
    """All the weights started equal, and some still are: units that are alike get the same gradient."""
    gaps = np.diff(np.sort(run.end, axis=1), axis=1)
    still_equal = (gaps <= 1e-9 * np.abs(run.end).max(axis=1, keepdims=True)).any(axis=1)
    return np.asarray((np.ptp(run.start, axis=1) == 0) & still_equal & (run.n > 0))
