"""A lesson's page: its question and formula, the player, and then what to try, read and take away."""

from collections.abc import Callable
from functools import partial
from typing import cast

import streamlit as st

import gd_core as gd
from gd_ui.app import take_aways
from gd_ui.app.data_editor import Editor, data_editor, data_menu
from gd_ui.app.frame import frame, no_picture, paragraphs, report
from gd_ui.app.lesson_controls import Controls
from gd_ui.app.lesson_player import LessonPlayer
from gd_ui.app.method_control import MethodControl
from gd_ui.app.streamlit_private import fragment
from gd_ui.app.visit import Visit
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.lessons.lesson import Box
from gd_ui.lessons.table_lesson import TableLesson
from gd_ui.settings.experiment import Problem
from gd_ui.settings.values import Link, link_from
from gd_ui.text.i18n import _, explain, literal
from gd_ui.text.methods import caveats


def show(lesson: type[Lesson]) -> None:
    def follow(visit: Visit, link: Link) -> None:
        bare = link.keys() <= {"hide", "challenge"}
        st.session_state[f"followed {lesson.path}"] = link_from(lesson.opening) | link if bare else link

    frame(lesson.path, lesson.title, lambda visit: LessonPage(lesson, visit).draw(), lesson.settings, follow)


class LessonPage:
    def __init__(self, lesson: type[Lesson], visit: Visit) -> None:
        self.lesson, self.visit, self.controls = lesson, visit, Controls(visit, lesson.path)
        self.widgets, self.choices = self.controls.widgets, self.controls.choices

    def draw(self) -> None:
        visit = self.visit
        if not self._open():
            no_picture()
            return
        # Places that are always there, so that the player is not rebuilt when something comes or goes above it.
        heading, toolbar, messages = (st.container(key=name) for name in ("heading", "toolbar", "messages"))
        player = LessonPlayer(self.controls)
        fragment(self.lesson.path, player.draw)
        if not visit.greeted:
            return

        e = self.choices.experiment
        calm = visit.on_show or e.is_challenge  # then the player is all there is
        with heading:
            self._heading(e)
        with toolbar, st.container(horizontal=True, vertical_alignment="center"):
            self._toolbar(e, calm)
        with messages:
            report(visit.problems | self.choices.problems)
            if sentences := caveats(e.plan, e.loss):
                st.container(key="caveats").markdown(" ".join(sentences))
            if visit.guessed:
                st.info(
                    _("A + in a link can also mean a space. Here it was read as a plus: {f}", f=literal(visit.guessed))
                )
        unfolded = not calm and self._below(e)
        complaints = visit.problems or visit.guessed or self.choices.problems
        player.page_drawn(follows_every_edit=bool(unfolded or complaints or st.session_state.get("sharing_open")))

    def _open(self) -> bool:
        """Take up the link that was followed. One to a large table must wait for the tab to send that."""
        key = f"followed {self.lesson.path}"
        link = st.session_state.get(key, None if self.choices.link else link_from(self.lesson.opening))
        if link is not None:
            if link.get("data") == "file" and not self.visit.greeted:
                return False
            try:
                self.choices.open(link)
            except gd.InputError as error:  # the survey was too much for a worker
                self.choices.open(link_from(self.lesson.opening))
                self.choices.problems = {"f": Problem(link.get("f", ""), error)}
            st.session_state.pop(key, None)
        return True

    def _heading(self, e: Lesson) -> None:
        if self.visit.on_show:
            return
        paths = [*LESSONS, "practice"]
        following = paths[paths.index(e.path) + 1]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(_(e.question), anchor=False)
            MethodControl(self.widgets, self.choices, self.controls.change).draw()
            name = _(LESSONS[following].title) if following in LESSONS else _("Practice")
            st.page_link(
                f"pages/{following}.py",
                label=_("Next: {name} →", name=name),
                query_params=self.visit.link_to(following),
            )
        if not e.is_challenge:
            paragraphs(e.task())

    def _toolbar(self, e: Lesson, calm: bool) -> None:
        if "f" in e.settings and "f" not in e.unused:
            if not calm:
                self.controls.landscapes(e)
                self.controls.box(
                    e, Box("f"), placeholder=_("Type any formula"), width=195, label_visibility="collapsed"
                )
            st.markdown(_typeset(cast(gd.Formula, e.loss)))
        if isinstance(e, TableLesson) and e.made_up and not e.is_challenge and not self.visit.embedded:
            data_menu(Editor(self.widgets, self.choices))
        for control in () if e.is_challenge else e.toolbar():
            self.controls.one(e, control, 170)
        if self.visit.presenting or (self.visit.embedded and e.method_in_words()):  # there is no heading to hold it
            MethodControl(self.widgets, self.choices, self.controls.change).draw()
        for name, notice in e.notices().items():
            reset = partial(self.controls.change, {name: ""})
            self.widgets.button(f"{notice} ✕", reset, key=f"notice_{name}", disabled=e.is_challenge)
        if e.is_challenge:
            self.widgets.button(_("Leave the challenge"), partial(self.controls.change, {"challenge": ""}))

    def _below(self, e: Lesson) -> bool:
        """Returns whether any fold is open."""
        self.controls.row(e, e.controls(), "controls")
        self.controls.examples(e)
        with st.container(key="explanation"):
            paragraphs(e.explanation())
        usual = [Box(name) for name in ("start", "steps", "window") if name in e.settings and name not in e.unused]
        more = [*usual, *e.more_controls()]
        folds: dict[str, tuple[str, Callable[[], None]]] = {}
        if isinstance(e, TableLesson):
            folds["data"] = _("Your own data"), partial(data_editor, Editor(self.widgets, self.choices))
        if more:
            folds["settings"] = _("More settings"), partial(self.controls.row, e, more, "more")
        for number, (title, text) in enumerate(e.references().items()):
            folds[f"reference {number}"] = title, partial(paragraphs, text)
        folds["table"] = _("Table of steps"), partial(take_aways.table, self.widgets, e)
        folds["take"] = _("Take it with you"), partial(take_aways.downloads, self.widgets, e)
        unfolded = False
        for name, (label, draw) in folds.items():
            if box := self.widgets.fold(name, label):
                unfolded = True
                with box:
                    try:
                        draw()
                    except gd.InputError as error:  # too much for a worker
                        st.error(explain(error))
        return unfolded


def _typeset(f: gd.Formula) -> str:
    names = ", ".join(f"{name[0]}_{{{name[1:]}}}" if name[1:] else name for name in f.variables)
    match f.gradient_latex:
        case (slope,):
            return _("Loss {loss} &emsp; Its slope {slope}", loss=f"$J({names}) = {f.latex}$", slope=f"$J' = {slope}$")
        case (first, second):
            gradient = rf"$\nabla J = \left({first},\ {second}\right)$"
            return _("Loss {loss} &emsp; Its gradient {slope}", loss=f"$J({names}) = {f.latex}$", slope=gradient)
    return f"$J({names}) = {f.latex}$"
