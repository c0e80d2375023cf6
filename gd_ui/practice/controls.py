"""The practice page's widgets. What they hold lives in `Progress`, because Streamlit forgets a widget out of view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from gd_ui.i18n import _
from gd_ui.practice import paper
from gd_ui.practice.progress import Attempt, Progress
from gd_ui.practice.question import Question
from gd_ui.practice.sets import NUMBERS
from gd_ui.visit import Visit

STYLE = (Path(__file__).parent / "practice.css").read_text("utf-8")
SIGNS = {None: "", True: "✓", False: "✗"}


class Controls:
    def __init__(self, visit: Visit, progress: Progress) -> None:
        self.visit, self.progress = visit, progress

    def acting(self, act: Callable[[], object]) -> Callable[[], None]:
        def callback() -> None:
            self.visit.acted, self.visit.problems = True, {}
            act()

        return callback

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
            self.visit.showing += eager  # plays the run again

        with st.container(horizontal=True, key="practice_blanks"):
            for index, blank in enumerate(question.blanks):
                key = f"practice {self.progress.seed} {self.progress.number} {index} {self.visit.reading}"
                entry, changed = attempt.entries.get(index), self.acting(partial(store, index, key))
                shown = (int(entry) if entry else None) if blank.options else entry or ""
                self.visit.echoes.mirror(key, shown)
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
