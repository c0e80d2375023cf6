"""Lesson 4: the loss of a real model, on the syllabus's six rows or on a student's own."""

import streamlit as st

from gd_ui.experiment import Experiment
from gd_ui.i18n import N_, _
from gd_ui.lab import Lab, lesson
from gd_ui.own_data import own_data
from gd_ui.scenes.valley import comparison, valley

EXPERIMENTS = [
    (N_("The long valley"), "start=0,0&rate=0.8&steps=3000"),
    (N_("A timid rate: 21,714 steps"), "start=0,0&rate=0.1&steps=22000"),
    (N_("Just past the limit"), "start=0,0&rate=1&steps=3000"),
    (N_("Standardised: a bowl"), "standardise=1&start=0,0&rate=10&steps=100"),
    (N_("Separable data never settles"), "data=1,0;2,0;3,0;4,1;5,1;7,1&start=0,0&rate=0.5&steps=3000"),
    (N_("Mini-batch noise"), "standardise=1&start=0,0&rate=2&steps=300&batch=2"),
]


@lesson("logistic_valley")
def page(lab: Lab, e: Experiment) -> None:
    lab.play(valley, None if e.challenge else comparison)
    lab.redone()
    if e.link["data"] == "file" and not lab.folded_away:
        st.markdown(_("This table is too large for a link. Send its file along with the link."))

    lab.experiments(EXPERIMENTS)
    linear = _(
        r"Linear regression predicts $y = w_0 + w_1 x$. Every point of the landscape is one such line, and its height"
        r" is half the mean squared error. Standardising, $x \leftarrow (x - \bar x)/s$, makes the valley a round bowl."
    )
    lab.explain(
        linear
        if e.model == "linear"
        else _(
            r"Logistic regression gives the chance $p = 1/(1 + e^{-(w_0 + w_1 x)})$ that $y = 1$. Every point of the"
            r" landscape is one such curve, and its height is the mean log-loss. No formula solves $\nabla J = 0$ here,"
            r" so we descend. The valley's steep walls cap the rate, and its gentle floor then takes thousands of"
            r" steps. Standardising, $x \leftarrow (x - \bar x)/s$, makes it a bowl. The cross marks the true minimum."
        )
    )
    for _open in lab.fold("data", _("Your own data")):
        own_data(lab)
    lab.settings({"batch": _("Batch size (0: all rows)"), "seed": _("Seed")})
    lab.take_away()
