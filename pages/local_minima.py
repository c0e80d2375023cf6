"""Lesson 3: on a landscape with several valleys, the start decides the end."""

import streamlit as st

from gd_ui.experiment import Experiment
from gd_ui.i18n import N_, _
from gd_ui.lab import Lab, lesson
from gd_ui.landscapes import MANY_VALLEYS, TWO_VALLEYS
from gd_ui.lessons import LESSONS
from gd_ui.scenes.crowd import many_starts

EXPERIMENTS = [
    (N_("Two balls, two valleys"), LESSONS["local_minima"].opening),
    (N_("Either side of the ridge"), f"f={TWO_VALLEYS}&starts=0.12;0.13&rate=0.02&steps=100&window=-2.4,2.4"),
    (N_("A large rate scrambles the basins"), f"f={TWO_VALLEYS}&count=20&rate=0.11&steps=100&window=-2.4,2.4"),
    (N_("Ten random starts"), "f=x^2/10+sin(2x)&count=10&spread=random&rate=0.1&steps=60&window=-8,8"),
    (N_("A basin map in 2-D"), f"f={MANY_VALLEYS}&count=30&rate=0.1&steps=60&window=-5,5,-5,5"),
]


@lesson("local_minima")
def page(lab: Lab, e: Experiment) -> None:
    lab.play(many_starts)
    lab.formula()
    if lab.folded_away:
        return

    with st.container(horizontal=True, vertical_alignment="bottom"):
        lab.text("count", _("More starts (up to 200)"), width=170)
        lab.choice("spread", _("Placed"), {"even": _("Evenly"), "random": _("At random")})
        if e.spread == "random":
            lab.text("seed", _("Seed"), width=110)
        lab.button(_("Back to two starts"), {"starts": "", "count": "0"})
    lab.experiments(EXPERIMENTS)
    lab.explain(
        _(
            r"Descent feels only the ground beneath it, so it ends in whichever valley it happens to be in: a local"
            r" minimum. The cure is to start many times and keep the lowest end. If a share $p$ of all starts leads to"
            r" the best minimum, $n$ random starts find it with chance $1 - (1 - p)^n$. Even then you have the best"
            r" one found, and no proof that there is none lower."
        )
    )
    lab.settings({"starts": _("Starts, with ; between them")})
    lab.take_away()
