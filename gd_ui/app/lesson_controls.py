"""A lesson's controls as widgets, and what each does to its experiment."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

import gd_core as gd
from gd_ui.app import workers
from gd_ui.app.frame import paragraphs
from gd_ui.app.visit import Visit
from gd_ui.app.widgets import Widgets
from gd_ui.compute import survey
from gd_ui.lessons import Lesson
from gd_ui.lessons.lesson import Box, Button, Choice, Control, Menu, Note, Picks
from gd_ui.settings.common import LOSS
from gd_ui.settings.experiment import Problem
from gd_ui.settings.landscapes import LANDSCAPES
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _


class Controls:
    def __init__(self, visit: Visit, path: str) -> None:
        self.visit, self.widgets, self.choices = visit, Widgets(visit), visit.experiments[path]

    def change(self, changes: Link, *, by_user: bool = True, resets: bool = True) -> None:
        self.visit.forget_arrival()
        try:
            self.choices.change(changes, by_user=by_user, resets=resets)
        except gd.InputError as error:  # the survey was too much for a worker
            self.choices.problems |= {name: Problem(text, error) for name, text in changes.items()}

    def landscapes(self, e: Lesson) -> None:
        presets = {
            name: link for name, link in LANDSCAPES.items() if len(survey.parse(link["f"]).variables) in e.formula_sizes
        }
        chosen = next((name for name, link in presets.items() if link["f"] == e.link["f"]), "")

        def pick(name: str) -> None:
            if name:
                self.change(presets[name], by_user=False)
                self.visit.connection.showing += 1

        names = {name: _(name) for name in presets} | {"": _("Your formula")}
        self.widgets.select("landscape", _("Landscape"), names, chosen, pick, width=160, label_visibility="collapsed")

    def examples(self, e: Lesson) -> None:
        """The one that was loaded stays chosen, with its note, until the loss or the view changes."""
        examples = {example.name: example for example in e.examples}

        def subject() -> list[str | None]:
            return [self.choices.link.get(name) for name in (*LOSS, "view", "race")]

        def load(name: str) -> None:
            self.visit.forget_arrival()
            self.visit.connection.showing += 1
            self.choices.load({"hide": self.choices.link["hide"]} | examples[name].link)
            st.session_state.example = name, subject()

        name, loaded = st.session_state.get("example", ("", None))
        chosen = name if name in examples and loaded == subject() else None
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="examples"):
            st.markdown(_("Try these"), width="content")
            for number, name in enumerate(examples):
                kind = "primary" if name == chosen else "secondary"
                self.widgets.button(_(name), partial(load, name), key=f"example_{e.path}_{number}", type=kind)
        with st.container(key="example_note"):
            if chosen:
                paragraphs(_(examples[chosen].note))

    def row(self, e: Lesson, controls: Sequence[Control], key: str) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom", key=key):
            for control in controls:
                self.one(e, control, 290 if key == "more" else 170)

    def one(self, e: Lesson, control: Control, box_width: int) -> None:
        match control:
            case Box():
                self.box(e, control, width=box_width)
            case Choice():
                self._choice(e, control)
            case Button():
                self.widgets.button(control.label, partial(self._press, control))
            case Picks():
                self._picks(control)
            case Note():
                with st.container(key=f"note_{hash(control.text)}"):
                    paragraphs(control.text)

    def _picks(self, picks: Picks) -> None:
        def pick(picked: list[str]) -> None:
            kept = [each for each in picks.picked if each in picked or each not in picks.options]
            self.change({picks.setting: ";".join(dict.fromkeys(kept + picked)) or "none"})

        picked = [each for each in picks.options if each in picks.picked]
        self.widgets.picks(f"{picks.setting} {next(iter(picks.options))}", picks.label, picks.options, picked, pick)

    def _press(self, button: Button) -> None:
        e = self.choices.experiment
        changes = workers.run(button.changes, e, heavy=e.heavy) if callable(button.changes) else button.changes
        self.change(changes, by_user=False)

    def box(self, e: Lesson, box: Box, **options: object) -> None:
        """Text that was refused stays in it, to be mended."""
        name, problems = box.setting, self.choices.problems
        text = problems[name].text if name in problems else e.link.get(name, "")
        label = box.label or _(e.settings[name].label)
        self.widgets.text(name, label, text, lambda new: self.change({name: new}), **options)

    def _choice(self, e: Lesson, choice: Choice) -> None:
        name, setting = choice.setting, e.settings[choice.setting]
        names = choice.options or {value: _(label) for value, label in setting.options.items()}

        def pick(value: str) -> None:
            kept = {other: self.choices.link[other] for other in choice.keeps}
            self.change(kept | {name: value}, by_user=not kept)

        chosen = e.link[name].partition(":")[0].lower()
        label = choice.label or _(setting.label)
        key = f"{name} choice {choice.label}".strip()  # a setting may have two controls
        if isinstance(choice, Menu):
            names = {**names} | ({} if chosen in names else {chosen: f"{label}: {chosen}"})
            self.widgets.select(key, label, names, chosen, pick, width=choice.width, label_visibility="collapsed")
        else:
            self.widgets.choice(key, label, names, chosen, pick)
