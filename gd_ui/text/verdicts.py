"""A verdict in words: what happened, the evidence, and what to try."""

from dataclasses import dataclass
from math import asinh, dist

import gd_core as gd
from gd_core import Outcome, Reason
from gd_core.explore.advice import Adviser, Change, Hint
from gd_core.explore.ranking import dropped_first, level, standing
from gd_core.explore.remedy import Remedy
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import digits_to_tell, exact, exact_list, number, point

TINY = 1e-8  # a number that is this share of its first size is shown as 0
MOST_SHOWN = 3  # parts of a point

TITLES = {
    Outcome.CONVERGED: N_("Converged"),
    Outcome.SLOW: N_("Slow"),
    Outcome.OSCILLATING: N_("Oscillating"),
    Outcome.DIVERGED: N_("Diverged"),
    Outcome.STUCK: N_("Stuck"),
    Outcome.UNBOUNDED: N_("Unbounded"),
    Outcome.UNDEFINED: N_("Undefined"),
}

WORDS = {
    Reason.ARRIVED: N_("It has reached the minimum at {minimum}."),
    Reason.LUCKY: N_("By luck, the very first step landed exactly on the minimum at {minimum}."),
    Reason.LEARNT: N_("The loss has come down and is staying low."),
    Reason.CREEPING: N_("After step {steps} it is still {left} away from the minimum at {minimum}."),
    Reason.BADLY_SCALED: N_(
        "The scale of the inputs makes the valley so long and narrow that no rate arrives in time."
    ),
    Reason.LEARNING: N_("After step {steps} the loss is still falling."),
    Reason.FALLING: N_("After step {steps} it is at {end} and still going down, with no minimum in sight."),
    Reason.SHORT_STEP: N_("Step {steps} was short enough to stop the run, but {end} is not a minimum."),
    Reason.NO_MINIMUM: N_("There is no minimum ahead: the loss falls ever more gently, and never turns up."),
    Reason.BOUNCING: N_("It bounces from side to side, and step {steps} is still {stride} long."),
    Reason.DAMPED: N_("It still overshoots, though less each time. Step {steps} is {stride} long."),
    Reason.UNSTABLE: N_("Its zigzag is growing, because this minimum only holds rates below {limit}."),
    Reason.THROWN: N_("It overshot, and ends higher than it began."),
    Reason.NOISY: N_("Noise in the gradient keeps shaking it, so the loss stays around {late}, its noise floor."),
    Reason.GROWING: N_("It overshot by more and more, and after step {steps} it is at {end}."),
    Reason.OVERFLOW: N_(
        "After step {steps} the numbers grew too large for the computer. That is where NaN comes from."
    ),
    Reason.SUMMIT: N_("It rests at {end}, on a maximum. The slope is 0 there too, so nothing moves it."),
    Reason.SADDLE: N_("It rests at {end}, on a saddle: the slope is 0, but one way still leads down."),
    Reason.FLAT: N_("It stalls at {end}, where the ground is almost flat. That is not a minimum."),
    Reason.CLIMBING: N_(
        "It went uphill, to {end}. This method seeks a slope of 0, which a maximum or a saddle has too."
    ),
    Reason.STALLED: N_("The loss has stopped falling, although it is still high."),
    Reason.ALIKE: N_(
        "All the weights began equal, so every unit gets the same gradient and none can learn its own job."
    ),
    Reason.NO_FLOOR: N_("In this direction the loss falls without limit, so there is no bottom to find."),
    Reason.NO_VALUE: N_("After step {steps}, at {end}, it leaves the domain: the loss has no value where it lands."),
    Reason.NO_GRADIENT: N_("There is no gradient at {end}, so no step can be taken from there."),
    Reason.NO_DIRECTION: N_(
        "The method finds no direction at {end}. Newton's method finds none where the curvature is 0."
    ),
}
ADVICE = {
    Change.CURING_RATE: N_("A rate of {rate} converges."),
    Change.BETTER_RATE: N_("A rate of {rate} does better, though it does not converge."),
    Change.LOWER_RATE: N_("The rate is too large: lower it."),
    Change.LOWER_LATE_RATE: N_("The rate is too large for the late steps: redo them with a smaller one."),
    Change.MORE_STEPS: N_("It needs more steps."),
    Change.STANDARDISE: N_("Standardise the inputs, to give them all the same scale."),
    Change.OTHER_START: N_("Start somewhere else."),
}


@dataclass
class Card:
    tone: str
    title: str
    text: str
    advice: str = ""
    score: float = 0  # a scoreboard puts the lowest first
    note: str = ""  # lines beneath the verdict, such as a fitted model


def tone_of(outcome: Outcome) -> str:
    return "grey" if outcome in (Outcome.STUCK, Outcome.UNBOUNDED, Outcome.UNDEFINED) else outcome.value


def full_card(run: gd.Run, adviser: Adviser | None = None) -> Card:
    return Card(tone_of(run.outcome), _(TITLES[run.outcome]), evidence(run), advice(run, adviser or Adviser()))


def evidence(run: gd.Run) -> str:
    """What happened, with the numbers that show it."""
    if not len(run.losses):
        return _("The loss has no finite value at the start, {end}.", end=_place(run.points[0].tolist()))
    words = WORDS[run.verdict.reason]
    sentences = [_(words).format_map(_Numbers(run))]
    if run.steps:
        sentences.append(_("Loss: {first} → {last}.").format_map(_Numbers(run)))
    if not run.f.searchable and (counts := run.f.correct(run.points[-1])):
        sentences.append(_("It gets {right} of {rows} rows right.", right=counts[0], rows=counts[1]))
    if isinstance(redo := run.plan.schedule, gd.Redo):
        sentences.append(_("After step {step} the rate is {rate}.", step=redo.after, rate=number(redo.late_rate)))
    return " ".join(sentences).replace("。 ", "。")


def advice(run: gd.Run, adviser: Adviser) -> str:
    """What to try. It is empty unless something is known to help."""
    hint = adviser.hint(run)
    return _(_advice_words(run, hint), rate=number(hint.rate or 0, 12)) if hint else ""


def _advice_words(run: gd.Run, hint: Hint) -> str:
    if hint.change is Change.CURING_RATE and hint.rate:
        if run.outcome is Outcome.SLOW and hint.rate > run.rate:
            return N_("The rate is too small: {rate} converges.")
        if run.outcome is Outcome.OSCILLATING and hint.rate < run.rate and dropped_first(run):
            return N_("The rate is too large for the late steps: {rate} converges.")
        if run.outcome in (Outcome.OSCILLATING, Outcome.DIVERGED) and hint.rate < run.rate:
            return N_("The rate is too large: {rate} converges.")
    return ADVICE[hint.change]


def brief_card(run: gd.Run) -> Card:
    """One line for a scoreboard. It shows the very number that the run is ranked by."""
    tier, steps, worth = standing(run)
    text = f"α = {number(run.rate)}"
    if run.verdict.arrival is not None:
        text = _("at step {steps}, {rate}", steps=run.verdict.arrival, rate=text)
    elif tier < 2 and level(run) > run.losses[-1]:
        text = _("with loss swinging up to {loss}, {rate}", loss=number(level(run), 3), rate=text)
    elif tier < 2:
        text = _("with loss {loss}, {rate}", loss=number(level(run), 3), rate=text)
    score = round(1e9 * tier + 2e3 * steps + asinh(worth), 6)  # asinh keeps any float within ±1000
    return Card(tone_of(run.outcome), _(TITLES[run.outcome]), text, score=score)


def action(remedy: Remedy, run: gd.Run, rate_setting: str, redo_setting: str) -> dict[str, object]:
    """A remedy as a button: its label, the settings that it changes, and whether the run then converges."""
    rate = number(remedy.rate or run.rate, 12)
    if remedy.standardise:
        label, changes = _("Standardise"), {"standardise": "1"}
    elif redo := remedy.redo:
        label = _("Redo from step {step} with {rate}", step=redo.after + 1, rate=number(redo.late_rate))
        changes = {redo_setting: exact_list([redo.after, redo.late_rate])}
    elif remedy.start:
        label, changes = _("Start at {start}", start=_place(list(remedy.start))), {"start": exact_list(remedy.start)}
    elif remedy.steps:
        label = _("Try {rate} for {steps} steps", rate=rate, steps=remedy.steps)
        changes = {rate_setting: exact(remedy.rate or run.rate), "steps": str(remedy.steps)}
    else:
        label, changes = _("Try {rate}", rate=rate), {rate_setting: exact(remedy.rate or run.rate)}
    if not remedy.cures:
        label = _("{action} (only gets closer)", action=label)
    return {"label": label, "changes": changes, "cures": remedy.cures}


class _Numbers:
    """The fields of a sentence. A sweep has a hundred cards, so each is worked out only if it is used."""

    def __init__(self, run: gd.Run) -> None:
        self.run, self.verdict, self.losses = run, run.verdict, run.losses
        self.start, self.last_point = run.points[0].tolist(), run.points[-1].tolist()

    def __getitem__(self, field: str) -> str:
        return str(getattr(self, field)())

    def steps(self) -> int:
        return self.run.steps

    def end(self) -> str:
        return _place(self.last_point, self.start)

    def minimum(self) -> str:
        return _place(self._minimum(), self.start)

    def left(self) -> str:
        return number(dist(self.last_point, self._minimum()), 3)

    def stride(self) -> str:
        return number(dist(self.last_point, self.run.points[-2:][0]), 3)

    def limit(self) -> str:
        return number(self.verdict.limit or 0, digits_to_tell(self.verdict.limit or 0, self.run.rate))

    def first(self) -> str:
        return number(float(self.losses[0]), self._loss_digits())

    def last(self) -> str:
        first, last = float(self.losses[0]), float(self.losses[-1])
        return "≈ 0" if 0 < abs(last) < TINY * min(abs(first), 1e4) else number(last, self._loss_digits())

    def late(self) -> str:
        late = float(self.losses[len(self.losses) // 2 :].mean())
        return number(late, digits_to_tell(late, self.verdict.floor or 0))

    def _loss_digits(self) -> int:
        return digits_to_tell(float(self.losses[0]), float(self.losses[-1]))

    def _minimum(self) -> list[float]:
        return [] if self.verdict.minimum is None else list(self.verdict.minimum.tolist())


def _place(values: list[float], start: list[float] | None = None) -> str:
    """A point, with enough digits to tell it from the start. Of many weights, the first few stand for all."""
    start = start or values
    noise, digits = TINY * dist(start, values), max(map(digits_to_tell, start, values))
    text = point([x if abs(x) > noise else 0 for x in values[:MOST_SHOWN]], digits)
    return text if len(values) <= MOST_SHOWN else f"{text[:-1]}, …)"
