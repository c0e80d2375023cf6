"""One visitor: their experiments, their address bar, their player, and how they like the pages shown."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

import streamlit as st

import gd_core as gd
from gd_ui.app.address import AddressBar
from gd_ui.app.connection import Connection
from gd_ui.app.experiments import Experiments
from gd_ui.app.streamlit_private import raw_query
from gd_ui.lessons import LESSONS
from gd_ui.settings import links
from gd_ui.settings.experiment import Problem
from gd_ui.settings.values import Link, one_of
from gd_ui.text.i18n import LANGUAGES, best_match

EVERYWHERE = ("lang", "present")


@dataclass
class Visit:
    experiments: Experiments = field(default_factory=Experiments)
    address: AddressBar = field(default_factory=AddressBar)
    connection: Connection = field(default_factory=Connection)
    language: str = ""  # empty until chosen: then the browser's
    presenting: bool = False
    problems: dict[str, Problem] = field(default_factory=dict)  # with the address that they came by
    guessed: str = ""  # its formula, if a + in that had to be guessed
    kept: Mapping[str, object] | None = None  # what the tab held; it says so once its first picture is up
    to_keep: dict[str, object] = field(default_factory=dict)  # beside the experiments; every player passes it on

    @property
    def greeted(self) -> bool:
        """Until then a page shows little but its picture, which everything else would hold up."""
        return self.kept is not None

    @property
    def embedded(self) -> bool:
        """In a frame of another page. Streamlit reads `embed=true`, and keeps it in the address."""
        return bool(st.context.is_embedded)

    @property
    def on_show(self) -> bool:
        """Then a lesson is its player alone, and a clicker steps the run."""
        return self.presenting or self.embedded

    @property
    def reading(self) -> str:
        return self.language or best_match(st.context.locale)

    @property
    def manner(self) -> Link:
        """The settings that hold on every page."""
        return ({"lang": self.language} if self.language else {}) | ({"present": "1"} if self.presenting else {})

    def link_to(self, path: str) -> Link:
        return (links.written(self.experiments.link(path)) if path in LESSONS else {}) | self.manner

    def arrive(self, page: str, settings: Collection[str]) -> Link | None:
        """The page's settings in the link that the visitor has followed; None if they have followed none."""
        if page != self.address.page:
            self.connection.parts = set()
            self.forget_arrival()
        if not self.address.follow(page, st.query_params.to_dict()):
            return None
        self.forget_arrival()
        link, guessed = links.received(raw_query())
        self.guessed = link["f"] if guessed else ""
        if self.address.retracing:
            self.language, self.presenting = "", False
        for name, text in link.items():
            try:
                if name == "lang":
                    self.language = one_of(LANGUAGES)(text.partition("-")[0], None)
                elif name == "present":
                    self.presenting = one_of(("0", "1"))(text, None) == "1"
                elif name not in settings:
                    _check_foreign(name, settings)
            except gd.InputError as error:
                self.problems[name] = Problem(text, error)
        return {name: text for name, text in link.items() if name in settings}

    def forget_arrival(self) -> None:
        self.problems, self.guessed, self.connection.draft = {}, "", False

    def publish(self, link: Link) -> None:
        """Put a link in the address bar, unless it is only a moment of a drag."""
        if not self.connection.draft:
            self.address.write(links.written(link) | self.manner, st.query_params.to_dict(), st.query_params.from_dict)

    def greet(self, kept: Mapping[str, object]) -> None:
        if not self.greeted:
            self.kept = kept
            self.experiments.restore(kept)


def _check_foreign(name: str, settings: Collection[str]) -> None:
    """Mail and chat programs add names of their own, such as utm_source. Only one that was meant for us is an error."""
    if close := get_close_matches(name.lower(), [*settings, *EVERYWHERE], n=1, cutoff=0.8):
        raise gd.InputError("This page has no such setting. Did you mean {name}?", name=close[0])
    if any(name in lesson.settings for lesson in LESSONS.values()):
        raise gd.InputError("This page has no such setting.")


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = Visit()
    visit: Visit = st.session_state.visit
    return visit
