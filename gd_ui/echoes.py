"""Tells a change to a widget from an echo of what it used to show.

A browser sends the values of all widgets with every request. If the student clicks again before a reply has come,
a widget that the reply updates still holds its old value, and Streamlit reports that as a change back to it.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st


class Echoes:
    def __init__(self) -> None:
        self.replaced: dict[str, deque[object]] = defaultdict(partial(deque, maxlen=3))
        self.unsure: list[Callable[[], None]] = []

    def mirror(self, key: str, value: object) -> None:
        """Have a widget show a value that came from elsewhere, such as a link."""
        if (old := st.session_state.get(key, value)) != value:
            self.replaced[key].append(old)
            st.session_state[key] = value

    def hear(self, key: str, shown: object, act: Callable[[Any], None]) -> None:
        """Act on a widget's new value: at once, unless it is one that we replaced."""
        new = st.session_state[key]
        if new in self.replaced[key]:
            st.session_state[key] = shown
            self.unsure.append(partial(act, new))
        else:
            self.replaced[key].clear()
            act(new)

    def settle(self, *, alone: bool) -> None:
        """An old value was chosen on purpose if nothing else caused the request."""
        unsure, self.unsure = self.unsure, []
        if alone and len(unsure) == 1:
            unsure[0]()
