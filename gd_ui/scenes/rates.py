"""The learning-rate lesson: four curves, and the three ways to choose a rate."""

from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core.explore.rounding import log_stops
from gd_core.explore.survey import Window
from gd_core.runs import Plan
from gd_core.terrain import stability_limit
from gd_ui import engine, figures
from gd_ui.engine import Trial
from gd_ui.experiment import CURVES, SCHEDULES, Experiment
from gd_ui.i18n import _
from gd_ui.memory import remember, remember_worded
from gd_ui.numerals import number
from gd_ui.panels import DASHES, landscape, losses, track, vertical
from gd_ui.player.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.verdicts import TITLES, tone_of
from gd_ui.wire import Part

ROWS = (10, 100, 1000)


def four_curves(e: Experiment) -> Scene:
    runners = []
    for setting, letter, dash in zip(CURVES, "ABCD", ("dash", "solid", "dot", "dashdot"), strict=False):
        plan = Plan(e.steps, schedule=e.own(setting.replace("rate", "redo")) or gd.Schedule())
        runners.append(
            Runner(setting, Trial(e.f, (e.start,), e.own(setting), plan), letter, dash=dash, setting=setting)
        )
    panels = [
        replace(losses(e.window, runners, log=e.log, label="{name}: {verdict}"), weight=1.5),
        replace(landscape(e.window, runners), weight=1.1),
        _arrivals(e, runners),
    ]
    sliders = [Slider(runner.setting, _("Learning rate {letter}", letter=runner.name)) for runner in runners]
    return Scene(e.window, panels, runners, sliders, {"log": _("Log axis")}, "columns", focus=1)


def lacking(e: Experiment) -> str:
    """Which of the four curves no rate on the sliders gives, in words."""
    trial = Trial(e.f, (e.start,), 1, Plan(e.steps))
    sweep = list(engine.run(engine.rate_sweep(trial, e.window)))
    typed = {e.own(setting) for setting in CURVES} - {run.rate for run in sweep}
    sweep += [engine.run(replace(trial, rate=rate).alone())[0] for rate in typed]
    found = {run.outcome for run in sweep}
    if missing := [_(TITLES[outcome]) for outcome in engine.REGIMES if outcome not in found]:
        return _("No rate on the slider gives: {outcomes}.", outcomes=", ".join(missing))
    bouncing = (run for run in sweep if run.verdict.reason is gd.Reason.BOUNCING)
    if not any(run.losses[-1] < run.losses[0] - 0.01 * (run.losses[0] - (run.verdict.floor or 0)) for run in bouncing):
        return _("No rate here makes the loss drop and then stay level.")
    return ""


def ladder(e: Experiment) -> Scene:
    rungs = log_stops(*engine.rate_range(e.f, e.window), (1, 3))[-8:]
    runners = [
        Runner("own", e.trial, _("Your rate"), "ink"),
        *(
            Runner(f"rung{i}", replace(e.trial, rate=rate), number(rate), dash=DASHES[1 + i % 5], setting="")
            for i, rate in enumerate(rungs)
        ),
    ]
    curves = replace(losses(e.window, runners, log=e.log, label="{name}"), weight=1.5)
    slider = Slider("rate", _("Learning rate"))
    return Scene(e.window, [curves, _arrivals(e, runners[:1])], runners, [slider], {"log": _("Log axis")}, "board")


def data_size(e: Experiment) -> Scene:
    runners, panels, ticks, steps = [], [], {}, min(e.steps * 4, 1000)
    for summed, title in (
        (True, _("Summed error: more rows need a smaller rate")),
        (False, _("Mean error: the number of rows hardly matters")),
    ):
        marks = []
        for i, rows in enumerate(ROWS):
            f, limit = line_fit(rows, summed)
            name = (_("Sum, {rows} rows") if summed else _("Mean, {rows} rows")).format(rows=rows)
            trial = Trial(f, ((0.0, 0.0),), e.rate, Plan(steps))
            runner = Runner(
                f"{summed}{rows}", trial, _("{name} (limit {limit})", name=name, limit=number(limit, 3)), dash=DASHES[i]
            )
            runners.append(runner)
            marks += track(runner, "step", "relative_loss", label=name)
            ticks[limit] = str(rows) if summed else _("Mean") * (i == 0)
        panels.append(
            Panel(
                f"rows{summed}",
                title,
                figures.over_time(_("Loss, as a share of the first"), steps, 1e-5, 100, log=True),
                marks,
            )
        )
    slider = Slider("rate", _("Learning rate"), rates=(3e-4, 3), ticks=ticks)
    return Scene(((-1, 3), (-1, 3)), panels, runners, [slider], layout="board", focus=1)


@remember
def line_fit(rows: int, summed: bool) -> tuple[gd.Fit, float]:
    """The loss of a line through evenly spaced points on y = 1 + 2x, and its stability limit."""
    x = np.linspace(0, 1, rows)
    f = gd.squared_loss(gd.Dataset(x, 1 + 2 * x), summed=summed)
    return f, stability_limit(f, np.zeros(2)) or 0


def schedules(e: Experiment) -> Scene:
    name = next(label for label, kind in SCHEDULES.values() if type(e.schedule) is kind)
    scheduled = Runner("scheduled", engine.with_plan(e.trial, schedule=e.schedule), _(name))
    runners = [Runner("constant", e.trial, _("Constant rate"), dash="dot"), scheduled]

    def undone(x: str, y: str) -> list[Mark]:
        crosses = Mark("scheduled", "trail", x, y, colour="ink", size=10, symbol="x", label=_("undone"))
        return [crosses] if isinstance(e.schedule, gd.BoldDriver) else []

    curves = losses(e.window, runners, log=e.log, label="{name}: {verdict}")
    low, high = engine.rate_range(e.f, e.window)
    rates = [mark for runner in runners for mark in track(runner, "step", "rate")]
    panels = [
        replace(curves, weight=1.4, marks=[*curves.marks, *([] if e.log else undone("step", "undone_loss"))]),
        replace(landscape(e.window, runners, undone("undone_x", f"undone_{vertical(e.f)}")), weight=1.1),
        Panel(
            "rates",
            _("The rate α at each step"),
            figures.over_time("α", e.steps, min(low, e.rate) / 2, 2 * max(high, e.rate), log=True),
            rates + undone("step", "undone_rate"),
        ),
    ]
    return Scene(e.window, panels, runners, [Slider("rate", _("Learning rate"))], {"log": _("Log axis")}, focus=1)


def _arrivals(e: Experiment, runners: list[Runner]) -> Panel:
    trial, in_use = Trial(e.f, (e.start,), 1, Plan(e.steps)), [runner.trial.rate for runner in runners]
    low, high = engine.rate_range(e.f, e.window)
    figure = _arrival_figure(trial, e.window, min(low, *in_use), max(high, *in_use))
    marks = [Mark(runner.id, "now", "own_rate", "arrival", size=13, label=runner.name) for runner in runners]
    return Panel("arrivals", _("Steps to converge, for each rate"), figure, marks, spoiler=True)


@remember_worded
def _arrival_figure(trial: Trial, window: Window, low: float, high: float) -> Part:
    sweep, steps = engine.run(engine.rate_sweep(trial, window)), trial.plan.steps
    rates, never = sweep.runs.base_rates, figures.NEVER * steps
    arrivals = np.array([run.verdict.arrival for run in sweep], dtype=float)
    tones = np.array([tone_of(run.outcome) for run in sweep])
    failures = [
        figures.line(rates, np.where(tones == tone, never, np.nan), f"${tone}", 5)
        for tone in sorted(set(tones) - {"converged"})
    ]
    rungs = log_stops(low, high, (1, 3))
    if len(rungs) > 9:  # more labels would tilt
        rungs = log_stops(low, high, (1,))
        rungs = rungs[:: -(-len(rungs) // 5)]
    counts = sorted({round(steps * share) for share in np.linspace(0, 1, 6)})
    return figures.figure(
        figures.axis(
            _("Learning rate"),
            low / 1.3,
            high * 1.3,
            log=True,
            tickvals=rungs,
            ticktext=[number(rung) for rung in rungs],
        ),
        figures.axis(
            _("Steps"), -0.03 * steps, 1.12 * never, tickvals=[*counts, never], ticktext=[*map(str, counts), _("more")]
        ),
        figures.line(rates, arrivals, "$converged", 2.5),
        *failures,
    )
