"""The panel that hands the page's link to a room, or to a course page."""

from html import escape
from urllib.parse import urljoin

import segno
import streamlit as st

from gd_ui.app import jobs, startup, workers
from gd_ui.app.visit import Visit
from gd_ui.app.widgets import Widgets
from gd_ui.lessons import LESSONS
from gd_ui.settings import links
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _, name_of

FRAME = 'width="900" height="500" style="border:0;max-width:100%"'


def share_panel(visit: Visit) -> None:
    with st.container(border=True, horizontal=True, key="share_panel"):
        with st.container():
            link = _link(visit)
            url = _url(visit, link)
            _copiable(url, _("Copy the link"))
            lesson, acted = LESSONS.get(visit.address.page), Widgets(visit).callback(lambda: None)
            if lesson and st.toggle(_("Embed it in a course page"), on_change=acted):
                source, title = escape(_url(visit, link | {"embed": "true"})), escape(_(lesson.title))
                _copiable(f'<iframe src="{source}" title="{title}" {FRAME}></iframe>', _("Copy the HTML"))
            Widgets(visit).button(_("Close"), lambda: st.session_state.update(sharing_open=False) or st.rerun())
        try:
            code = segno.make(url, error="l").svg_inline(scale=8, light="white", omitsize=True)
            st.image(code, width=380, alt=_("QR code of the link"))
        except segno.DataOverflowError:
            st.info(_("This link is too long for a QR code."))


def _copiable(text: str, label: str) -> None:
    button = f'<button type="button" class="dl-copy" data-done="{_("Copied")}">{label}</button>'
    st.html(f'<div class="dl-link"><code>{escape(text)}</code>{button}</div>')


def _link(visit: Visit) -> Link:
    """The experiment, without this visitor's language and projector unless they ask."""
    path, acted = visit.address.page, Widgets(visit).callback(lambda: None)
    link = {name: text for name, text in (visit.address.meant or {}).items() if name not in visit.manner}
    if path in LESSONS:
        e = visit.experiments[path].experiment
        link = e.shortened(e.link)
        label = _("As a challenge: find a rate that reaches the minimum in time")
        if "challenge" in e.settings and not e.is_challenge and st.toggle(label, on_change=acted):
            if challenge := workers.run(jobs.as_challenge, e, heavy=e.heavy):
                link = e.shortened(challenge)
            else:
                st.warning(_("This makes no challenge: some rates must reach the minimum in time, and others fail to."))
        if link.get("data") == "file":
            st.warning(_("This table is too large for a link. Send its file along with the link."))
    if st.toggle(_("Open it in {language} for everyone", language=name_of(visit.reading)), on_change=acted):
        link["lang"] = visit.reading
    return link


def _url(visit: Visit, link: Link) -> str:
    address, query = st.context.url or "", links.query_of(link)
    if visit.embedded:  # in a page of the same site, Streamlit gives that page's address
        path = [st.get_option("server.baseUrlPath").strip("/"), visit.address.page.removesuffix("home")]
        address = urljoin(address, "/" + "/".join(filter(None, path)))
    return f"{startup.address_for_others(address)}{'?' if query else ''}{query}"
