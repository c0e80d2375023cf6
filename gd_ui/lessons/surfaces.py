"""The gradient as a direction, and a race of optimizers that improve on following it."""

from dataclasses import replace
from functools import partial

import gd_core as gd
from gd_core.explore.ranking import best_of
from gd_ui.charts.convergence import loss_chart
from gd_ui.charts.dial import dial, dial_marks, gradient_arrow, slopes
from gd_ui.charts.panels import DASHES, landscape, step_arrow, tangent, vertical
from gd_ui.charts.scene import Runner, Scene, Slider
from gd_ui.charts.why import close_up, why
from gd_ui.compute import limits, survey, sweeps, tuning
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Button, Choice, Control, Example, Lesson
from gd_ui.settings import common
from gd_ui.settings.landscapes import BOWL, ROSENBROCK
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import Link, positive
from gd_ui.text.i18n import N_, _
from gd_ui.text.methods import OPTIMIZERS
from gd_ui.text.numerals import exact

RACERS = ("plain", "momentum", "nesterov", "adagrad", "rmsprop", "adam")
OWN_RATES = tuple(f"rate_{racer}" for racer in RACERS)
BOWLS = {BOWL.replace("2x2", f"{stretch}x2"): str(stretch) for stretch in (1, 2, 5, 10, 20, 50, 100, 1000)}


def name_of(racer: str) -> str:
    return _(OPTIMIZERS[racer].name)


def _own_rate() -> Setting[float | None]:
    return Setting(lambda text, _e: positive(text) if text else None, depends_on=common.LOSS)


class Surfaces(Lesson):
    path = "surfaces"
    title = N_("Surfaces")
    question = N_("With two numbers to choose, which way is down?")
    opening = f"f={BOWL}&start=-4.5,-2.5&rate=0.1&steps=60&window=-6,6,-4,4"
    formula_sizes = (2,)

    f = common.formula(BOWL)
    start = common.start()
    rate = common.rate()
    steps = common.steps(60)
    redo = common.redo("rate", "race", *OWN_RATES)
    window = common.window()
    race = common.switch(in_player=False)
    rate_plain = _own_rate()
    rate_momentum = _own_rate()
    rate_nesterov = _own_rate()
    rate_adagrad = _own_rate()
    rate_rmsprop = _own_rate()
    rate_adam = _own_rate()
    field = common.switch()
    solid = common.switch()
    challenge = common.switch(in_player=False)

    @property
    def trial(self) -> Trial:
        return self.trial_of(self.optimizer)

    def trial_of(self, racer: str) -> Trial:
        descend = partial(gd.descend_many, self.loss, steps=self.steps, **self.method)
        return Trial(descend, (self.start,), getattr(self, self.rate_of(racer))).with_plan(optimizer=self.tuned(racer))

    def rate_of(self, racer: str) -> str:
        """The setting that holds its rate."""
        return f"rate_{racer}" if getattr(self, f"rate_{racer}", None) else "rate"

    def scene(self) -> Scene:
        return surface(self)

    @property
    def turns(self) -> int:
        return 2 * len(RACERS) if self.race else 1

    @property
    def racers(self) -> list[str]:
        return list(dict.fromkeys([*RACERS, self.optimizer])) if self.race else [self.optimizer]

    @property
    def rate_range(self) -> tuple[float, float]:
        lows, highs = zip(
            *(tuning.rate_range(self.f, self.window, self.trial_of(racer).plan) for racer in self.racers), strict=True
        )
        return min(lows), max(highs)

    def best_rates(self) -> Link:
        most = max(4, min(100, limits.most_stops(self.f, len(RACERS), self.steps, self.effort)))
        stops = survey.rate_stops(*self.rate_range, most)
        tried = {racer: sweeps.run(self.trial_of(racer).without_redo().vary("rate", stops)) for racer in RACERS}
        return {f"rate_{racer}": exact(best_of(sweep).rate) for racer, sweep in tried.items()}

    def controls(self) -> list[Control]:
        controls: list[Control] = []
        if any(getattr(self, name) for name in OWN_RATES):
            controls.append(Button(_("One rate for all"), dict.fromkeys(OWN_RATES, "")))
        elif self.race:
            controls.append(Button(_("Give each its best rate"), Surfaces.best_rates))
        if self.link["f"] in BOWLS:
            controls.append(
                Choice("f", _("How many times as steep across as along"), BOWLS, ("start", "window", "rate"))
            )
        return controls

    def more_controls(self) -> list[Control]:
        return self.tuning_boxes(self.racers)

    def notices(self) -> dict[str, str]:
        return super().notices() | self.tuning_notices(self.racers)

    def task(self) -> str:
        if self.race:
            return _(
                "Six ways of stepping set out from one start. Drag the learning rate, and see which arrives first."
            )
        return _("This is a bowl seen from above, like a map. Drag the ring, and watch which way the first step goes.")

    def explanation(self) -> str:
        return _(
            "Each contour joins points of equal loss. The ground now has a slope in every direction, and the direction"
            " in which it rises fastest is the gradient. It is made of the two slopes along the axes, and it lies flat"
            " on the map. Descent steps the opposite way, changing both numbers at once.\n\n"
            "That way crosses the contours at a right angle, and seldom points at the minimum. In a narrow valley it"
            " leads mostly from wall to wall. An optimizer is a rule that makes a better step out of the gradient."
        )

    def references(self) -> dict[str, str]:
        rules = "\n".join(f"- **{name_of(racer)}**: ${OPTIMIZERS[racer].kind.rule}$" for racer in RACERS)
        return {_("The update rules, where g is the gradient"): rules}

    examples = (
        Example(
            N_("The exercise"),
            opening,
            N_("Watch the path bend. The bowl is steeper one way than the other, so the ball settles that way first."),
        ),
        Example(
            N_("The gradient misses the minimum"),
            "f=x1^2+10x2^2&start=-4.5,-2&rate=0.08&steps=30&window=-6,6,-4,4&field=1",
            N_("The small arrows show the steepest way down. Most point at the valley's floor, not at the minimum."),
        ),
        Example(
            N_("Stuck on a saddle"),
            "f=x^2-y^2&start=-2.5,0&rate=0.1&steps=60&window=-3,3,-2,2",
            N_(
                "The ball stops on a pass between two hills, where the slope is 0. Move the start up a"
                " little to free it."
            ),
        ),
        Example(
            N_("A race down a narrow bowl"),
            "f=x1^2+50x2^2&start=-5,-2&rate=0.018&steps=150&window=-6,6,-4,4&race=1",
            N_("Plain descent zigzags between the steep walls. One rate is not fair to all, so give each its best."),
        ),
        Example(
            N_("A race along the banana"),
            f"f={ROSENBROCK}&start=-1.2,1&rate=0.0005&steps=1000&window=-2,2,-1,2.5&race=1",
            N_("The floor of this bent valley is almost level. Runners that gather speed get much further along it."),
        ),
    )


def surface(e: Surfaces) -> Scene:
    runners = []
    for i, racer in enumerate(e.racers):
        runner = Runner(racer, e.trial_of(racer), setting=e.rate_of(racer))
        if e.race:
            runners.append(
                replace(
                    runner, name=name_of(racer), colour=f"own{i % 8}", dash=DASHES[i % 6], choose={"optimizer": racer}
                )
            )
        else:
            runners.append(replace(runner, name="" if racer == "plain" else name_of(racer)))
    focus = next(runner for runner in runners if runner.id == e.optimizer)

    extras = why(focus)
    middle = [close_up(focus)] if extras and not e.race else []  # another method has that in place of the dial
    has_dial = e.size == 2 and not e.race and not extras
    if has_dial:
        extras += dial_marks(focus, e.window)
    elif e.size == 1 or not extras:
        extras.append(tangent(focus) if e.size == 1 else gradient_arrow(focus, e.window, downhill=True))
    panels = [
        replace(
            landscape(e.window, runners, [*extras, step_arrow(focus, vertical(e.f))], solid=e.solid, arrows=e.field),
            weight=1.7,
        ),
        *([slopes(focus)] if has_dial else middle),
        loss_chart(e.window, runners, "{name}" * e.race, log=e.log or e.race, evaluations=e.evaluations),
    ]
    label = _("Learning rate") if focus.setting == "rate" else _("Learning rate of {name}", name=name_of(focus.id))
    switches = {"race": _("Race")}
    if e.size == 2:
        switches |= ({} if e.solid else {"field": _("Downhill arrows (−∇J)")}) | {"solid": _("3-D")}
    switches |= {name: text for name, text in e.loss_switches.items() if not (e.race and name == "log")}
    slider = Slider(focus.setting, label, e.rate_range)
    return Scene(
        e.window,
        panels,
        runners,
        [slider],
        switches,
        "board" if e.race else "single",
        runners.index(focus),
        dial() if has_dial else None,
    )
