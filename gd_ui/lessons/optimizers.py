"""Better steps: the chosen method runs beside its rivals, and a close-up shows why it steps as it does."""

from dataclasses import replace
from functools import partial

import gd_core as gd
from gd_ui.charts.bowl import Tuned, with_live_contours
from gd_ui.charts.convergence import loss_chart
from gd_ui.charts.momentum_map import MomentumMap, with_beta
from gd_ui.charts.panels import landscape, step_arrow, vertical
from gd_ui.charts.scene import Scene, Slider
from gd_ui.charts.why import close_up, why
from gd_ui.compute import limits, survey
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Control, Example, Note, Picks
from gd_ui.lessons.race_lesson import RaceLesson
from gd_ui.settings import bowl, common, race
from gd_ui.settings.landscapes import ROSENBROCK
from gd_ui.settings.methods import WithMethod
from gd_ui.settings.values import Link
from gd_ui.text.i18n import N_, _
from gd_ui.text.methods import ABOUT_SCHEDULES, ADAPTIVE, CURVATURE, MOMENTUM, OPTIMIZERS, SLOPE

VALLEY = "start=-5,-1.5&window=-6,2,-2.5,2.5"
KAPPAS = (1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 200, 500)
OFFERED = {
    SLOPE: ("plain", "plain/backtracking", "plain/exact"),
    MOMENTUM: ("momentum", "nesterov"),
    ADAPTIVE: tuple(name for name, entry in OPTIMIZERS.items() if entry.idea == ADAPTIVE),
    CURVATURE: ("newton", "newton/backtracking", "bfgs/backtracking", "conjugategradient/exact"),
}


class Optimizers(RaceLesson):
    path = "optimizers"
    title = N_("Optimizers")
    question = N_("Can a step be smarter than straight downhill?")
    opening = f"kappa=50&{VALLEY}&rate=0.0195&steps=60&optimizer=momentum&momentum=0.65"

    f = bowl.formula()
    kappa = bowl.kappa()
    start = common.start()
    rate = common.rate()
    steps = common.steps(100)
    window = common.window()
    optimizer = replace(WithMethod.settings["optimizer"], default="momentum", optional=False)
    why = common.switch()
    challenge = common.switch(in_player=False)

    @property
    def trial(self) -> Trial:
        descend = partial(gd.descend_many, self.loss, steps=self.steps, **self.method)
        return Trial(descend, (self.start,), self.rate)

    def scene(self) -> Scene:
        runners = [replace(self.runner(racer), columns=Tuned) for racer in self.racers]
        focus = runners[self.racers.index(self.chosen)]
        step = replace(step_arrow(focus, vertical(self.f)), detail=True)
        ground = replace(landscape(self.window, runners, [*why(focus, arrows=False), step]), weight=1.6)
        middle = close_up(focus)
        curves = replace(loss_chart(self.window, runners, "{name}", log=True, evaluations=self.evaluations), weight=1.1)
        sliders, switches = [Slider("rate", _("Learning rate"))], {"evaluations": _("Count evaluations")}

        if self.memory and not self.challenge:
            grid = MomentumMap(focus, self.window, self.optimizer, self.memory)
            sliders = grid.sliders(*sliders)
            if grid.rows:
                middle = middle if self.why else grid.panel()
                switches = {"why": _("Why this step")} | switches
        if self.kappa and not self.challenge:
            ground = with_live_contours(ground, focus, self.window)
            sliders.append(self.kappa_slider())

        scene = Scene(self.window, [ground, middle, curves], runners, sliders, switches, focus=runners.index(focus))
        return replace(scene, layout="board", without=["arithmetic"]) if len(runners) > 2 else scene

    def kappa_slider(self) -> Slider:
        stops = KAPPAS[:: 1 if len(self.racers) <= 3 else 2]
        most = min(limits.most_sweeps(self.loss, 1, self.plan_of(racer, self.steps)) for racer in self.racers)
        affordable = len(stops) * len(self.racers) <= most
        bowls = [self.noisy(survey.parse(bowl.bowl(kappa))) for kappa in stops if affordable]
        runs = {racer: [self.trial_of(racer, f).alone() for f in bowls] for racer in self.racers}
        return Slider("kappa", _("Condition number κ"), stops=stops, value=self.kappa, sweeps=runs)

    @property
    def heavy(self) -> bool:
        """Its map is a sweep for each β."""
        return True

    @property
    def memory(self) -> str:
        """The symbol of the chosen optimizer's first number, if a slider can set that and lose no other."""
        if self.optimizer not in self.settings:
            return ""
        tuned, usual = self.tuned(self.optimizer), OPTIMIZERS[self.optimizer].kind()
        symbol = self.settings[self.optimizer].label.partition(",")[0]
        return symbol if with_beta(tuned, 0) == with_beta(usual, 0) else ""

    @classmethod
    def shortened(cls, link: Link) -> Link:
        """The formula says what κ is."""
        return {name: text for name, text in super().shortened(link).items() if name != "kappa"}

    def controls(self) -> list[Control]:
        picks: list[Control] = [
            Picks("rivals", _(idea), {racer: race.name_of(racer) for racer in group}, self.racers)
            for idea, group in OFFERED.items()
        ]
        return [
            Note(_("**Choose who runs.** The methods are grouped by their idea.")),
            *picks,
            *self.rate_buttons(),
            Note("\n".join(f"- {_about(racer)}" for racer in self.racers)),
        ]

    def task(self) -> str:
        if len(self.racers) > 2:
            return _(
                "Point at a name to bring its path forward. Click it to steer that runner and see why it"
                " steps as it does."
            )
        if self.racers == ["plain", self.chosen] == ["plain", "momentum"]:
            return _("Momentum keeps a share β of its last step. Drag β down to 0, and it becomes plain descent.")
        return _("Play the run step by step, and see why each step goes where it does. Add more runners below.")

    def explanation(self) -> str:
        return _(
            "In a narrow valley the walls are steep and the floor is gentle. The walls force a small learning rate, and"
            " at that rate plain descent creeps along the floor. How many times more the walls bend than the floor is"
            " the condition number, κ. An optimizer is a rule that makes a better step out of the same gradient.\n\n"
            "**Momentum** adds a share β of the last step to the new one. Pushes from the two walls then cancel, and"
            " pushes along the floor add up. **Adam** and its relatives also give each axis a rate of its own."
            " A **line search** tries several rates at each step. **Newton's method** measures the curvature, and aims"
            " straight at the bottom of the bowl that fits the ground.\n\n"
            "The chart on the right shows how far the loss J is above its lowest value J\\*. Each level of its axis"
            " is a fixed number of times smaller than the last, so steady progress is a straight line, and steeper is"
            " faster. Some steps take more work than others. To be fair to all, switch on “Count evaluations”: it"
            " counts every loss and gradient, and a measurement of the curvature as one gradient for each variable."
        )

    def references(self) -> dict[str, str]:
        groups = (
            f"**{_(idea)}**\n\n" + "\n".join(f"- {_about(racer)}{_rule(racer)}" for racer in group)
            for idea, group in OFFERED.items()
        )
        return {_("All the methods, and their rules (g is the gradient)"): "\n\n".join(groups)}

    examples = (
        Example(
            N_("Momentum cuts through"),
            opening,
            N_(
                "Both use the same rate. Plain descent bounces from wall to wall, while momentum's"
                " bounces cancel and it gathers speed."
            ),
        ),
        Example(
            N_("Too much momentum"),
            f"{VALLEY}&rate=0.005&momentum=0.97",
            N_(
                "The ball shoots past the minimum and swings back, like a marble in a bowl. Drag the ring"
                " on the map into the deep green."
            ),
        ),
        Example(
            N_("Adam, along an axis"),
            f"{VALLEY}&rate=0.2&optimizer=adam&adam=0.7&rivals=none&why=1",
            N_(
                "Adam's first step moves each axis by the rate, however steep it is. So it sets off at"
                " 45°, and soon finds the floor."
            ),
        ),
        Example(
            N_("The same valley, aslant"),
            "f=(x1+x2)^2/2+25(x2-x1)^2&start=-2.475,-4.596&window=-7,3,-5.5,1&rate=0.2"
            "&optimizer=adam&adam=0.7&rivals=none&why=1",
            N_(
                "Now both axes feel the steep walls, so a rate for each axis cannot tell the floor from"
                " them. Adam takes longer."
            ),
        ),
        Example(
            N_("A race of six"),
            f"{VALLEY}&rate=0.025&momentum=0.6"
            "&rivals=plain;momentum;nesterov;rmsprop;adam;newton&rival_rates=plain@0.019;nesterov@0.012",
            N_(
                "Each has a rate that suits it. Newton needs one step, because this valley is exactly the"
                " bowl that it assumes."
            ),
        ),
        Example(
            N_("Noise makes a cloud"),
            "kappa=2&start=-5,-2&window=-6,2,-2.5,2.5&rate=0.2&steps=200&noise=2"
            "&optimizer=plain&schedule=fractional:0.1&rivals=plain",
            N_(
                "With a noisy slope, a constant rate ends in a cloud around the minimum. A decaying rate"
                " shrinks the cloud."
            ),
        ),
        Example(
            N_("Exact line search"),
            "f=(x1^2+10x2^2)/2&start=10,1&window=-2,12,-4.5,4.5&rate=1&steps=40"
            "&optimizer=plain&schedule=exact&rivals=conjugategradient/exact",
            N_(
                "Each step is the best along its line, and turns a right angle. Conjugate gradients"
                " chooses better lines, and needs two."
            ),
        ),
        Example(
            N_("Backtracking"),
            "f=e^(x+3y-0.1)+e^(x-3y-0.1)+e^(-x-0.1)&start=-2,0.5&window=-2.5,1,-1.1,1.1&rate=1&steps=40"
            "&optimizer=plain&schedule=backtracking&rivals=newton/backtracking&evaluations=1",
            N_(
                "The crosses are the points that it tried. It halves the rate until the loss falls below"
                " the dashed line."
            ),
        ),
        Example(
            N_("Curvature on the banana"),
            f"f={ROSENBROCK}&start=-1.5,-0.5&window=-2,2,-1,2.5&rate=1&steps=60"
            "&optimizer=newton&schedule=backtracking&rivals=plain/backtracking;bfgs/backtracking",
            N_(
                "Newton fits a bowl at every step, and follows the bend. Near the end its curve plunges:"
                " the correct digits double each time."
            ),
        ),
        Example(
            N_("Newton climbs a hill"),
            "f=x^4-4x^2+x&start=0.5&window=-2.4,2.4&rate=1&steps=20&optimizer=newton&rival_rates=plain@0.05",
            N_(
                "Here the ground bends downward, so the parabola is upside down. Newton goes to its top,"
                " and plain descent to a valley."
            ),
        ),
        Example(
            N_("Newton flies off"),
            "f=sqrt(1+x^2)&start=1.1&window=-4,4&rate=1&steps=10&optimizer=newton&rivals=newton/backtracking",
            N_(
                "The walls are nearly straight, so the parabola is too wide and each step overshoots by"
                " more. Backtracking tames it."
            ),
        ),
    )


def _about(racer: str) -> str:
    optimizer, schedule = race.settings_of(racer).values()
    searched = optimizer == "plain" and schedule != "constant"
    about = ABOUT_SCHEDULES[schedule.partition(":")[0]] if searched else OPTIMIZERS[optimizer].about
    return _("**{name}.** {about}", name=race.name_of(racer), about=_(about))


def _rule(racer: str) -> str:
    optimizer = race.optimizer_of(racer)
    return "" if racer.startswith(("plain/", "newton/")) else f"\n\n  ${OPTIMIZERS[optimizer].kind.rule}$"
