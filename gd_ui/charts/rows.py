"""Lets a student move, add and remove a table's rows on its chart. The browser's part is `player/web/rows.js`."""

from collections.abc import Mapping
from dataclasses import replace

import gd_core as gd
from gd_ui.charts.scene import Panel, Rows, Tool
from gd_ui.text.equations import class_names
from gd_ui.text.i18n import _


def editable(panel: Panel, data: gd.Dataset, link: Mapping[str, str], *, classifies: bool, has_room: bool) -> Panel:
    """`link` spells the table, with labels as 0 and 1. The chart's axes must be its first two columns."""
    if classifies:
        adding = [Tool("add", _("Add “{label}”", label=name), str(y)) for y, name in enumerate(class_names(data))]
    else:
        adding = [Tool("add", _("Add"))]
    tools = [Tool("move", _("Move")), *adding * has_room, Tool("remove", _("Remove"))]
    free = len(data.x_names) + (not classifies)
    return replace(panel, rows=Rows(_("Points:"), link, free, tools))
