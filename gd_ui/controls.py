"""Streamlit widgets that show a lesson's settings and change them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ParamSpec

import streamlit as st

from gd_ui.i18n import _
from gd_ui.lessons import Lesson
from gd_ui.readers import Link, link_from
from gd_ui.visit import Visit

P = ParamSpec("P")


class Controls:
    def __init__(self, lesson: Lesson, visit: Visit) -> None:
        self.lesson, self.visit = lesson, visit
        self.e = visit.open(lesson)
        self.follows_player = False  # something on the page changes with every edit in the player

    @property
    def folded_away(self) -> bool:
        """On a projector, in a challenge, and until the first picture is up, the player is all there is."""
        return self.visit.presenting or self.e.challenge or not self.visit.greeted

    def callback(self, act: Callable[P, None]) -> Callable[P, None]:
        """Until the next page is up, the browser goes on reporting this one's widgets. They must not change that."""

        def if_still_here(*args: P.args, **kwargs: P.kwargs) -> None:
            self.visit.acted = True
            if self.visit.page == self.lesson.path:
                act(*args, **kwargs)

        return if_still_here

    def button(self, label: str, changes: Link, key: str | None = None) -> None:
        st.button(label, key=key, on_click=self.callback(self.visit.change), args=(changes,))

    def control(
        self, widget: Callable[..., Any], name: str, label: str, value: object, act: Callable[..., None], **more: Any
    ) -> None:
        """A widget that shows `value`, and calls `act` with a new one."""
        key = f"{self.lesson.path} {name} {self.visit.reading}"
        self.visit.echoes.mirror(key, value)

        @self.callback
        def changed(new: object) -> None:
            if new is not None:  # a second click on a choice clears it
                act(new)

        def reported() -> None:
            self.visit.echoes.hear(key, value, changed, old_address=self.visit.bar.lags)

        # A widget whose code is still loading misses a value that is set for it, and falls back on its default.
        if widget is st.selectbox:
            more["index"] = more["options"].index(value)
        else:
            more["default" if widget in (st.pills, st.segmented_control) else "value"] = value
        widget(label, key=key, on_change=reported, **more)

    def text(self, name: str, label: str, **more: Any) -> None:
        """A box for a setting. Text that was refused stays in it, to be mended."""
        typed = self.visit.problems[name][0] if name in self.visit.problems else self.e.link.get(name, "")
        self.control(st.text_input, name, label, typed, self._setter(name), **more)

    def choice(self, name: str, label: str, names: Mapping[str, str]) -> None:
        now, options = self.e.link[name].partition(":")[0].lower(), list(names)
        self.control(st.segmented_control, name, label, now, self._setter(name), options=options, format_func=names.get)

    def experiments(self, experiments: Iterable[tuple[str, str]]) -> None:
        """One-click experiments, each a name and a link."""
        links = {_(name): link for name, link in experiments}

        def load(name: str) -> None:
            self.visit.load(link_from(links[name]))

        if not self.folded_away:
            self.control(st.pills, "experiments", _("Try these"), None, load, options=list(links))

    def fold(self, name: str, label: str) -> Iterator[None]:
        """`for _open in lab.fold(…)` runs its body inside an expander, and only while that is open."""
        if self.folded_away:
            return
        # With a label in another language it is another widget, which must be told how this one was left.
        place = f"{self.lesson.path} {name}"
        key = f"{place} fold {self.visit.reading}"
        st.session_state.setdefault(key, self.visit.unfolded.get(place, False))
        box = st.expander(label, key=key, on_change=setattr, args=(self.visit, "acted", True))
        self.visit.unfolded[place] = bool(box.open)
        if box.open:
            self.follows_player = True
            with box:
                yield

    def settings(self, labels: Mapping[str, str]) -> None:
        """The rest of the settings, folded away."""
        usual = {"start": _("Start"), "steps": _("Steps"), "window": _("Window: lowest, highest for each variable")}
        for _open in self.fold("settings", _("More settings")):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for name, label in (usual | dict(labels)).items():
                    if name in self.e.names:
                        self.text(name, label, width=290)

    def _setter(self, name: str) -> Callable[[str], None]:
        return lambda text: self.visit.change({name: text.strip()})
