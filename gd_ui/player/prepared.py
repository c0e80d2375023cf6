"""Turns a scene into what the browser plays: each runner's own run, and its run at every stop of its sliders."""

from collections.abc import Collection, Iterator, Set
from dataclasses import replace
from itertools import chain
from math import prod

import numpy as np

import gd_core as gd
from gd_core.explore.remedy import Remedy, remedy
from gd_core.explore.rounding import even_stops
from gd_core.explore.survey import Window
from gd_ui.charts.columns import Columns
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Mark, Panel, Runner, Scene, Slider
from gd_ui.compute import limits, survey, sweeps, tuning
from gd_ui.compute.cache import cached
from gd_ui.compute.sweeps import Sweep, Trial
from gd_ui.player.batches import Contents, PackedBatch, pack_batch, pack_joined
from gd_ui.player.words import words
from gd_ui.text.i18n import _
from gd_ui.text.numerals import exact, number, symbol
from gd_ui.text.verdicts import action

DRAG_FRAMES = 120  # the most frames of a run while the hand is moving
OWN_POINTS = 6000  # frames × balls of a runner's own run
SWEEP_POINTS = 3800  # stops × frames × balls of all sweeps of a slider, as far as 14 frames allow
JOINED_POINTS = 36_000  # stops × frames of the sweeps that a slider brings for one runner
USUAL_COLUMNS = 14  # with more, a sweep has fewer frames


@cached
def _remedy(own: Sweep, stop: int, others: Sweep, window: Window, offered: frozenset[str]) -> Remedy | None:
    run, size = sweeps.run(own)[stop], len(own.f.variables)
    if size > 2:  # no window shows where else it could start
        return remedy(run, sweeps.run(others), np.empty((0, size)), offered - {"start"})
    starts = np.stack(np.meshgrid(*(even_stops(low, high, 10 // size) for low, high in window)), axis=-1)
    return remedy(run, sweeps.run(others), starts.reshape(-1, size), offered)


class PreparedScene:
    """A scene with its runs.

    A draft has no sweeps, so that it can follow a dragged start quickly. Without hints, sliders are not painted,
    the start is fixed and no remedy is offered. A remedy changes only the page's `settings`.

    The sweeps that a slider or a map brings of its own take a while, so the picture goes ahead without them. They are
    sent if the browser `holds` their receipt, or names their owner there to ask for them; and at once with no browser.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        draft: bool = False,
        hints: bool = True,
        settings: Collection[str] = (),
        holds: Set[str] | None = None,
    ) -> None:
        self.scene, self.hints, self.settings = scene, hints, settings
        costly = {each.setting: [*chain(*each.sweeps.values())] for each in scene.sliders}
        costly |= {panel.name: [*panel.later.rows] for panel in scene.panels if panel.later}
        self.receipts = {name: _receipt(joined) for name, joined in costly.items() if joined and not draft}
        self.delivered = {
            name for name, receipt in self.receipts.items() if holds is None or receipt.key in holds or name in holds
        }
        self.most_frames = DRAG_FRAMES if draft else 400
        self.focus = scene.runners[scene.focus]
        self.stops = {slider.setting: self._stops(slider) for slider in scene.sliders}
        self.live = {
            slider.setting: not draft and self._most_stops(slider) >= limits.FEWEST_STOPS for slider in scene.sliders
        }
        marks = [mark for panel in scene.panels for mark in _marks(panel)]
        self.contents = {runner.id: self._contents(runner, marks) for runner in scene.runners}

    def describe(self, page: str, *, hidden: bool = False, saved: bool = False) -> dict[str, object]:
        """The scene as `web/types.js` has it, but for the `Exchange`."""
        scene = self.scene
        movable = self.hints and (not saved or self.live.get("start"))  # any other start takes a server
        if saved and "playback" not in scene.without:
            self.contents = {name: replace(contents, offline=True) for name, contents in self.contents.items()}
        return {
            "page": page,
            "hidden": hidden,
            "words": words(),
            "layout": scene.layout,
            "without": scene.without,
            "autoplay": scene.autoplay,
            "caption": scene.caption or _formula(self.focus.trial.f),
            "dial": scene.dial,
            "focus": self.focus.id,
            "panels": [
                self._panel(panel if movable else _fixed(panel, saved and self.hints)) for panel in scene.panels
            ],
            "runners": {runner.id: self._runner(runner) for runner in scene.runners},
            "sliders": [self._slider(slider) for slider in scene.sliders],
            "switches": [],
            "receipts": [self.receipts[setting] for setting in sorted(self.delivered)],
        }

    def runs(self) -> dict[str, gd.Run]:
        """Every run on show, by its name or its number in a crowd."""
        runs = {}
        for runner in self.scene.runners:
            sweep, stop = self.own(runner)
            for ball in range(sweep.balls):
                runs[runner.name or str(ball + 1)] = sweeps.run(sweep)[stop * sweep.balls + ball]
        return runs

    def driven(self, slider: Slider) -> list[Runner]:
        return [
            runner
            for runner in self.scene.runners
            if slider.setting in ("start", runner.setting) or runner.id in slider.sweeps
        ]

    def value(self, slider: Slider) -> float:
        if slider.value is not None:
            return slider.value
        trial = self.driven(slider)[0].trial
        return trial.starts[0][0] if slider.setting == "start" else trial.rate

    def sweep(self, runner: Runner) -> Sweep | None:
        """The runner's run at every stop of its rate slider. A redo of the late steps belongs to one rate alone."""
        if self.live.get(runner.setting) and runner.trial is runner.trial.without_redo():
            return runner.trial.vary("rate", self.stops[runner.setting])
        return None

    def own(self, runner: Runner) -> tuple[Sweep, int]:
        """A runner's run is one stop of its sweep, unless its rate lies between the stops."""
        sweep, rate = self.sweep(runner), runner.trial.rate
        return (sweep, sweep.rates.index(rate)) if sweep and rate in sweep.rates else (runner.trial.alone(), 0)

    def run(self, runner: Runner) -> gd.Run:
        sweep, stop = self.own(runner)
        return sweeps.run(sweep)[stop * sweep.balls]

    @property
    def run_in_focus(self) -> gd.Run:
        return self.run(self.focus)

    def _own_batch(self, runner: Runner) -> PackedBatch:
        sweep, stop = self.own(runner)
        frames = min(max(OWN_POINTS // sweep.balls, 30), self.most_frames)
        return pack_batch(sweep, stop, self.contents[runner.id], frames, self.sweep(runner) if self.hints else None)

    def _panel(self, panel: Panel) -> dict[str, object]:
        later, described = panel.later, _packed(replace(panel, later=None))
        if later and panel.name in self.delivered:
            runs = sum(len(row.rates) for row in later.rows)
            batch = pack_joined(self.contents[later.runner], min(JOINED_POINTS // runs, DRAG_FRAMES), *later.rows)
            return described | {"figure": later.figure(), "grid": {"runner": later.runner, "batch": batch.part}}
        return described | {"awaits": panel.name if later and panel.name in self.receipts else ""}

    def _joined_batch(self, runner: Runner, slider: Slider) -> tuple[PackedBatch, list[str]]:
        """With the tones along this slider, where any other on the same sweeps stands now."""
        joined, stops = slider.sweeps[runner.id], len(self.stops[slider.setting])
        others = [each for each in self.scene.sliders if each is not slider and each.sweeps.get(runner.id) is joined]
        first = sum(each.stride * self.stops[each.setting].index(self.value(each)) for each in others)
        runs = stops * prod(len(self.stops[each.setting]) for each in others)
        frames = min(max((JOINED_POINTS if len(joined) > 1 else SWEEP_POINTS) // runs, 16), DRAG_FRAMES)
        batch = pack_joined(self.contents[runner.id], frames, *joined)
        return batch, list(batch.tones[first :: slider.stride][:stops])

    def _swept_batch(self, runner: Runner, slider: Slider, frames: int) -> PackedBatch:
        sweep = _varied(runner, slider).vary(slider.setting, self.stops[slider.setting])
        rates = sweep if self.hints and slider.setting != "start" else None
        return pack_batch(sweep, None, self.contents[runner.id], frames, rates)

    def _offered(self, runner: Runner) -> frozenset[str]:
        """What the student can change of this run."""
        names = {"steps": "steps", "start": "start", "standardise": "standardise", "redo": _redo_setting(runner)}
        if not runner.trial.without_redo().plan.steady:  # a redo would take the place of its schedule
            del names["redo"]
        return frozenset({"rate", *(name for name, setting in names.items() if setting in self.settings)})

    def _runner(self, runner: Runner) -> dict[str, object]:
        sweep, cure = self.sweep(runner), None
        rival = runner.choose and runner is not self.focus
        if self.hints and sweep and sweep.balls == 1 and self.scene.layout != "board" and not rival:
            cure = _remedy(*self.own(runner), sweep, self.scene.window, self._offered(runner))
        return {
            **{name: getattr(runner, name) for name in ("name", "colour", "dash", "setting")},
            "choose": runner.choose if self.hints else None,
            "ground": runner.trial.f.ground,
            "own": self._own_batch(runner).part,
            "remedy": cure and action(cure, self.run(runner), runner.setting, _redo_setting(runner)),
        }

    def _slider(self, slider: Slider) -> dict[str, object]:
        """Only round values are swept, so a typed one adds a stop and leaves the sweeps as they are."""
        swept, value, driven = self.stops[slider.setting], self.value(slider), self.driven(slider)
        stops = tuple(sorted({*swept, value}))
        balls = sum(len(runner.trial.starts) for runner in driven)
        points = SWEEP_POINTS * (2.1 if balls > 2 else 0.7 if "start" in self.stops else 1)
        points *= min(1, USUAL_COLUMNS / max(len(self.contents[runner.id].columns) for runner in driven))
        frames = min(max(int(points / (len(swept) * balls)), 14), DRAG_FRAMES)
        batches, painted = {}, {}
        for runner in driven:
            if runner.id in slider.sweeps and slider.setting in self.delivered:
                batches[runner.id], painted[runner.id] = self._joined_batch(runner, slider)
            elif slider.value is None and self.live[slider.setting]:
                batches[runner.id] = self._swept_batch(runner, slider, frames)
                painted[runner.id] = list(batches[runner.id].tones)
        focus = self.focus if self.focus in driven else driven[0]
        tones = painted.get(focus.id, []) if self.hints else []
        if tones and value not in swept:
            tones.insert(stops.index(value), self._own_batch(replace(focus, trial=_varied(focus, slider))).tones[0])
        return {
            "setting": slider.setting,
            "label": slider.label,
            "value": exact(value),
            "stops": _spelt(stops),
            "swept": _spelt(swept),
            "tones": Part.of(tones),
            "ticks": self._ticks(slider, focus, stops) if self.hints else [],
            "sweeps": {name: each.part for name, each in batches.items()},
            "runners": [runner.id for runner in driven],
            "stride": slider.stride,
            "waiting": slider.setting in self.receipts.keys() - self.delivered,
        }

    def _most_stops(self, slider: Slider) -> int:
        driven = self.driven(slider)
        trial, balls = driven[0].trial, sum(len(runner.trial.starts) for runner in driven)
        kinds = len({each.setting == "start" for each in self.scene.sliders})
        effort = max(limits.effort(trial.f, runner.trial.plan) for runner in driven)
        affordable = limits.most_stops(trial.f, balls * kinds, trial.plan.steps, effort)
        return min(affordable, 100 if balls < 3 else 64 if balls < 50 else 32)

    def _stops(self, slider: Slider) -> tuple[float, ...]:
        """Round values. Sliders of one kind share them, and so share one sweep."""
        if slider.stops:
            return slider.stops
        most, window = self._most_stops(slider), self.scene.window
        most = most if most >= limits.FEWEST_STOPS else 100
        if slider.setting == "start":
            return survey.start_stops(window, most)
        trial = self.driven(slider)[0].trial
        return survey.rate_stops(*(slider.rates or tuning.rate_range(trial.f, window, trial.plan)), most)

    def _ticks(self, slider: Slider, focus: Runner, stops: tuple[float, ...]) -> list[dict[str, object]]:
        ticks, trial = slider.ticks, _varied(focus, slider)
        if ticks is None and slider.setting == focus.setting and not trial.f.noisy:
            plain_limit = survey.nearest_limit(trial, self.scene.window, self.run(focus).verdict.minimum)
            if plain_limit and (limit := trial.plan.limit(curvature=2 / plain_limit)):
                ticks = {limit: _("Cannot settle above {limit}", limit=number(limit, 3))}
        scale = np.log if stops[0] > 0 else np.asarray
        return [
            {"at": float(np.interp(scale(value), scale(stops), range(len(stops)))), "label": label}
            for value, label in (ticks or {}).items()
            if stops[0] <= value <= stops[-1]
        ]

    def _contents(self, runner: Runner, marks: list[Mark]) -> Contents:
        own = [mark for mark in marks if mark.runner == runner.id]
        names = {name for mark in own if not mark.detail for name in _columns(mark)}
        names |= {"step"} | {"group" for mark in own if mark.group is not None}
        details = tuple(sorted({name for mark in own for name in _columns(mark)} - names))
        if (runner.id == self.focus.id or self.scene.layout == "tabs") and "arithmetic" not in self.scene.without:
            names.add("arithmetic")
        columns, brief = tuple(sorted(names)), self.scene.layout == "board"
        return Contents(runner.columns or Columns, self.scene.window, columns, details, brief, self._offered(runner))


@cached
def _spelt(stops: tuple[float, ...]) -> Part:
    return Part.of([exact(stop) for stop in stops])


def _redo_setting(runner: Runner) -> str:
    return runner.setting.replace("rate", "redo")


def _formula(f: gd.Objective) -> str:
    return f"J({', '.join(map(symbol, f.variables))}) = {f.text}" if isinstance(f, gd.Formula) else ""


def _receipt(joined: list[Sweep]) -> Part:
    """Names these sweeps, in a few bytes."""
    return Part.of(Part.of(repr([sweep.key for sweep in joined])).key)


def _columns(mark: Mark) -> set[str]:
    places = [place for place in (mark.x, mark.y, mark.z, mark.value) if place]
    return {name for place in places for name in ([place] if isinstance(place, str) else place)} - {"1"}


def _marks(panel: Panel) -> Iterator[Mark]:
    yield from panel.marks
    yield from panel.flat.marks if panel.flat else ()


def _varied(runner: Runner, slider: Slider) -> Trial:
    return runner.trial if slider.setting == "start" else runner.trial.without_redo()


def _fixed(panel: Panel, keep_maps: bool = False) -> Panel:
    """With a start that cannot be moved. A map of two sliders needs no server."""
    if keep_maps and panel.pointer and panel.pointer.upright:
        return panel
    if panel.pointer is None:
        return replace(panel, flat=panel.flat and _fixed(panel.flat))
    return replace(
        panel, hint="", pointer=None, marks=[mark for mark in panel.marks if not mark.handle or mark.span == "dial"]
    )


def _packed(panel: Panel) -> dict[str, object]:
    return vars(panel) | {"marks": Part.of(panel.marks), "flat": panel.flat and _packed(panel.flat)}
