"""One weight's gradient, worked through by the chain rule for the step about to be taken."""

from functools import cache, cached_property

import numpy as np

import gd_core as gd
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.charts.networks import Training
from gd_ui.charts.scene import Mark, Panel, Runner
from gd_ui.text.i18n import N_, _

LINES = {  # a column, and what it is
    "error": N_("prediction − label = {value}"),
    "onward": N_("× effect on the score: {value}"),
    "steepening": N_("× activation's slope: {value}"),
    "signal": N_("× the weight's input: {value}"),
    "product": N_("= this row's slope: {value}"),
    "mean": N_("Mean over all rows: {value}"),
}
LONGEST = 2.5  # the number that a bar of full length stands for


def telling_row(net: gd.Network, start: Array, index: int) -> int:
    """The row that pulls hardest on a weight at the start."""
    return int(np.abs(net.chain(start, index).products).argmax())


@cache
def following(index: int) -> type[Training]:
    """The columns that follow the weight θ[index]."""

    class Following(Training):
        written_out = slice(index, index + 1)

        @property
        def symbols(self) -> list[str]:
            return [self.f.variables[index][0]]

        @cached_property
        def worked(self) -> Array:
            row, points = telling_row(self.net, self.θ[0, 0], index), self.origin[-len(self.pictured) :]
            chains = (self.net.chain(point, index) for point in points.reshape(-1, points.shape[-1]))
            lines = [[*(factor[row] for factor in each), each.products[row], each.products.mean()] for each in chains]
            return np.reshape(lines, (*points.shape[:-1], len(LINES)))

        error = property(lambda self: self.worked[..., 0])
        onward = property(lambda self: self.worked[..., 1])
        steepening = property(lambda self: self.worked[..., 2])
        signal = property(lambda self: self.worked[..., 3])
        product = property(lambda self: self.worked[..., 4])
        mean = property(lambda self: self.worked[..., 5])

    return Following


def star(runner: Runner, net: gd.Network, index: int) -> list[Mark]:
    """Points out that row on the boundary's chart."""
    x, y = net.data.inputs[telling_row(net, np.array(runner.trial.starts[0]), index)].tolist()
    return [Mark(runner.id, "now", {"1": [x]}, {"1": [y]}, colour="ink", size=17, symbol="star")]


def chain_rule(runner: Runner) -> Panel:
    """The runner's columns must come from `following`."""
    marks = []
    for line, (column, words) in enumerate(LINES.items()):
        colour = "slope" if column == "mean" else "ink"
        bar = Mark(runner.id, "now", {column: (0, 1)}, {"1": (line + 0.42,) * 2}, colour=colour, width=4, dash="solid")
        text = Mark(runner.id, "now", {"1": [0]}, {"1": [line]}, colour=colour, label=_(words), value={column: [1]})
        marks += [bar, text]
    heading = _("In step {value}, for the row at ★")
    marks.append(
        Mark(runner.id, "now", {"1": [0]}, {"1": [-0.8]}, colour="muted", label=heading, value={"coming": [1]})
    )
    levels = np.arange(len(LINES), dtype=float)[:, None] + [0.3, 0.54, np.nan]
    figure = figures.figure(
        figures.axis("", -LONGEST, LONGEST, visible=False, fixedrange=True),
        figures.axis("", len(LINES) - 0.35, -1.15, visible=False, fixedrange=True),
        figures.line(0 * levels.ravel(), levels.ravel(), "$ghost", 1),
        margin=dict.fromkeys("lrtb", 0),
    )
    return Panel("chain", _("The chain rule"), figure, marks, 0.85)
