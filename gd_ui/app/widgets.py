"""Streamlit widgets that show a value kept elsewhere, such as in a link, and report a change to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gd_ui.app.visit import Visit

AS_TYPED = object()


@dataclass
class Shown:
    """A browser sends every widget's value with every request, so one that we overwrote would come back as a change.
    Instead, a value from elsewhere gets a new widget: the next edition."""

    value: object
    edition: int = 0


class Widgets:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.page = visit, visit.address.page

    def callback[**P](self, act: Callable[P, object]) -> Callable[P, None]:
        """Until the next page is up, the browser goes on reporting this one's widgets. They must not change that."""

        def if_still_here(*args: P.args, **kwargs: P.kwargs) -> None:
            self.visit.address.acted = True
            if self.visit.address.page == self.page:
                act(*args, **kwargs)

        return if_still_here

    def button(self, label: str, act: Callable[[], object], **options: Any) -> None:
        st.button(label, on_click=self.callback(act), **options)

    def text(self, name: str, label: str, text: str, act: Callable[[str], object], **options: Any) -> None:
        st.text_input(label, text, **self._wired(name, text, lambda new: act(new.strip()), typed=True), **options)

    def select(
        self, name: str, label: str, names: Mapping[str, str], chosen: str, act: Callable[[str], object], **options: Any
    ) -> None:
        wired = self._wired(name, chosen, act)
        st.selectbox(label, list(names), list(names).index(chosen), names.__getitem__, **wired, **options)

    def several(
        self,
        name: str,
        label: str,
        names: Sequence[str],
        chosen: Sequence[str],
        act: Callable[[Any], object],
        most: int,
    ) -> None:
        wired = self._wired(name, list(chosen), act)
        st.multiselect(label, names, list(chosen), max_selections=most, placeholder="", **wired)

    def choice(
        self,
        name: str,
        label: str,
        names: Mapping[str, str],
        chosen: str | None,
        act: Callable[[str], object],
    ) -> None:
        """A click on the chosen option chooses it again."""
        wired = self._wired(name, chosen, lambda new: (option := new or chosen) and act(option))
        st.segmented_control(label, list(names), default=chosen, format_func=names.__getitem__, **wired)

    def radio(self, name: str, label: str, names: Mapping[str, str], chosen: str, act: Callable[[str], object]) -> None:
        index = list(names).index(chosen) if chosen in names else None
        st.radio(label, list(names), index, names.__getitem__, width="stretch", **self._wired(name, chosen, act))

    def picks(
        self, name: str, label: str, names: Mapping[str, str], picked: list[str], act: Callable[[list[str]], object]
    ) -> None:
        wired = self._wired(name, picked, lambda new: set(new) != set(picked) and act(new))
        st.pills(label, list(names), selection_mode="multi", default=picked, format_func=names.__getitem__, **wired)

    def fold(self, name: str, label: str) -> DeltaGenerator | None:
        """An expander, if it is open: what is folded away is not computed."""
        opened: dict[str, bool] = st.session_state.setdefault("folds", {})
        place, key = f"{self.page} {name}", self._fold_key(name)
        st.session_state.setdefault(key, opened.get(place, False))
        box = st.expander(label, key=key, on_change=self.callback(lambda: None))
        opened[place] = bool(box.open)
        return box if box.open else None

    def unfold(self, name: str) -> None:
        st.session_state[self._fold_key(name)] = True

    def _fold_key(self, name: str) -> str:
        return f"{self.page} {name} fold {self.visit.reading}"  # with a label in another language it is another widget

    def _wired(self, name: str, value: object, act: Callable[[Any], object], typed: bool = False) -> dict[str, Any]:
        """A widget's key and callback."""
        shown: Shown = st.session_state.setdefault("shown", {}).setdefault((self.page, name), Shown(value))
        shown.edition += shown.value is not AS_TYPED and shown.value != value
        shown.value, key = value, f"{self.page} {name} {self.visit.reading} {shown.edition}"

        before = st.session_state.get(key, value)

        def changed() -> None:
            if (new := st.session_state[key]) == before:  # Streamlit also reports a widget that has just been replaced
                return
            shown.value = AS_TYPED if typed and new.strip() else new  # 1/3 may stand for 0.333, and keep the focus
            act(new)

        return {"key": key, "on_change": self.callback(changed)}
