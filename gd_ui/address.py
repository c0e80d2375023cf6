"""The address bar: what a visitor came by, and what we write back."""

import re
from dataclasses import dataclass

import streamlit as st

from gd_core.formula.spelling import FUNCTIONS
from gd_ui.readers import Link

# A link's + arrives as a space. In a formula without a +, a space between two terms is taken to be one.
NOT_AFTER_A_COMMAND = "".join(f"(?<!{word})" for word in (*FUNCTIONS, "cdot", "times", "frac", "left", "right"))
LOST_PLUS = re.compile(rf"{NOT_AFTER_A_COMMAND}(?<=[\w)\]}}|.]) +(?=[\w(\[|.√]|\\(?!cdot|times|right))", re.IGNORECASE)
OFF_WHEN_ABSENT = {"tolerance", "count", "batch", "standardise", "log", "solid", "field", "race", "hide", "challenge"}


@dataclass
class AddressBar:
    """What we know of a browser's. Every request brings a copy of it, which may be a step behind."""

    page: str = ""
    query: Link | None = None  # as the browser has it
    meant: Link | None = None  # the experiment that it stands for, in full
    left: Link | None = None  # the query on the page before
    arriving: bool = False  # the browser may not have moved to this page's path yet
    retracing: bool = False  # it came here by the Back or Forward button

    @property
    def lags(self) -> bool:
        return st.query_params.to_dict() != self.query

    def follow(self, page: str, *, acted: bool) -> Link | None:
        """The link that the visitor has come by, or None if they have gone nowhere."""
        query = st.query_params.to_dict()
        if page != self.page:
            self.meant, self.left, self.arriving = None, self.query, bool(self.page)
        elif acted or query in (self.query, self.left):
            return None
        self.retracing, self.page, self.query = page == self.page, page, query
        return received({} if query == self.left else query)

    def write(self, query: Link, *, passing: bool) -> None:
        """Each write is an entry in the browser's history, so a `passing` state is left out."""
        # Rewriting an address that the Back button came to would make that button lead nowhere.
        if self.retracing:
            self.retracing, self.meant = False, query
        elif query != self.meant and not (passing or self.arriving):
            if query != self.query or self.lags:
                st.query_params.from_dict(query)
            self.meant = self.query = query  # only now, as Streamlit may stop the rerun at either line above


def received(query: Link) -> Link:
    link = _with_spaces_as("+", query)
    return link | {"f": link["f"].replace("\u00a0", " ")} if "f" in link else link


def written(link: Link) -> Link:
    """A space that could be taken for a lost + becomes a no-break space. Switches that are off are left out."""
    return _with_spaces_as(
        "\u00a0", {name: text for name, text in link.items() if text != "0" or name not in OFF_WHEN_ABSENT}
    )


def _with_spaces_as(mark: str, link: Link) -> Link:
    return dict(link) if "+" in link.get("f", "+") else link | {"f": LOST_PLUS.sub(mark, link["f"])}
