"""A verdict in words: what happened, the evidence, and what to try."""

from dataclasses import dataclass
from math import asinh, dist

import gd_core as gd
from gd_core import Outcome, Reason
from gd_core.explore.ranking import standing
from gd_core.explore.remedy import Remedy, dropped_first
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import digits_to_tell, exact, exact_list, number, point

TITLES = {
    Outcome.CONVERGED: N_("Converged"),
    Outcome.SLOW: N_("Slow"),
    Outcome.OSCILLATING: N_("Oscillating"),
    Outcome.DIVERGED: N_("Diverged"),
    Outcome.STUCK: N_("Stuck"),
    Outcome.UNBOUNDED: N_("Unbounded"),
    Outcome.UNDEFINED: N_("Undefined"),
}
TOO_SMALL = N_("Raise the rate, or take more steps.")
TOO_LARGE = N_("Lower the rate.")
TOO_LARGE_LATE = N_("The rate is too large for the late steps: redo them with a smaller one.")
FAR_TOO_LARGE = N_("The rate is far too large: lower it and start again.")
ELSEWHERE = N_("Start somewhere else.")
ANOTHER = N_("Try another start or another rate.")

# The evidence, then the advice.
WORDS: dict[Reason, tuple[str, str]] = {
    Reason.ARRIVED: (N_("Step {steps} is at {end}, by the minimum at {minimum}. Loss: {first} → {last}."), ""),
    Reason.LUCKY: (
        N_("The first step landed exactly on the minimum at {minimum}."),
        N_("That is luck: move the start a little and it takes many steps."),
    ),
    Reason.CREEPING: (
        N_("Step {steps} is at {end}, still {left} from the minimum. Loss: {first} → {last}."),
        TOO_SMALL,
    ),
    Reason.FALLING: (
        N_("Step {steps} is at {end}, still going down, with no minimum in sight. Loss: {first} → {last}."),
        "",
    ),
    Reason.SHORT_STEP: (N_("Step {steps} was short enough to stop, but {end} is no minimum."), TOO_SMALL),
    Reason.NO_MINIMUM: (
        N_("There is no minimum ahead: the loss levels off for ever. Loss: {first} → {last}."),
        N_("No rate will make it settle."),
    ),
    Reason.BOUNCING: (
        N_("It bounces from side to side, by {stride} at step {steps}. Loss: {first} → {last}."),
        TOO_LARGE_LATE,
    ),
    Reason.DAMPED: (
        N_("It still overshoots, though less each time: step {steps} is {stride} long. Loss: {first} → {last}."),
        TOO_LARGE_LATE,
    ),
    Reason.THROWN: (N_("It overshot, and ends higher than it began. Loss: {first} → {last}."), TOO_LARGE),
    Reason.NOISY: (
        N_(
            "Each batch pulls another way, so the loss stays on a noise floor:"
            " {late} on average, against {floor} at the minimum."
        ),
        N_("Use a smaller rate late, or larger batches."),
    ),
    Reason.GROWING: (
        N_("It overshot by more and more, and step {steps} is at {end}. Loss: {first} → {last}."),
        FAR_TOO_LARGE,
    ),
    Reason.OVERFLOW: (
        N_("After step {steps}, at {end}, the numbers overflow. That is where NaN comes from."),
        FAR_TOO_LARGE,
    ),
    Reason.SUMMIT: (N_("It rests at {end}, on a maximum. A slope of 0 does not make a minimum."), ANOTHER),
    Reason.SADDLE: (N_("It rests at {end}, on a saddle: one way leads up, another still leads down."), ANOTHER),
    Reason.FLAT: (N_("It stalls at {end}, by a flat spot that is not a minimum."), ANOTHER),
    Reason.NO_FLOOR: (
        N_("The loss has no floor in this direction. Loss: {first} → {last}."),
        N_("On this slope there is no bottom to find."),
    ),
    Reason.NO_VALUE: (
        N_("After step {steps}, at {end}, it leaves the domain: the loss has no value there."),
        N_("Use a smaller rate or another start."),
    ),
    Reason.NO_GRADIENT: (N_("There is no gradient at {end}, so no step can be taken from there."), ELSEWHERE),
}


@dataclass
class Card:
    tone: str
    title: str
    text: str
    advice: str = ""
    note: str = ""  # lines beneath the verdict, such as a fitted model
    score: float = 0  # a scoreboard puts the lowest first


def tone_of(outcome: Outcome) -> str:
    return "grey" if outcome in (Outcome.STUCK, Outcome.UNBOUNDED, Outcome.UNDEFINED) else outcome.value


def full_card(run: gd.Run) -> Card:
    verdict, points, losses = run.verdict, run.points, run.losses
    tone, title = tone_of(verdict.outcome), _(TITLES[verdict.outcome])
    start, previous, end = points[0].tolist(), points[max(0, run.steps - 1)].tolist(), points[-1].tolist()
    if not len(losses):
        return Card(tone, title, _("The loss has no finite value at the start, {end}.", end=point(end)), _(ELSEWHERE))
    first, last = float(losses[0]), float(losses[-1])
    loss_digits, digits = digits_to_tell(first, last), max(map(digits_to_tell, start, end))
    values = {"steps": run.steps, "end": point(end, digits), "stride": number(dist(previous, end), 3)}
    values |= {"first": number(first, loss_digits), "last": number(last, loss_digits)}
    reason = verdict.reason
    if verdict.minimum is not None and verdict.floor is not None:
        noise = 1e-8 * dist(start, minimum := verdict.minimum.tolist())
        values["minimum"] = point([x if abs(x) > noise else 0 for x in minimum], digits)
        values |= {"left": number(dist(end, minimum), 3), "floor": number(verdict.floor, loss_digits)}
        if reason is Reason.NOISY:
            late = float(losses[len(losses) // 2 :].mean())
            values |= {
                name: number(x, digits_to_tell(late, verdict.floor))
                for name, x in (("late", late), ("floor", verdict.floor))
            }
    elif reason is Reason.NOISY:
        reason = Reason.NO_MINIMUM
    evidence, advice = WORDS[reason]
    swings_by_design = reason in (Reason.BOUNCING, Reason.DAMPED) and not (run.plan.plain and run.plan.steady)
    if swings_by_design or (reason is Reason.CREEPING and start == end and run.undone.any()):
        advice = N_("Lower the rate, or take more steps.")
    elif advice == TOO_LARGE_LATE and not dropped_first(run):
        advice = TOO_LARGE
    text = _(evidence, **values)
    if isinstance(redo := run.plan.schedule, gd.Redo):
        text += " " + _("After step {step} the rate is {rate}.", step=redo.after, rate=number(redo.late_rate))
    return Card(tone, title, text, advice and _(advice))


def brief_card(run: gd.Run) -> Card:
    """One line for a scoreboard."""
    tier, steps, loss = standing(run)
    text = f"α = {number(run.rate)}"
    if run.verdict.arrival is not None:
        text = _("(within 2% from step {steps}), {rate}", steps=run.verdict.arrival, rate=text)
    elif len(run.losses):
        text = _("with loss {loss}, {rate}", loss=number(run.losses[-1], 3), rate=text)
    return Card(
        tone_of(run.outcome), _(TITLES[run.outcome]), text, score=round(1e9 * tier + 1e3 * steps + asinh(loss), 6)
    )


def action(remedy: Remedy, run: gd.Run, rate_setting: str, redo_setting: str) -> dict[str, object]:
    """A remedy as a button: its label, and the settings that it changes."""
    if remedy.redo:
        label = _("Redo from step {step} with {rate}", step=remedy.redo.after + 1, rate=number(remedy.redo.late_rate))
        return {"label": label, "changes": {redo_setting: exact_list([remedy.redo.after, remedy.redo.late_rate])}}
    if remedy.start:
        return {
            "label": _("Start at {start}", start=point(remedy.start)),
            "changes": {"start": exact_list(remedy.start)},
        }
    changes = {rate_setting: exact(remedy.rate or 0)} | ({"steps": str(remedy.steps)} if remedy.steps else {})
    words = _("Try {rate} for {steps} steps") if remedy.steps else _("Try {rate}")
    label = words.format(rate=number(remedy.rate or 0, 12), steps=remedy.steps)
    # The usual advice can point the other way, and then what was tried and worked speaks alone.
    raised = (remedy.rate or 0) > run.rate
    return {"label": label, "changes": changes, "alone": not remedy.steps and raised != (run.outcome is Outcome.SLOW)}
