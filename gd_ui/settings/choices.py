"""One visitor's experiment in one lesson: what a change does to it, and which of its values are the user's own."""

from collections.abc import Callable
from dataclasses import dataclass, field

import gd_core as gd
from gd_ui.settings.common import window_around
from gd_ui.settings.experiment import Experiment, Problem
from gd_ui.settings.values import Link


@dataclass
class Choices[E: Experiment]:
    kind: type[E]
    survey: Callable[[E], Link] = lambda e: e.link  # finds what a link lacks; a server does that in a worker
    link: Link = field(default_factory=dict)
    own: set[tuple[str, str]] = field(default_factory=set)  # the names and values that the user chose
    problems: dict[str, Problem] = field(default_factory=dict)
    put_aside: dict[tuple[str, object], str] = field(default_factory=dict)  # for the other cases of `kept_per`
    table: gd.Dataset | None = None  # one that is too large for a link

    @property
    def experiment(self) -> E:
        return self.kind(self.link, self.table)

    def is_own(self, name: str) -> bool:
        return (name, self.link.get(name)) in self.own

    def open(self, link: Link) -> None:
        """Replace the experiment with a link's."""
        e = self._read(link)
        self.link, self.problems, self.put_aside = e.link, e.problems, {}
        if self.kind(link).unsurveyed:  # we spell out every link, so somebody typed this one
            self.own |= {(name, e.link[name]) for name in ("start", "rate") if name in link and name in e.given}

    def load(self, example: Link) -> None:
        """Replace the experiment with one that the app chose."""
        self.open(example)
        self.own = set()

    def change(self, changes: Link, *, by_user: bool = True, resets: bool = True) -> None:
        """Change some settings; an empty text resets one. A refused text is kept to be mended, and the rest apply.

        Without `resets`, as for one edited row of a table, what depends on the changed settings stays too.
        """
        changes = {name: text for name, text in changes.items() if name in self.kind.settings}
        e = self._read(self._link_after(changes) if resets else self.link | changes)
        if refused := self._refusals(changes, e):
            changes = {} if "f" in refused else {name: text for name, text in changes.items() if name not in refused}
            e = self._read(self._link_after(changes) if resets else self.link | changes)

        waiting = {name: each for name, each in self.problems.items() if name not in changes and self._has_box(name)}
        given_up = {name: each for name, each in e.problems.items() if self.is_own(name)}
        self.put_aside = self._aside_after(changes if resets else {}, e)
        self.own -= {(name, self.link.get(name, "")) for name in changes if not self._moves(name, e)}
        self.link, self.problems = dict(e.link), waiting | given_up | refused
        if by_user:
            self.own |= {(name, e.link[name]) for name in changes if changes[name] and name in e.link}
        if "start" in changes and "window" in e.link:
            self.link["window"] = window_around(vars(e)["window"], [vars(e)["start"]])

    def _read(self, link: Link) -> E:
        e = self.kind(link, self.table)
        found = self.survey(e) if (lacking := e.unsurveyed) else {}
        e = self.kind(link | {name: found[name] for name in lacking}, self.table)
        e.check()
        return e

    def _link_after(self, changes: Link) -> Link:
        after, link = self.kind(self.link | changes, self.table), {}
        for name, setting in self.kind.settings.items():
            text = self.link.get(name, "")
            if self._moves(name, after):
                text = self.put_aside.get((name, getattr(after, setting.kept_per)), "")
            link[name] = text if self._outlasts(name, text, changes) else ""
        return link | changes

    def _aside_after(self, changes: Link, after: E) -> dict[tuple[str, object], str]:
        leaving = {
            (name, getattr(self.experiment, setting.kept_per)): self.link.get(name, "")
            for name, setting in self.kind.settings.items()
            if self._moves(name, after)
        }
        return {
            (name, case): text
            for (name, case), text in (self.put_aside | leaving).items()
            if changes.get(name) != "" and self._outlasts(name, text, changes)
        }

    def _moves(self, name: str, after: E) -> bool:
        """Whether a setting goes over to its value for another case."""
        per = self.kind.settings[name].kept_per
        return bool(per) and getattr(self.experiment, per) != getattr(after, per)

    def _outlasts(self, name: str, text: str, changes: Link) -> bool:
        setting = self.kind.settings[name]
        changed = {other for other, new in changes.items() if new != self.link.get(other) or new == "file"}
        return changed.isdisjoint(setting.depends_on) or ((name, text) in self.own and not setting.temporary)

    def _refusals(self, changes: Link, e: E) -> dict[str, Problem]:
        if changes.get("f") == "":
            return {"f": Problem("", gd.FormulaError("Nothing was typed. Try a formula such as x^2."))}
        if refused := {name: each for name, each in e.problems.items() if name in changes}:
            return refused
        # What the app can find again, as it can fewer steps for a costlier loss, gives way. The rest does not.
        spoilt = [each.error for name, each in e.problems.items() if isinstance(e.settings[name].default, str)]
        return {name: Problem(text, spoilt[0]) for name, text in changes.items()} if spoilt else {}

    def _has_box(self, name: str) -> bool:
        """Then a refused text waits there. A slider's box shows its value again after the next change."""
        setting = self.kind.settings.get(name)
        return bool(setting and setting.label and not setting.options and not name.startswith("rate"))
