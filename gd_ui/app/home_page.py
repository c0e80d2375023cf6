"""The home page: a figure to drag, the way into the course, and the lessons."""

import streamlit as st

from gd_ui.app.frame import frame, report
from gd_ui.app.visit import Visit
from gd_ui.lessons import LESSONS
from gd_ui.lessons.thumbnails import thumbnail
from gd_ui.text.i18n import N_, _


def show() -> None:
    frame("home", N_("Home"), _page)


def _page(visit: Visit) -> None:
    visit.publish({})
    report(visit.problems)
    st.container(key="no_picture", border=True, height=1)
    st.title(_("See gradient descent happen"), anchor=False)
    with st.container(horizontal=True, key="cards"):
        for path, lesson in LESSONS.items():
            with st.container(border=True, width=248, height="stretch"):
                st.image(thumbnail(path), width="stretch", alt=_(lesson.title))
                st.page_link(f"pages/{path}.py", label=f"**{_(lesson.title)}**", query_params=visit.link_to(path))
                st.markdown(_(lesson.question))
