"""Lesson 1: one ball, one slope, one step at a time."""

from gd_ui.experiment import Experiment
from gd_ui.i18n import N_, _
from gd_ui.lab import Lab, lesson
from gd_ui.landscapes import QUARTIC
from gd_ui.scenes.ball import one_ball

ON_QUARTIC = f"f={QUARTIC}&rate=0.01&steps=5000&tolerance=1e-5"
EXPERIMENTS = [
    (N_("Four steps by hand"), "f=θ^2&start=1&rate=0.4&steps=4&window=-1.2,1.2"),
    (N_("Near 0, never on it"), "f=x^2&start=10&rate=0.2&steps=10&window=-12,12"),
    (N_("A large rate blows up"), "f=x^2&start=10&rate=1.1&steps=10&window=-40,40"),
    (N_("A lucky start"), f"{ON_QUARTIC}&start=5&window=-5,5"),
    (N_("The usual start"), f"{ON_QUARTIC}&start=6&window=-2,6.5"),
    (N_("Stopped, but no minimum"), f"{ON_QUARTIC}&start=7&window=-2.5,4"),
    (N_("Where NaN comes from"), f"{ON_QUARTIC}&start=8&window=-9,9"),
    (N_("A good rate of 20"), "f=x^2/100&start=10&rate=20&steps=10&window=-12,12"),
    (N_("Only the slope's sign"), "f=|x|&start=1.05&rate=0.3&steps=12&window=-1.5,1.5"),
]


@lesson("descent")
def page(lab: Lab, e: Experiment) -> None:
    lab.play(one_ball)
    lab.formula(sizes=(1,))
    lab.redone()
    lab.experiments(EXPERIMENTS)
    lab.explain(
        _(
            r"Gradient descent repeats one move: $\theta \leftarrow \theta - \alpha\,J'(\theta)$. The tangent shows"
            r" the slope $J'$, and the arrow is the step: against the slope, and $\alpha$ times its size. We call"
            r" $\alpha$ the learning rate. As the ground levels out the steps shrink, so the ball ends near the"
            r" minimum, not on it. Unlike a real ball, it has no momentum. It stops after a set number of steps, or"
            r" when a step is no longer than a tolerance."
        )
    )
    lab.settings({"tolerance": _("Stop at a step this short (0: never)")})
    lab.take_away()
