"""An experiment is a link that has been read: every value is checked, and what the link leaves out is filled in."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import gd_core as gd
from gd_ui.compute import limits
from gd_ui.settings.setting import Default, Setting
from gd_ui.settings.values import Link, spell


@dataclass(frozen=True)
class Problem:
    """A text that could not be used, and why."""

    text: str
    error: gd.InputError


class Experiment:
    """A subclass declares its settings as attributes, in the order of its link. A bad value counts as absent."""

    settings: ClassVar[dict[str, Setting[Any]]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: each for name, each in vars(cls).items() if isinstance(each, Setting)}
        cls.settings = own | {name: each for name, each in cls.settings.items() if name not in own}

    def __init__(self, link: Link, table: gd.Dataset | None = None, formula: gd.Formula | None = None) -> None:
        """`table` is one too large for a link. `formula` spares a worker from reading it again, and so from SymPy."""
        self.given = {name: text.strip() for name, text in link.items() if name in self.settings and text.strip()}
        self.table, self.formula = table, formula
        self.texts: Link = {}
        self.problems: dict[str, Problem] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """It travels to a worker as it does to another student: by its link."""
        formula = getattr(self, "f", None)
        table = self.table if self.given.get("data") == "file" else None
        return type(self), (self.given | self.texts, table, formula)

    def read[T](self, setting: Setting[T]) -> T:
        if text := self.given.get(setting.name):
            try:
                return self._read(setting, text)
            except gd.InputError as error:
                self.problems[setting.name] = Problem(self.given.pop(setting.name), error)
        try:
            return self._read(setting, setting.default)
        except gd.InputError:
            return self._read(setting, setting.spare)

    def _read[T](self, setting: Setting[T], source: Default) -> T:
        text = source if isinstance(source, str) else source(self)
        value = setting.read(text, self)
        self.texts[setting.name] = spell(value, text)
        return value

    def check(self) -> dict[str, Problem]:
        """Read every setting."""
        for name in self.settings:
            getattr(self, name)
        return self.problems

    @cached_property
    def link(self) -> Link:
        """Every setting, spelt out."""
        self.check()
        return {name: self.texts[name] for name in self.settings if self.texts[name]}

    @property
    def unsurveyed(self) -> list[str]:
        return [name for name, setting in self.settings.items() if setting.surveyed and name not in self.given]

    @property
    def unused(self) -> set[str]:
        """The settings that this view ignores, and so does not show."""
        return set()

    # How much work it is. None of these takes a survey.

    @property
    def loss(self) -> gd.Objective:
        f: gd.Objective = getattr(self, "f")  # noqa: B009
        return f

    @property
    def size(self) -> int:
        return len(self.loss.variables)

    @property
    def balls(self) -> int:
        """The runs that step together at one rate."""
        return 1

    @property
    def turns(self) -> int:
        """The work of all its runners, in runs of plain descent."""
        return 1

    @property
    def effort(self) -> float:
        """How many times dearer its method makes a step."""
        return 1

    @property
    def most_steps(self) -> int:
        return limits.most_steps(self.loss, self.balls, self.turns * self.effort)

    @property
    def heavy(self) -> bool:
        """Whether the rest of the class should not have to wait for it."""
        return limits.is_heavy(self.loss, getattr(self, "steps"), self.turns * self.effort)  # noqa: B009
