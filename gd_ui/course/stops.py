"""The stops of a figure's slider, from the words in which a chapter gives them."""

import numpy as np

from gd_core import InputError
from gd_core.explore.rounding import even_stops, log_stops, tidy
from gd_ui.settings.values import positive, real

MOST_STOPS = 125


def stops_of(name: str, text: str, opening: float) -> tuple[float, ...]:
    """In order, and with the value at which the figure opens.

    >>> stops_of("w", "from 0 to 1 by 0.25", 0.1)
    (0.0, 0.1, 0.25, 0.5, 0.75, 1.0)
    """
    is_rate = name.startswith("rate")
    value = positive if is_rate else real
    match text.split():
        case ["at", *listed] if listed:
            stops = tuple(map(value, listed))
        case ["from", low, "to", high] if value(low) < value(high):
            stops = log_stops(value(low), value(high)) if is_rate else even_stops(value(low), value(high), 100)
        case ["from", low, "to", high, "by", gap] if value(low) < value(high) and real(gap) > 0:
            count = min((value(high) - value(low)) / real(gap) + 1e-9, MOST_STOPS)
            stops = tuple(tidy(tidy(k * real(gap)) + value(low)) for k in np.arange(int(count) + 1))
        case _:
            raise InputError(
                "Give the stops of the slider {name} as “from 0 to 5”, “from 0 to 5 by 0.5” or “at 1 3 10”.", name=name
            )
    if not 2 <= len({*stops, opening}) <= MOST_STOPS:
        raise InputError("A slider has from 2 to {most} stops.", most=MOST_STOPS)
    return tuple(sorted({*stops, opening}))
