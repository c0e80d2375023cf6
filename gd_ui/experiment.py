"""The one table of settings. It reads a link, checks every value, and fills in what the link leaves out.

What an absent setting means is part of the link format: tests/test_links.py holds it fixed.
"""

from collections.abc import Callable, Collection
from dataclasses import fields
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

import gd_core as gd
from gd_core import InputError
from gd_core.explore import survey
from gd_core.explore.basins import spread
from gd_core.explore.survey import Point, Window
from gd_core.optimizers import OPTIMIZERS, Optimizer
from gd_core.runs import MAX_STEPS, Plan
from gd_ui import engine
from gd_ui.i18n import N_
from gd_ui.numerals import exact, exact_list
from gd_ui.readers import LARGEST, Link, flag, one_of, positive, real, reals, rows, spell, whole

T = TypeVar("T")
Found = str | Callable[["Experiment"], str]

MAX_STARTS = 200
MAX_LINKED_ROWS = 60
EXAM = "2,0;7,1;4,1;1,0;5,1;4.5,0"
RACERS = {kind.__name__.lower(): kind for kind in OPTIMIZERS}
SCHEDULES: dict[str, tuple[str, type[gd.Schedule]]] = {
    "step": (N_("Step decay"), gd.StepDecay),
    "exponential": (N_("Exponential decay"), gd.ExponentialDecay),
    "fractional": (N_("Fractional decay"), gd.FractionalDecay),
    "cosine": (N_("Cosine with warm-up"), gd.Cosine),
    "bold": (N_("Bold driver"), gd.BoldDriver),
}


class Setting(Generic[T]):
    """A setting is read when first asked for, so it may depend on others."""

    def __init__(self, read: Callable[[str, "Experiment"], T], absent: Found, spare: Found = "") -> None:
        """`absent` is the value of a link that has none; `spare` stands in if what was found is out of range."""
        self.read, self.absent, self.spare = read, absent, spare

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, experiment: "Experiment", owner: type) -> T:
        value = vars(experiment)[self.name] = experiment.resolve(self.name, self)
        return value


def _window(text: str, e: "Experiment") -> Window:
    ends = reals(text, 2 * e.size)
    window = tuple(zip(ends[::2], ends[1::2], strict=True))
    if not all(high - low > 1e-9 * max(abs(low), abs(high), 1e-50) for low, high in window):
        raise InputError("Each range must go from a lower number to a clearly higher one.")
    return window


def _found_window(e: "Experiment") -> str:
    starts = [*([e.start] if "start" in e.given else []), *(e.starts if "starts" in e.given else [])]
    return window_around(engine.window_for(e.loss), starts)


def window_around(window: Window, starts: list[Point]) -> str:
    return exact_list(np.clip(survey.widened(window, np.reshape(starts, (-1, len(window)))), -LARGEST, LARGEST).ravel())


def _steps(text: str, e: "Experiment") -> int:
    steps = whole(text, 1, MAX_STEPS)
    if steps > (most := e.most_steps):
        raise InputError("That is too much work for a shared server. Here, use at most {most} steps.", most=most)
    return steps


def _starts(text: str, e: "Experiment") -> tuple[Point, ...]:
    starts = rows(text, e.size, MAX_STARTS - e.count)
    if not starts and not e.count:
        raise InputError("At least one start is needed.")
    return starts


def _two_starts(e: "Experiment") -> str:
    low, high = np.array(e.window).T
    return (
        ""
        if e.count
        else ";".join(exact_list(float(f"{x:.10g}") for x in low + share * (high - low)) for share in (0.1, 0.9))
    )


def _redo(text: str, e: "Experiment") -> gd.Redo | None:
    if not text:
        return None
    after, rate = reals(text, 2)
    return gd.Redo(whole(exact(after), 1, MAX_STEPS), positive(exact(rate)))


def _data(text: str, e: "Experiment") -> gd.Dataset:
    if text == "file":
        if e.upload is None:
            raise InputError("That table was too large for a link. Upload its file again.")
        data = e.upload
    else:
        x, y = np.array(rows(text, 2, MAX_LINKED_ROWS)).reshape(-1, 2).T
        if len(x) < 2 or np.abs([x, y]).max() > 1e15:
            raise InputError("A table needs at least two rows, of numbers within ±1e15.")
        data = gd.Dataset(x, y)
    engine.fit(data, e.model, e.standardise)  # raises if the model cannot be fitted to it
    return data


def _schedule(text: str, e: "Experiment") -> gd.Schedule:
    name, _, numbers = text.partition(":")
    match one_of(SCHEDULES)(name, e), numbers:
        case "step", numbers:
            every, factor = reals(numbers or "10,0.5", 2)
            return gd.StepDecay(whole(exact(every), 1, MAX_STEPS), real(exact(factor), 0.01, 1))
        case "exponential", factor:
            return gd.ExponentialDecay(real(factor or "0.95", 0.01, 1))
        case "fractional", decay:
            return gd.FractionalDecay(real(decay or "0.2", 0, 100))
        case "cosine", warmup:
            return gd.Cosine(e.steps, whole(warmup or "5", 0, MAX_STEPS))
    return gd.BoldDriver()


def tunable(kind: Any) -> dict[str, float]:
    """An optimizer's settings and their defaults."""
    return {
        field.name: field.default
        for field in fields(kind)
        if field.name != "epsilon" and isinstance(field.default, float)
    }


def _tuning(kind: Callable[..., Optimizer]) -> Setting[Optimizer]:
    def read(text: str, _: object) -> Optimizer:
        return kind(*(real(exact(value), 0, 0.99999) for value in reals(text, len(tunable(kind))))) if text else kind()

    return Setting(read, exact_list(tunable(kind).values()))


class Experiment:
    """The settings of one lesson, read from a link. A bad value falls back on `before`, or counts as absent."""

    usual: Link
    parsed: gd.Formula | None

    f = Setting(lambda text, e: e.parsed or engine.parse(text), lambda e: e.usual["f"])
    window = Setting(_window, _found_window, spare=lambda e: ",".join(["-3,3"] * e.size))
    start = Setting(
        lambda text, e: reals(text, e.size),
        lambda e: "0,0" if isinstance(e.loss, gd.Fit) else exact_list(engine.start_for(e.loss, e.window)),
        spare=lambda e: exact_list(np.mean(e.window, axis=1)),
    )
    rate = Setting(positive, lambda e: exact(engine.rate_for(e.loss, e.window, e.start, e.steps)), spare="0.1")
    steps: Setting[int] = Setting(
        _steps, lambda e: str(engine.default_steps(e.loss, e.most_steps, int(e.usual["steps"])))
    )
    tolerance = Setting(lambda text, _: real(text, 0), "0")
    redo = Setting(_redo, "")
    view = Setting(one_of(("curves", "ladder", "rows", "schedules")), "curves")
    schedule = Setting(_schedule, "step")
    starts = Setting(_starts, _two_starts)
    count: Setting[int] = Setting(lambda text, _: whole(text, 0, MAX_STARTS), "0")
    spread = Setting(one_of(("even", "random")), "even")
    seed = Setting(lambda text, _: whole(text, 0, 2**32 - 1), "1")
    optimizer = Setting(one_of(RACERS), "plain")
    data = Setting(_data, EXAM)
    model = Setting(one_of(("logistic", "linear")), "logistic")
    batch = Setting(lambda text, _: whole(text, 0, 10_000), "0")
    standardise = Setting(flag, "0")
    log = Setting(flag, "0")
    solid = Setting(flag, "0")
    field = Setting(flag, "0")
    race = Setting(flag, "0")
    hide = Setting(flag, "0")
    challenge = Setting(flag, "0")

    def __init__(
        self,
        names: Collection[str],
        link: Link,
        before: Link,
        usual: Link,
        upload: gd.Dataset | None = None,
        parsed: gd.Formula | None = None,
    ) -> None:
        """`parsed` is given in a helper process: the formula that the server has already chosen and read."""
        self.names, self.before, self.usual, self.upload, self.parsed = names, before, usual, upload, parsed
        self.given = {name: text for name, text in link.items() if name in names and text.strip()}
        self.texts: Link = {}
        self.problems: dict[str, tuple[str, InputError]] = {}
        for name in names:
            self.own(name) if name in OWN else getattr(self, name)  # reading a setting checks it
        self.link = {name: self.texts[name] for name in names if self.texts[name]}

    def __reduce__(self) -> tuple[object, ...]:
        """It travels to another process as it does to another student: by its link."""
        upload = self.upload if self.link.get("data") == "file" else None
        return Experiment, (self.names, self.link, {}, self.usual, upload, self.f if "f" in self.names else None)

    def resolve(self, name: str, setting: Setting[T]) -> T:
        for text in filter(None, (self.given.get(name), self.before.get(name) if name in self.given else None)):
            try:
                return self._read(name, setting, text.strip())
            except InputError as error:
                self.problems.setdefault(name, (text.strip(), error))
        self.given.pop(name, None)
        try:
            return self._read(name, setting, setting.absent)
        except InputError:
            return self._read(name, setting, setting.spare)

    def _read(self, name: str, setting: Setting[T], found: Found) -> T:
        text = found if isinstance(found, str) else found(self)
        value = setting.read(text, self)
        self.texts[name] = spell(value, text).replace(";", "," if name == "window" else ";")
        return value

    def own(self, name: str) -> Any:
        """A setting that belongs to one runner, such as its rate or its optimizer."""
        return self.resolve(name, OWN[name])

    @cached_property
    def loss(self) -> gd.Objective:
        if "data" not in self.names:
            return self.f
        fit = engine.fit(self.data, self.model, self.standardise)
        return fit.in_batches(self.batch, self.seed) if self.batch else fit

    @property
    def size(self) -> int:
        return len(self.loss.variables)

    @cached_property
    def all_starts(self) -> tuple[Point, ...]:
        added = spread(self.window, self.count, self.seed if self.spread == "random" else None)
        return (*self.starts, *map(tuple, added.tolist()))

    @property
    def turns(self) -> int:
        """Runners take their turns one after another, and those with a memory or a schedule cost more."""
        if "view" in self.names:
            return {"curves": 4, "ladder": 9, "rows": 6, "schedules": 4}[self.view]
        return 2 * len(RACERS) if self.race else 1

    @property
    def most_steps(self) -> int:
        return engine.most_steps(self.loss, self.balls, self.turns)

    @property
    def heavy(self) -> bool:
        if "starts" in self.names and (self.size == 2 or max(self.balls, 10) * self.steps > 10_000):
            return True  # a costly map of basins, or many paths
        return engine.is_heavy(self.loss, self.steps, self.turns)

    @property
    def balls(self) -> int:
        return len(self.all_starts) if "starts" in self.names else 1

    @property
    def trial(self) -> engine.Trial:
        plan = Plan(self.steps, self.tolerance or None, schedule=self.redo or gd.Schedule())
        return engine.Trial(self.loss, (self.start,), self.rate, plan)


def _regime_rate(outcome: gd.Outcome) -> Setting[float]:
    return Setting(
        positive, lambda e: exact(engine.four_rates(e.loss, e.window, e.start, e.steps)[outcome]), spare="0.1"
    )


CURVES = dict(zip(("rate_a", "rate_b", "rate_c", "rate_d"), engine.REGIMES, strict=True))
OWN: dict[str, Setting[Any]] = {
    **{name: _regime_rate(outcome) for name, outcome in CURVES.items()},
    **{name.replace("rate", "redo"): Setting(_redo, "") for name in CURVES},
    **{name: _tuning(kind) for name, kind in RACERS.items()},
    **{f"rate_{name}": Setting(lambda text, _: positive(text) if text else None, "") for name in RACERS},
}
