"""One student's place in a set, and their answers."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from random import randrange
from typing import Any

import gd_core as gd
from gd_ui.practice.challenge import Challenge
from gd_ui.practice.question import Marking, Question
from gd_ui.practice.sets import SEEDS, TOPICS, Set
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _, explain


@dataclass
class Attempt:
    """The work on one question. Once it has been checked, every change is marked at once."""

    entries: dict[int, str] = field(default_factory=dict)  # for each blank: the text typed, or the option's index
    checked: bool = False
    right: bool | None = None  # how it counts in the score; None until an answer could be marked

    def answers(self, question: Question) -> list[float]:
        texts = [self.entries.get(index, "").strip() for index in range(len(question.blanks))]
        if not all(texts):
            raise gd.InputError("Answer every part first.")
        return [gd.parse_number(text) for text in texts]

    def mark(self, question: Question) -> Marking | str:
        """The marking, or why there can be none. A marking comes with the solution, so only the first one counts."""
        try:
            marking = question.mark(self.answers(question))
        except gd.InputError as error:
            self.checked = self.right is not None
            return explain(error)
        if self.right is None or (isinstance(question, Challenge) and not self.right):  # it goes on until it is met
            self.right = marking.right
        if marking.right and not self.right:
            return Marking(True, _("Right this time. It does not count, as you had seen the solution."))
        return marking


@dataclass
class Progress:
    set: Set = field(default_factory=lambda: Set(randrange(1, 10_000)))
    number: int = 1
    attempts: dict[tuple[Set, int], Attempt] = field(default_factory=dict)

    def attempt(self, number: int) -> Attempt:
        return self.attempts.setdefault((self.set, number), Attempt())

    def go(self, number: int) -> None:
        self.number = number

    def new_set(self) -> None:
        self.set, self.number = replace(self.set, seed=(self.set.seed + 1) % SEEDS), 1

    def choose(self, topic: str) -> None:
        self.set, self.number = replace(self.set, topic=topic), 1

    @property
    def link(self) -> Link:
        return ({"topic": self.set.topic} if self.set.topic else {}) | {
            "seed": str(self.set.seed),
            "q": str(self.number),
        }

    @property
    def score(self) -> str:
        right = sum(self.attempt(number).right is True for number in self.set.numbers)
        return _("Set {seed}: {right} of {count} right", seed=self.set.seed, right=right, count=len(self.set.numbers))

    def saved(self) -> dict[str, object]:
        """The place and all the work, for the tab to keep through a reload."""
        work = [
            asdict(each) | {"q": number} | asdict(attempt)
            for (each, number), attempt in self.attempts.items()
            if attempt.entries
        ]
        return {"place": asdict(self.set) | {"q": self.number}, "work": work}

    def restore(self, saved: Any, *, place: bool) -> None:
        """Work done since stays as it is. Whatever was damaged in the tab is passed over."""
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            for work in saved["work"]:
                if not self.attempts.get(_place(work), Attempt()).entries:
                    entries = {int(index): str(entry) for index, entry in work["entries"].items()}
                    right = None if work["right"] is None else bool(work["right"])
                    self.attempts[_place(work)] = Attempt(entries, bool(work["checked"]), right)
            if place:
                self.set, self.number = _place(saved["place"])


def _place(saved: Any) -> tuple[Set, int]:
    chosen, number = Set(int(saved["seed"]) % SEEDS, saved["topic"]), int(saved["q"])
    if chosen.topic not in ("", *TOPICS) or number not in chosen.numbers:
        raise ValueError(saved)
    return chosen, number
