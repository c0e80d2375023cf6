"""The settings that say which network is trained."""

import re
from dataclasses import replace
from typing import Any

import gd_core as gd
from gd_core.fit.network import MAX_LAYERS, MAX_UNITS
from gd_core.plan import Plan
from gd_ui.compute import limits
from gd_ui.settings.methods import WithMethod
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import whole
from gd_ui.text.i18n import N_, _

ACTIVATIONS = {"tanh": N_("tanh activation"), "relu": N_("ReLU activation"), "sigmoid": N_("Sigmoid activation")}


def hidden(default: str) -> Setting[tuple[int, ...]]:
    """The units of each hidden layer, with commas between them; 0 for no such layer."""

    def read(text: str, _e: object) -> tuple[int, ...]:
        parts = [] if text == "0" else re.split(r"\s*[,，]\s*", text)
        if len(parts) > MAX_LAYERS or not set(parts) <= {str(units + 1) for units in range(MAX_UNITS)}:
            raise gd.InputError(
                "Give up to {layers} layers of 1 to {units} units, such as 4,3. For no hidden layer, give 0.",
                layers=MAX_LAYERS,
                units=MAX_UNITS,
            )
        return tuple(map(int, parts))

    return Setting(read, default, label=N_("Units in each hidden layer"))


def spelt(sizes: tuple[int, ...]) -> str:
    return ",".join(map(str, sizes)) or "0"


def depths(sizes: tuple[int, ...]) -> dict[str, str]:
    """The same network with each number of hidden layers. A new layer is as wide as the last."""
    names = [_("No hidden layer"), _("1 hidden layer")]
    names += [_("{count} hidden layers", count=count) for count in range(2, MAX_LAYERS + 1)]
    longest = sizes + (sizes[-1:] or (4,)) * MAX_LAYERS
    return {spelt(longest[:count]): name for count, name in enumerate(names)}


def widths(sizes: tuple[int, ...]) -> dict[str, str]:
    """The same layers with each number of units."""
    even = {spelt((units,) * len(sizes)): _("{count} units", count=units) for units in range(1, MAX_UNITS + 1)}
    uneven = {} if spelt(sizes) in even else {spelt(sizes): _("{count} units", count=" + ".join(map(str, sizes)))}
    return uneven | even | {spelt((1,) * len(sizes)): _("1 unit")}


def optimizer() -> Setting[str]:
    """Newton's method needs a gradient for every weight at every step, which a large network cannot afford."""
    usual = WithMethod.settings["optimizer"]

    def read(text: str, e: Any) -> str:
        name: str = usual.read(text, e)
        if name == "newton" and Plan(10, optimizer=gd.Newton()).seconds(e.loss, 1) > limits.RUN_SECONDS:
            raise gd.InputError("Newton's method is too much work here. Use fewer units or rows, or another method.")
        return name

    return replace(usual, read=read)


def weight() -> Setting[int]:
    """One of the network's weights and biases, counted from 1 in the order of θ."""
    return Setting(
        lambda text, e: whole(text, 1, e.size),
        "1",
        optional=True,
        depends_on=("hidden",),
        temporary=True,
        label=N_("Weight"),
    )


def weight_names(net: gd.Network) -> dict[str, str]:
    def unit(layer: int, number: int) -> str:
        if layer < 0:
            return net.data.x_names[number]
        return _("output") if layer == len(net.hidden) else _("unit {name}", name=f"{'ABC'[layer]}{number + 1}")

    return {
        str(index): _("Bias of {unit}", unit=unit(layer, to))
        if source is None
        else _("Weight: {source} → {unit}", source=unit(layer - 1, source), unit=unit(layer, to))
        for index, (layer, to, source) in enumerate(net.places, 1)
    }
