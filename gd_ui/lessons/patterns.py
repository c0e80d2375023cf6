"""Made-up tables of two inputs and a label, which no straight line can separate. Links rely on their numbers."""

import numpy as np

import gd_core as gd
from gd_core.objective import Array
from gd_ui.settings.tables import MadeUp
from gd_ui.text.i18n import N_

ROWS = 200
LABELS = np.arange(ROWS) % 2


def _table(x: Array) -> gd.Dataset:
    return gd.Dataset(x.round(2), LABELS.astype(float), x_names=("x₁", "x₂"))


def _polar(radius: Array, angle: Array) -> Array:
    return np.asarray(np.c_[radius * np.cos(angle), radius * np.sin(angle)])


def xor() -> gd.Dataset:
    signs = np.tile([[1, 1], [1, -1], [-1, -1], [-1, 1]], (ROWS // 4, 1))
    return _table(signs * np.random.RandomState(1).uniform(0.3, 2, (ROWS, 2)))


def rings() -> gd.Dataset:
    share, turn = np.random.RandomState(2).uniform(size=(2, ROWS))
    return _table(_polar(np.where(LABELS, 0.95 * np.sqrt(share), 1.4 + 0.6 * share), 2 * np.pi * turn))


def moons() -> gd.Dataset:
    arcs = (_polar(np.ones(ROWS), np.linspace(0, np.pi, ROWS)) - [0.5, 0.25]) * (1 - 2 * LABELS[:, None])
    return _table((arcs + np.random.RandomState(3).normal(0, 0.08, (ROWS, 2))) * [1.25, 2.1])


def spiral() -> gd.Dataset:
    along = np.sqrt(np.linspace(0.02, 1, ROWS))
    return _table(
        _polar(2 * along, np.pi * (2.75 * along + LABELS)) + np.random.RandomState(4).normal(0, 0.04, (ROWS, 2))
    )


PATTERNS = {
    "xor": MadeUp(N_("XOR"), N_("The label is 1 where exactly one input is above 0."), xor),
    "rings": MadeUp(N_("Rings"), N_("One class surrounds the other."), rings),
    "moons": MadeUp(N_("Moons"), N_("Two arcs hook into each other."), moons),
    "spiral": MadeUp(N_("Spiral"), N_("Two arms wind around each other."), spiral),
}
