"""Verdicts where no minimum can be named, as for a network. They go by the loss and the rows classified right."""

import numpy as np

from gd_core.objective import Array, Mask
from gd_core.outcomes import Reason
from gd_core.verdict.trail import Trail

# Shares of the first loss.
SMALL = 0.3  # a loss below this, with nearly all rows right, has learnt what there is to learn
JUMP = 0.01  # a rise this large in one step is an overshoot

SETTLED, STALLED = 0.03, 0.002  # shares of the whole fall that came in the second half
NEARLY_ALL, MOST = 0.95, 0.8  # shares of the rows


def checklist(run: Trail) -> list[tuple[Mask, Reason]]:
    """The first line that holds gives the reason."""
    first, late, right = np.abs(run.first_loss), run.late, _share_right(run)
    jumps = (late.losses[:-1] - late.losses[1:]).max(axis=0) > JUMP * first
    swinging = jumps | (run.doubling_back & (run.climb > JUMP * first))
    fall, late_fall = run.first_loss - run.loss, np.ptp(run.second_half, axis=0)
    return [
        ((run.loss <= SMALL * first) & (right >= NEARLY_ALL) & ~jumps, Reason.LEARNT),
        (_alike(run), Reason.ALIKE),
        (swinging & run.runs.f.noisy & ~run.ends_higher, Reason.NOISY),
        (swinging, Reason.BOUNCING),
        (run.ends_higher, Reason.THROWN),
        ((late_fall < SETTLED * fall) & (right >= MOST), Reason.LEARNT),
        ((late_fall < STALLED * fall) | ((run.end == run.start).all(axis=1) & (run.n > 0)), Reason.STALLED),
        (np.ones_like(jumps), Reason.LEARNING),
    ]


def _share_right(run: Trail) -> Array:
    """The share of rows classified correctly at the end. Without rows, the share of the loss that is gone."""
    counts = [run.runs.f.correct(point) for point in run.end]
    return np.asarray(np.divide(*np.array(counts).T) if counts[0] else 1 - run.loss / run.first_loss)


def _alike(run: Trail) -> Mask:
    """All the weights started equal, and some still are: units that are alike get the same gradient."""
    gaps = np.diff(np.sort(run.end, axis=1), axis=1)
    still_equal = (gaps <= 1e-9 * np.abs(run.end).max(axis=1, keepdims=True)).any(axis=1)
    return np.asarray((np.ptp(run.start, axis=1) == 0) & still_equal & (run.n > 0))
