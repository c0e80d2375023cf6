"""A lesson's workbench: its experiment, the controls that change it, and the player that shows it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import streamlit as st

import gd_core as gd
from gd_ui import engine, takeaways
from gd_ui.experiment import Experiment, link_from
from gd_ui.frame import frame, report
from gd_ui.i18n import _
from gd_ui.landscapes import LANDSCAPES
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.player import component, wire
from gd_ui.player.projector import Projector
from gd_ui.player.scene import Scene
from gd_ui.visit import Visit


def lesson(path: str) -> Callable[[Callable[["Lab", Experiment], None]], None]:
    """Show the decorated function as the lesson's page."""

    def show(page: Callable[[Lab, Experiment], None]) -> None:
        def body(visit: Visit) -> None:
            lab = Lab(LESSONS[path], visit)
            page(lab, lab.e)

        frame(LESSONS[path].title, body, lambda visit: visit.open(LESSONS[path]))

    return show


class Lab:
    def __init__(self, lesson: Lesson, visit: Visit) -> None:
        self.lesson, self.visit = lesson, visit
        self.e = visit.open(lesson)
        # Fixed places, so that the player is not rebuilt when a message comes or goes above it.
        self.toolbar = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
        self.messages = st.container()
        self.stage = st.container()
        with self.messages:
            report(visit)

    @property
    def folded_away(self) -> bool:
        """On a projector, in a challenge, and until the first picture is up, the player is all there is."""
        return self.visit.presenting or self.e.challenge or not self.visit.greeted

    def control(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        value: object,
        act: Callable[[Any], object],
        **options: Any,
    ) -> None:
        """A Streamlit widget that shows `value`, and calls `act` with a new one."""
        key = f"{self.lesson.path} {name} {self.visit.reading}"
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value

        def changed() -> None:
            self.visit.acted = True
            act(st.session_state[key])

        widget(label, key=key, on_change=changed, **options)

    def text(self, name: str, label: str, **options: Any) -> None:
        """A box for a setting. Text that was refused stays in it, to be mended."""
        typed = self.visit.problems[name][0] if name in self.visit.problems else self.e.link.get(name, "")
        self.control(st.text_input, name, label, typed, lambda text: self.visit.change({name: text.strip()}), **options)

    def choice(
        self,
        name: str,
        label: str,
        names: Mapping[str, str],
        widget: Callable[..., Any] = st.segmented_control,
        **options: Any,
    ) -> None:
        now = self.e.link[name].partition(":")[0].lower()
        self.control(
            widget,
            name,
            label,
            now,
            lambda new: new and self.visit.change({name: new}),
            options=list(names),
            format_func=names.get,
            **options,
        )

    def formula(self, sizes: tuple[int, ...] = (1, 2)) -> None:
        """Pick a landscape or type one, and see how it was read."""
        if self.folded_away:
            return
        presets = {_(name): link for name, link in LANDSCAPES.items() if link["window"].count(",") // 2 + 1 in sizes}
        own = _("Your formula")
        chosen = next((name for name, link in presets.items() if link["f"] == self.e.link["f"]), own)

        def pick(name: str) -> None:
            if name in presets:
                self.visit.change(presets[name] | {"steps": "", "tolerance": ""})
                self.visit.showing += 1

        with self.toolbar:
            self.control(
                st.selectbox,
                "landscape",
                _("Landscape"),
                chosen,
                pick,
                options=[*presets, own],
                label_visibility="collapsed",
                width=170,
            )
            self.text(
                "f",
                _("Formula"),
                label_visibility="collapsed",
                placeholder=_("Type any formula"),
                width=230 if self.e.size == 1 else 250,
            )
            with st.container(key="reading"):
                st.markdown(_reading(self.e.f))

    def play(self, scene: Scene) -> None:
        visit, e = self.visit, self.e
        self.projector = projector = Projector(scene, draft=visit.draft, hints=not e.challenge, settings=e.names)
        self.run = projector.run(scene.runners[scene.focus])
        self.sent = projector.describe(self.lesson.path, visit.exchange(), hidden=e.hide) | {
            "link": e.link,
            "switches": [
                {"setting": name, "label": label, "on": getattr(e, name)} for name, label in scene.switches.items()
            ],
        }
        message, visit.parts = wire.message(self.sent, visit.parts)
        with self.stage:
            component.mount(message, f"player {self.lesson.path}", visit.hear)
        if e.challenge and not visit.draft:
            self._challenge(engine.run(projector.own(scene.runners[scene.focus])[0]))

    def _challenge(self, sweep: gd.Batch) -> None:
        with self.toolbar:
            if self.run.outcome is gd.Outcome.CONVERGED and not self.e.hide:
                st.success(_("Challenge met: the minimum within {steps} steps.", steps=self.e.steps))
            elif any(run.outcome is gd.Outcome.CONVERGED for run in sweep):
                st.info(
                    _(
                        "Challenge: find a learning rate that reaches the minimum within {steps} steps.",
                        steps=self.e.steps,
                    )
                )
            else:
                st.warning(
                    _(
                        "No rate on this slider reaches the minimum within {steps} steps. Leave the challenge and allow more.",
                        steps=self.e.steps,
                    )
                )
            st.button(_("Leave the challenge"), on_click=self.visit.change, args=({"challenge": "0"},))

    def experiments(self, links: Mapping[str, str]) -> None:
        """One-click experiments, each a link."""
        if not self.folded_away:
            self.control(
                st.pills,
                "experiments",
                _("Try these"),
                None,
                lambda name: name and self.visit.load(link_from(links[name])),
                options=list(links),
            )

    def explain(self, text: str) -> None:
        if not self.folded_away:
            with st.container(key="prose"):
                st.markdown(text)

    def fold(self, name: str, label: str) -> Iterator[None]:
        """`for _ in lab.fold(…)` runs its body inside an expander, and only while that is open."""
        if self.folded_away:
            return
        box = st.expander(label, key=f"{self.lesson.path} {name}", on_change=lambda: setattr(self.visit, "acted", True))
        if box.open:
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

    def redone(self, name: str = "redo") -> None:
        """Say so while a run's late steps use another rate, and offer the way back."""
        if late := self.e.link.get(name):
            after, rate = late.split(",") if "," in late else late.split("，")
            label = _("After step {step} the rate is {rate}. Undo", step=after, rate=rate)
            self.toolbar.button(label, key=name, on_click=self.visit.change, args=({name: ""},))

    def take_away(self) -> None:
        for _open in self.fold("table", _("Table of steps")):
            if self.e.hide:
                st.caption(_("Hidden until the outcome is revealed."))
            else:
                takeaways.table(self.run)
        for _open in self.fold("take", _("Take it with you")):
            takeaways.buttons(self.lesson.path, self.run, self.projector.runs(), self.sent)


def _reading(f: gd.Formula) -> str:
    names = ", ".join(latex_name(variable) for variable in f.variables)
    slopes = f.gradient_latex
    if slopes is None:
        return f"$J({names}) = {f.latex}$"
    gradient = f"J' = {slopes[0]}" if len(slopes) == 1 else rf"\nabla J = \left({slopes[0]},\ {slopes[1]}\right)"
    return f"$J({names}) = {f.latex}$ &emsp; ${gradient}$"


def latex_name(variable: str) -> str:
    return variable[0] + (f"_{{{variable[1:]}}}" if variable[1:] else "")
