"""The address bar: what a visitor came by, and what we write back."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_ui.settings.values import Link


@dataclass
class AddressBar:
    """What we know of a browser's. Every request brings a copy of it, which may be a step behind."""

    page: str = ""
    query: Link | None = None  # as the browser has it
    meant: Link | None = None  # the experiment that it stands for, in full
    left: Link | None = None  # the query on the page before
    acted: bool = False  # this request comes from a control, so its copy says nothing new
    arriving: bool = False  # the browser may not have moved to this page's path yet
    retracing: bool = False  # it came here by the Back or Forward button

    def follow(self, page: str, query: Link) -> bool:
        """Take in a request's copy. Returns whether it is a link that the visitor has just followed."""
        acted, self.acted, self.arriving = self.acted, False, False
        if page != self.page:
            self.meant, self.left, self.arriving = None, self.query, bool(self.page)
        elif acted or query in (self.query, self.left):
            return False
        self.retracing, self.page, self.query = page == self.page, page, query
        return not query or query != self.left  # a request for a new page can still carry the old page's query

    def write(self, query: Link, copy: Link, send: Callable[[Link], None]) -> None:
        """Each write is an entry in the browser's history, so none is made without need."""
        if self.retracing:  # rewriting an address that the Back button came to would make that button lead nowhere
            self.retracing, self.meant = False, query
        elif query != self.meant and not self.arriving:
            if not query == self.query == copy:
                send(query)
            self.meant = self.query = query  # only now, as Streamlit may stop the rerun while it sends
