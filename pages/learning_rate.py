"""Lesson 2: what a loss curve says about the rate, and three ways to choose one."""

import streamlit as st

from gd_ui.experiment import CURVES, SCHEDULES, Experiment
from gd_ui.i18n import N_, _
from gd_ui.lab import Lab, lesson
from gd_ui.landscapes import SHARP
from gd_ui.lessons import LESSONS
from gd_ui.scenes import rates

SCENES = {"curves": rates.four_curves, "ladder": rates.ladder, "rows": rates.data_size, "schedules": rates.schedules}

EXPERIMENTS = [
    (N_("All four colours"), LESSONS["learning_rate"].opening),
    (
        N_("A parabola never levels off high"),
        "f=x^2&start=10&rate_a=0.003&rate_b=0.2&rate_c=0.99&rate_d=1.1&steps=50&window=-14,14&log=1",
    ),
    (N_("One rate, 10 to 1,000 rows"), "view=rows&rate=0.01"),
    (N_("Decay rescues the blue curve"), f"view=schedules&f={SHARP}&start=10&window=-14,14&rate=0.4&schedule=step"),
    (
        N_("The bold driver rescues the red one"),
        "view=schedules&f=x^2&start=10&rate=1.1&steps=10&schedule=bold&window=-16,16",
    ),
]


@lesson("learning_rate")
def page(lab: Lab, e: Experiment) -> None:
    lab.play(SCENES[e.view], rates.lacking if e.view == "curves" and not lab.folded_away else None)
    if e.view != "rows":
        lab.formula()
    elif not lab.folded_away:
        lab.toolbar.markdown(
            _(r"A line is fitted to $n$ evenly spaced points, with $J = \frac12 \sum e_i^2$ or its mean.")
        )
    if e.view == "curves":
        for name in CURVES:
            lab.redone(name.replace("rate", "redo"))
    if lab.folded_away:
        return

    views = {
        "curves": _("Four curves"),
        "ladder": _("Try a ladder"),
        "rows": _("Scale with the data"),
        "schedules": _("Change it as you go"),
    }
    with st.container(horizontal=True):
        lab.choice("view", _("Choosing the rate"), views)
        if e.view == "schedules":
            lab.choice("schedule", _("Schedule"), {name: _(label) for name, (label, _kind) in SCHEDULES.items()})
    lab.experiments(EXPERIMENTS)
    explanations = {
        "curves": _(
            r"Four runs differ only in $\alpha$. **Yellow** falls almost in a straight line: too small. **Green** falls"
            r" and settles: a good rate. **Blue** drops, then stays level above the minimum: fine on the gentle sides,"
            r" too large for the sharp bottom. **Red** rises from the start: far too large. Near a minimum of"
            r" curvature $J''$, descent can settle only if $\alpha < 2/J''$."
        ),
        "ladder": _(
            r"Try rates about three times apart, such as $0.001, 0.003, 0.01, \dots$,"
            r" and keep the one that gets there first."
        ),
        "rows": _(
            r"A sum over $n$ rows is $n$ times as steep as their mean, so its limit $2/J''$ is $n$ times smaller."
            r" Divide the rate by the number of rows, or use the mean."
        ),
        "schedules": _(
            r"Go fast early and carefully late. Decay lowers the rate in steps, exponentially as $\alpha_0 \gamma^t$,"
            r" or as a fraction $\alpha_0/(1 + kt)$. The bold driver watches the loss: if it fell, the rate grows"
            r" by 5%; if it rose, the step is undone and the rate halved."
        ),
    }
    lab.explain(explanations[e.view])
    lab.settings({"schedule": _("Schedule, such as step:10,0.5")} if e.view == "schedules" else {})
    lab.take_away()
