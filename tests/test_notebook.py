import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from samples import ROOT

import gd_core as gd
import gd_ui

BOWL = gd.custom_loss(lambda θ: θ[0] ** 2 + 10 * θ[1] ** 2, variables=["a", "b"])
POINTS = np.random.RandomState(0).normal(size=(60, 2))
RING = gd.Dataset(POINTS, (np.hypot(*POINTS.T) < 1.1) * 1.0)


def traces_at(figure, step):
    """Each trace that moves, with its points in that step's frame."""
    (frame,) = [frame for frame in figure.frames if frame.name == str(step)]
    return [(figure.data[i], np.c_[each.x, each.y]) for i, each in zip(frame.traces, frame.data, strict=True)]


def balls(figure, step, axis):
    moving = traces_at(figure, step)
    return np.array([points[0] for trace, points in moving if trace.mode == "markers" and is_ball(trace, axis)])


def is_ball(trace, axis):
    return trace.xaxis == axis and trace.marker.size == 13


def test_each_frame_shows_its_step():
    figure = gd_ui.animate(gd.descend(gd.custom_loss(lambda θ: θ[0] ** 2, variables=["x"]), [10], 0.2, 10))
    assert [step.label for step in figure.layout.sliders[0].steps] == [str(step) for step in range(11)]
    assert [button.label for button in figure.layout.updatemenus[0].buttons] == ["Play", "Pause"]
    for step in range(11):
        x = 10 * 0.6**step
        assert balls(figure, step, "x")[0] == pytest.approx([x, x**2])
        assert balls(figure, step, "x2")[0] == pytest.approx([step, x**2])


def test_a_race_shows_the_runs_that_were_made():
    class Jitter:
        __hash__ = None
        calls = 0

        def init(self, θ):
            return None

        def update(self, g, state, θ, f):
            Jitter.calls += 1
            return g + np.random.normal(size=2), None

    runs = [gd.descend(BOWL, [-4, 2], 0.05, 30, optimizer=Jitter()), gd.descend(BOWL, [1, 1], 0.05, 8)]
    _verdicts, calls = [run.verdict for run in runs], Jitter.calls
    figure = gd_ui.animate(runs)
    assert Jitter.calls == calls
    assert balls(figure, 20, "x") == pytest.approx(np.array([runs[0].points[20], runs[1].points[8]]))
    assert [trace.name.partition(",")[0] for trace in figure.data if trace.showlegend] == ["Jitter", "Plain"]
    assert {trace.type for trace in figure.data} == {"scatter"}  # Plotly wipes out any other while it plays


def test_many_variables_are_seen_on_a_plane_that_keeps_distances():
    f = gd.custom_loss(lambda θ: θ @ (θ * [1, 2, 3, 4]), variables=list("abcd"))
    run = gd.descend(f, [1, 2, 3, 4], 0.1, 20)
    figure = gd_ui.animate(run)
    assert balls(figure, 20, "x")[0] == pytest.approx([np.linalg.norm(run.points[-1] - run.points[0]), 0])
    assert balls(figure, 7, "x2")[0] == pytest.approx([7, run.losses[7]])


def test_a_regression_ends_on_the_least_squares_line():
    x = np.linspace(50, 200, 12)
    y = 3 * x + 40 * np.sin(x)
    figure = gd_ui.animate(gd.descend(gd.squared_loss(gd.Dataset(x, y), standardise=True), [0, 0], 0.5, 60))
    (line,) = [points[:-1] for trace, points in traces_at(figure, 60) if trace.xaxis == "x" and trace.line.width == 3]
    assert line[:, 1] == pytest.approx(np.polyval(np.polyfit(x, y, 1), line[:, 0]))


def test_a_networks_boundary_is_where_it_is_undecided():
    net = gd.network_loss(RING, hidden=[4])
    run = gd.descend(net, net.initial(seed=1), 0.5, 600)
    moving = traces_at(gd_ui.animate(run), 600)
    (line,) = [points for trace, points in moving if trace.xaxis == "x" and trace.mode == "lines"]
    line = line[np.isfinite(line).all(axis=1)]
    assert len(line) > 30
    assert net.predict(run.points[-1], line) == pytest.approx(0.5, abs=0.05)


def test_a_long_run_stays_small_and_a_runaway_flattens_nothing():
    f = gd.parse("x^2 + 10y^2")
    long, runaway = gd.descend(f, [-4, 2], 1e-4, 30_000), gd.descend(f, [-4, 2], 1, 500)
    assert len(gd_ui.animate(long).to_json()) < 1e6
    figure = gd_ui.animate({"slow": long, "<b>": runaway})
    assert figure.frames[-1].name == "30000"
    assert figure.layout.yaxis2.range[1] < 2 * long.losses[0]
    assert -6 < figure.layout.xaxis.range[0] < -4
    assert "<b>" not in [trace.name for trace in figure.data if trace.showlegend][1]


@pytest.mark.parametrize(
    ("formula", "start", "rate", "steps"),
    [("x^2", [0], 0.1, 5), ("x^2", [1], 0.1, 0), ("ln(x)", [-1], 0.1, 5), ("x^4", [8], 1, 50), ("x+y", [0, 0], 1, 9)],
)
@pytest.mark.parametrize("log", [False, True])
def test_odd_runs_get_real_axes(formula, start, rate, steps, log):
    layout = gd_ui.animate(gd.descend(gd.parse(formula), start, rate, steps), log=log).layout
    for low, high in (axis.range for axis in (layout.xaxis, layout.yaxis, layout.xaxis2, layout.yaxis2)):
        assert -np.inf < low < high < np.inf


def test_what_cannot_be_drawn_is_named():
    run = gd.descend(BOWL, [1, 1], 0.05, 3)
    for wrong in ([], BOWL, [run, "Adam"], run.points):
        with pytest.raises(gd.InputError, match="takes a run"):
            gd_ui.animate(wrong)
    with pytest.raises(gd.InputError, match="different losses"):
        gd_ui.animate([run, gd.descend(gd.parse("x^2"), [1], 0.1, 3)])
    with pytest.raises(gd.InputError, match="window"):
        gd_ui.animate(run, window=(0, 1))
    assert gd_ui.animate(run, window=[(-2, 2), (-1, 3)]).layout.yaxis.range == (-1, 3)


def test_importing_the_package_loads_nothing():
    check = "import sys, gd_ui; assert not {'numpy', 'plotly', 'gd_core'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


def test_the_example_notebook_runs_without_streamlit():
    notebook = nbformat.read(ROOT / "examples/own_optimizer.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    check = "import sys; assert 'streamlit' not in sys.modules; assert runs[0].outcome == 'converged'"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "agrees" in shown[0]["text/plain"]
    figures = [data["application/vnd.plotly.v1+json"] for data in shown if "application/vnd.plotly.v1+json" in data]
    assert [figure["frames"][-1]["name"] for figure in figures] == ["200", "200"]
