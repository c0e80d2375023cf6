"""What a lesson is made of. Each is a subclass of `Lesson`, and each of its instances is one experiment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from gd_ui.charts.scene import Scene
from gd_ui.settings import common
from gd_ui.settings.experiment import Experiment
from gd_ui.settings.values import Link, link_from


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
class Button:
    label: str
    changes: Link | Callable[[Any], Link]  # or a method of the lesson, which a worker runs on the click


Control = Box | Choice | Button


class Lesson(Experiment):
    path: ClassVar[str]  # of its page
    title: ClassVar[str]
    question: ClassVar[str]  # that it answers
    opening: ClassVar[str]  # the experiment of its bare address
    examples: ClassVar[Sequence[Example]]
    formula_sizes: ClassVar[tuple[int, ...]] = (1, 2)  # the numbers of variables of the landscapes that it lists

    hide = common.switch()

    @property
    def unused(self) -> set[str]:
        """The settings that this view ignores, and so does not show."""
        return set()

    @property
    def is_challenge(self) -> bool:
        """Then only the rate may change, and there are no hints."""
        return bool(getattr(self, "challenge", False))

    def scene(self) -> Scene:
        raise NotImplementedError

    def task(self) -> str:
        """One line on what to do. Like all its words, it is Markdown in the reader's language."""
        raise NotImplementedError

    def explanation(self) -> str:
        raise NotImplementedError

    def remark(self) -> str:
        """What the engine has to say of this experiment, above its picture."""
        return ""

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

    @classmethod
    def shortened(cls, link: Link) -> Link:
        """A link without the settings that are off."""
        return {
            name: link[name]
            for name, setting in cls.settings.items()
            if name in link and not (setting.optional and link[name] == setting.default)
        }
