"""Which answer of a task holds at each stop of a figure. The engine's own results decide."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

import gd_core as gd
from gd_ui.settings.values import real

type Facts = Mapping[str, float]  # at one stop: numbers such as "loss", and 1 or 0 for words such as "diverged"

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": lambda a, b: bool(np.isclose(a, b, rtol=1e-9, atol=1e-9)),
    ">=": operator.ge,
    ">": operator.gt,
}
CONDITION = re.compile(r"(.+?)\s*(?:(<=|>=|<|>|=)\s*(.+))?")


def facts_of(focus: Sequence[gd.Run], everyone: Sequence[gd.Run]) -> dict[str, float]:
    """Of a crowd, the ball that ends lowest speaks for all."""
    run = min(focus, key=_last_loss)
    arrival = run.verdict.arrival
    return {
        **dict(zip(run.f.variables, run.points[-1].tolist(), strict=True)),
        "loss": _last_loss(run),
        "arrival": np.inf if arrival is None else arrival,
        **{outcome.value: run.outcome is outcome for outcome in gd.Outcome},
        **{f"any {outcome}": any(each.outcome is outcome for each in everyone) for outcome in gd.Outcome},
    }


def _last_loss(run: gd.Run) -> float:
    return float(run.losses[-1]) if len(run.losses) else np.inf


def holds(conditions: str, stops: Sequence[Facts]) -> tuple[NDArray[np.bool_], float]:
    """The stops at which all the conditions hold, and the step that the playback must have reached."""
    met, step = np.ones(len(stops), dtype=bool), 0.0
    for condition in conditions.split(","):
        found = CONDITION.fullmatch(condition.strip())
        name, sign, number = found.groups() if found else ("", None, None)
        if (name, sign) == ("step", ">="):
            step = real(number or "")
        elif name in stops[0] and (sign or isinstance(stops[0][name], bool)):
            compare, value = COMPARISONS[sign or "="], real(number or "1")
            met &= [compare(facts[name], value) for facts in stops]
        elif (name, sign) != ("otherwise", None):
            numbers = [name for name, value in stops[0].items() if not isinstance(value, bool)]
            raise gd.InputError(
                "Cannot check “{text}”. Write an outcome such as “diverged”, or “step >= 3”, or “otherwise”,"
                " or compare one of these with a number: {names}.",
                text=condition.strip(),
                names=", ".join(numbers),
            )
    return met, step
