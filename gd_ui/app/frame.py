"""What surrounds every page: start-up, the address, navigation, language and the projector."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from pathlib import Path

import streamlit as st

from gd_ui.app import startup
from gd_ui.app.share import share_panel
from gd_ui.app.streamlit_private import fragment
from gd_ui.app.visit import Visit, current
from gd_ui.app.widgets import Widgets
from gd_ui.course import prose
from gd_ui.lessons import LESSONS
from gd_ui.lessons.table_lesson import TableLesson
from gd_ui.settings.experiment import Problem
from gd_ui.settings.values import Link
from gd_ui.text import i18n
from gd_ui.text.i18n import _, explain, literal

IN_FRONT = 4  # lessons in the header's own row, on a screen that has room


@cache
def _file(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def frame(
    path: str,
    title: str,
    body: Callable[[Visit], None],
    settings: Collection[str] = (),
    follow: Callable[[Visit, Link], None] = lambda _visit, _link: None,
    style: str = "",
) -> None:
    """Show a page. `follow` gets its `settings` from a link to it; a control in the body reruns only the body."""
    startup.start()
    visit = current()
    link = visit.arrive(path, settings)
    i18n.language.set(visit.reading)
    if link is not None:
        follow(visit, link)
    st.set_page_config(f"{_(title)} · Descent Lab", "📉", layout="wide")
    sheets = ["web/streamlit_private.css", "page.css", *["projector.css"] * visit.presenting]
    sheets += ["embed.css"] * visit.embedded
    st.html(f"<style>{''.join(map(_file, sheets))}{prose.STYLE}{style}</style>")
    with st.container(horizontal=True, vertical_alignment="center", key="frame"):
        _tab(visit)
        if visit.greeted:
            (_embedded_header if visit.embedded else _header)(visit)
    framed = visit.manner

    def rerunnable() -> None:
        if visit.manner != framed:  # a control here and one in the header were used at once
            st.rerun()
        visit.address.acted = False
        i18n.language.set(visit.reading)
        above = st.container(key="sharing")
        body(visit)
        if st.session_state.get("sharing_open"):
            with above:
                share_panel(visit)

    # A new server knows none of the page's fragments until it has run the page. A browser that reconnects asks for
    # that only if a fragment has a timer, hence this one.
    fragment(path, rerunnable, key="page", run_every=24 * 3600)


def _tab(visit: Visit) -> None:
    """Hear from the browser's tab that it is on this page, and what it has kept."""
    key = f"tab {visit.address.page}"

    def heard() -> None:
        visit.address.acted = True
        if isinstance(kept := (st.session_state.get(key) or {}).get("hello"), dict):
            visit.greet(kept)

    asked = visit.address.arriving or not visit.greeted
    data = {"language": visit.reading, "hello": asked and visit.connection.session}
    _tab_component()(key=key, data=data, on_hello_change=heard, width="content")


@cache
def _tab_component() -> Callable[..., object]:
    return st.components.v2.component("tab", js=_file("tab.js"), isolate_styles=False)


def _header(visit: Visit) -> None:
    widgets, here = Widgets(visit), visit.address.page

    def link(path: str, label: str) -> None:
        script = "app.py" if path == "home" else f"pages/{path}.py"
        st.page_link(
            script,
            label=label,
            query_params=visit.manner if path == here else visit.link_to(path),
            disabled=path == here,
        )

    def row(paths: list[str], key: str, *, horizontal: bool) -> None:
        with st.container(horizontal=horizontal, key=key, width="content", gap="xxsmall"):
            for path in paths:
                link(path, _(LESSONS[path].title) if path in LESSONS else _("Practice"))

    link("home", "**Descent Lab**")
    link("course", _("Course"))
    first, later = list(LESSONS)[:IN_FRONT], list(LESSONS)[IN_FRONT:]
    row(first, "wide_first", horizontal=True)
    # The style sheet shows one of the menu's two names.
    narrow, wide = _("Lessons"), _(LESSONS[here].title) if here in later else _("More lessons")
    with st.popover(f"*{narrow}* :gray[{wide}]", type="tertiary", key=f"menu_{here}"):
        row(first, "narrow_first", horizontal=False)
        row(later, "later", horizontal=False)
        row(["practice"], "narrow_last", horizontal=False)
    row(["practice"], "wide_last", horizontal=True)
    st.space("stretch")
    if here in LESSONS or visit.presenting:
        label = _("Leave projector") if visit.presenting else _("Projector")
        widgets.button(label, partial(setattr, visit, "presenting", not visit.presenting), key="present")
    for code in i18n.LANGUAGES:
        if code != visit.reading:
            chosen = "" if code == i18n.best_match(st.context.locale) else code
            widgets.button(i18n.name_of(code), partial(setattr, visit, "language", chosen), key=f"language_{code}")
    _share_button(visit)


def _embedded_header(visit: Visit) -> None:
    """The page around it has the navigation. `tab.js` points the link at the experiment on show."""
    if issubclass(LESSONS.get(visit.address.page, object), TableLesson):
        why = _(
            "Browsers block uploads inside another site's page. To use your own table, open this lesson in a new tab."
        )
        st.popover(_("Your own data"), type="tertiary").write(why)
    st.html(f'<a class="dl-new-tab" href="?" target="_blank" rel="noopener">{_("New tab ↗")}</a>', width="content")
    _share_button(visit)


def _share_button(visit: Visit) -> None:
    sharing = bool(st.session_state.get("sharing_open"))
    Widgets(visit).button(_("Share"), partial(st.session_state.update, sharing_open=not sharing), key="share")


def report(problems: Mapping[str, Problem]) -> None:
    """Name each value that could not be used, and why."""
    for name, problem in list(problems.items())[:8]:
        text, at = problem.text, getattr(problem.error, "position", None)
        if name == "f" and at is not None:
            before, after = literal(text[max(0, at - 30) : at]), literal(text[at + 1 : at + 30])
            shown = f"{before}:red-background[**▸{literal(text[at : at + 1]) or '…'}\u2060**]{after}"
        else:
            shown = literal(text[:40] + "…" * (len(text) > 40))
        why = literal(explain(problem.error))
        st.error(_("Cannot use {name} = “{value}”. {why}", name=literal(name[:40]), value=shown, why=why))


def no_picture() -> None:
    """Tells `tab.js` that there is no picture to wait for before it greets us."""
    st.container(key="no_picture", border=True, height=1)


def paragraphs(markdown: str) -> None:
    """Our own text, in which a tap on a term gives its meaning."""
    st.markdown(prose.to_html(markdown), unsafe_allow_html=True)
