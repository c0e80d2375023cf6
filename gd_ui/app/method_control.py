"""The "Method" control of every lesson. Whatever differs from plain descent is named beside its button."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from gd_ui.app.widgets import Widgets
from gd_ui.compute.tuning import meaning
from gd_ui.lessons import Lesson
from gd_ui.settings.choices import Choices
from gd_ui.settings.methods import SCHEDULE_NUMBERS
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _
from gd_ui.text.methods import ABOUT_SCHEDULES, OPTIMIZERS, SCHEDULES, SLOPE


@dataclass
class MethodControl:
    widgets: Widgets
    choices: Choices[Lesson]
    change: Callable[[Link], None]

    def draw(self) -> None:
        e = self.choices.experiment
        differences = e.method_in_words()
        if "optimizer" in e.unused or (e.is_challenge and not differences):
            return
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall", key="method"):
            # Beside the button, since a popover closes when its own label changes.
            named = st.container(width="content", key="method_in_words")
            if differences:
                named.text(" · ".join(differences))
            opened = self.widgets.callback(lambda: None)
            box = st.popover(_("Method"), disabled=e.is_challenge, key=f"method_{e.path}", on_change=opened)
        if box.open:
            with box, st.container(width=380):
                self._optimizer(e)
                if "schedule" not in e.unused:
                    self._schedule(e)
                self._noise(e)
                if differences:
                    self.widgets.button(_("Back to plain descent"), partial(self._choose, self._plain(e)))

    def _optimizer(self, e: Lesson) -> None:
        names = {
            name: _(entry.name) if entry.idea in (SLOPE, entry.name) else f"{_(entry.name)} · {_(entry.idea)}"
            for name, entry in OPTIMIZERS.items()
        }
        with st.container(horizontal=True):
            self._select("optimizer", _("Which way to step"), names, e.optimizer)
            if e.optimizer in e.settings and (label := e.settings[e.optimizer].label):
                self._box(e, e.optimizer, label, width=125)
        st.caption(_(OPTIMIZERS[e.optimizer].about))

    def _schedule(self, e: Lesson) -> None:
        name = e.schedule_name
        with st.container(horizontal=True):
            self._select("schedule", _("How far to step"), {key: _(text) for key, text in SCHEDULES.items()}, name)
            if numbers := SCHEDULE_NUMBERS.get(name):
                text = self._text(e, "schedule").partition(":")[2] or numbers.default
                self.widgets.text(
                    "method numbers",
                    _(numbers.label),
                    text,
                    lambda new: self._choose({"schedule": f"{name}:{new}"}),
                    width=125,
                )
        st.caption(_(ABOUT_SCHEDULES[name]))

    def _noise(self, e: Lesson) -> None:
        on_data = "batch" in e.settings
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for name in ["batch"] * on_data + ["noise"] * (not on_data or e.noise > 0):
                self._box(e, name, _(e.settings[name].label))
            if e.loss.noisy:
                self._box(e, "seed", _("Seed"), width=125)

    def _select(self, name: str, label: str, names: dict[str, str], chosen: str) -> None:
        self.widgets.select(f"method {name}", label, names, chosen, lambda new: self._choose({name: new}))

    def _box(self, e: Lesson, name: str, label: str, **options: object) -> None:
        self.widgets.text(
            f"method {name}", label, self._text(e, name), lambda new: self._choose({name: new}), **options
        )

    def _text(self, e: Lesson, name: str) -> str:
        """Text that was refused stays in its box, to be mended."""
        return self.choices.problems[name].text if name in self.choices.problems else e.link[name]

    def _plain(self, e: Lesson) -> Link:
        schedule = {} if "schedule" in e.unused else {"schedule": "constant"}
        return {"optimizer": "plain", "noise": "", "batch": "", **schedule}

    def _choose(self, changes: Link) -> None:
        """Where a rate comes to mean something else, one that the app chose is chosen again."""
        before = self.choices.experiment
        after = type(before)(before.link | changes, before.table)
        if meaning(after.plan) != meaning(before.plan):
            rates = [name for name in before.link if name.startswith("rate") and not self.choices.is_own(name)]
            changes = dict.fromkeys(rates, "") | changes
        self.change(changes)
