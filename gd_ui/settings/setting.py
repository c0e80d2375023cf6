"""What is declared of a setting. Everything else about it, from its link to its widget, follows from this."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

type Default = str | Callable[[Any], str]  # a text, or a function of the experiment that finds one


@dataclass(eq=False)
class Setting[T]:
    """An attribute of an experiment. It is read when first asked for, so one setting may use another."""

    read: Callable[[str, Any], T]  # from its text and the experiment; raises InputError
    default: Default = ""  # what a link without it means. Links rely on this, so a fixed text never changes
    _: KW_ONLY
    spare: Default = ""  # stands in if what was found is out of range
    surveyed: bool = False  # finding the default takes a survey of the loss
    optional: bool = False  # left out of the address while it has its default

    depends_on: tuple[str, ...] = ()  # a change to one of these resets it, unless the user chose its value
    temporary: bool = False  # it is reset even then
    kept_per: str = ""  # it has one value for each value of this attribute, as a rate has for each scaling

    label: str = ""
    options: Mapping[str, str] = field(default_factory=dict)  # of a choice: each value and its label
    in_player: bool = False  # the player shows it, and the page around the player does not
    notice: Callable[[Any], str] | None = None  # a sentence that keeps it in view while it is not at its default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, experiment: Any, owner: type) -> T:
        value: T = experiment.read(self)
        vars(experiment)[self.name] = value
        return value
