"""What is drawn and said of many balls at once: their basins, their minima, and the chance of finding the best."""

from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import gd_core as gd
from gd_core.explore.advice import Adviser
from gd_core.explore.basins import Census, basin_map, census, chance_of_best, count_lowest, judged_basin_map
from gd_core.explore.survey import Window, extent, grid
from gd_core.objective import Array, Indices, norm
from gd_core.plan import Plan
from gd_ui.charts import figures
from gd_ui.charts.columns import Columns
from gd_ui.compute import limits, survey
from gd_ui.compute.cache import cached
from gd_ui.text.i18n import _
from gd_ui.text.numerals import number, point
from gd_ui.text.verdicts import TITLES, Card, advice, tone_of

COLOURS = [f"own{i}" for i in range(8)]
RUNAWAY = 255  # the group of balls that diverged
LISTED = 3  # ranks of minima named on the card and on the chart
JUDGING = 60  # telling where a cell of the map ended costs as much as this many steps
MOST_JUDGED = 1600  # cells of a map for another method than plain descent, each of which takes a verdict
TRIES = np.unique(np.geomspace(1, 200, 28).round())


@cached
def _basins(f: gd.Objective, window: Window, rates: tuple[float, ...], plan: Plan) -> Indices:
    """As fine a map as there is time for: finer for one rate than for a sweep of them."""
    seconds, minima = 0.04 if len(rates) == 1 else 0.12, survey.minima(f, window)
    if plain := plan.plain and plan.steady and not f.noisy:
        cells = seconds / (len(rates) * max(plan.steps, JUDGING) * (f.work + 5) * 1e-9)
    else:
        cells = min(limits.most_stops(f, len(rates), plan.steps, limits.effort(f, plan)), MOST_JUDGED / len(rates))
    side = int(np.clip(cells, 24, 200) if len(window) == 1 else np.clip(np.sqrt(cells), 6, 200))
    starts = grid(window, side, side)
    if plain:
        return basin_map(f, starts, np.array(rates), plan.steps, minima).astype(np.int16)
    return judged_basin_map(f, starts, np.array(rates), plan, minima).astype(np.int16)


def _colours(rows: Indices) -> NDArray[np.uint8]:
    """0 for no minimum, 1 for the lowest and for no other; the rest take turns."""
    return np.where(rows <= 0, rows + 1, 2 + (rows - 1) % (len(COLOURS) - 1)).astype(np.uint8)


class Crowd(Columns):
    @cached_property
    def relief(self) -> float:
        low, high = figures.height_range(self.f, self.window)
        return high - low

    @cached_property
    def censuses(self) -> list[Census]:
        return [
            census([self.batch.verdicts[i] for i in balls], self.window, self.relief)
            for balls in self.which.reshape(-1, self.balls)
        ]

    @cached_property
    def map(self) -> Indices:
        return _basins(self.f, self.window, tuple(self.runs.base_rates[:: self.balls].tolist()), self.runs.plan)

    def width_of(self, name: str, column: Array) -> int:
        width = super().width_of(name, column)
        return round(float(width ** (1 / len(self.window)))) if name == "basins" else width

    @property
    def basins(self) -> NDArray[np.uint8]:
        return _colours(self.map)[None]

    @property
    def group(self) -> NDArray[np.uint8]:
        """Each ball takes the colour of the basin of its minimum; 0 if it reached none, or RUNAWAY."""
        known, groups = survey.minima(self.f, self.window), []
        for each in self.censuses:
            gaps = norm(each.minima[:, None] - known) if len(known) else np.ones((len(each.minima), 1)) * np.inf
            rows = np.where(gaps.min(axis=1) < 1e-2 * extent(self.window), gaps.argmin(axis=1), len(known))
            groups.append(_colours(np.r_[rows, -1])[each.ranks])
        diverged = [self.batch.verdicts[i].outcome is gd.Outcome.DIVERGED for i in self.which]
        return np.where(diverged, RUNAWAY, np.ravel(groups)).astype(np.uint8)[None]

    @property
    def chance(self) -> Array:
        """In percent, for the lowest minimum in view and any that tie with it."""
        best = count_lowest(self.f.value(survey.minima(self.f, self.window)), self.relief)
        share = ((self.map >= 0) & (self.map < best)).mean(axis=1)
        return 100 * chance_of_best(share[:, None], TRIES)[None]

    tries = property(lambda self: np.broadcast_to(TRIES, (1, len(self.lengths), len(TRIES))))

    @cached_property
    def found(self) -> Array:
        """For each stop, the minima that were reached, as rows of x, y, loss and rank."""
        found = np.full((len(self.censuses), max(1, *(len(each.losses) for each in self.censuses)), 4), np.nan)
        for rows, each in zip(found, self.censuses, strict=True):
            rows[: len(each.losses)] = np.c_[each.minima[:, [0, -1]], each.losses, _ranks(each)]
        return found

    def __getattr__(self, name: str) -> Array:
        """The columns rank1_x, rank1_y and rank1_loss for the best minima found, rank2_x and so on for the rest."""
        if not name.startswith("rank"):
            raise AttributeError(name)
        ranked = self.found[..., 3] == int(name[4])
        values = np.where(ranked, self.found[..., ("x", "y", "loss").index(name[6:])], np.nan)
        return values[None, :, ranked.any(axis=0) | (np.arange(ranked.shape[1]) == 0)]

    def cards(self, adviser: Adviser, brief: bool) -> list[Card]:
        stops = zip(self.censuses, self.which.reshape(-1, self.balls), strict=True)
        # The sweep's runs set out from many places, so none of them can vouch for a rate.
        return [self._card(each, balls, Adviser(None, adviser.offered)) for each, balls in stops]

    def _card(self, found: Census, balls: Indices, adviser: Adviser) -> Card:
        outcomes = Counter(self.batch.verdicts[i].outcome for i in balls)
        ranks, counts = _ranks(found), np.bincount(found.ranks + 1)[1:]
        lines = [self._line(found, rank, counts) for rank in range(1, min(int(ranks.max(initial=0)), LISTED) + 1)]
        if higher := int(counts[ranks > LISTED].sum()):
            lines.append(_("Higher minima were reached from {starts}.", starts=_starts(higher)))
        if missed := {outcome: n for outcome, n in outcomes.items() if outcome is not gd.Outcome.CONVERGED}:
            kinds = ", ".join(f"{_(TITLES[outcome])}: {n}" for outcome, n in missed.items())
            starts = _starts(sum(missed.values()))
            lines.append(_("No minimum was reached from {starts} ({outcomes}).", starts=starts, outcomes=kinds))
        # A tie is told as the trouble rather than the success.
        usual = max(outcomes, key=lambda outcome: (outcomes[outcome], outcome is not gd.Outcome.CONVERGED))
        title = _("Minima found from {starts}: {count}", starts=_starts(self.balls), count=len(counts))
        caution = _("★ is the best found: no proof that nothing is lower.") if len(counts) else ""
        typical = self.batch[next(i for i in balls if self.batch.verdicts[i].outcome is usual)]
        return Card(tone_of(usual), title, "\n".join(lines) + "\n", advice(typical, adviser) or caution)

    def _line(self, found: Census, rank: int, counts: Indices) -> str:
        tied = np.flatnonzero(_ranks(found) == rank)
        loss, minimum = found.losses[tied[0]], found.minima[tied[0]]
        words = (
            _("{rank} Loss {loss} at {place}, reached from {starts}.")
            if len(tied) == 1
            else _("{rank} Loss {loss} at {count} equally low minima, reached from {starts}.")
        )
        return words.format(
            rank="★" if rank == 1 else f"{rank}.",
            loss=number(0 if abs(loss) < 1e-12 * self.relief else loss),
            place=point(np.where(np.abs(minimum) < 1e-8 * extent(self.window), 0, minimum)),
            count=len(tied),
            starts=_starts(int(counts[tied].sum())),
        )


def _ranks(found: Census) -> Indices:
    """1 for the lowest minima, 2 for the next lowest, and so on."""
    return np.unique(found.places, return_inverse=True)[1] + 1


def _starts(count: int) -> str:
    return _("1 start") if count == 1 else _("{count} starts", count=count)
