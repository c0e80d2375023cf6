"""The practice page. What its widgets hold lives in `Progress`, because Streamlit forgets a widget out of view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

import gd_core as gd
from gd_ui.app import component, jobs
from gd_ui.app.frame import frame, paragraphs, report
from gd_ui.app.visit import Visit
from gd_ui.app.widgets import Widgets
from gd_ui.charts import packing
from gd_ui.player.prepared import PreparedScene
from gd_ui.practice import paper, picture
from gd_ui.practice.challenge import Challenge
from gd_ui.practice.progress import Progress
from gd_ui.practice.question import Marking, Setup
from gd_ui.practice.sets import SEEDS, TOPICS, Set
from gd_ui.settings.experiment import Problem
from gd_ui.settings.values import Link, one_of, whole
from gd_ui.text.i18n import N_, _

STYLE = (Path(__file__).parent / "practice.css").read_text("utf-8")
SIGNS = {None: "", True: "✓", False: "✗"}


def show() -> None:
    frame("practice", N_("Practice"), lambda visit: PracticePage(visit).draw(), ("topic", "seed", "q"), _follow, STYLE)


def _progress(visit: Visit) -> Progress:
    new = "practice" not in st.session_state
    progress: Progress = st.session_state.setdefault("practice", Progress())
    if visit.kept is not None and "practice" not in visit.to_keep:
        progress.restore(visit.kept.get("practice"), place=new)
        visit.to_keep["practice"] = progress.saved()
    return progress


def _follow(visit: Visit, link: Link) -> None:
    """Open the set that the address names, or else the one that the student left."""
    progress = _progress(visit)

    def read[T](name: str, reader: Callable[[str], T], absent: T) -> T:
        try:
            return reader(link[name].strip()) if name in link else absent
        except gd.InputError as error:
            visit.problems[name] = Problem(link[name], error)
            return absent

    if link:
        topic = read("topic", lambda text: one_of(TOPICS)(text, None), "" if "seed" in link else progress.set.topic)
        progress.set = Set(read("seed", lambda text: whole(text, 0, SEEDS - 1), progress.set.seed), topic)
        progress.number = read("q", lambda text: whole(text, 1, progress.set.numbers[-1]), 1)


class PracticePage:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.widgets, self.progress = visit, Widgets(visit), _progress(visit)
        self.question = self.progress.set.question(self.progress.number)
        self.attempt = self.progress.attempt(self.progress.number)

    def draw(self) -> None:
        progress, question, attempt = self.progress, self.question, self.attempt
        self.visit.publish(progress.link)
        marking = attempt.mark(question) if attempt.checked else None
        answered, setup = isinstance(marking, Marking), question.setup
        if isinstance(question, Challenge) and answered:
            setup = question.attempt(*attempt.answers(question))
        with st.container(key="practice_page"):
            with st.container():
                report(self.visit.problems)
                self._numbers_and_topic()
            left, right = st.columns(2)
            with left:
                self._picture(setup, answered)
            with right:
                self._question(marking, setup)
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(progress.score, width="content")
                with st.container(horizontal=True, width="content"):
                    self._button(_("New set"), "new", progress.new_set)
                    self._downloads()

    def _numbers_and_topic(self) -> None:
        """A button for each question, which also says how it went."""
        progress = self.progress
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(horizontal=True, gap=None, key="practice_numbers"):
                for number in progress.set.numbers:
                    label = f"{number}{SIGNS[progress.attempt(number).right]}"
                    kind = "primary" if number == progress.number else "secondary"
                    self._button(label, f"go_{number}", partial(progress.go, number), type=kind)
            topics = {"": _("A mixture of topics")} | {name: _(title) for name, (title, _kinds) in TOPICS.items()}
            self.widgets.select(
                "topic",
                _("Topic"),
                topics,
                progress.set.topic,
                progress.choose,
                width=230,
                label_visibility="collapsed",
            )

    def _picture(self, setup: Setup, answered: bool) -> None:
        visit, kind = self.visit, self.question.picture
        prepared = PreparedScene(picture.scene(setup, kind, answered), hints=False)
        described = prepared.describe("practice", hidden=kind == "start" and not answered)
        if visit.greeted:
            visit.to_keep["practice"] = self.progress.saved()
        status = jobs.NO_SERVER | visit.connection.status | {"keep": visit.to_keep}
        key = f"player practice {self.progress.set} {self.progress.number}"
        component.mount(packing.message(described | status)[0], key, self.widgets.callback(visit.connection.receive))

    def _question(self, marking: Marking | str | None, setup: Setup) -> None:
        progress, question = self.progress, self.question
        answered, challenge = isinstance(marking, Marking), isinstance(question, Challenge)
        st.title(f"{progress.number}\\. {question.title}", anchor=False)
        paragraphs(question.prompt)
        self._blanks()
        with st.container():  # above the buttons, so that on a short screen it appears where the finger is
            if isinstance(marking, Marking):
                (st.success if marking.right else st.error)(marking.text)
            elif marking:
                st.warning(marking)
        with st.container(horizontal=True):
            self._button(_("Check"), "check", partial(setattr, self.attempt, "checked", True), type="primary")
            if progress.number < progress.set.numbers[-1]:
                self._button(_("Next question"), "next", partial(progress.go, progress.number + 1))
            elif progress.set.topic:
                st.page_link("pages/course.py", label=_("Back to the course →"), query_params=self.visit.manner)
        if answered and (self.attempt.right or not challenge):
            paragraphs("\n\n".join(question.working))
        if answered or challenge:
            label = _("Play it live, with a slider") if challenge else _("Open this experiment in its lesson")
            st.page_link(f"pages/{setup.lesson}.py", label=f":primary[**{label} →**]", query_params=setup.link)

    def _blanks(self) -> None:
        attempt, challenge = self.attempt, isinstance(self.question, Challenge)

        def store(index: int, entry: str) -> None:
            attempt.entries[index] = entry
            self.visit.connection.showing += challenge and attempt.checked  # plays the run again

        with st.container(horizontal=True, key="practice_blanks"):
            for index, blank in enumerate(self.question.blanks):
                name, entry = f"{self.progress.set} {self.progress.number} {index}", attempt.entries.get(index, "")
                if blank.options:
                    options = {str(i): option for i, option in enumerate(blank.options)}
                    self.widgets.radio(name, blank.label, options, entry, partial(store, index))
                else:
                    self.widgets.text(name, blank.label, entry, partial(store, index), autocomplete="off")

    def _button(self, label: str, key: str, act: Callable[[], object], **options: Any) -> None:
        def pressed() -> None:
            self.visit.forget_arrival()
            act()

        self.widgets.button(label, pressed, key=f"practice_{key}", **options)

    def _downloads(self) -> None:
        chosen = self.progress.set
        for label, name, build in (
            (_("Worksheet"), "worksheet", paper.worksheet),
            (_("Answer key"), "answers", paper.answer_key),
        ):
            file = "-".join(filter(None, (name, chosen.topic, str(chosen.seed)))) + ".html"
            st.download_button(label, partial(build, chosen, self.visit.reading), file, "text/html", on_click="ignore")
