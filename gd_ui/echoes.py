"""Tells a change to a widget from an echo of what it used to show.

A browser sends the values of all widgets with every request. If the student clicks again before a reply has come,
a widget that the reply updates still holds its old value, and Streamlit reports that as a change back to it.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import streamlit as st

# Seconds after which an old value is no echo. A browser takes up a new address a moment before the widgets' values,
# so one that still has the old address is on a slow line, and gets longer.
LONGEST_ECHO, ON_A_SLOW_LINE = 1, 15


class Echoes:
    def __init__(self) -> None:
        self.replaced: deque[tuple[float, str, object]] = deque(maxlen=100)  # when, which widget, and its old value
        self.unsure: list[Callable[[], None]] = []

    def mirror(self, key: str, value: object) -> None:
        """Have a widget show a value that came from elsewhere, such as a link."""
        if (old := st.session_state.get(key, value)) != value:
            self.replaced.append((monotonic(), key, old))
            st.session_state[key] = value

    def hear(self, key: str, shown: object, act: Callable[[Any], None], *, old_address: bool) -> None:
        """Act on a widget's new value: at once, unless it is one that we have just replaced."""
        new = st.session_state[key]
        if new == shown:  # reported by a browser that has not yet heard of the widget's removal
            return
        since = monotonic() - (ON_A_SLOW_LINE if old_address else LONGEST_ECHO)
        if any(entry == [key, new] for when, *entry in self.replaced if when > since):
            st.session_state[key] = shown
            self.unsure.append(partial(act, new))
        else:
            act(new)

    def settle(self, *, alone: bool) -> bool:
        """Even so, it was chosen on purpose if nothing else caused the request. Returns whether there were any."""
        unsure, self.unsure = self.unsure, []
        if alone and len(unsure) == 1:
            unsure[0]()
        return bool(unsure)
