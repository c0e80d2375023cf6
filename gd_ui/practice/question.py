"""What every question is made of. Its text is plain, so that the screen and the worksheet can share it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import gd_core as gd
from gd_core.explore.survey import Window
from gd_ui.charts import figures
from gd_ui.compute import sweeps
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons import LESSONS
from gd_ui.practice.dice import Dice
from gd_ui.settings.values import Link, link_from
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number, point


@dataclass(frozen=True)
class Setup:
    """The experiment behind a question. It is read from a lesson's link, so the lesson shows the very same run."""

    lesson: str
    link: Link
    trial: Trial
    window: Window

    @staticmethod
    def of(lesson: str, query: str) -> "Setup":
        link = link_from(query)
        e: Any = LESSONS[lesson](link)
        return Setup(lesson, link, e.trial, e.window)

    @property
    def run(self) -> gd.Run:
        return sweeps.run(self.trial.alone())[0]

    @property
    def loss_range(self) -> tuple[float, float]:
        """Set by the start alone, so that the axis gives nothing away."""
        return figures.padded(0, 1.5 * self.run.losses[0])

    @property
    def given(self) -> str:
        """The loss, the start and the rate, as a sentence."""
        names = ", ".join(self.trial.f.variables)
        return _(
            "Descent on {loss} starts at {start}, with learning rate {rate}.",
            loss=unbroken(f"J({names}) = {typeset(self.link['f'])}"),
            start=point(self.trial.starts[0]),
            rate=number(self.trial.rate),
        )


@dataclass(frozen=True)
class Blank:
    """A place for an answer: a box for a number, or a choice among options."""

    label: str
    answer: float  # of a choice, the right option's index
    options: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return self.options[int(self.answer)] if self.options else number(self.answer, 8)


@dataclass(frozen=True)
class Marking:
    right: bool
    text: str


@dataclass(frozen=True)
class Question:
    title: str
    prompt: str
    setup: Setup
    blanks: tuple[Blank, ...]
    working: tuple[str, ...]
    picture: Literal["start", "path", "losses", "line", "model"] = "start"  # what may be seen before answering

    @property
    def solved(self) -> Setup:
        """The run that goes with the right answer."""
        return self.setup

    def mark(self, answers: Sequence[float]) -> Marking:
        missed = [
            f"{blank.label} {blank.key}" if len(self.blanks) > 1 else blank.key
            for blank, answer in zip(self.blanks, answers, strict=True)
            if answer != blank.answer
        ]
        if missed:
            return Marking(False, _("Not quite. {answer}", answer=" ".join(missed)))
        return Marking(True, _("Right."))


def choice[T](label: str, options: Mapping[T, str], truth: T, dice: Dice | None = None) -> Blank:
    """A choice whose right option is the one for what the engine found. Dice shuffle the options."""
    order = dice.shuffled(options) if dice else tuple(options)
    return Blank(label, order.index(truth), tuple(options[each] for each in order))


def polynomial(terms: Mapping[str, float]) -> str:
    """{"x^2": 1, "x": -3} is x^2-3x."""
    text = "".join(f"{factor:+g}{term}" for term, factor in terms.items() if factor)
    return re.sub(r"([+-])1(?=[a-z(])", r"\1", text).removeprefix("+")


def typeset(formula: str) -> str:
    """x^2-3x is x² − 3x."""
    raised = re.sub(r"\^(\d)", lambda power: "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(power[1])], formula)
    return raised.replace("*", "").replace("+", " + ").replace("-", " − ").strip()


def unbroken(text: str) -> str:
    return text.replace(" ", "\u00a0")


def worked_step(run: gd.Run, step: int) -> str:
    before, after = run.points[step - 1], run.points[step]
    slope = point(run.f.gradient(before).round(10), 8)
    factor = f"({slope})" if slope.startswith("−") else slope
    move = f"{point(before, 8)} − {number(run.rate)} × {factor}"
    return _(
        "Step {step}: the gradient at {before} is {slope}, so the next point is {sum}.",
        step=step,
        before=unbroken(point(before, 8)),
        slope=unbroken(slope),
        sum=f"{unbroken(move)} = {unbroken(point(after.round(10), 8))}",
    )
