"""A visitor's experiment in each lesson, and the copy of them that their browser's tab keeps through a reload."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from operator import attrgetter

import gd_core as gd
from gd_ui.app import workers
from gd_ui.charts.packing import Part
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.settings import tables
from gd_ui.settings.choices import Choices
from gd_ui.settings.values import Link, link_from


class Experiments:
    def __init__(self) -> None:
        self.choices = {path: Choices(lesson, _survey) for path, lesson in LESSONS.items()}
        self.packed: dict[str, tuple[gd.Dataset, Part]] = {}  # large tables, as the tab is sent them

    def __getitem__(self, path: str) -> Choices[Lesson]:
        return self.choices[path]

    def link(self, path: str) -> Link:
        """In full: an address that had to be rewritten on arrival would be a second entry in the browser's history."""
        return LESSONS[path].shortened(self[path].link or _opening(path))

    def to_keep(self, path: str) -> dict[str, object]:
        """For the tab. docs/architecture.md gives the format."""
        choices = self[path]
        kept: dict[str, object] = {path: {"link": choices.link, "own": sorted(filter(choices.is_own, choices.link))}}
        if choices.table and choices.link.get("data") == "file":
            if path not in self.packed or self.packed[path][0] is not choices.table:
                self.packed[path] = choices.table, Part.of(tables.spelt(choices.table))
            kept[f"{path} table"] = self.packed[path][1]
        return kept

    def restore(self, kept: Mapping[str, object]) -> None:
        """What the visitor has opened since stays as it is. So does anything that was damaged in the tab."""
        for path, choices in self.choices.items():
            match kept.get(path):
                case {"link": dict(link), "own": list(own)}:
                    link = {str(name): str(text) for name, text in link.items()}
                    choices.link = choices.link or link
                    choices.own |= {(name, text) for name, text in link.items() if name in own}
            match kept.get(f"{path} table"):
                case {"data": str(data), **words} if choices.table is None:
                    with suppress(ValueError):
                        choices.table = tables.unspelt({"data": data} | {str(k): str(v) for k, v in words.items()})


def _survey(e: Lesson) -> Link:
    link: Link = workers.run(attrgetter("link"), e, heavy=e.heavy)
    return link


@cache
def _opening(path: str) -> Link:
    return LESSONS[path](link_from(LESSONS[path].opening)).link
