"""What can be said of a run: seven outcomes, and the reasons for each."""

from dataclasses import dataclass
from enum import Enum, StrEnum

from gd_core.objective import Array


class Outcome(StrEnum):
    CONVERGED = "converged"
    SLOW = "slow"
    OSCILLATING = "oscillating"
    DIVERGED = "diverged"
    STUCK = "stuck"
    UNBOUNDED = "unbounded"
    UNDEFINED = "undefined"


class Reason(Enum):
    """The ways in which each outcome comes about."""

    ARRIVED = Outcome.CONVERGED, "it is at a minimum, and staying"
    LUCKY = Outcome.CONVERGED, "its first step happened to land on a minimum"
    LEARNT = Outcome.CONVERGED, "no minimum can be named, but its loss is small or has levelled off low"
    CREEPING = Outcome.SLOW, "it is still on its way to a minimum"
    BADLY_SCALED = Outcome.SLOW, "the units of its inputs make the valley too narrow for any rate"
    LEARNING = Outcome.SLOW, "no minimum can be named, and its loss is still falling"
    FALLING = Outcome.SLOW, "it is still going down, though not to a minimum"
    SHORT_STEP = Outcome.SLOW, "the tolerance stopped it early"
    NO_MINIMUM = Outcome.SLOW, "the loss levels off ahead, and never turns up"
    BOUNCING = Outcome.OSCILLATING, "its swings do not die down"
    DAMPED = Outcome.OSCILLATING, "its swings die down too slowly"
    UNSTABLE = Outcome.OSCILLATING, "its swings are small yet, but its rate is past the stability limit"
    THROWN = Outcome.OSCILLATING, "it overshot, and ends above its start"
    NOISY = Outcome.OSCILLATING, "noise in the gradient keeps shaking it"
    GROWING = Outcome.DIVERGED, "its swings keep growing"
    OVERFLOW = Outcome.DIVERGED, "its numbers grew too large to hold"
    SUMMIT = Outcome.STUCK, "it rests on a maximum"
    SADDLE = Outcome.STUCK, "it rests on a saddle"
    FLAT = Outcome.STUCK, "it rests on a flat spot"
    CLIMBING = Outcome.STUCK, "its method leads uphill, to a maximum or a saddle"
    STALLED = Outcome.STUCK, "no minimum can be named, and its loss has levelled off high"
    ALIKE = Outcome.STUCK, "its weights started equal, so its units never come to differ"
    NO_FLOOR = Outcome.UNBOUNDED, "the loss falls without limit"
    NO_VALUE = Outcome.UNDEFINED, "it left the domain"
    NO_GRADIENT = Outcome.UNDEFINED, "it met a point with no gradient"
    NO_DIRECTION = Outcome.UNDEFINED, "its method found no direction, as Newton's does without curvature"

    def __init__(self, outcome: Outcome, meaning: str) -> None:
        self.outcome = outcome


@dataclass(frozen=True, eq=False)
class Verdict:
    reason: Reason
    minimum: Array | None = None  # the one downhill of the run's end
    floor: float | None = None  # the loss there
    arrival: int | None = None  # the step from which a converged run stays near it
    limit: float | None = None  # the largest rate at which that minimum holds this method, if there is one

    @property
    def outcome(self) -> Outcome:
        return self.reason.outcome
