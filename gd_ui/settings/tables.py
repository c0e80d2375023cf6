"""The settings of a lesson that fits a model to a table."""

from typing import Any

import numpy as np

import gd_core as gd
from gd_core import InputError
from gd_ui.compute import survey
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import Link, rows, whole
from gd_ui.text.i18n import N_
from gd_ui.text.numerals import exact_list

MOST_LINKED_ROWS = 60
LONGEST_NAME = 40
MODELS = {"logistic": N_("Logistic regression"), "linear": N_("Linear regression")}


def data(default: str) -> Setting[gd.Dataset]:
    def read(text: str, e: Any) -> gd.Dataset:
        if text == "file":
            if e.table is None:
                raise InputError("That table was too large for a link. Upload its file again.")
            table: gd.Dataset = e.table
        else:
            table = dataset(np.array(rows(text, 2, MOST_LINKED_ROWS)).reshape(-1, 2), e.names)
        survey.fit(table, e.model, e.standardise)  # raises if the model cannot be fitted to it
        return table

    return Setting(read, default)


def names() -> Setting[tuple[str, ...]]:
    """Of the table's columns, with y last."""

    def read(text: str, _e: object) -> tuple[str, ...]:
        found = tuple(" ".join(name.split())[:LONGEST_NAME] for name in text.split(";"))
        if len(found) != 2 or not all(found):
            raise InputError("Two names are needed, with ; between them.")
        return found

    return Setting(read, "x;y", optional=True)


def batch() -> Setting[int]:
    return Setting(
        lambda text, _e: whole(text, 0, 10_000),
        "0",
        optional=True,
        depends_on=("data",),
        label=N_("Batch size (0: all rows)"),
    )


def dataset(cells: Any, names: tuple[str, ...]) -> gd.Dataset:
    """From rows that end in y."""
    if len(cells) < 2 or not np.abs(cells).max() <= 1e15:
        raise InputError("A table needs at least two rows, of numbers within ±1e15.")
    x = cells[:, 0] if len(names) == 2 else cells[:, :-1]
    return gd.Dataset(x, cells[:, -1], y_name=names[-1], x_names=names[:-1])


def spelt(table: gd.Dataset) -> Link:
    """A table as the two settings that hold it, however large it is."""
    headings = (name.replace(";", ",")[:LONGEST_NAME] for name in (*table.x_names, table.y_name))
    return {"data": ";".join(map(exact_list, np.c_[table.inputs, table.y].tolist())), "names": ";".join(headings)}


def unspelt(link: Link) -> gd.Dataset:
    """The reverse, for a table that the browser kept. Raises ValueError if that was damaged."""
    headings = tuple(link["names"].split(";"))
    return dataset(np.array(link["data"].replace(";", ",").split(","), float).reshape(-1, len(headings)), headings)
