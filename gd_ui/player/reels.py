"""Turns a scene into what the browser plays: each runner's own run, and its run at every stop of its sliders."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import gd_core as gd
from gd_core.remedy import Remedy, remedy
from gd_core.rounding import tidy
from gd_core.survey import Window, extent, grid
from gd_ui import engine
from gd_ui.engine import Sweep
from gd_ui.figures import height_range
from gd_ui.i18n import _
from gd_ui.memory import remember, remember_worded
from gd_ui.numerals import exact, number, symbol
from gd_ui.player.film import Film
from gd_ui.player.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.player.wire import Part
from gd_ui.verdicts import action

OWN_POINTS = 6000  # frames × balls of a runner's own run
SWEEP_POINTS = 7000  # stops × frames × balls of all sweeps of a slider, as far as 16 frames allow


@dataclass(frozen=True)
class Cut:
    """Which columns and cards to make of a batch."""

    film: type[Film]
    window: Window
    columns: tuple[str, ...]
    brief: bool


@dataclass(frozen=True)
class Reel:
    part: Part
    tones: tuple[str, ...]


@remember_worded
@np.errstate(all="ignore")
def reel(sweep: Sweep, stop: int | None, cut: Cut, frames: int) -> Reel:
    """The runs at all stops of a sweep, or at one of them."""
    batch = engine.run(sweep)
    which = np.arange(len(batch)) if stop is None else np.arange(sweep.balls) + stop * sweep.balls
    film = cut.film(batch, which, sweep.balls, cut.window, frames)
    columns = {}
    for name in cut.columns:
        if name == "arithmetic" and stop is None and film.step.size > 2500:
            values = cut.film(batch, which, sweep.balls, cut.window, 1).column(name)  # of the last step only
        else:
            values = film.column(name)
        # Single precision is plenty for drawing, unless the picture is a sliver of large numbers.
        if values.dtype != np.uint8:
            fine = name == "arithmetic" or (name != "step" and (stop is not None or _is_narrow(film)))
            values = values.astype(float) if fine else np.clip(values, -3e38, 3e38).astype(np.float32)
        width = film.cells_across if name == "basins" else values.shape[-1]  # type: ignore[attr-defined]
        rows = values.reshape(len(values), -1)
        columns[name] = {"rows": rows[:1] if (rows == rows[0]).all() else rows, "width": width}
    cards = film.cards(cut.brief)
    counts = np.minimum(film.lengths + 1, len(film.step)).astype(np.int32)
    symbols = [symbol(variable) for variable in sweep.f.variables]
    part = Part.of({"frames": counts, "columns": columns, "cards": cards, "symbols": symbols})
    return Reel(part, tuple(card.tone for card in cards))


def _is_narrow(film: Film) -> bool:
    return any(high - low < 1e-2 * abs(high) for low, high in (*film.window, height_range(film.f, film.window)))


@remember
def _remedy(sweep: Sweep, stop: int, window: Window, may_redo: bool) -> Remedy | None:
    batch = engine.run(sweep)
    starts = np.vectorize(tidy)(
        grid(window, *(8 if len(window) == 1 else 3,) * 2), 3 + int(np.log10(1 + np.abs(window).max() / extent(window)))
    )
    return remedy(batch[stop], batch, starts, may_redo=may_redo)


class Projector:
    """Prepares one scene. A draft has no sweeps, so that it can follow a dragged start quickly."""

    def __init__(self, scene: Scene, draft: bool) -> None:
        self.scene = scene
        self.stops = {slider.setting: self._stops(slider) for slider in scene.sliders}
        self.live = {
            slider.setting: not draft and self._most_stops(slider) >= engine.FEWEST_STOPS for slider in scene.sliders
        }
        marks = [mark for panel in scene.panels for mark in _marks(panel)]
        self.cuts = {runner.id: self._cut(runner, marks) for runner in scene.runners}

    def driven(self, slider: Slider) -> list[Runner]:
        return [runner for runner in self.scene.runners if slider.setting in ("start", runner.setting)]

    def value(self, slider: Slider) -> float:
        trial = self.driven(slider)[0].trial
        return trial.starts[0][0] if slider.setting == "start" else trial.rate

    def own(self, runner: Runner) -> tuple[Sweep, int]:
        """A runner's run is one stop of its rate sweep, where it has one."""
        if self.live.get(runner.setting):
            stops = self.stops[runner.setting]
            return runner.trial.vary("rate", stops), stops.index(runner.trial.rate)
        return runner.trial.alone(), 0

    def run(self, runner: Runner) -> gd.Run:
        sweep, stop = self.own(runner)
        return engine.run(sweep)[stop * sweep.balls]

    def runner(self, runner: Runner, redo_setting: str | None, advised: bool) -> dict[str, object]:
        sweep, stop = self.own(runner)
        frames = int(np.clip(OWN_POINTS / sweep.balls, 30, 400))
        entry = {"reel": reel(sweep, stop, self.cuts[runner.id], frames).part, "choose": runner.choose}
        cure = None
        if advised and self.live.get(runner.setting) and sweep.balls == 1 and self.scene.layout != "board":
            cure = _remedy(sweep, stop, self.scene.window, redo_setting is not None)
        style = {"name": runner.name, "colour": runner.colour, "dash": runner.dash}
        return entry | style | {"remedy": cure and action(cure, runner.setting, redo_setting or "")}

    def slider(self, slider: Slider, painted: bool) -> dict[str, object]:
        stops, driven = self.stops[slider.setting], self.driven(slider)
        balls = sum(len(runner.trial.starts) for runner in driven)
        frames = int(np.clip(SWEEP_POINTS * (1 + (balls > 2)) / (len(stops) * balls), 16, 120))
        reels = {
            runner.id: reel(runner.trial.vary(slider.setting, stops), None, self.cuts[runner.id], frames)
            for runner in driven
            if self.live[slider.setting]
        }
        focus = self.scene.runners[self.scene.focus]
        focus = focus if focus in driven else driven[0]
        return {
            "setting": slider.setting,
            "label": slider.label,
            "value": exact(self.value(slider)),
            "stops": _spelt(stops),
            "tones": Part.of(reels[focus.id].tones if reels and painted else ()),
            "ticks": self._ticks(slider, focus) if painted else [],
            "reels": {name: each.part for name, each in reels.items()},
            "runners": [runner.id for runner in driven],
        }

    def _most_stops(self, slider: Slider) -> int:
        driven = self.driven(slider)
        trial, balls = driven[0].trial, sum(len(runner.trial.starts) for runner in driven)
        sweeps = len({each.setting == "start" for each in self.scene.sliders})
        return min(
            engine.most_stops(trial.f, balls * sweeps, trial.plan.steps), 100 if balls < 3 else 64 if balls < 50 else 32
        )

    def _stops(self, slider: Slider) -> tuple[float, ...]:
        """Round values, and the exact ones in use. Sliders of one kind share them, and so share one sweep."""
        most, window = self._most_stops(slider), self.scene.window
        most = most if most >= engine.FEWEST_STOPS else 100
        if slider.setting == "start":
            return tuple(sorted({*engine.start_stops(window, most), self.value(slider)}))
        rates = slider.rates or engine.rate_range(self.driven(slider)[0].trial.f, window)
        in_use = (self.value(each) for each in self.scene.sliders if each.setting != "start")
        return tuple(sorted({*engine.rate_stops(*rates, most), *in_use}))

    def _ticks(self, slider: Slider, focus: Runner) -> list[dict[str, object]]:
        ticks, stops, trial = slider.ticks, self.stops[slider.setting], focus.trial
        if ticks is None and slider.setting != "start" and trial.plan.plain and trial.plan.steady:
            limit = engine.nearest_limit(trial, self.scene.window, self.run(focus).verdict.minimum)
            ticks = {limit: _("limit 2/curvature = {limit}", limit=number(limit, 3))}
        return [
            {"at": float(np.interp(np.log(value), np.log(stops), range(len(stops)))), "label": label}
            for value, label in (ticks or {}).items()
            if stops[0] <= value <= stops[-1]
        ]

    def _cut(self, runner: Runner, marks: list[Mark]) -> Cut:
        places = [place for mark in marks if mark.runner == runner.id for place in (mark.x, mark.y, mark.z) if place]
        names = {name for place in places for name in ([place] if isinstance(place, str) else place)}
        names |= {"step"} | {"group" for mark in marks if mark.runner == runner.id and mark.group is not None}
        if runner.trial == self.scene.runners[self.scene.focus].trial or self.scene.layout == "columns":
            names.add("arithmetic")
        return Cut(runner.film or Film, self.scene.window, tuple(sorted(names - {"1"})), self.scene.layout == "board")


@remember
def _spelt(stops: tuple[float, ...]) -> Part:
    return Part.of([exact(stop) for stop in stops])


def _marks(panel: Panel) -> Iterator[Mark]:
    yield from panel.marks
    yield from panel.flat.marks if panel.flat else ()


def packed(panel: Panel) -> dict[str, object]:
    return vars(panel) | {"marks": Part.of(panel.marks), "flat": panel.flat and packed(panel.flat)}
