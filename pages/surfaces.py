"""Lesson 5: the gradient in two dimensions, and optimizers that improve on following it."""

import re

import streamlit as st

from gd_ui.experiment import RACERS, Experiment, tunable
from gd_ui.i18n import N_, _
from gd_ui.lab import Lab, lesson
from gd_ui.landscapes import ROSENBROCK
from gd_ui.lessons import LESSONS
from gd_ui.scenes.race import best_rates, name_of, surface

CONDITION_NUMBERS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)

EXPERIMENTS = [
    (N_("The exercise"), LESSONS["surfaces"].opening),
    (N_("The gradient misses the minimum"), "f=x1^2+10x2^2&start=-4.5,-2&rate=0.08&steps=30&window=-6,6,-4,4&field=1"),
    (N_("Stuck on a saddle"), "f=x^2-y^2&start=-2.5,0&rate=0.1&steps=60&window=-3,3,-2,2"),
    (N_("A race down a narrow bowl"), "f=x1^2+50x2^2&start=-5,-2&rate=0.01&steps=150&window=-6,6,-4,4&race=1"),
    (N_("A race along the banana"), f"f={ROSENBROCK}&start=-1.2,1&rate=0.0005&steps=1000&window=-2,2,-1,2.5&race=1"),
]


@lesson("surfaces")
def page(lab: Lab, e: Experiment) -> None:
    lab.play(surface)
    lab.formula(sizes=(2,))
    lab.redone()
    if e.race and not e.challenge and lab.visit.greeted:
        with lab.toolbar:
            if any(e.own(f"rate_{racer}") for racer in RACERS):
                lab.button(_("One rate for all"), {f"rate_{racer}": "" for racer in RACERS})
            else:
                tune = lab.callback(lambda: lab.visit.change(best_rates(lab.e)))
                st.button(_("Give each its best rate"), on_click=tune)
    if lab.folded_away:
        return

    if (bowl := re.fullmatch(r"x1\^2\+(\d+)x2\^2", e.link["f"])) and int(bowl[1]) in CONDITION_NUMBERS:

        def reshape(condition: int) -> None:
            same = {name: lab.e.link[name] for name in ("start", "window", "rate")}
            lab.visit.change(same | {"f": f"x1^2+{condition}x2^2"})

        lab.control(
            st.select_slider,
            "condition",
            _("Condition number of the bowl"),
            int(bowl[1]),
            reshape,
            options=CONDITION_NUMBERS,
            width=420,
        )
    lab.experiments(EXPERIMENTS)
    lab.explain(
        _(
            r"The gradient $\nabla J$ lists the partial derivatives, and all parameters move at once. It lies flat on"
            r" the map, not along the surface. Each spoke of the dial is the slope in its direction: the longest points"
            r" along $\nabla J$, so $-\nabla J$ leads down fastest. That way crosses the contours at a right angle, and"
            r" seldom points at the minimum. The bold arrow is the step really taken."
        )
    )
    if e.race or e.optimizer != "plain":
        lab.choice("optimizer", _("Optimizer"), {racer: name_of(racer) for racer in RACERS})
        for _open in lab.fold("rules", _(r"The update rules, with $g = \nabla J(\theta)$")):
            st.markdown("\n".join(f"- **{name_of(racer)}** &ensp; ${kind.rule}$" for racer, kind in RACERS.items()))
    greek = str.maketrans("12", "₁₂")
    tuning = {
        racer: ", ".join(tunable(kind)).replace("beta", "β").replace("rho", "ρ").translate(greek)
        for racer, kind in RACERS.items()
    }
    lab.settings({racer: f"{name_of(racer)}: {names}" for racer, names in tuning.items() if names})
    lab.take_away()
