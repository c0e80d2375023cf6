"""From a chapter's figure to what the player draws: one view for each of its buttons, with no need of a server."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import gd_core as gd
from gd_ui.charts.scene import Feature, Panel, Runner, Scene, Slider
from gd_ui.compute import sweeps
from gd_ui.compute.sweeps import Sweep
from gd_ui.course import by_hand
from gd_ui.course.chapters import Figure
from gd_ui.course.stops import stops_of
from gd_ui.course.tasks import Facts, facts_of
from gd_ui.lessons import LESSONS, Lesson
from gd_ui.player.prepared import PreparedScene
from gd_ui.settings import links
from gd_ui.settings.values import Link
from gd_ui.text.i18n import explain
from gd_ui.text.numerals import exact

# What a figure may show beside its charts: the chapter's word for it, and the player's.
PARTS: dict[str, Feature] = {"playback": "playback", "verdict": "cards", "arithmetic": "arithmetic"}
NOISE = ("batch", "noise")  # settings that have no slider in a lesson, but may have one in a figure
NEVER_SHOWN: list[Feature] = ["tools", "key", "ticks", "advice", "zoom"]  # advice would give a task away


@dataclass(frozen=True)
class View:
    label: str
    scene: dict[str, object]
    lesson: str  # the address of the experiment, with {fields} for the values of its sliders
    facts: Sequence[Facts]  # at each stop; with two sliders, the second runs fastest


def views_of(figure: Figure) -> list[View]:
    return [_view(figure, label, changes) for label, changes in (figure.buttons or {"": ""}).items()]


def experiment_of(address: str, changes: str = "") -> Lesson:
    """As its page would read it, except that no mistake is passed over."""
    path, _mark, query = address.partition("?")
    if not (lesson := LESSONS.get(path.rstrip("/").rpartition("/")[2])):
        raise gd.InputError("A figure begins with a link to one of: {paths}.", paths="/" + ", /".join(LESSONS))
    link = links.received(query or lesson.opening)[0] | links.received(changes)[0]
    _check_known(link, [*lesson.settings, "lang", "present"])
    e = lesson(link)
    for name, problem in e.check().items():
        raise gd.InputError(
            "Cannot use {name} = “{value}”. {why}", name=name, value=problem.text, why=explain(problem.error)
        )
    return e


def _check_known(names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise gd.InputError("This figure has no “{name}”. It has: {known}.", name=name, known=", ".join(known))


def _view(figure: Figure, label: str, changes: str) -> View:
    e = experiment_of(figure.link, changes)
    scene = e.scene()
    if by_hand.CHARTS.keys() & figure.show:
        _check_known(figure.show, [*by_hand.CHARTS, *by_hand.READINGS])
        trial = scene.runners[scene.focus].trial
        hand = by_hand.ByHand(trial.f, trial.starts[0], scene.window, figure.sliders, figure.names)
        described, facts = hand.describe(figure.show), hand.facts
        without: list[Feature] = [*NEVER_SHOWN, "playback", "arithmetic", "evidence"]
        without += [] if set(figure.show) & set(by_hand.READINGS) else ["cards"]
        start = (f"{{{name}}}" if name in hand.stops else exact(hand.opening[name]) for name in trial.f.variables)
        moved = {"start": ",".join(start)} if "start" in e.settings else {}
    else:
        without = [*NEVER_SHOWN, *(part for name, part in PARTS.items() if name not in figure.show)]
        without += [] if figure.sliders else ["sliders"]
        scene = replace(_cut_down(e, scene, figure), without=without)
        prepared = PreparedScene(scene, hints=False)
        if not all(slider.sweeps or prepared.live[slider.setting] for slider in scene.sliders):
            raise gd.InputError("This run is too costly to repeat at every stop of a slider. Use fewer steps.")
        described, facts = prepared.describe(e.path, saved=True), _facts(scene)
        moved = {name: f"{{{name}}}" for name in figure.sliders}
    numbers = _numbers(e.link)
    return View(
        label,
        described | {"layout": "compact", "without": without, "autoplay": False, "dial": None},
        f"/{e.path}?{links.query_of(e.shortened(e.link | moved))}".replace("%7B", "{").replace("%7D", "}"),
        [numbers | dict(each) for each in facts],
    )


def _numbers(link: Link) -> dict[str, float]:
    """The settings that are one number, so that a task can ask which button is down."""
    return {name: float(text) for name, text in link.items() if re.fullmatch(r"-?[\d.]+(e-?\d+)?", text)}


def _cut_down(e: Lesson, scene: Scene, figure: Figure) -> Scene:
    """Only the charts and the slider that the figure names, and the runners on those charts."""
    charts = {panel.name: panel for panel in scene.panels}
    _check_known(figure.show, [*charts, *PARTS, *by_hand.CHARTS])
    every = {runner.id: () for runner in scene.runners}
    known = [
        *scene.sliders,
        *(Slider(name, name, value=getattr(e, name), sweeps=every) for name in NOISE if name in e.settings),
    ]
    _check_known(figure.sliders, [slider.setting for slider in known])
    if len(figure.sliders) > 1:
        raise gd.InputError("A figure of a run has at most one slider.")
    panels = [_tailored(charts[name], figure) for name in [name for name in figure.show if name in charts] or charts]
    drawn = {mark.runner for panel in panels for mark in panel.marks}
    runners = [runner for runner in scene.runners if runner.id in drawn]
    focus = next((i for i, runner in enumerate(runners) if runner is scene.runners[scene.focus]), 0)
    sliders = []
    for slider in known:
        if (text := figure.sliders.get(name := slider.setting)) is not None:
            driven = [runner for runner in runners if _drives(slider, runner)]
            if not driven:
                raise gd.InputError("The slider {name} moves nothing on these charts.", name=name)
            trial = driven[0].trial
            opening = (
                slider.value if slider.value is not None else trial.starts[0][0] if name == "start" else trial.rate
            )
            stops = stops_of(name, text, opening)
            own = _sweeps_at(e, name, stops, driven) if slider.value is not None else {}
            sliders.append(
                replace(slider, label=figure.names.get(name, slider.label), stops=stops, sweeps=own, stride=1)
            )
    return replace(scene, panels=panels, runners=runners, sliders=sliders, focus=focus)


def _tailored(panel: Panel, figure: Figure) -> Panel:
    """The slope and arrow of the coming step illustrate its arithmetic, and without that are only clutter."""
    marks = [mark for mark in panel.marks if {"arithmetic", "why"} & set(figure.show) or "from_x" not in mark.x]
    if panel.later:
        panel = replace(panel, figure=panel.later.figure(), later=None)
    return replace(panel, title=figure.names.get(panel.name, panel.title), marks=marks)


def _drives(slider: Slider, runner: Runner) -> bool:
    return slider.setting in ("start", runner.setting) or runner.id in slider.sweeps


def _sweeps_at(e: Lesson, name: str, stops: Sequence[float], driven: list[Runner]) -> dict[str, list[Sweep]]:
    """For a setting other than a rate or a start: the lesson's own run at each of its values."""
    scenes = [experiment_of(f"/{e.path}?{links.query_of(e.link | {name: exact(stop)})}").scene() for stop in stops]
    return {
        runner.id: [each.trial.alone() for scene in scenes for each in scene.runners if each.id == runner.id]
        for runner in driven
    }


def _facts(scene: Scene) -> list[Facts]:
    slider = next(iter(scene.sliders), None)
    setting, stops = (slider.setting, slider.stops or ()) if slider else ("", (0.0,))

    def runs_at_each_stop(runner: Runner) -> list[list[gd.Run]]:
        if not (slider and _drives(slider, runner)):
            return [list(sweeps.run(runner.trial.alone()))] * len(stops)
        if slider.sweeps:
            return [list(sweeps.run(sweep)) for sweep in slider.sweeps[runner.id]]
        trial = runner.trial if setting == "start" else runner.trial.without_redo()
        sweep = trial.vary(setting, stops)
        runs = list(sweeps.run(sweep))
        return [runs[first : first + sweep.balls] for first in range(0, len(runs), sweep.balls)]

    return [
        facts_of(runs[scene.focus], [run for each in runs for run in each]) | ({setting: stop} if setting else {})
        for stop, *runs in zip(stops, *map(runs_at_each_stop, scene.runners), strict=True)
    ]
