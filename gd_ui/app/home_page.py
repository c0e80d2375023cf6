"""The home page: a figure to drag, the way into the course, and the lessons."""

from collections.abc import Mapping

import streamlit as st

from gd_ui.app import component, jobs, workers
from gd_ui.app.frame import frame, paragraphs, report
from gd_ui.app.visit import Visit
from gd_ui.app.widgets import Widgets
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.lessons.thumbnails import thumbnail
from gd_ui.lessons.welcome import Welcome
from gd_ui.settings.choices import Choices
from gd_ui.settings.values import link_from
from gd_ui.text.i18n import N_, _, language


def show() -> None:
    frame("home", N_("Home"), _page)


def _page(visit: Visit) -> None:
    visit.publish({})
    with st.container():
        report(visit.problems)
    with st.container(key="welcome"):
        words, figure = st.columns([2, 3], gap="medium", vertical_alignment="center")
    with figure:
        st.fragment(_figure)(visit)
    if not visit.greeted:
        return
    with words:
        st.title(_("See how a machine learns"), anchor=False)
        paragraphs(
            _(
                "A model learns by making its error a little smaller, again and again, as this ball steps down its"
                " valley. The method is called gradient descent."
            )
        )
        paragraphs(_("**Drag the slider** to change the length of its steps. Can you make it settle at the bottom?"))
        with st.container(key="start_course"):
            first = {"chapter": "1", "screen": "1"} | visit.manner
            st.page_link("pages/course.py", label=_("Start the course"), query_params=first)
        st.text(_("You only need to know the slope of a line. Each chapter takes about five minutes."))
    with st.container(key="lessons"):
        st.header(_("Or explore a lesson, on any formula or table"), anchor=False)
        with st.container(key="cards"):
            for path, lesson in LESSONS.items():
                with st.container():
                    st.image(thumbnail(path), width="stretch", alt=_(lesson.title))
                    st.page_link(f"pages/{path}.py", label=f"**{_(lesson.title)}**", query_params=visit.link_to(path))
                    st.markdown(_(lesson.question))


def _figure(visit: Visit) -> None:
    connection = visit.connection
    visit.address.acted = False
    language.set(visit.reading)
    choices: Choices[Lesson] = st.session_state.setdefault("welcome_choices", Choices(Welcome))
    if not choices.link:
        choices.load(link_from(Welcome.opening))

    def hear(message: Mapping[str, object]) -> None:
        choices.change({name: text for name, text in connection.receive(message).items() if name in ("rate", "start")})

    status = (
        jobs.NO_SERVER | connection.status | {"rejected": {name: each.text for name, each in choices.problems.items()}}
    )
    message, connection.parts, _remark = workers.run(
        jobs.picture, choices.experiment, status, connection.parts, False, heavy=False
    )
    component.mount(message, "player home", Widgets(visit).callback(hear))
    report(choices.problems)
