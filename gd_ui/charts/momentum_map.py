"""A map of the learning rate against β. Each cell is a run, coloured by its outcome and by how soon it arrives."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from gd_core.explore.rounding import log_stops, tidy
from gd_core.explore.survey import Window
from gd_core.objective import Array
from gd_ui.charts import figures
from gd_ui.charts.packing import Part
from gd_ui.charts.scene import Later, Mark, Panel, Pointer, Runner, Slider
from gd_ui.compute import limits, survey, sweeps, tuning
from gd_ui.compute.cache import cached_per_language
from gd_ui.compute.sweeps import Sweep, Trial
from gd_ui.text.i18n import _
from gd_ui.text.numerals import exact, number
from gd_ui.text.verdicts import tone_of

BETAS = (0, 0.1, 0.2, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99)
FINE_BETAS = (*(k / 40 for k in range(40)), 0.99)  # of the slider
MOST_RATES, FINE_RATES = 40, 100
PALE = 0.68  # how far the colour of a failure, or of the slowest arrival, fades into the paper


def beta_of(optimizer: Any) -> float:
    """Its first number says how much of the past it keeps."""
    return float(astuple(optimizer)[0])


def with_beta(optimizer: Any, beta: float) -> Any:
    return type(optimizer)(beta, *astuple(optimizer)[1:])


@dataclass(frozen=True)
class MomentumMap:
    """The runs of one runner at every pair of rate and β, and two finer sliders over the same ranges."""

    runner: Runner
    window: Window
    setting: str  # the one that holds β
    symbol: str

    @cached_property
    def rates(self) -> tuple[float, ...]:
        return _rates(self.runner.trial, self.window, MOST_RATES)

    @cached_property
    def rows(self) -> list[Sweep]:
        return [trial.vary("rate", self.rates) for trial in self._trials(BETAS, len(self.rates))]

    def _trials(self, betas: Sequence[float], runs: int) -> list[Trial]:
        """At all these β, at every other one, or at none: as many as there is time for."""
        trial = self.runner.trial
        most = limits.most_sweeps(trial.f, runs, trial.plan)
        affordable = next((some for some in (betas, betas[::2]) if len(some) <= most), ())
        return [trial.with_plan(optimizer=with_beta(trial.plan.optimizer, beta)) for beta in affordable]

    def sliders(self, rate: Slider) -> list[Slider]:
        """The rate's stops include the map's, so that other runners can follow the map too."""
        own, trials = self.runner.trial, self._trials(FINE_BETAS, 1)
        rates = tuple(sorted({*self.rates, *_rates(own, self.window, FINE_RATES)}))
        memory = Slider(
            self.setting,
            _("Memory {symbol}", symbol=self.symbol),
            stops=tuple(beta_of(trial.plan.optimizer) for trial in trials) or FINE_BETAS,
            value=beta_of(own.plan.optimizer),
            sweeps={self.runner.id: [trial.alone() for trial in trials]},
        )
        return [replace(rate, stops=rates) if self.rows else rate, memory]

    def panel(self) -> Panel:
        ring = Mark(self.runner.id, "now", "own_rate", "beta", colour="ink", size=18, handle=True)
        stops = [[exact(rate) for rate in self.rates], [exact(beta_of(row.plan.optimizer)) for row in self.rows]]
        return Panel(
            "tuning",
            _("Every rate and {symbol}", symbol=self.symbol),
            figures.figure(*_axes(self.rates, self.symbol)),
            [ring],
            pointer=Pointer("rate", 1, upright=self.setting, stops=stops),
            spoiler=True,
            hint=_("Drag the ring. Deep green is fastest."),
            later=Later(self.runner.id, self.rows, partial(_figure, self.window, self.symbol, *self.rows)),
        )


def _rates(trial: Trial, window: Window, most: int) -> tuple[float, ...]:
    """Round rates, and one at which plain descent zigzags but still settles, which those would miss."""
    low, high = tuning.rate_range(trial.f, window, trial.plan)
    rates = survey.rate_stops(min(max(low, high / 300), 10 * low), high, most)  # the lowest are all slow
    zigzag = tidy(0.975 * survey.limit(trial.f, window, 0), 3)
    return tuple(sorted({*rates, zigzag})) if trial.plan.limit(1) and rates[0] < zigzag < rates[-1] else rates


def _edges(stops: Array) -> Array:
    """Of cells, halfway between their stops."""
    middles = (stops[1:] + stops[:-1]) / 2
    return np.asarray(np.r_[2 * stops[0] - middles[0], middles, 2 * stops[-1] - middles[-1]])


def _axes(rates: Sequence[float], symbol: str) -> tuple[figures.Figure, figures.Figure]:
    edges = np.exp(_edges(np.log(rates)))
    rungs = log_stops(rates[0], rates[-1], (1,))
    rungs = rungs[:: 1 + len(rungs) // 6]
    ticks = {"tickvals": rungs, "ticktext": [number(rung) for rung in rungs], "showgrid": False}
    return (
        figures.axis(_("Learning rate"), edges[0], edges[-1], log=True, **ticks),
        figures.axis(symbol, -0.05, 1.01, showgrid=False),
    )


@cached_per_language
def _figure(window: Window, symbol: str, *rows: Sweep) -> Part:
    verdicts = [sweeps.run(row).verdicts for row in rows]
    tones = np.array([[tone_of(verdict.outcome) for verdict in row] for row in verdicts])
    times = np.log1p(np.array([[verdict.arrival for verdict in row] for row in verdicts], dtype=float))
    soonest, latest = np.nanmin(times, initial=np.inf), np.nanmax(times, initial=0)
    fading = PALE * np.nan_to_num((times - soonest) / max(latest - soonest, 1e-9), nan=1)

    rates, betas = rows[0].rates, np.array([beta_of(row.plan.optimizer) for row in rows])
    x, y = np.exp(_edges(np.log(rates))), np.r_[-0.05, _edges(betas)[1:-1], 1.01]
    cells = [_cells(x, y, np.where(tones == tone, fading, np.nan), tone) for tone in sorted(set(tones.flat))]
    return figures.figure(*_axes(rates, symbol), *cells, *_stability_line(rows, betas, window))


def _cells(x: Array, y: Array, fading: Array, tone: str) -> figures.Figure:
    scale = {"colorscale": [[0, f"${tone}"], [1, "$paper"]], "zmin": 0, "zmax": 1, "showscale": False}
    return {"type": "heatmap", "x": x, "y": y, "z": fading.astype(np.float32), **scale}


def _stability_line(rows: Sequence[Sweep], betas: Array, window: Window) -> list[figures.Figure]:
    """Where theory says that the lowest minimum stops holding the run."""
    plain_limit = 0 if rows[0].f.noisy else survey.limit(rows[0].f, window, 0)
    edge = np.array([row.plan.limit(2 / plain_limit) if plain_limit else None for row in rows], dtype=float)
    return [figures.line(edge, betas, "$ink", 1, "dot")] if np.isfinite(edge).all() else []
