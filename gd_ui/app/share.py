"""The panel that hands the page's link to a room."""

from html import escape

import segno
import streamlit as st

from gd_ui.app import jobs, startup, workers
from gd_ui.app.visit import Visit
from gd_ui.app.widgets import Widgets
from gd_ui.lessons import LESSONS
from gd_ui.settings import links
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _, name_of


def share_panel(visit: Visit) -> None:
    with st.container(border=True, horizontal=True, key="share_panel"):
        with st.container():
            url = _url(_link(visit))
            copy, copied = _("Copy the link"), _("Copied")
            button = f'<button type="button" class="dl-copy" data-done="{copied}">{copy}</button>'
            st.html(f'<div class="dl-link"><code>{escape(url)}</code>{button}</div>')
            Widgets(visit).button(_("Close"), lambda: st.session_state.update(sharing_open=False) or st.rerun())
        try:
            code = segno.make(url, error="l").svg_inline(scale=8, light="white", omitsize=True)
            st.image(code, width=380, alt=_("QR code of the link"))
        except segno.DataOverflowError:
            st.info(_("This link is too long for a QR code."))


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


def _url(link: Link) -> str:
    query = links.query_of(link)
    return f"{startup.address_for_others(st.context.url or '')}{'?' if query else ''}{query}"
