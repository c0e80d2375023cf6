"""A lesson's workbench: the formula above, the player in the middle, and what to read and take away below."""

import re
from collections.abc import Callable
from time import sleep

import streamlit as st

import gd_core as gd
from gd_ui import engine, takeaways
from gd_ui.controls import Controls
from gd_ui.experiment import Experiment
from gd_ui.frame import frame, report
from gd_ui.i18n import _, language
from gd_ui.landscapes import LANDSCAPES
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.player import component
from gd_ui.player.scene import Scene
from gd_ui.readers import Link
from gd_ui.show import Show
from gd_ui.visit import Visit

# A browser shows nothing until it has dealt with all that came with the picture, even a new address.
# So the picture is sent ahead.
HEAD_START = 0.045  # seconds
TIME_TO_LEAVE = 0.004  # Streamlit drops a picture that it has not yet sent when the next rerun begins
PLAYERS_OWN = re.compile(r"rate.*|starts?|steps|window|log|field|solid|standardise")


def lesson(path: str) -> Callable[[Callable[["Lab", Experiment], None]], None]:
    """Show the decorated function as the lesson's page."""

    def show(page: Callable[[Lab, Experiment], None]) -> None:
        def body(visit: Visit) -> None:
            lab = Lab(LESSONS[path], visit)
            page(lab, lab.e)

        frame(LESSONS[path].title, body, lambda visit: visit.publish(visit.open(LESSONS[path]).link))

    return show


class Lab(Controls):
    def __init__(self, lesson: Lesson, visit: Visit) -> None:
        super().__init__(lesson, visit)
        self.on_page = _beyond_player(self.e.link)
        self.follows_player = self.e.challenge or bool(visit.problems)
        # Fixed places, so that the player is not rebuilt when a message comes or goes above it.
        self.toolbar = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
        with st.container():
            report(visit)

    def formula(self, sizes: tuple[int, ...] = (1, 2)) -> None:
        """Pick a landscape with so many variables, or type any, and see how it was read."""
        if self.folded_away:
            if self.visit.greeted:
                self.toolbar.markdown(_reading(self.e.f), width="content")
            return
        presets = {
            _(name): link for name, link in LANDSCAPES.items() if len(engine.parse(link["f"]).variables) in sizes
        }
        own = _("Your formula")
        chosen = next((name for name, link in presets.items() if link["f"] == self.e.link["f"]), own)

        def pick(name: str) -> None:
            if name in presets:
                self.visit.change({"steps": "", "tolerance": ""} | presets[name])
                self.visit.showing += 1

        names, bare = [*presets, own], {"label_visibility": "collapsed"}
        with self.toolbar:
            self.control(st.selectbox, "landscape", _("Landscape"), chosen, pick, options=names, width=160, **bare)
            self.text("f", _("Formula"), placeholder=_("Type any formula"), width=195, **bare)
            st.markdown(_reading(self.e.f))

    def redone(self, name: str = "redo") -> None:
        """While a run's late steps use another rate, offer the way back."""
        if name in self.e.link:
            label = _("Undo the redo") + name[4:].replace("_", ": ").upper()
            with self.toolbar:
                self.button(label, {name: ""}, key=name)

    def play(self, build: Callable[[Experiment], Scene], remark: Callable[[Experiment], str] | None = None) -> None:
        """Show the experiment's scene, beneath any remark on it. Call this first: the toolbar keeps its place above."""
        alone = False

        @st.fragment  # an edit in the player reruns no more than this, where it can
        def stage() -> None:
            if alone:
                language.set(self.visit.reading)
                self.e = self.visit.open(self.lesson)
                self.visit.publish(self.e.link)
            self.show = Show(self.lesson.path, self.e, build, remark if self.visit.greeted else None)
            self._mount()
            if self.visit.draft:
                sleep(TIME_TO_LEAVE)

        stage()
        alone = True
        if self.visit.greeted:
            sleep(HEAD_START)
        self.visit.publish(self.e.link)
        if self.visit.greeted and self.e.challenge:
            with self.toolbar:
                self._challenge()

    def _mount(self) -> None:
        visit = self.visit
        # Streamlit pauses after whatever it sends, so nothing is sent between the work and its picture.
        above = st.container(key="remark")  # even if empty, or the player beneath it would be rebuilt
        message, visit.parts, remark = self.show.message(visit.exchange(), visit.parts, draft=visit.draft)
        component.mount(message, f"player {self.lesson.path}", self.callback(self._hear))
        if remark:
            above.markdown(remark)

    def _hear(self, edit: dict[str, object]) -> None:
        visit = self.visit
        visit.hear(edit)
        if "hello" in edit:
            st.rerun()
        outdated = self.follows_player or self.on_page != _beyond_player(visit.links[self.lesson.path])
        if (outdated or visit.problems) and not visit.draft:
            st.rerun("page")

    def _challenge(self) -> None:
        st.markdown(f"**{self.show.challenge()}**")
        self.button(_("Leave the challenge"), {"challenge": "0"})

    def explain(self, text: str) -> None:
        if not self.folded_away:
            st.markdown(text, width=930)

    def take_away(self) -> None:
        for _open in self.fold("table", _("Table of steps")):
            if self.e.hide:
                st.caption(_("Hidden until the outcome is revealed."))
            else:
                takeaways.table(self.show)
        for _open in self.fold("take", _("Take it with you")):
            takeaways.buttons(self.show)


def _beyond_player(link: Link) -> Link:
    """The settings that the page around the player shows, or depends on."""
    return {name: text for name, text in link.items() if not PLAYERS_OWN.fullmatch(name)}


def _reading(f: gd.Formula) -> str:
    names = ", ".join(f"{name[0]}_{{{name[1:]}}}" if name[1:] else name for name in f.variables)
    match f.gradient_latex:
        case (slope,):
            return f"$J({names}) = {f.latex}$ &emsp; $J' = {slope}$"
        case (first, second):
            return rf"$J({names}) = {f.latex}$ &emsp; $\nabla J = \left({first},\ {second}\right)$"
    return f"$J({names}) = {f.latex}$"
