"""The settings of a lesson that fits a model to a table. A link holds a made-up table's name, a few rows, or "file"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import gd_core as gd
from gd_core import InputError
from gd_core.objective import Array
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import Link, rows, whole
from gd_ui.text.equations import class_names as class_names
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import exact_list

MOST_LINKED_ROWS = 60
LONGEST_NAME = 40
MODELS = {"logistic": N_("Logistic regression"), "linear": N_("Linear regression")}
SETTINGS = ("data", "names", "labels")  # together they hold a table


@dataclass(frozen=True)
class MadeUp:
    """A table that comes with a lesson."""

    name: str
    story: str
    make: Callable[[], gd.Dataset]  # always the same numbers, under names in the reader's language
    query: str = ""  # the settings on which it opens

    @property
    def title(self) -> str:
        return _("{name} (made up)", name=_(self.name))


def data(default: str, spare: str = "") -> Setting[gd.Dataset]:
    """The `spare` table stands in if the link's model cannot be fitted to the default one."""

    def read(text: str, e: Any) -> gd.Dataset:
        table: gd.Dataset | None = e.table
        if text in e.made_up:
            table = e.made_up[text].make()
        elif text != "file":
            table = dataset(_cells(text, e), e.names, e.labels)
        if table is None:
            raise InputError("That table was too large for a link. Upload its file again.")
        e.check_table(table)
        return table

    return Setting(read, default, spare=spare)


def _cells(text: str, e: Any) -> Array:
    if e.made_up and text.isidentifier():
        raise InputError("It must be one of: {options}.", options=", ".join(e.made_up))
    width = _width(text, e)
    return np.array(rows(text, width, MOST_LINKED_ROWS)).reshape(-1, width)


def _width(text: str, e: Any) -> int:
    """That of the first row, as far as the lesson allows."""
    commas = len(re.findall("[,，]", re.split("[;；]", text)[0]))
    return int(1 + min(max(commas, e.inputs[0]), e.inputs[-1]))


def names() -> Setting[tuple[str, ...]]:
    """Of the columns, with y last. A made-up table and a file have their own."""

    def read(text: str, e: Any) -> tuple[str, ...]:
        found, table = _split(text), e.given.get("data", e.settings["data"].default)
        if found and not table.isidentifier():
            _check_names(found, _width(table, e))
        return found

    return Setting(read, optional=True)


def labels() -> Setting[tuple[str, ...]]:
    """What a y of 0 and of 1 stand for."""

    def read(text: str, _e: object) -> tuple[str, ...]:
        if (found := _split(text)) and not (len(found) == 2 and all(found)):
            raise InputError("Two names are needed, with ; between them.")
        return found

    return Setting(read, optional=True)


def _check_names(found: tuple[str, ...], count: int) -> None:
    if len(found) != count or not all(found):
        raise InputError("The table has {count} columns, so it needs as many names.", count=count)


def _split(text: str) -> tuple[str, ...]:
    return tuple(" ".join(word.split())[:LONGEST_NAME] for word in text.split(";")) if text else ()


def _joined(texts: tuple[str, ...]) -> str:
    return ";".join(text.replace(";", ",")[:LONGEST_NAME] for text in texts)


def batch() -> Setting[int]:
    return Setting(
        lambda text, _e: whole(text, 0, 10_000),
        "0",
        optional=True,
        depends_on=("data",),
        label=N_("Batch size (0: all rows)"),
    )


def dataset(cells: Array, names: tuple[str, ...] = (), labels: tuple[str, ...] = ()) -> gd.Dataset:
    """From rows that end in y. A column that is given no name is called x, x1, x2 or y."""
    if len(cells) < 2 or not np.abs(cells).max() <= 1e15:
        raise InputError("A table needs at least two rows, of numbers within ±1e15.")
    table = gd.Dataset(cells[:, 0] if cells.shape[1] == 2 else cells[:, :-1], cells[:, -1])
    if names:
        _check_names(names, cells.shape[1])
        table = replace(table, x_names=names[:-1], y_name=names[-1])
    if len(labels) == 2 and set(table.y) <= {0, 1}:
        table = replace(table, classes=(labels[0], labels[1]))
    return table


def spelt_labels(table: gd.Dataset) -> str:
    """In a link the larger y counts as 1. Words, or any other choice, are written as 0 and 1 with these names."""
    names = class_names(table)
    return "" if names == class_names(replace(table, classes=None)) else _joined(names)


def cells_of(table: gd.Dataset) -> Array:
    """Its rows, as a link holds them."""
    return np.asarray(np.c_[table.inputs, table.labels if spelt_labels(table) else table.y])


def spelt(table: gd.Dataset) -> Link:
    """A table as the settings that hold it, however large it is."""
    names = _joined((*table.x_names, table.y_name))
    return {
        "data": ";".join(map(exact_list, cells_of(table).tolist())),
        "names": "" if names == "x;y" else names,
        "labels": spelt_labels(table),
    }


def unspelt(link: Link) -> gd.Dataset:
    """The reverse, for a table that the browser kept. Raises ValueError if that was damaged."""
    cells = np.array([row.split(",") for row in link["data"].split(";")], dtype=float)
    return dataset(cells, _split(link.get("names", "")), _split(link.get("labels", "")))


def linked(table: gd.Dataset) -> Link:
    """The same, for a link: a large table stays with its visitor."""
    return spelt(table) if len(table.y) <= MOST_LINKED_ROWS else {"data": "file", "names": "", "labels": ""}
