"""Practice: a set of questions made from a seed, one at a time."""

import streamlit as st

from gd_ui.frame import frame, report
from gd_ui.i18n import N_, _
from gd_ui.practice import picture, sets
from gd_ui.practice.challenge import Challenge
from gd_ui.practice.controls import STYLE, Controls
from gd_ui.practice.progress import arrive
from gd_ui.practice.question import Marking
from gd_ui.visit import Visit


def page(visit: Visit) -> None:
    progress = arrive(visit)
    controls = Controls(visit, progress)
    number = progress.number
    question, attempt = sets.question(progress.seed, number), progress.attempt(number)
    marking = attempt.mark(question) if attempt.checked else None
    answered, challenge = isinstance(marking, Marking), isinstance(question, Challenge)
    setup = question.setup
    if isinstance(question, Challenge) and answered:
        setup = question.attempt(*attempt.answers(question))

    st.html(f"<style>{STYLE}</style>")
    with st.container(key="practice_page"):
        with st.container():
            report(visit)
            controls.numbers()
        left, right = st.columns(2)
        with left:
            picture.show(
                visit, f"player practice {progress.seed} {number}", setup, question.picture, answered, progress.saved()
            )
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
                if number < sets.NUMBERS[-1]:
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


frame(N_("Practice"), page, arrive)
