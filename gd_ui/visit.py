"""One visitor's experiments, kept in step with the address bar."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from secrets import token_hex

import streamlit as st

import gd_core as gd
from gd_ui.address import AddressBar, written
from gd_ui.echoes import Echoes
from gd_ui.experiment import RACERS, Experiment, window_around
from gd_ui.i18n import LANGUAGES, best_match
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.readers import Link, link_from, one_of
from gd_ui.show import Exchange

TYPED = {"f", "start", "starts", "window", "steps", "tolerance", "count", "seed", "batch", "schedule", *RACERS}
TIED_TO_THE_LOSS = re.compile(r"window|starts?|rate.*|redo.*")


@dataclass
class Visit:
    id: str = field(default_factory=lambda: token_hex(4))
    links: dict[str, Link] = field(default_factory=dict)  # each lesson's experiment
    problems: dict[str, tuple[str, gd.InputError]] = field(default_factory=dict)  # what was typed, and why it failed
    refused: set[str] = field(default_factory=lambda: {"f"})  # boxes whose text waits to be mended
    upload: gd.Dataset | None = None  # a table too large for a link
    language: str = ""  # empty until chosen: then the browser's
    presenting: bool = False
    bar: AddressBar = field(default_factory=AddressBar)
    acted: bool = False  # this rerun comes from a control, whose copy of the address may be out of date
    echoes: Echoes = field(default_factory=Echoes)
    unfolded: dict[str, bool] = field(default_factory=dict)
    showing: int = 0  # counts the experiments loaded, each of which plays once
    # The exchange with the player.
    greeted: bool = False  # it has drawn its first picture; the rest of the page waits for that
    recalled: bool = False  # it has told us the links that its tab held before a reload
    kept: dict[str, Link] = field(default_factory=dict)  # those that are not a lesson's
    unchosen: Link | None = None  # an opening view that was shown for want of such a link
    ack: int = 0
    draft: bool = False
    parts: set[str] = field(default_factory=set)

    @property
    def page(self) -> str:
        return self.bar.page

    @property
    def reading(self) -> str:
        return self.language or best_match(st.context.locale)

    @property
    def manner(self) -> Link:
        """The settings that hold on every page."""
        return ({"lang": self.language} if self.language else {}) | ({"present": "1"} if self.presenting else {})

    def link_to(self, lesson: Lesson) -> Link:
        """In full: an address that had to be rewritten on arrival would be a second entry in the browser's history."""
        link = self.links.get(lesson.path) or lesson.first_link
        return written({name: link[name] for name in lesson.settings if name in link}) | self.manner

    def arrive(self, page: str, settings: Collection[str] = ()) -> Link:
        """The page's settings in the link that the visitor came by; none if it is the one that we wrote."""
        if self.echoes.settle(alone=page == self.page and not self.acted):
            self.acted = True
        acted, self.acted = self.acted, False
        if (link := self.bar.follow(page, acted=acted)) is None:
            return {}
        if self.bar.retracing:
            self.language, self.presenting = "", False
        else:
            self.parts = set()
        self.problems, self.draft = {}, False
        for name, text in link.items():
            try:
                if name == "lang":
                    self.language = one_of(LANGUAGES)(text.partition("-")[0], None)
                elif name == "present":
                    self.presenting = one_of(("0", "1"))(text, None) == "1"
                elif name not in (*settings, "embed", "embed_options"):
                    raise gd.InputError("This page has no such setting.")
            except gd.InputError as error:
                self.problems[name] = text, error
        return {name: text for name, text in link.items() if name in settings}

    def publish(self, link: Link) -> None:
        self.bar.write(written(link) | self.manner, passing=self.draft)

    def read(self, lesson: Lesson, link: Link, before: Link) -> Experiment:
        """Make a link the lesson's experiment, as far as its values are sound."""
        experiment = lesson.read(link, before, self.upload)
        self.links[lesson.path] = experiment.link
        self.problems |= experiment.problems
        return experiment

    def open(self, lesson: Lesson) -> Experiment:
        link = self.arrive(lesson.path, lesson.settings)
        if link.keys() <= {"hide", "challenge"}:
            link = (self.links.get(lesson.path) or link_from(lesson.opening)) | link
        first = lesson.path not in self.links
        experiment = self.read(lesson, link, {})
        if first and (
            link == link_from(lesson.opening) or (self.bar.arriving and experiment.link == lesson.first_link)
        ):
            self.unchosen = experiment.link
        return experiment

    def load(self, link: Link) -> None:
        """Replace the experiment with a ready-made one."""
        lesson = LESSONS[self.page]
        self.acted, self.problems, self.draft = True, {}, False
        self.showing += 1
        self.read(lesson, {"hide": self.links[self.page].get("hide", "0")} | link, {})

    def change(self, changes: Link) -> None:
        """Change some settings. If one is refused, the last good experiment stays."""
        lesson, before = LESSONS[self.page], self.links[self.page]
        self.acted, self.draft = True, False
        self.refused = {name for name in self.refused - changes.keys() if not _outdated(name, changes, before)}
        self.problems = {name: problem for name, problem in self.problems.items() if name in self.refused}
        link = {name: text for name, text in before.items() if not _outdated(name, changes, before)} | changes
        tried = lesson.read(link, before, self.upload)
        if changes.get("f") == "":
            tried.problems["f"] = "", gd.FormulaError("Nothing was typed. Try a formula such as x^2.")
        # A heavier loss may lower the steps. No other setting is given up for the sake of a change.
        if tried.problems.keys() - ({"steps"} - changes.keys()):
            blamed = {name: problem for name, problem in tried.problems.items() if name in changes}
            if (
                blamed
                and (rest := {name: text for name, text in changes.items() if name not in blamed})
                and "f" not in blamed
            ):
                self.change(rest)
            name, (_text, error) = next(iter(changes)), next(iter(tried.problems.values()))
            self.problems |= blamed or {name: (changes[name], error)}
            self.refused |= blamed.keys() & TYPED
            return
        self.problems |= tried.problems
        self.links[self.page] = tried.link
        if changes.keys() == {"start"} and "window" in tried.link:
            tried.link["window"] = window_around(tried.window, [tried.start])

    def exchange(self) -> Exchange:
        rejected = {name: text for name, (text, _error) in self.problems.items()}
        recalled = self.recalled and not self.bar.arriving  # if not, the player greets us, which shows that it is there
        return Exchange(
            session=self.id,
            ack=self.ack,
            showing=self.showing,
            greeted=self.greeted,
            recalled=recalled,
            presenting=self.presenting,
            rejected=rejected,
        )

    def hear(self, edit: dict[str, object]) -> None:
        """A message from the player."""
        self.acted, self.bar.arriving = True, False
        if edit.get("resend"):
            self.parts = set()
        match edit:
            case {"serial": int(serial), "changes": dict(changes)} if serial > self.ack:
                self.change({str(name): str(text) for name, text in changes.items()})
                self.ack, self.draft = serial, bool(edit.get("draft"))
            case {"hello": dict(links)}:
                for page, link in () if self.recalled else links.items():
                    if isinstance(link, dict) and self.links.get(page) in (None, self.unchosen):
                        (self.links if page in LESSONS else self.kept)[page] = {str(k): str(v) for k, v in link.items()}
                self.greeted = self.recalled = True


def _outdated(name: str, changes: Link, before: Link) -> bool:
    """Whether a setting must be found afresh because of what else has changed."""
    changed = {other for other, text in changes.items() if text != before.get(other) or text == "file"}
    if changed & {"f", "model"}:
        return bool(TIED_TO_THE_LOSS.fullmatch(name))
    if "data" in changed:
        return name in ("start", "rate", "steps", "redo")
    if "standardise" in changed:
        return name in ("start", "redo")
    return name.startswith("redo") and name.replace("redo", "rate") in changed


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = Visit()
    visit: Visit = st.session_state.visit
    return visit
