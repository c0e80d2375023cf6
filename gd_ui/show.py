"""All that a lesson's page wants computed about its scene. It is done backstage, where the runs are kept."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field

import gd_core as gd
from gd_core.objective import Array
from gd_ui import engine, exports, wire
from gd_ui.backstage import run_there
from gd_ui.experiment import Experiment
from gd_ui.i18n import _
from gd_ui.player.projector import Projector
from gd_ui.player.scene import Scene


@dataclass(frozen=True)
class Exchange:
    """What the player must know of a visit. The defaults are for a saved file, which has none."""

    session: str = ""
    ack: int = 0
    showing: int = 0
    greeted: bool = True
    recalled: bool = False
    presenting: bool = False
    rejected: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Show:
    page: str
    e: Experiment
    build: Callable[[Experiment], Scene]  # these two travel by name, so neither can be a lambda
    remark: Callable[[Experiment], str] | None = None

    @property
    def heavy(self) -> bool:
        return self.e.heavy

    @run_there
    def message(self, exchange: Exchange, known: Set[str], *, draft: bool) -> tuple[bytes, set[str], str]:
        """For a player that holds the `known` parts; the parts that it will then hold; and the remark."""
        e, projector = self.e, self._projector(draft)
        labels = {} if e.challenge else projector.scene.switches
        switches = [{"setting": name, "label": text, "on": getattr(e, name)} for name, text in labels.items()]
        described = projector.describe(self.page, hidden=e.hide) | vars(exchange)
        message, parts = wire.message(described | {"link": e.link, "switches": switches}, known)
        return message, parts, self.remark(e) if self.remark else ""

    @run_there
    def recording(self) -> bytes:
        """For a player with no server to ask, and so with no switches."""
        described = self._projector().describe(self.page, hidden=self.e.hide, saved=True)
        return wire.message(described | vars(Exchange()))[0]

    @run_there
    def challenge(self) -> str:
        projector, steps = self._projector(), self.e.steps
        run, sweep = projector.run_in_focus, projector.sweep(projector.focus)
        if run.outcome is gd.Outcome.CONVERGED and not self.e.hide:
            return _("Challenge met: the minimum within {steps} steps.", steps=steps)
        if not sweep or any(each.outcome is gd.Outcome.CONVERGED for each in (run, *engine.run(sweep))):
            return _("Challenge: find a learning rate that reaches the minimum within {steps} steps.", steps=steps)
        return _(
            "No rate on this slider reaches the minimum within {steps} steps, so this is no challenge.", steps=steps
        )

    @run_there
    def table(self, most: int) -> tuple[str, int, dict[str, Array]]:
        """The name of the run in focus, its number of steps, and the columns of at most so many rows."""
        projector = self._projector()
        run = projector.run_in_focus
        return projector.focus.name, run.steps, exports.columns(run, most)

    @run_there
    def fits_one_file(self) -> bool:
        return exports.fit_one_file(self._projector().runs().values())

    @run_there
    def csv(self) -> bytes:
        projector = self._projector()
        runs = projector.runs()
        if not exports.fit_one_file(runs.values()):
            runs = {"": projector.run_in_focus}
        return exports.steps_csv({name: exports.columns(run) for name, run in runs.items()})

    @run_there
    def script(self) -> str:
        return exports.script(self._projector().run_in_focus)

    def _projector(self, draft: bool = False) -> Projector:
        return Projector(self.build(self.e), draft=draft, hints=not self.e.challenge, settings=self.e.names)
