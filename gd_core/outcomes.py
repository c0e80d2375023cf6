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
    CREEPING = Outcome.SLOW, "it is still on its way to a minimum"
    FALLING = Outcome.SLOW, "it is still going down, though not to a minimum"
    SHORT_STEP = Outcome.SLOW, "the tolerance stopped it early"
    NO_MINIMUM = Outcome.SLOW, "the loss levels off ahead, and never turns up"
    BOUNCING = Outcome.OSCILLATING, "its swings do not die down"
    DAMPED = Outcome.OSCILLATING, "its swings die down too slowly"
    THROWN = Outcome.OSCILLATING, "it overshot, and ends above its start"
    NOISY = Outcome.OSCILLATING, "mini-batches keep shaking it"
    GROWING = Outcome.DIVERGED, "its swings keep growing"
    OVERFLOW = Outcome.DIVERGED, "its numbers grew too large to hold"
    SUMMIT = Outcome.STUCK, "it rests on a maximum"
    SADDLE = Outcome.STUCK, "it rests on a saddle"
    FLAT = Outcome.STUCK, "it rests on a flat spot"
    NO_FLOOR = Outcome.UNBOUNDED, "the loss falls without limit"
    NO_VALUE = Outcome.UNDEFINED, "it left the domain"
    NO_GRADIENT = Outcome.UNDEFINED, "it met a point with no gradient"

    def __init__(self, outcome: Outcome, meaning: str) -> None:
        self.outcome = outcome


@dataclass(frozen=True, eq=False)
class Verdict:
    reason: Reason
    minimum: Array | None = None  # the one downhill of the run's end
    floor: float | None = None  # the loss there
    arrival: int | None = None  # the step from which a converged run stays near it

    @property
    def outcome(self) -> Outcome:
        return self.reason.outcome
