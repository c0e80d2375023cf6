"""Lets a student move, add and remove a table's rows on its chart. The browser's part is `player/web/rows.js`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import gd_core as gd
from gd_ui.charts.scene import Panel
from gd_ui.text.equations import class_names
from gd_ui.text.i18n import _


@dataclass(frozen=True)
class Tool:
    action: Literal["move", "add", "remove"]
    label: str
    y: str = ""  # of an added row, where the pointer does not give it


@dataclass(frozen=True)
class Rows:
    label: str
    link: Mapping[str, str]  # the settings that hold the table
    free: int  # how many of a row's first numbers follow the pointer
    tools: Sequence[Tool]


@dataclass(frozen=True, kw_only=True)
class EditablePanel(Panel):
    rows: Rows


def editable(panel: Panel, data: gd.Dataset, link: Mapping[str, str], *, classifies: bool, has_room: bool) -> Panel:
    """`link` spells the table, with labels as 0 and 1. The chart's axes must be its first two columns."""
    if classifies:
        adding = [Tool("add", _("Add “{label}”", label=name), str(y)) for y, name in enumerate(class_names(data))]
    else:
        adding = [Tool("add", _("Add"))]
    tools = [Tool("move", _("Move")), *adding * has_room, Tool("remove", _("Remove"))]
    free = len(data.x_names) + (not classifies)
    return EditablePanel(**vars(panel), rows=Rows(_("Points:"), link, free, tools))
