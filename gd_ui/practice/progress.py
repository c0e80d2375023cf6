"""One student's place in a set and their answers."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from random import randrange

import gd_core as gd
from gd_ui.practice.question import Marking, Question
from gd_ui.practice.sets import NUMBERS, SEEDS
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _, explain

RANGES = {"seed": (0, SEEDS - 1), "q": (NUMBERS[0], NUMBERS[-1])}


@dataclass
class Attempt:
    """The work on one question. Once it has been checked, every change is marked at once."""

    entries: dict[int, str] = field(default_factory=dict)  # for each blank: the text typed, or the option's index
    checked: bool = False
    right: bool | None = None  # None until an answer could be marked

    def answers(self, question: Question) -> list[float]:
        texts = [self.entries.get(index, "").strip() for index in range(len(question.blanks))]
        if not all(texts):
            raise gd.InputError("Answer every part first.")
        return [gd.parse_number(text) for text in texts]

    def mark(self, question: Question) -> Marking | str:
        """The marking, or why there can be none."""
        try:
            marking = question.mark(self.answers(question))
        except gd.InputError as error:
            self.right = None
            return explain(error)
        self.right = marking.right
        return marking


@dataclass
class Progress:
    seed: int = field(default_factory=lambda: randrange(1, 10_000))
    number: int = 1
    attempts: dict[tuple[int, int], Attempt] = field(default_factory=dict)

    def attempt(self, number: int) -> Attempt:
        return self.attempts.setdefault((self.seed, number), Attempt())

    def go(self, number: int) -> None:
        self.number = number

    def new_set(self) -> None:
        self.seed, self.number = (self.seed + 1) % SEEDS, 1

    def saved(self) -> Link:
        """The work on this set, for the tab to keep through a reload."""
        work = {number: attempt for number in NUMBERS if (attempt := self.attempt(number)).entries}
        return {f"{self.seed} {number}": json.dumps(vars(attempt)) for number, attempt in work.items()}

    def restore(self, saved: Link) -> None:
        for place, text in saved.items():
            with suppress(ValueError, TypeError, KeyError, AttributeError):
                (seed, number), work = map(int, place.split()), json.loads(text)
                entries = {int(index): str(entry) for index, entry in work["entries"].items()}
                if not self.attempts.get((seed, number), Attempt()).entries:
                    self.attempts[seed, number] = Attempt(entries, bool(work["checked"]), work["right"])

    @property
    def score(self) -> str:
        right = sum(self.attempt(number).right is True for number in NUMBERS)
        return _("Set {seed}: {right} of {count} right", seed=self.seed, right=right, count=len(NUMBERS))
