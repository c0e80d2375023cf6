"""What surrounds every page: navigation, language, projector and sharing."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, urlencode

import segno
import streamlit as st

from gd_ui import i18n
from gd_ui.address import written
from gd_ui.i18n import _, explain, literal
from gd_ui.lessons import LESSONS
from gd_ui.readers import Link
from gd_ui.visit import Visit, current

PAGE_CSS, PROJECTOR_CSS = ((Path(__file__).parent / name).read_text("utf-8") for name in ("page.css", "projector.css"))


def frame(title: str, body: Callable[[Visit], None], arrive: Callable[[Visit], object]) -> None:
    """Show a page. `arrive` reads the address; a control in the body reruns only that and the body."""
    visit = current()
    visit.bar.arriving = False  # a browser that asks for the same page again is there
    arrive(visit)
    i18n.language.set(visit.reading)
    st.set_page_config(f"{_(title)} · Descent Lab", "📉", layout="wide")
    st.html(f"<style>{PAGE_CSS}{PROJECTOR_CSS * visit.presenting}</style>")
    navigation = st.container(horizontal=True, vertical_alignment="center", key="frame")
    # Widgets and typeset formulas load code of their own, which would hold up a lesson's first picture.
    if visit.greeted:
        with navigation:
            _header(visit)
    visit.acted = True  # the address has been read
    framed = visit.manner, visit.recalled

    # A new server knows none of the page's fragments until it has run the page. A browser that reconnects asks for
    # that only if a fragment has a timer, hence this one.
    @st.fragment(key="page", run_every=24 * 3600)
    def rerunnable() -> None:
        if (visit.manner, visit.recalled) != framed:  # the header is out of date
            st.rerun()
        i18n.language.set(visit.reading)
        body(visit)

    rerunnable()


def _header(visit: Visit) -> None:
    def choose(name: str, value: object) -> None:
        visit.acted = True
        setattr(visit, name, value)

    pages = {path: (f"pages/{path}.py", _(lesson.title)) for path, lesson in LESSONS.items()}
    pages = {"home": ("app.py", "**Descent Lab**"), **pages, "practice": ("pages/practice.py", _("Practice"))}
    for page, (script, label) in pages.items():
        here = page == visit.page
        query = visit.link_to(LESSONS[page]) if page in LESSONS and not here else visit.manner
        st.page_link(script, label=label, query_params=query, disabled=here)
    st.space("stretch")
    if visit.page in LESSONS or visit.presenting:
        label = _("Leave projector") if visit.presenting else _("Projector")
        st.button(label, key="present", on_click=choose, args=("presenting", not visit.presenting))
    share = st.popover(_("Share"), key="share", on_change=choose, args=("draft", False))
    if share.open:
        with share:
            _share(visit)
    for code in i18n.LANGUAGES:
        if code != visit.reading:
            st.button(i18n.name_of(code), key=f"language_{code}", on_click=choose, args=("language", code))


def url_of(link: Link) -> str:
    query = urlencode(link, safe=",;()*/:", quote_via=quote)
    return f"{st.context.url or ''}{'?' if query else ''}{query}"


def _share(visit: Visit) -> None:
    link = {name: text for name, text in (visit.bar.meant or {}).items() if name != "present"}
    if visit.page in LESSONS and "challenge" in LESSONS[visit.page].settings:
        as_challenge = st.toggle(
            _("As a challenge: find a rate that reaches the minimum in time"), link.get("challenge") == "1"
        )
        link = written(link | {"challenge": str(int(as_challenge))})
    url = url_of(link)
    if link.get("data") == "file":
        st.warning(_("This table is too large for a link. Send its file along with the link."))
    st.code(url, language=None, wrap_lines=True)
    try:
        code = segno.make(url, error="l").svg_inline(
            scale=8, light="white", omitsize=True, title=_("QR code of the link")
        )
        st.image(code, width=380, alt=_("QR code of the link"))
    except segno.DataOverflowError:
        st.info(_("This link is too long for a QR code."))


def report(visit: Visit) -> None:
    """Name each value that could not be used, and why."""
    for name, (text, error) in list(visit.problems.items())[:8]:
        position = getattr(error, "position", None)
        place = ""
        if name == "f" and position is not None:
            before, at, after = (
                text[max(0, position - 30) : position],
                text[position : position + 1],
                text[position + 1 : position + 30],
            )
            place = f"{literal(before)}:red-background[**▸{literal(at) or '…'}\u2060**]{literal(after)}"
        shown = place or literal(text[:40] + "…" * (len(text) > 40))
        st.error(
            _("Cannot use {name} = “{value}”. {why}", name=literal(name[:40]), value=shown, why=literal(explain(error)))
        )
