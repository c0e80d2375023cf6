"""Descent Lab's home page. Start the app with `streamlit run app.py`."""

import streamlit as st

from gd_ui.frame import frame, report
from gd_ui.i18n import N_, _
from gd_ui.lessons import LESSONS
from gd_ui.thumbnails import thumbnail
from gd_ui.visit import Visit


def arrive(visit: Visit) -> None:
    visit.arrive("home")
    visit.publish({})
    visit.greeted = True


def home(visit: Visit) -> None:
    report(visit)
    st.title(_("See gradient descent happen"), anchor=False)
    st.markdown(
        _(
            r"One rule, repeated: $\theta \leftarrow \theta - \alpha\,\nabla J(\theta)$."
            r" Pick a lesson, drag a slider, and watch."
        )
    )
    with st.container(horizontal=True, key="cards"):
        for number, lesson in enumerate(LESSONS.values(), 1):
            with st.container(border=True, width=248, height="stretch"):
                st.image(thumbnail(lesson.path), width="stretch", alt=_(lesson.title))
                label = f"**{number}. {_(lesson.title)}**"
                st.page_link(f"pages/{lesson.path}.py", label=label, query_params=visit.link_to(lesson))
                st.markdown(_(lesson.point))
    st.page_link("pages/practice.py", label=_("**Then practise:** questions that never run out, marked as you go."))


frame(N_("Home"), home, arrive)
