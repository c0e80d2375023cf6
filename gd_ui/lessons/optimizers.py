"""Better steps: the chosen method runs beside its rivals, and a close-up shows why it steps as it does."""

from dataclasses import replace

import gd_core as gd
from gd_ui.charts.bowl import Tuned, with_live_contours
from gd_ui.charts.convergence import loss_chart
from gd_ui.charts.momentum_map import MomentumMap, with_beta
from gd_ui.charts.panels import DASHES, landscape, step_arrow, vertical
from gd_ui.charts.scene import Runner, Scene, Slider
from gd_ui.charts.why import close_up, why
from gd_ui.compute import limits, survey, tuning
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Box, Button, Control, Example, Lesson, Note, Picks
from gd_ui.settings import bowl, common, race
from gd_ui.settings.landscapes import ROSENBROCK
from gd_ui.settings.methods import WithMethod
from gd_ui.settings.values import Link
from gd_ui.text.i18n import N_, _
from gd_ui.text.methods import ABOUT_SCHEDULES, ADAPTIVE, CURVATURE, MOMENTUM, OPTIMIZERS, SLOPE
from gd_ui.text.numerals import exact, number

VALLEY = "start=-5,-1.5&window=-6,2,-2.5,2.5"
KAPPAS = (1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 200, 500)
COLOURS = ("own1", "own0", "own2", "own3", "own5", "own6", "own4", "own7")
OFFERED = {
    SLOPE: ("plain", "plain/backtracking", "plain/exact"),
    MOMENTUM: ("momentum", "nesterov"),
    ADAPTIVE: tuple(name for name, entry in OPTIMIZERS.items() if entry.idea == ADAPTIVE),
    CURVATURE: ("newton", "newton/backtracking", "bfgs/backtracking", "conjugategradient/exact"),
}


class Optimizers(Lesson):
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
    rivals = race.rivals("plain")
    rival_rates = race.rival_rates()
    why = common.switch()
    challenge = common.switch(in_player=False)

    @property
    def trial(self) -> Trial:
        return self.trial_of(self.chosen)

    def trial_of(self, racer: str, f: gd.Objective | None = None) -> Trial:
        return race.trial_of(self, racer, self.own_rates.get(racer, self.rate), f or self.loss)

    def scene(self) -> Scene:
        runners = [self.runner(racer) for racer in self.racers]
        focus = runners[self.racers.index(self.chosen)]
        ground = landscape(
            self.window, runners, [*why(focus, arrows=False), replace(step_arrow(focus, vertical(self.f)), detail=True)]
        )
        middle, sliders, switches = close_up(focus), [Slider("rate", _("Learning rate"))], {}
        if self.memory and not self.challenge:
            grid = MomentumMap.of(focus, self.window, self.optimizer, self.memory)
            sliders = grid.sliders(sliders[0])
            if grid.rows:
                middle, switches["why"] = middle if self.why else grid.panel(), _("Why this step")
        if self.kappa and not self.challenge:
            ground = with_live_contours(ground, focus, self.window)
            sliders.append(self.kappa_slider())
        curves = loss_chart(self.window, runners, "{name}", log=True, evaluations=self.evaluations)
        switches["evaluations"] = _("Count evaluations")
        panels = [replace(ground, weight=1.6), middle, replace(curves, weight=1.1)]
        layout = "single" if len(runners) <= 2 else "board"
        return Scene(self.window, panels, runners, sliders, switches, layout, runners.index(focus))

    def runner(self, racer: str) -> Runner:
        place, count, own_rate = self.racers.index(racer), len(self.racers), self.own_rates.get(racer)
        rate = f", α = {number(own_rate)}" if own_rate and count == 2 else ""  # a scoreboard has it already
        return Runner(
            racer,
            self.trial_of(racer),
            race.name_of(racer) + rate,
            COLOURS[place % len(COLOURS)] if count > 1 else "own0",
            DASHES[place % len(DASHES)] if count > 2 else "solid",
            setting="" if own_rate else "rate",
            choose=self.choosing(racer),
            columns=Tuned,
        )

    def kappa_slider(self) -> Slider:
        stops = KAPPAS[:: 1 if len(self.racers) <= 3 else 2]
        most = min(limits.most_sweeps(self.loss, 1, self.trial_of(racer).plan) for racer in self.racers)
        affordable = len(stops) * len(self.racers) <= most
        bowls = [self.noisy(survey.parse(bowl.bowl(kappa))) for kappa in stops if affordable]
        runs = {racer: [self.trial_of(racer, f).alone() for f in bowls] for racer in self.racers}
        return Slider("kappa", _("Narrowness κ"), stops=stops, value=self.kappa, sweeps=runs)

    # Who runs, and at what rate

    @property
    def chosen(self) -> str:
        """The racer that the Method control and the sliders set."""
        return race.racer(self.optimizer, self.schedule_text)

    @property
    def racers(self) -> list[str]:
        listed = [] if self.rivals == "none" or self.challenge else self.rivals.split(";")
        return list(dict.fromkeys([*listed, self.chosen]))

    @property
    def own_rates(self) -> dict[str, float]:
        return race.rates_in(self.rival_rates)

    @property
    def memory(self) -> str:
        """The symbol of the chosen optimizer's first number, if a slider can set that and lose no other."""
        if self.optimizer not in self.settings:
            return ""
        tuned, usual = self.tuned(self.optimizer), OPTIMIZERS[self.optimizer].kind()
        return (
            self.settings[self.optimizer].label.partition(",")[0] if with_beta(tuned, 0) == with_beta(usual, 0) else ""
        )

    def choosing(self, racer: str) -> Link:
        """What makes it the chosen one, and leaves every run as it is."""
        listed = [each for each in self.racers if each != racer or len(self.racers) <= race.MOST_RIVALS]
        changes = race.settings_of(racer) | {"rivals": ";".join(listed)}
        if racer not in self.own_rates:
            return changes
        rates = dict.fromkeys(self.racers, self.rate) | self.own_rates
        return changes | {"rate": exact(rates.pop(racer)), "rival_rates": race.spelt(rates)}

    def best_rates(self) -> Link:
        rates = {racer: tuning.best_rate(self.trial_of(racer), self.window) for racer in self.racers}
        return {"rate": exact(rates.pop(self.chosen)), "rival_rates": race.spelt(rates)}

    @property
    def unsurveyed(self) -> list[str]:
        try:
            lacking = race.lacking_rates(self, race.rates_in(self.given.get("rival_rates", "")))
        except gd.InputError:
            return super().unsurveyed  # the link will be told what is wrong with them
        return super().unsurveyed + ["rival_rates"] * bool(lacking)

    @property
    def turns(self) -> int:
        return len(self.racers)

    @property
    def effort(self) -> float:
        return sum(limits.effort(self.loss, race.plan_of(self, racer)) for racer in self.racers) / len(self.racers)

    @classmethod
    def shortened(cls, link: Link) -> Link:
        """The formula says what κ is."""
        return {name: text for name, text in super().shortened(link).items() if name != "kappa"}

    # Words and controls

    def controls(self) -> list[Control]:
        picks: list[Control] = [
            Picks("rivals", _(idea), {racer: race.name_of(racer) for racer in group}, self.racers)
            for idea, group in OFFERED.items()
        ]
        buttons = [Button(_("Give each its best rate"), Optimizers.best_rates)]
        if set(self.own_rates) - set(race.lacking_rates(self, {})):
            buttons.append(Button(_("Share the slider's rate"), {"rival_rates": ""}))
        return [
            Note(_("**Choose who runs.** The methods are grouped by their idea.")),
            *picks,
            *buttons,
            Note("\n".join(f"- {_about(racer)}" for racer in self.racers)),
        ]

    def more_controls(self) -> list[Control]:
        own_rates = [Box("rival_rates", _("Rivals' rates, such as plain@0.01"))] * (len(self.racers) > 1)
        return [*own_rates, *self.tuning_boxes(map(race.optimizer_of, self.racers))]

    def notices(self) -> dict[str, str]:
        return super().notices() | self.tuning_notices(map(race.optimizer_of, self.racers))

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
            "The chart on the right shows how far the loss J is above its lowest value J\\*. Each level"
            " of its axis is a"
            " fixed number of times smaller than the last, so steady progress is a straight line, and"
            " steeper is faster."
            " Some steps take more work than others. To be fair to all, switch on “Count evaluations”: it counts every"
            " loss and gradient, and a measurement of the curvature as one gradient for each variable."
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
            "f=(x1+x2)^2/2+25(x2-x1)^2&start=-2.475,-4.596&window=-7,3,-5.5,1&rate=0.2&optimizer=adam&adam=0.7&rivals=none&wh"
            "y"
            "="
            "1",
            N_(
                "Now both axes feel the steep walls, so a rate for each axis cannot tell the floor from"
                " them. Adam takes longer."
            ),
        ),
        Example(
            N_("A race of six"),
            f"{VALLEY}&rate=0.025&momentum=0.6&nesterov=0.75&rivals=plain;momentum;nesterov;rmsprop;adam;newton&rival_rates=plain@0.019;nesterov@0.013",
            N_(
                "Each has a rate that suits it. Newton needs one step, because this valley is exactly the"
                " bowl that it assumes."
            ),
        ),
        Example(
            N_("Noise makes a cloud"),
            "kappa=2&start=-5,-2&window=-6,2,-2.5,2.5&rate=0.2&steps=200&noise=2&optimizer=plain&schedule=fractional:0.1&rivals=pl"
            "a"
            "i"
            "n",
            N_(
                "With a noisy slope, a constant rate ends in a cloud around the minimum. A decaying rate"
                " shrinks the cloud."
            ),
        ),
        Example(
            N_("Exact line search"),
            "f=(x1^2+10x2^2)/2&start=10,1&window=-2,12,-4.5,4.5&rate=1&steps=40&optimizer=plain&schedule=exact&rivals=conjugategradient/ex"
            "a"
            "c"
            "t",
            N_(
                "Each step is the best along its line, and turns a right angle. Conjugate gradients"
                " chooses better lines, and needs two."
            ),
        ),
        Example(
            N_("Backtracking"),
            "f=e^(x+3y-0.1)+e^(x-3y-0.1)+e^(-x-0.1)&start=-2,0.5&window=-2.5,1,-1.1,1.1&rate=1&steps=40&optimizer=plain&schedule=backtracking&rivals=newton/backtracking&evaluation"
            "s"
            "="
            "1",
            N_(
                "The crosses are the points that it tried. It halves the rate until the loss falls below"
                " the dashed line."
            ),
        ),
        Example(
            N_("Curvature on the banana"),
            f"f={ROSENBROCK}&start=-1.5,-0.5&window=-2,2,-1,2.5&rate=1&steps=60&optimizer=newton&schedule=backtracking&rivals=plain/backtracking;bfgs/backtracking",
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
