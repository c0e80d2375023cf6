"""What a lesson is made of. Each is a subclass of `Lesson`, and each of its instances is one experiment."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from gd_core.explore.survey import Window
from gd_ui.charts.convergence import loss_chart
from gd_ui.charts.scene import Panel, Runner, Scene
from gd_ui.settings import common
from gd_ui.settings.methods import SYMBOLS, WithMethod
from gd_ui.settings.values import Link, link_from
from gd_ui.text.i18n import _
from gd_ui.text.methods import OPTIMIZERS, SCHEDULES
from gd_ui.text.numerals import number


@dataclass(frozen=True)
class Example:
    name: str
    query: str
    note: str  # what to watch, and why

    @property
    def link(self) -> Link:
        return link_from(self.query)


@dataclass(frozen=True)
class Box:
    """A setting to type."""

    setting: str
    label: str = ""  # by default, the setting's own


@dataclass(frozen=True)
class Choice:
    """A setting to pick."""

    setting: str
    label: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    keeps: Sequence[str] = ()  # settings that would otherwise be found afresh


@dataclass(frozen=True)
class Menu(Choice):
    """The same, from a list that drops down. Its label is not shown, so each option must explain itself."""

    width: int = 150


@dataclass(frozen=True)
class Button:
    label: str
    changes: Link | Callable[[Any], Link]  # or a method of the lesson, which a worker runs on the click


@dataclass(frozen=True)
class Picks:
    """Some of the options of a setting that lists any number of them, with ; between."""

    setting: str
    label: str
    options: Mapping[str, str]
    picked: Sequence[str]  # among all its options


@dataclass(frozen=True)
class Note:
    """Words that go with the controls before it."""

    text: str


type Control = Box | Choice | Button | Picks | Note


class Lesson(WithMethod):
    path: ClassVar[str]  # of its page
    title: ClassVar[str]
    question: ClassVar[str]  # that it answers
    opening: ClassVar[str]  # the experiment of its bare address
    examples: ClassVar[Sequence[Example]]
    formula_sizes: ClassVar[tuple[int, ...]] = (1, 2)  # the numbers of variables of the landscapes that it lists

    log = common.switch()
    evaluations = common.switch()
    hide = common.switch()

    @property
    def is_challenge(self) -> bool:
        """Then only the rate may change, and there are no hints."""
        return bool(getattr(self, "challenge", False))

    def scene(self) -> Scene:
        raise NotImplementedError

    def loss_panel(self, window: Window, runners: Sequence[Runner], label: str = "") -> Panel:
        """The loss at each step, as `loss_switches` set it."""
        return loss_chart(window, runners, label, log=self.log, evaluations=self.evaluations)

    @property
    def loss_switches(self) -> dict[str, str]:
        """Evaluations are worth counting where a step takes more than one."""
        several = self.plan.method.hessians or any(self.plan.schedule.evaluations)
        return {"log": _("Log axis")} | ({"evaluations": _("Count evaluations")} if several or self.evaluations else {})

    def task(self) -> str:
        """One line on what to do. Like all its words, it is Markdown in the reader's language."""
        raise NotImplementedError

    def explanation(self) -> str:
        raise NotImplementedError

    def remark(self) -> str:
        """What the engine has to say of this experiment, above its picture."""
        return ""

    def toolbar(self) -> Sequence[Control]:
        """In view, above the picture."""
        return ()

    def controls(self) -> Sequence[Control]:
        """In view, below the picture."""
        return ()

    def more_controls(self) -> Sequence[Control]:
        """Folded away, after the start, steps and window."""
        return ()

    def references(self) -> Mapping[str, str]:
        """Further reading, folded away: titles and texts."""
        return {}

    def notices(self) -> dict[str, str]:
        """A sentence for each setting that shapes the run and has no control in view."""
        return {
            name: setting.notice(getattr(self, name))
            for name, setting in self.settings.items()
            if setting.notice and name not in self.unused and self.link.get(name, "") != setting.default
        }

    def tuning_notices(self, optimizers: Iterable[str]) -> dict[str, str]:
        """For the rivals in a race. The Method control tells of the chosen optimizer."""
        retuned = (name for name in optimizers if self.tuned(name) != OPTIMIZERS[name].kind())
        return {name: self._tuned_in_words(name) for name in retuned if name != self.optimizer}

    def tuning_boxes(self, optimizers: Iterable[str]) -> list[Control]:
        tunable = (name for name in dict.fromkeys(optimizers) if name in self.settings)
        return [Box(name, f"{_(OPTIMIZERS[name].name)}: {self.settings[name].label}") for name in tunable]

    def _tuned_in_words(self, optimizer: str) -> str:
        entry, tuned = OPTIMIZERS[optimizer], vars(self.tuned(optimizer))
        changed = (name for name, usual in vars(entry.kind()).items() if tuned[name] != usual)
        numbers = ", ".join(f"{SYMBOLS[name]} = {number(tuned[name], 6)}" for name in changed)
        return _(entry.name) + f" ({numbers})" * bool(numbers)

    def method_in_words(self) -> list[str]:
        """All that sets its method apart from plain descent."""
        link, words = self.link, []
        if self.optimizer != "plain":
            words.append(self._tuned_in_words(self.optimizer))
        if self.schedule_name != "constant":
            numbers = link["schedule"].partition(":")[2]
            words.append(_(SCHEDULES[self.schedule_name]) + f" ({numbers})" * bool(numbers))
        if batch := getattr(self, "batch", 0):
            words.append(_("batches of {rows}", rows=batch))
        if self.noise:
            words.append(_("noise {size}", size=number(self.noise)))
        return words

    @classmethod
    def shortened(cls, link: Link) -> Link:
        """A link without the settings that are off."""
        return {
            name: link[name]
            for name, setting in cls.settings.items()
            if name in link and not (setting.optional and link[name] == setting.default)
        }
