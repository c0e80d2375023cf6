"""One ball, with the slope beneath it and the step that it is about to take."""

from functools import partial

import gd_core as gd
from gd_ui.charts.panels import landscape, step_arrow, tangent, vertical
from gd_ui.charts.scene import Runner, Scene, Slider
from gd_ui.charts.why import why
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Box, Control, Example, Lesson
from gd_ui.settings import common
from gd_ui.settings.landscapes import QUARTIC
from gd_ui.text.i18n import N_, _

ON_QUARTIC = f"f={QUARTIC}&rate=0.01&steps=5000&tolerance=1e-5"


class Descent(Lesson):
    path = "descent"
    title = N_("1-D descent")
    question = N_("How does a ball find the bottom, one step at a time?")
    opening = "f=x^2&start=10&rate=0.2&steps=10&window=-12,12"
    formula_sizes = (1,)

    f = common.formula("x^2")
    start = common.start()
    rate = common.rate()
    steps = common.steps(30)
    tolerance = common.tolerance()
    redo = common.redo("rate")
    window = common.window()
    challenge = common.switch(in_player=False)

    @property
    def trial(self) -> Trial:
        descend = partial(gd.descend_many, self.loss, steps=self.steps, tolerance=self.tolerance or None, **self.method)
        return Trial(descend, (self.start,), self.rate)

    def scene(self) -> Scene:
        ball = Runner("ball", self.trial)
        slope = [tangent(ball)] if self.size == 1 else []
        panels = [
            landscape(self.window, [ball], [*slope, *why(ball), step_arrow(ball, vertical(self.f))]),
            self.loss_panel(self.window, [ball]),
        ]
        sliders = [Slider("rate", _("Learning rate"))]
        if self.size == 1 and not self.challenge:
            sliders.append(Slider("start", _("Start")))
        return Scene(self.window, panels, [ball], sliders, self.loss_switches)

    def more_controls(self) -> list[Control]:
        return [Box("tolerance")]

    def task(self) -> str:
        return _("The curve's height is the loss. Drag the learning rate to make each step longer or shorter.")

    def explanation(self) -> str:
        return _(
            "A loss is a number that says how wrong a guess is, so we look for the position where it is lowest."
            " The ball cannot see the bottom. It only feels the slope beneath it, which the straight line shows."
            " So it moves against the slope, by the slope's size times a number that you choose, the learning rate:"
            " new position = position − learning rate × slope. Doing that again and again is gradient descent.\n\n"
            "As the ground levels out the steps shrink, so the ball ends near the minimum and not on it."
            " It stops after a set number of steps, or when a step is shorter than a length that you set."
            r" Books write the rule as $\theta \leftarrow \theta - \alpha\,J'(\theta)$, where $\theta$ is the position,"
            r" $\alpha$ the learning rate and $J'$ the slope of the loss $J$."
        )

    examples = (
        Example(
            N_("Four steps by hand"),
            "f=θ^2&start=1&rate=0.4&steps=4&window=-1.2,1.2",
            N_("Step through the run and check each line on paper. Every step covers the same share of what is left."),
        ),
        Example(
            N_("Near 0, never on it"),
            "f=x^2&start=10&rate=0.2&steps=10&window=-12,12",
            N_("Watch the steps get shorter. The slope fades near the bottom, so the ball never quite reaches it."),
        ),
        Example(
            N_("A large rate blows up"),
            "f=x^2&start=10&rate=1.1&steps=10&window=-40,40",
            N_("Each step lands higher on the other side. The slope is steeper there, so the next step is longer."),
        ),
        Example(
            N_("A lucky start"),
            f"{ON_QUARTIC}&start=5&window=-5,5",
            N_("The first step happens to land exactly on the minimum. Move the start a little, and the luck is gone."),
        ),
        Example(
            N_("The usual start"),
            f"{ON_QUARTIC}&start=6&window=-2,6.5",
            N_("This is the same curve without the luck: one long step down the steep wall, then many short ones."),
        ),
        Example(
            N_("Stopped, but no minimum"),
            f"{ON_QUARTIC}&start=7&window=-2.5,4",
            N_("The ball jumps over the minimum and stops on a ledge. Short steps only show that the ground is flat."),
        ),
        Example(
            N_("Where NaN comes from"),
            f"{ON_QUARTIC}&start=8&window=-9,9",
            N_("The numbers soon grow too large to store, and a program prints NaN. The rate is to blame, not a bug."),
        ),
        Example(
            N_("A good rate of 20"),
            "f=x^2/100&start=10&rate=20&steps=10&window=-12,12",
            N_("This valley is so gentle that it needs a large rate. A rate does not have to lie between 0 and 1."),
        ),
        Example(
            N_("Only the slope's sign"),
            "f=|x|&start=1.05&rate=0.3&steps=12&window=-1.5,1.5",
            N_("Here the slope does not fade near the bottom. So the steps never shrink, and the ball hops for ever."),
        ),
    )
