"""The practice page. What its widgets hold lives in `Progress`, because Streamlit forgets a widget out of view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

import gd_core as gd
from gd_ui.app import component
from gd_ui.app.frame import frame, report
from gd_ui.app.visit import Visit
from gd_ui.app.widgets import Widgets
from gd_ui.charts import packing
from gd_ui.player.prepared import PreparedScene
from gd_ui.practice import paper, picture
from gd_ui.practice.challenge import Challenge
from gd_ui.practice.progress import RANGES, Attempt, Progress
from gd_ui.practice.question import Marking, Question, Setup
from gd_ui.practice.sets import NUMBERS
from gd_ui.practice.sets import question as question_of
from gd_ui.settings.experiment import Problem
from gd_ui.settings.values import Link, whole
from gd_ui.text.i18n import N_, _

STYLE = (Path(__file__).parent / "practice.css").read_text("utf-8")
SIGNS = {None: "", True: "✓", False: "✗"}


class Controls:
    def __init__(self, visit: Visit, progress: Progress) -> None:
        self.visit, self.progress = visit, progress

    def acting(self, act: Callable[[], object]) -> Callable[[], None]:
        def callback() -> None:
            self.visit.forget_arrival()
            act()

        return Widgets(self.visit).callback(callback)

    def button(self, label: str, key: str, act: Callable[[], object], **options: Any) -> None:
        st.button(label, key=f"practice_{key}", on_click=self.acting(act), **options)

    def numbers(self) -> None:
        """A button for each question, which also says how it went."""
        with st.container(horizontal=True, gap=None, key="practice_numbers"):
            for number in NUMBERS:
                label = f"{number}{SIGNS[self.progress.attempt(number).right]}"
                kind = "primary" if number == self.progress.number else "secondary"
                self.button(label, f"go_{number}", partial(self.progress.go, number), type=kind)

    def blanks(self, question: Question, attempt: Attempt, *, eager: bool) -> None:
        """An eager blank is marked as soon as it is entered."""

        def store(index: int, key: str) -> None:
            attempt.entries[index] = str(st.session_state[key])
            attempt.checked |= eager
            self.visit.connection.showing += eager  # plays the run again

        with st.container(horizontal=True, key="practice_blanks"):
            for index, blank in enumerate(question.blanks):
                key = f"practice {self.progress.seed} {self.progress.number} {index} {self.visit.reading}"
                entry, changed = attempt.entries.get(index), self.acting(partial(store, index, key))
                shown = (int(entry) if entry else None) if blank.options else entry or ""
                if st.session_state.get(key, shown) != shown:
                    st.session_state[key] = shown
                if isinstance(shown, str):
                    st.text_input(blank.label, shown, key=key, on_change=changed, autocomplete="off")
                else:
                    options, name = range(len(blank.options)), blank.options.__getitem__
                    st.radio(blank.label, options, shown, name, key=key, on_change=changed, width="stretch")

    def downloads(self) -> None:
        seed, lang = self.progress.seed, self.visit.reading
        for label, name, build in (
            (_("Worksheet"), "worksheet", paper.worksheet),
            (_("Answer key"), "answers", paper.answer_key),
        ):
            st.download_button(label, partial(build, seed, lang), f"{name}-{seed}.html", "text/html", on_click="ignore")


def show() -> None:
    frame("practice", N_("Practice"), _page, RANGES, _follow, STYLE)


def _progress() -> Progress:
    progress: Progress = st.session_state.setdefault("practice", Progress())
    return progress


def _follow(visit: Visit, link: Link) -> None:
    """Open the set that the address names, or else the one that the student left."""
    progress, asked = _progress(), {}
    for name, text in link.items():
        try:
            asked[name] = whole(text.strip(), *RANGES[name])
        except gd.InputError as error:
            visit.problems[name] = Problem(text, error)
    if asked:
        progress.seed, progress.number = asked.get("seed", progress.seed), asked.get("q", 1)


def _picture(visit: Visit, progress: Progress, setup: Setup, question: Question, answered: bool) -> None:
    projector = PreparedScene(picture.scene(setup, question.picture, answered), hints=False)
    described = projector.describe("practice", hidden=question.picture == "start" and not answered)
    keep = {"practice": progress.saved()} if visit.greeted else {}
    status = visit.connection.status | {"greeted": True, "presenting": False, "rejected": {}, "keep": keep}
    key = f"player practice {progress.seed} {progress.number}"
    component.mount(packing.message(described | status)[0], key, Widgets(visit).callback(visit.connection.receive))


def _page(visit: Visit) -> None:
    progress = _progress()
    if visit.kept and not st.session_state.get("practice_restored"):
        st.session_state.practice_restored = True
        progress.restore(visit.kept.get("practice", {}))  # type: ignore[arg-type]
    visit.publish({"seed": str(progress.seed), "q": str(progress.number)})
    controls = Controls(visit, progress)
    number = progress.number
    question, attempt = question_of(progress.seed, number), progress.attempt(number)
    marking = attempt.mark(question) if attempt.checked else None
    answered, challenge = isinstance(marking, Marking), isinstance(question, Challenge)
    setup = question.setup
    if isinstance(question, Challenge) and answered:
        setup = question.attempt(*attempt.answers(question))

    with st.container(key="practice_page"):
        with st.container():
            report(visit.problems)
            controls.numbers()
        left, right = st.columns(2)
        with left:
            _picture(visit, progress, setup, question, answered)
        with right:
            st.title(f"{number}\\. {question.title}", anchor=False)
            st.markdown(question.prompt)
            controls.blanks(question, attempt, eager=challenge)
            with st.container():  # above the buttons, so that on a short screen it appears where the finger is
                if isinstance(marking, Marking):
                    (st.success if marking.right else st.error)(marking.text)
                elif marking:
                    st.warning(marking)
            with st.container(horizontal=True):
                controls.button(_("Check"), "check", lambda: setattr(attempt, "checked", True), type="primary")
                if number < NUMBERS[-1]:
                    controls.button(_("Next question"), "next", lambda: progress.go(number + 1))

            if answered and (attempt.right or not challenge):  # a challenge goes on until it is met
                st.markdown("\n\n".join(question.working))
            if answered or challenge:
                label = _("Play it live, with a slider") if challenge else _("Open this experiment in its lesson")
                st.page_link(f"pages/{setup.lesson}.py", label=f":primary[**{label} →**]", query_params=setup.link)

        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(progress.score, width="content")
            with st.container(horizontal=True, width="content"):
                controls.button(_("New set"), "new", progress.new_set)
                controls.downloads()
