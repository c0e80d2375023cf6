"""The pages: their names, the settings that their links hold, and what they open on."""

from dataclasses import dataclass
from functools import cached_property

from gd_core import Dataset
from gd_ui.backstage import run_there
from gd_ui.experiment import CURVES, RACERS, Experiment
from gd_ui.i18n import N_
from gd_ui.landscapes import BOWL, SHARP, TWO_VALLEYS
from gd_ui.readers import Link, link_from

SOUGHT = {"window", "start", "rate", *CURVES}  # where a link has none, it takes a survey of the loss
WEIGHTY = {"f", "data", "model", "standardise", "batch", "steps", "view", "race"}  # these decide the amount of work
OF_CURVES = " ".join(f"{name} {name.replace('rate', 'redo')}" for name in CURVES)
OF_RACERS = " ".join(f"{name} rate_{name}" for name in RACERS)


@dataclass(frozen=True)
class Lesson:
    path: str
    title: str
    point: str
    names: str  # of its settings, in the order of the link
    opening: str
    usual: Link  # the formula and steps of a link that names none. Old links rely on these.

    @property
    def settings(self) -> list[str]:
        return [*self.names.split(), "hide"]

    @cached_property
    def first_link(self) -> Link:
        """The opening, with every setting spelt out."""
        return self.read(link_from(self.opening)).link

    def read(self, link: Link, before: Link | None = None, upload: Dataset | None = None) -> Experiment:
        before = before or {}
        if lacking := [name for name in self.settings if name in SOUGHT and not link.get(name)]:
            outline = Experiment(WEIGHTY.intersection(self.settings), link, before, self.usual, upload)
            link = link | _seek(outline, lacking, self.settings, link, before)
        return Experiment(self.settings, link, before, self.usual, upload)


@run_there
def _seek(outline: Experiment, lacking: list[str], settings: list[str], link: Link, before: Link) -> Link:
    """An outline takes no survey to read. It brings the loss along, and tells how heavy the experiment is."""
    found = Experiment(settings, link, before, outline.usual, outline.upload, outline.parsed).link
    return {name: found[name] for name in lacking}


LESSONS = {
    lesson.path: lesson
    for lesson in (
        Lesson(
            "descent",
            N_("1-D descent"),
            N_("Step against the slope, again and again."),
            "f start rate steps tolerance redo window challenge",
            "f=x^2&start=10&rate=0.2&steps=10&window=-12,12",
            {"f": "x^2", "steps": "30"},
        ),
        Lesson(
            "learning_rate",
            N_("Learning rates"),
            N_("Read the loss curve to see what is wrong with the rate."),
            f"view f start {OF_CURVES} rate schedule steps window log",
            f"f={SHARP}&start=10&rate_a=0.003&rate_b=0.05&rate_c=0.4&rate_d=1.01&rate=0.4&steps=50&window=-14,14",
            {"f": SHARP, "steps": "50"},
        ),
        Lesson(
            "local_minima",
            N_("Local minima"),
            N_("Where you start decides where you end."),
            "f starts count spread seed rate steps window",
            f"f={TWO_VALLEYS}&starts=-0.2;2.2&rate=0.02&steps=60&window=-2.4,2.4",
            {"f": TWO_VALLEYS, "steps": "60"},
        ),
        Lesson(
            "logistic_valley",
            N_("Logistic valley"),
            N_("A real model, and why scaling its input matters."),
            "model data standardise start rate steps redo batch seed solid challenge",
            "start=0,0&rate=0.8&steps=3000",
            {"steps": "3000"},
        ),
        Lesson(
            "surfaces",
            N_("Surfaces"),
            N_("The gradient in two dimensions, and a race of optimizers."),
            f"f start rate steps redo window race optimizer {OF_RACERS} field solid challenge",
            f"f={BOWL}&start=-4.5,-2.5&rate=0.1&steps=60&window=-6,6,-4,4",
            {"f": BOWL, "steps": "60"},
        ),
    )
}
