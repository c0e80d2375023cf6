"""What a loss curve says about the learning rate, and three ways to choose one."""

from dataclasses import replace
from functools import partial

import numpy as np

import gd_core as gd
from gd_core.explore.rounding import log_stops
from gd_core.explore.survey import Window
from gd_core.terrain import stability_limit
from gd_ui.charts import figures
from gd_ui.charts.packing import Part
from gd_ui.charts.panels import DASHES, landscape, track, vertical
from gd_ui.charts.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.compute import sweeps, tuning
from gd_ui.compute.cache import cached, cached_per_language
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Choice, Control, Example, Lesson
from gd_ui.settings import common, methods
from gd_ui.settings.landscapes import SHARP
from gd_ui.settings.setting import Setting
from gd_ui.text.i18n import N_, _
from gd_ui.text.methods import SCHEDULES
from gd_ui.text.numerals import exact, number
from gd_ui.text.verdicts import tone_of

CURVES = ("rate_a", "rate_b", "rate_c", "rate_d")
ROWS = (10, 100, 1000)
VIEWS = {
    "curves": N_("Four curves"),
    "ladder": N_("Try a ladder"),
    "rows": N_("Scale with the data"),
    "schedules": N_("Change it as you go"),
}
MISSING = {
    gd.Outcome.SLOW: N_("On this loss, no rate on the sliders is too slow."),
    gd.Outcome.CONVERGED: N_("On this loss, no rate on the sliders reaches a minimum in time."),
    gd.Outcome.OSCILLATING: N_("On this loss, no rate on the sliders makes the ball bounce for long."),
    gd.Outcome.DIVERGED: N_("On this loss, no rate on the sliders makes the ball fly off."),
}


def _rate_that(outcome: gd.Outcome) -> Setting[float]:
    return common.rate(lambda e: exact(tuning.four_rates(e.trial_at(1), e.window)[outcome]))


class LearningRate(Lesson):
    path = "learning_rate"
    title = N_("Learning rates")
    question = N_("How can you tell that a learning rate is wrong?")
    opening = f"f={SHARP}&start=10&rate_a=0.003&rate_b=0.05&rate_c=0.4&rate_d=1.01&rate=0.4&steps=50&window=-14,14"

    view = common.choice(N_("Choosing the rate"), VIEWS)
    f = common.formula(SHARP)
    start = common.start()
    rate_a = _rate_that(gd.Outcome.SLOW)
    redo_a = common.redo("rate_a", runner="A")
    rate_b = _rate_that(gd.Outcome.CONVERGED)
    redo_b = common.redo("rate_b", runner="B")
    rate_c = _rate_that(gd.Outcome.OSCILLATING)
    redo_c = common.redo("rate_c", runner="C")
    rate_d = _rate_that(gd.Outcome.DIVERGED)
    redo_d = common.redo("rate_d", runner="D")
    rate = common.rate()
    schedule = methods.schedule()
    steps = common.steps(50)
    window = common.window()

    def trial_at(self, rate: float, schedule: gd.Schedule | None = None) -> Trial:
        optimizer = self.tuned(self.optimizer)
        descend = partial(gd.descend_many, self.loss, steps=self.steps, optimizer=optimizer, schedule=schedule)
        return Trial(descend, (self.start,), rate)

    @property
    def rate_range(self) -> tuple[float, float]:
        return tuning.rate_range(self.f, self.window, self.plan)

    def scene(self) -> Scene:
        return {"curves": four_curves, "ladder": ladder, "rows": data_size, "schedules": schedules}[self.view](self)

    @property
    def turns(self) -> int:
        return {"curves": 4, "ladder": 9, "rows": 6, "schedules": 4}[self.view]

    @property
    def unused(self) -> set[str]:
        redos = set() if self.view == "curves" else {name.replace("rate", "redo") for name in CURVES}
        rows = {"f", "start", "steps", "window", "optimizer", "noise"} if self.view == "rows" else set()
        return redos | rows | (set() if self.view == "schedules" else {"schedule"})

    def controls(self) -> list[Control]:
        return [Choice("view"), *([Choice("schedule")] if self.view == "schedules" else [])]

    def task(self) -> str:
        return {
            "curves": _("These four runs differ only in their learning rate. Drag each rate until its curve is green."),
            "ladder": _("Each rate here is about three times the last. Drag your own rate, and try to beat them all."),
            "rows": _("A line is fitted to 10, 100 and 1,000 rows. Raise the rate, and see which run blows up first."),
            "schedules": _(
                "One run keeps its learning rate, and the other changes it. Drag the rate that both begin with."
            ),
        }[self.view]

    def remark(self) -> str:
        return lacking(self) if self.view == "curves" and not self.hide else ""

    def explanation(self) -> str:
        return {
            "curves": _(
                "A loss curve shows the loss after each step, and its shape tells you what to do with the"
                " learning rate."
                " **Yellow** falls almost in a straight line, because the steps are too short: raise the rate."
                " **Green** falls and settles: keep it. **Blue** drops and then stays level above the minimum, because"
                " steps that suit the gentle sides hop across the sharp bottom: lower the rate for the late steps."
                " **Red** rises from the start, because every step overshoots by more: lower the rate and start again."
                "\n\nHow sharply the bottom bends is its curvature. Descent can settle there only if the rate is below"
                " 2 divided by that curvature. The mark on the slider shows this limit."
            ),
            "ladder": _(
                "Nobody knows a good learning rate in advance, and it may be anywhere from tiny to huge. So try rates"
                " about three times apart, such as 0.001, 0.003 and 0.01, and keep the one that gets there first."
            ),
            "rows": _(
                "If the loss adds up the errors of all rows, ten times as many rows make it ten times as"
                " steep. The same"
                " learning rate then gives steps ten times as long. Divide the rate by the number of rows, or use the"
                " mean of the errors, which does that for you."
            ),
            "schedules": _(
                "Long steps are best at first, and short ones near the bottom. A schedule changes the learning rate on"
                " the way. It may halve the rate every few steps, multiply it by a little less than 1 at each step, or"
                " divide it by a growing number. The bold driver watches the loss: if that fell, the rate grows by 5%,"
                " and if it rose, the step is undone and the rate is halved."
            ),
        }[self.view]

    examples = (
        Example(
            N_("All four colours"),
            opening,
            N_("Compare blue with green. Blue drops sooner, but its steps are too long to settle in the sharp bottom."),
        ),
        Example(
            N_("A parabola never levels off high"),
            "f=x^2&start=10&rate_a=0.003&rate_b=0.2&rate_c=0.99&rate_d=1.1&steps=50&window=-14,14&log=1",
            N_("On this log axis every curve is straight, because each step multiplies the loss by the same factor."),
        ),
        Example(
            N_("One rate, 10 to 1,000 rows"),
            "view=rows&rate=0.01",
            N_("With summed errors, the rate that suits 100 rows blows up on 1,000. With the mean, all three agree."),
        ),
        Example(
            N_("Decay rescues the blue curve"),
            f"view=schedules&f={SHARP}&start=10&window=-14,14&rate=0.4&schedule=step",
            N_("Watch the loss each time the rate is halved. The hops get shorter, until the ball can settle."),
        ),
        Example(
            N_("The bold driver rescues the red one"),
            "view=schedules&f=x^2&start=10&rate=1.1&steps=10&schedule=bold&window=-16,16",
            N_("The first step would raise the loss, so it is undone. Half that rate is small enough to settle."),
        ),
    )


def four_curves(e: LearningRate) -> Scene:
    runners = []
    for setting, letter, dash in zip(CURVES, "ABCD", ("dash", "solid", "dot", "dashdot"), strict=False):
        trial = e.trial_at(getattr(e, setting), schedule=getattr(e, f"redo_{letter.lower()}"))
        runners.append(Runner(setting, trial, letter, dash=dash, setting=setting))
    panels = [
        replace(e.loss_panel(e.window, runners, "{name}: {verdict}"), weight=1.5),
        replace(landscape(e.window, runners), weight=1.1),
    ]
    sliders = [Slider(runner.setting, _("Learning rate {letter}", letter=runner.name)) for runner in runners]
    return Scene(e.window, panels, runners, sliders, e.loss_switches, "tabs", focus=1)


def lacking(e: LearningRate) -> str:
    """Which of the four curves no rate on the sliders gives, in words."""
    trial = e.trial_at(1)
    sweep = list(sweeps.run(tuning.rate_sweep(trial, e.window)))
    typed = {getattr(e, setting) for setting in CURVES} - {run.rate for run in sweep}
    sweep += [sweeps.run(e.trial_at(rate).alone())[0] for rate in typed]
    found = {run.outcome for run in sweep}
    if missing := [_(sentence) for outcome, sentence in MISSING.items() if outcome not in found]:
        return " ".join(missing)
    bouncing = (run for run in sweep if run.verdict.reason is gd.Reason.BOUNCING)
    if not any(run.losses[-1] < run.losses[0] - 0.01 * (run.losses[0] - (run.verdict.floor or 0)) for run in bouncing):
        return _("On this loss, no rate makes the curve drop and then stay level, as the blue one usually does.")
    return ""


def ladder(e: LearningRate) -> Scene:
    rungs = log_stops(*e.rate_range, (1, 3))[-8:]
    runners = [
        Runner("own", e.trial_at(e.rate), _("Your rate"), "ink"),
        *(
            Runner(f"rung{i}", e.trial_at(rate), number(rate), dash=DASHES[1 + i % 5], setting="")
            for i, rate in enumerate(rungs)
        ),
    ]
    curves = replace(e.loss_panel(e.window, runners, "{name}"), weight=1.5)
    slider = Slider("rate", _("Learning rate"))
    return Scene(e.window, [curves, _arrivals(e, runners[:1])], runners, [slider], e.loss_switches, "board")


def data_size(e: LearningRate) -> Scene:
    runners, panels, ticks, steps = [], [], {}, min(e.steps * 4, 1000)
    for summed, title in (
        (True, _("Summed error: more rows need a smaller rate")),
        (False, _("Mean error: the number of rows hardly matters")),
    ):
        marks = []
        for i, rows in enumerate(ROWS):
            f, limit = line_fit(rows, summed)
            name = (_("Sum, {rows} rows") if summed else _("Mean, {rows} rows")).format(rows=rows)
            trial = Trial(partial(gd.descend_many, f, steps=steps), ((0.0, 0.0),), e.rate)
            runner = Runner(
                f"{summed}{rows}", trial, _("{name} (limit {limit})", name=name, limit=number(limit, 3)), dash=DASHES[i]
            )
            runners.append(runner)
            marks += track(runner, "step", "relative_loss", label=name)
            ticks[limit] = _("{rows} rows", rows=rows) if summed else _("Mean") * (i == 0)
        panels.append(
            Panel(
                "summed" if summed else "mean",
                title,
                figures.over_time(_("Loss, as a share of the first"), steps, 1e-5, 100, log=True),
                marks,
            )
        )
    caption = _("A line fitted to evenly spaced points")
    slider = Slider("rate", _("Learning rate"), rates=(3e-4, 3), ticks=ticks)
    return Scene(((-1, 3), (-1, 3)), panels, runners, [slider], layout="board", focus=1, caption=caption)


@cached
def line_fit(rows: int, summed: bool) -> tuple[gd.Fit, float]:
    """The loss of a line through evenly spaced points on y = 1 + 2x, and its stability limit."""
    x = np.linspace(0, 1, rows)
    f = gd.squared_loss(gd.Dataset(x, 1 + 2 * x), summed=summed)
    return f, stability_limit(f, np.zeros(2)) or 0


def schedules(e: LearningRate) -> Scene:
    name = SCHEDULES[e.schedule_name]
    scheduled = Runner("scheduled", e.trial_at(e.rate, e.plan.schedule), _(name))
    runners = [Runner("constant", e.trial_at(e.rate), _("Constant rate"), dash="dot"), scheduled]

    def undone(x: str, y: str) -> list[Mark]:
        crosses = Mark("scheduled", "trail", x, y, colour="ink", size=10, symbol="x", label=_("undone"))
        return [crosses] if isinstance(e.schedule, gd.BoldDriver) else []

    curves = e.loss_panel(e.window, runners, "{name}: {verdict}")
    low, high = e.rate_range
    rates = [mark for runner in runners for mark in track(runner, "step", "rate")]
    panels = [
        replace(
            curves,
            weight=1.4,
            marks=[*curves.marks, *([] if e.log or e.evaluations else undone("step", "undone_loss"))],
        ),
        replace(landscape(e.window, runners, undone("undone_x", f"undone_{vertical(e.f)}")), weight=1.1),
        Panel(
            "rates",
            _("The rate α at each step"),
            figures.over_time("α", e.steps, min(low, e.rate) / 2, 2 * max(high, e.rate), log=True),
            rates + undone("step", "undone_rate"),
        ),
    ]
    return Scene(
        e.window, panels, runners, [Slider("rate", _("Learning rate"), e.rate_range)], e.loss_switches, focus=1
    )


def _arrivals(e: LearningRate, runners: list[Runner]) -> Panel:
    trial, in_use = e.trial_at(1), [runner.trial.rate for runner in runners]
    low, high = e.rate_range
    figure = _arrival_figure(trial, e.window, min(low, *in_use), max(high, *in_use))
    marks = [Mark(runner.id, "now", "own_rate", "arrival", size=13, label=runner.name) for runner in runners]
    return Panel("arrivals", _("Steps to converge, for each rate"), figure, marks, spoiler=True)


@cached_per_language
def _arrival_figure(trial: Trial, window: Window, low: float, high: float) -> Part:
    sweep, steps = sweeps.run(tuning.rate_sweep(trial, window)), trial.plan.steps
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
