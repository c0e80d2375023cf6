"""A lesson in which rivals run beside the chosen method: who runs, and at what rate."""

from functools import partial
from typing import TYPE_CHECKING

import gd_core as gd
from gd_core.explore.survey import Point, Window
from gd_core.plan import Plan
from gd_ui.charts.panels import DASHES
from gd_ui.charts.scene import Runner
from gd_ui.compute import limits, tuning
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Box, Button, Control, Lesson
from gd_ui.settings import common, race
from gd_ui.settings.methods import lasting, read_schedule
from gd_ui.settings.setting import Setting
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _
from gd_ui.text.numerals import exact, number

COLOURS = ("own1", "own0", "own2", "own3", "own5", "own6", "own4", "own7")


class RaceLesson(Lesson):
    """A rival shares the chosen method's rate, unless it has one of its own."""

    if TYPE_CHECKING:  # the lesson declares these
        start: Setting[Point]
        rate: Setting[float]
        steps: Setting[int]
        window: Setting[Window]

    rivals = race.rivals("plain")
    rival_rates = Setting[str](lambda text, e: e.with_missing_rates(text), depends_on=common.LOSS, temporary=True)

    @property
    def chosen(self) -> str:
        """The racer that the Method control and the sliders set."""
        return race.racer(self.optimizer, self.schedule_text)

    @property
    def racers(self) -> list[str]:
        listed = [] if self.rivals == "none" or self.is_challenge else self.rivals.split(";")
        return list(dict.fromkeys([*listed, self.chosen]))

    def plan_of(self, racer: str, steps: int = 1) -> Plan:
        optimizer, schedule = race.settings_of(racer).values()
        return Plan(steps, None, self.tuned(optimizer), lasting(read_schedule(schedule), steps))

    def trial_of(self, racer: str, f: gd.Objective, rate: float | None = None) -> Trial:
        plan = self.plan_of(racer, self.steps)
        descend = partial(gd.descend_many, f, steps=plan.steps, optimizer=plan.optimizer, schedule=plan.schedule)
        return Trial(descend, (self.start,), rate or self.own_rates.get(racer, self.rate))

    def runner(self, racer: str) -> Runner:
        place, count, own_rate = self.racers.index(racer), len(self.racers), self.own_rates.get(racer)
        rate = f", α = {number(own_rate)}" if own_rate and count == 2 else ""  # a scoreboard has it already
        return Runner(
            racer,
            self.trial_of(racer, self.loss),
            race.name_of(racer) + rate,
            COLOURS[place % len(COLOURS)] if count > 1 else "own0",
            DASHES[place % len(DASHES)] if count > 2 else "solid",
            setting="" if own_rate else "rate",
            choose=self.choosing(racer),
        )

    def choosing(self, racer: str) -> Link:
        """What makes it the chosen one, and leaves every run as it is."""
        listed = [each for each in self.racers if each != racer or len(self.racers) <= race.MOST_RIVALS]
        changes = race.settings_of(racer) | {"rivals": ";".join(listed)}
        if racer not in self.own_rates:
            return changes
        rates = dict.fromkeys(self.racers, self.rate) | self.own_rates
        return changes | {"rate": exact(rates.pop(racer)), "rival_rates": race.spelt(rates)}

    # Rates

    @property
    def own_rates(self) -> dict[str, float]:
        return race.rates_in(self.rival_rates)

    @property
    def unable_to_share(self) -> list[str]:
        """The rivals to which a rate means something else."""
        meanings = {racer: tuning.meaning(self.plan_of(racer)) for racer in self.racers}
        return [racer for racer, meaning in meanings.items() if meaning != meanings[self.chosen]]

    def with_missing_rates(self, text: str) -> str:
        given = race.rates_in(text)
        rates = {racer: given[racer] for racer in self.racers if racer in given and racer != self.chosen}
        for racer in self.unable_to_share:
            rates[racer] = rates.get(racer) or tuning.racing_rate(self.trial_of(racer, self.loss, 1), self.window)
        return race.spelt(rates)

    @property
    def unsurveyed(self) -> list[str]:
        try:
            missing = set(self.unable_to_share) - race.rates_in(self.given.get("rival_rates", "")).keys()
        except gd.InputError:  # reading the setting will report it
            missing = set()
        return super().unsurveyed + ["rival_rates"] * bool(missing)

    def best_rates(self) -> Link:
        rates = {racer: tuning.best_rate(self.trial_of(racer, self.loss, 1), self.window) for racer in self.racers}
        return {"rate": exact(rates.pop(self.chosen)), "rival_rates": race.spelt(rates)}

    def rate_buttons(self) -> list[Control]:
        sharing = [Button(_("Share the slider's rate"), {"rival_rates": ""})]
        could_share = self.own_rates.keys() - self.unable_to_share
        return [Button(_("Give each its best rate"), RaceLesson.best_rates), *(sharing if could_share else [])]

    def more_controls(self) -> list[Control]:
        own_rates = [Box("rival_rates", _("Rivals' rates, such as plain@0.01"))] * (len(self.racers) > 1)
        return [*own_rates, *self.tuning_boxes(map(race.optimizer_of, self.racers))]

    def notices(self) -> dict[str, str]:
        return super().notices() | self.tuning_notices(map(race.optimizer_of, self.racers))

    # Work

    @property
    def turns(self) -> int:
        return len(self.racers)

    @property
    def effort(self) -> float:
        return sum(limits.effort(self.loss, self.plan_of(racer)) for racer in self.racers) / len(self.racers)
