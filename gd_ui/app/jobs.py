"""What a lesson's page has a worker compute. Workers keep the runs, and load no Streamlit."""

from collections.abc import Mapping, Set

import gd_core as gd
from gd_core.objective import Array
from gd_ui.charts import packing
from gd_ui.compute import sweeps
from gd_ui.export import script, table
from gd_ui.lessons import Lesson
from gd_ui.player.prepared import PreparedScene
from gd_ui.settings.values import Link
from gd_ui.text.i18n import _
from gd_ui.text.numerals import exact

NO_SERVER = {"session": "", "ack": 0, "showing": 0, "greeted": True, "presenting": False, "rejected": {}}


def picture(
    e: Lesson, status: Mapping[str, object], known: Set[str], draft: bool, wanted: Set[str] = frozenset()
) -> tuple[bytes, set[str], str]:
    """The message for a player that holds the `known` parts; the parts that it will then hold; and the remark."""
    prepared = _prepared(e, draft, known | wanted)
    labels = {} if e.is_challenge else prepared.scene.switches
    switches = [{"setting": name, "label": text, "on": getattr(e, name)} for name, text in labels.items()]
    described = _described(e, prepared) | {"switches": switches, **status}
    message, parts = packing.message(described, known)
    if not status["greeted"]:
        return message, parts, ""
    return message, parts, _challenge(e, prepared) if e.is_challenge else e.remark()


def recording(e: Lesson) -> bytes:
    """The message for a player with no server to ask."""
    return packing.message(_described(e, _prepared(e), saved=True) | NO_SERVER)[0]


def as_challenge(e: Lesson) -> Link | None:
    """The experiment as a challenge that opens on a failing rate. None if no rate wins, or none fails."""
    e = type(e)(e.link | {"challenge": "1", "race": "", "redo": ""}, e.table, e.formula)
    prepared = _prepared(e)
    sweep = prepared.sweep(prepared.focus)
    runs = list(sweeps.run(sweep)) if sweep else []
    if not any(map(_wins, runs)):
        return None
    if not _wins(prepared.run_in_focus):
        return e.link
    failing = [run for run in runs if run.outcome is gd.Outcome.SLOW] or [run for run in runs if not _wins(run)]
    return e.link | {prepared.focus.setting: exact(failing[len(failing) // 3].rate)} if failing else None


def steps(e: Lesson, name: str, most: int) -> tuple[list[str], str, int, dict[str, Array]]:
    """The names of all runs; then the name, the number of steps and at most so many rows of one."""
    runs, name = _runs(e, name)
    return list(runs), name, runs[name].steps, table.columns(runs[name], most)


def outline(e: Lesson, name: str) -> tuple[list[str], str, bool]:
    """The names of all runs, the name of the chosen one, and whether all fit one CSV file."""
    runs, name = _runs(e, name)
    return list(runs), name, table.fit_one_file(runs.values())


def csv(e: Lesson, name: str) -> bytes:
    runs, name = _runs(e, name)
    runs = runs if table.fit_one_file(runs.values()) else {name: runs[name]}
    return table.steps_csv({name: table.columns(run) for name, run in runs.items()})


def program(e: Lesson, name: str) -> str:
    runs, name = _runs(e, name)
    return script.script(runs[name], name if len(runs) > 1 else "")


def _runs(e: Lesson, name: str) -> tuple[dict[str, gd.Run], str]:
    """Every run on show, and the name of the one asked for, or else of the one in focus."""
    prepared = _prepared(e)
    runs = prepared.runs()
    return runs, name if name in runs else prepared.focus.name if prepared.focus.name in runs else next(iter(runs))


def _challenge(e: Lesson, prepared: PreparedScene) -> str:
    run, sweep = prepared.run_in_focus, prepared.sweep(prepared.focus)
    steps = run.plan.steps
    if _wins(run) and not e.hide:
        return _("**Challenge met:** the minimum within {steps} steps.", steps=steps)
    if not sweep or any(map(_wins, (run, *sweeps.run(sweep)))):
        return _("**Challenge:** find a learning rate that reaches the minimum within {steps} steps.", steps=steps)
    return _("No rate on this slider reaches the minimum within {steps} steps, so this is no challenge.", steps=steps)


def _wins(run: gd.Run) -> bool:
    return run.outcome is gd.Outcome.CONVERGED


def _described(e: Lesson, prepared: PreparedScene, saved: bool = False) -> dict[str, object]:
    """A saved slide has no page around it, so its caption names the method too, if all runners have the same."""
    described = prepared.describe(e.path, hidden=e.hide, saved=saved)
    is_shared = len({runner.trial.plan for runner in prepared.scene.runners}) == 1
    method = e.method_in_words() if is_shared and "optimizer" not in e.unused else []
    return described | {"caption": " · ".join(filter(None, [str(described["caption"]), *method]))}


def _prepared(e: Lesson, draft: bool = False, holds: Set[str] | None = None) -> PreparedScene:
    offered = {"rate"} if e.is_challenge else e.settings.keys() - e.unused
    return PreparedScene(e.scene(), draft=draft, hints=not e.is_challenge, settings=offered, holds=holds)
