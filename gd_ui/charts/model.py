"""A regression's model among its rows, at the step on show. Which chart suits it depends on its inputs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

import gd_core as gd
from gd_core.objective import Array, Indices
from gd_ui.charts import figures
from gd_ui.charts.boundary import COLOURS, SHAPES, boundary, legend, row_dots
from gd_ui.charts.figures import Figure, literal
from gd_ui.charts.model_columns import ModelView
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel, Place, Runner
from gd_ui.text.equations import class_names
from gd_ui.text.i18n import _

HELD_OUT = "own3"  # the colour of held-out rows, and of their loss
MOST_DRAWN = 150  # rows that move with the model
MOST_BARS = 20
CHANCES = (0.01, 0.1, 0.5, 0.9, 0.99)


def model_panel(ball: Runner, view: ModelView) -> Panel:
    if len(view.ranges) == 1:
        return (_chance if view.training.classifies else _curve)(ball, view)
    if view.training.classifies:
        return (_boundary if len(view.ranges) == 2 else _scores)(ball, view)
    return _predicted(ball, view)


def _curve(ball: Runner, view: ModelView) -> Panel:
    """A line or a curve, and each row's residual."""
    f, (across,) = view.training, view.ranges
    x = np.linspace(*across, 2 if f.degree == 1 else 160)
    marks = [
        *(_residuals(ball, part, colour) for part, colour in _parts(view) if len(part.y) <= MOST_DRAWN),
        Mark(ball.id, "now", _fixed(x), _predictions(f, x), width=3),
    ]
    dots = [_dots(part.data.x, part.y, held_out=part is not f) for part, _colour in _parts(view)]
    axes = figures.axis(literal(f.data.x_name), *across), figures.axis(literal(f.data.y_name), *_heights(view))
    return Panel("data", _("The model and its errors"), _figure(*axes, *dots, named=len(dots) > 1), marks)


def _residuals(ball: Runner, f: gd.Fit, colour: str) -> Mark:
    """Three points for each row: the row, the model's prediction, and a gap."""
    predictions = {name: np.outer(shape, [0, 1, 0]).ravel() for name, shape in _predictions(f, f.data.x).items()}
    x, y = _fixed(f.data.x.repeat(3)), _fixed(np.kron(f.y, [1, 0, np.nan])) | predictions
    return Mark(ball.id, "now", x, y, colour=colour, width=1.2, opacity=0.6)


def _chance(ball: Runner, view: ModelView) -> Panel:
    f, (across,) = view.training, view.ranges
    title = _("Chance that {y} = {label}", y=literal(f.data.y_name), label=literal(class_names(f.data)[1]))
    dots = [_dots(part.data.x, part.y, held_out=part is not f) for part, _colour in _parts(view)]
    axes = figures.axis(literal(f.data.x_name), *across), figures.axis(title, -0.1, 1.1)
    curve = Mark(ball.id, "now", "inputs", "chances", width=3)
    return Panel("data", _("What the model predicts"), _figure(*axes, *dots, named=len(dots) > 1), [curve])


def _boundary(ball: Runner, view: ModelView) -> Panel:
    data, held_out = view.training.data, view.held_out
    names = [name if name[:1].isalpha() else f"{data.y_name} = {name}" for name in class_names(data)]
    dots = row_dots(data.inputs, view.training.y, names, 10)
    if held_out:
        hollow = row_dots(held_out.data.inputs, held_out.y, names, 8)
        dots += [_hollow(trace) | {"showlegend": False} for trace in hollow]
        dots += [_hollow(figures.dots(np.array([np.nan]), np.array([np.nan]))) | {"name": _("held out")}]
    return boundary(ball, data, view.ranges, *dots)


def _predicted(ball: Runner, view: ModelView) -> Panel:
    """Each row's predicted y against its actual y. A perfect model would put them all on the diagonal."""
    ends, name, marks = _heights(view), literal(view.training.data.y_name), []
    for part, colour in _parts(view):
        rows = _some_rows(part)
        x, y = _fixed(part.y[rows]), _predictions(part, part.data.inputs[rows])
        marks += _moving_dots(ball, x, y, colour, "circle", hollow=part is not view.training)
    axes = figures.axis(_("{y}: actual", y=name), *ends), figures.axis(_("{y}: predicted", y=name), *ends)
    figure = figures.figure(*axes, figures.line(np.array(ends), np.array(ends), "$ghost", 1.5, "dash"))
    hint = " ".join([_("On the dashed line they are equal."), *_row_hints(view)])
    return Panel("data", _("Predicted against actual"), figure, marks, hint=hint)


def _scores(ball: Runner, view: ModelView) -> Panel:
    """Each row's predicted chance against its label. The axis is that of the score, which is a weighted sum."""
    data, marks = view.training.data, []
    for part, _colour in _parts(view):
        rows = _some_rows(part)
        for label in (0, 1):
            own = rows[part.y[rows] == label]
            x, y = _fixed(label + np.linspace(-0.3, 0.3, len(own))), _predictions(part, part.data.inputs[own])
            marks += _moving_dots(ball, x, y, COLOURS[label], SHAPES[label], hollow=part is not view.training)
    name, labels = literal(data.y_name), [literal(each) for each in class_names(data)]
    best = view.training.minimum
    usual = 7 if best is None else np.quantile(np.abs(view.training.scores(best, data.x)), 0.97)
    reach = float(np.clip(1.1 * usual, 5, 20))
    ticks = {"tickvals": [np.log(p / (1 - p)) for p in CHANCES], "ticktext": [f"{p:.0%}" for p in CHANCES]}
    x = figures.axis(_("{y}: actual", y=name), -0.5, 1.5, tickvals=[0, 1], ticktext=labels, showgrid=False)
    y = figures.axis(_("Chance that {y} = {label}", y=name, label=labels[1]), -reach, reach, **ticks)  # type: ignore[arg-type]
    figure = figures.figure(x, y, figures.line(np.array([-0.5, 1.5]), np.zeros(2), "$ghost", 1.5, "dash"))
    hint = " ".join([_("The dashed line divides the two answers."), *_row_hints(view)])
    return Panel("data", _("Predicted against actual"), figure, marks, hint=hint)


def weights_panel(ball: Runner, f: gd.Fit, reached: Array) -> Panel:
    """A bar for each term, on an axis that has room for the weights that a good run has `reached`."""
    terms = f.terms[:MOST_BARS]
    reach = 1.25 * float(np.abs(reached[..., 1 : len(terms) + 1]).max()) or 1
    thickness = min(22, 150 / len(terms))
    bars = [
        Mark(ball.id, "now", {weight: (0, 1)}, {"1": (place, place)}, width=thickness)
        for place, weight in enumerate(f.variables[1 : len(terms) + 1])
    ]
    names = [literal(term if len(term) <= 16 else f"{term[:9]}…{term[-6:]}") for term in terms]
    x = figures.axis(_("Weight, standardised") if f.scaling else _("Weight"), -reach, reach, zeroline=True)
    y = figures.axis("", len(terms) - 0.4, -0.6, tickvals=list(range(len(terms))), ticktext=names, showgrid=False)
    hint = _("The first {shown} of {all}.", shown=len(terms), all=len(f.terms)) if terms != f.terms else ""
    return Panel("weights", _("The weights"), figures.figure(x | {"zerolinecolor": "$ghost"}, y), bars, 0.9, hint=hint)


def _parts(view: ModelView) -> list[tuple[gd.Fit, str]]:
    """The training rows and the held-out rows, each with its colour."""
    return [(view.training, "ink"), *([(view.held_out, HELD_OUT)] if view.held_out else [])]


def _fixed(values: ArrayLike) -> dict[str, Array]:
    return {"1": np.asarray(values, dtype=float)}


def _predictions(f: gd.Fit, x: Array) -> dict[str, Array]:
    """The model's output at each x is a sum: every weight times what it would add alone if it were 1."""
    return dict(zip(f.variables, f.scores(np.eye(len(f.variables)), x), strict=True))


def _heights(view: ModelView) -> tuple[float, float]:
    y = np.concatenate([part.y for part, _colour in _parts(view)])
    low, high = float(y.min()), float(y.max())
    if high == low:
        return low - max(abs(low), 1), high + max(abs(low), 1)
    bottom, top = figures.padded(low, high, 0.25)
    # Descent begins by predicting 0, which is shown if it is near.
    return (-0.04 * top, top) if 0 < bottom < high - low else (bottom, top)


def _some_rows(f: gd.Fit) -> Indices:
    count = min(len(f.y), MOST_DRAWN, 4000 // len(f.variables))
    return np.linspace(0, len(f.y) - 1, count).round().astype(int)


def _row_hints(view: ModelView) -> Sequence[str]:
    shown, rows = (sum(len(count(part)) for part, _colour in _parts(view)) for count in (_some_rows, lambda f: f.y))
    return [
        *([_("Rings are held out.")] if view.held_out else []),
        *([_("{shown} of {rows} rows are drawn.", shown=shown, rows=f"{rows:,}")] if shown < rows else []),
    ]


def _moving_dots(ball: Runner, x: Place, y: Place, colour: str, shape: str, *, hollow: bool) -> list[Mark]:
    return [Mark(ball.id, "now", x, y, colour=colour, size=8, symbol=shape + "-open" * hollow, opacity=0.8)]


def _dots(x: Array, y: Array, *, held_out: bool) -> Figure:
    """Thousands of markers are slow to draw, and those that share a few pixels cannot be told apart anyway."""
    if many := len(x) > MOST_DRAWN:
        cells = np.c_[(x - x.min()) / (np.ptp(x) or 1) * 80, (y - y.min()) / (np.ptp(y) or 1) * 40].round()
        shown = np.unique(cells, axis=0, return_index=True)[1]
        x, y = x[shown], y[shown]
    dots = figures.dots(x, y, size=4 if many else 9, colour=f"${HELD_OUT}" if held_out else "$ink")
    return _hollow(dots) | {"name": _("held out")} if held_out else dots | {"name": _("training")}


def _hollow(dots: Figure) -> Figure:
    marker = dots["marker"]
    return dots | {"marker": marker | {"symbol": f"{marker['symbol']}-open", "line": {"width": 1.6}}}


def _figure(x: Figure, y: Figure, *traces: Figure, named: bool) -> Part:
    above: Figure = legend() | {"margin": {"l": 52, "r": 8, "t": 26, "b": 38}} if named else {}
    return figures.figure(x, y, *traces, **above)
