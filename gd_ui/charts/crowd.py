"""What is drawn and said of many balls at once: their basins, their minima, and the chance of finding the best."""

from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import gd_core as gd
from gd_core.explore.basins import Census, basin_map, census, chance_of_best, count_lowest
from gd_core.explore.survey import Window, extent, grid
from gd_core.objective import Array, Indices, norm
from gd_ui.charts import figures
from gd_ui.charts.columns import Columns
from gd_ui.compute import survey
from gd_ui.compute.cache import cached
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import number, point
from gd_ui.text.verdicts import ELSEWHERE, TITLES, TOO_LARGE, TOO_SMALL, Card, tone_of

COLOURS = [f"own{i}" for i in range(8)]
RUNAWAY = 255  # the group of balls that diverged
LISTED = 4  # minima named on the card and on the chart
ADVICE = {gd.Outcome.SLOW: TOO_SMALL, gd.Outcome.OSCILLATING: TOO_LARGE, gd.Outcome.DIVERGED: TOO_LARGE}
TRIES = np.unique(np.geomspace(1, 200, 28).round())


@cached
def _basins(f: gd.Objective, window: Window, rates: tuple[float, ...], steps: int) -> Indices:
    """As fine a map as there is time for: finer for one rate than for a sweep of them."""
    seconds = 0.04 if len(rates) == 1 else 0.12
    cells = seconds / (len(rates) * steps * (f.work + 5) * 1e-9)
    side = int(np.clip(cells, 24, 200) if len(window) == 1 else np.clip(np.sqrt(cells), 6, 200))
    return basin_map(f, grid(window, side, side), np.array(rates), steps, survey.minima(f, window)).astype(np.int16)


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
        return _basins(self.f, self.window, tuple(self.runs.base_rates[:: self.balls].tolist()), self.runs.plan.steps)

    @property
    def cells_across(self) -> int:
        return round(float(self.map.shape[1] ** (1 / len(self.window))))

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
    def podium(self) -> Array:
        """For each stop, the first few minima found, as rows of x, y and loss."""
        podium = np.full((len(self.censuses), LISTED, 3), np.nan)
        for rows, each in zip(podium, self.censuses, strict=True):
            count = min(len(each.losses), LISTED)
            rows[:count, :2], rows[:count, 2] = each.minima[:count], each.losses[:count]
        return podium

    def __getattr__(self, name: str) -> Array:
        """The columns rank1_x, rank1_y and rank1_loss for the best minima found, rank2_x and so on for the rest."""
        if not name.startswith("rank"):
            raise AttributeError(name)
        rank, found = int(name[4]), self.podium[None, ..., ("x", "y", "loss").index(name[6:])]
        best = np.arange(LISTED) < np.array([[each.ties] for each in self.censuses])
        return np.where(best, found, np.nan) if rank == 1 else np.where(best, np.nan, found)[..., rank - 1]

    def cards(self, brief: bool) -> list[Card]:
        cards = []
        for each, balls in zip(self.censuses, self.which.reshape(-1, self.balls), strict=True):
            outcomes = Counter(self.batch.verdicts[i].outcome for i in balls)
            # A tie is told as the trouble rather than the success.
            usual = max(outcomes, key=lambda outcome: (outcomes[outcome], outcome is not gd.Outcome.CONVERGED))
            counts, tiny = np.bincount(each.ranks + 1)[1:], 1e-8 * extent(self.window)
            lines = [
                _(
                    "{rank} loss {loss} at {place}: {count} of {balls}",
                    rank=f"{rank + 1}." if rank >= each.ties else "★",
                    count=counts[rank],
                    balls=self.balls,
                    loss=number(0 if abs(loss) < 1e-12 * self.relief else loss),
                    place=point(np.where(np.abs(minimum) < tiny, 0, minimum)),
                )
                for rank, (minimum, loss) in enumerate(zip(each.minima[:LISTED], each.losses, strict=False))
            ]
            if len(counts) > LISTED:
                lines[-1] = _("Higher minima: {count} of {balls}", count=counts[LISTED - 1 :].sum(), balls=self.balls)
            if missed := [
                f"{_(TITLES[outcome])} {n}" for outcome, n in outcomes.items() if outcome is not gd.Outcome.CONVERGED
            ]:
                lines.append(_("Reached none: {outcomes}", outcomes=", ".join(missed)))
            title = _("Minima found: {count}", count=len(counts))
            caution = N_("★ is the best found: no proof that nothing is lower.") if len(counts) else ELSEWHERE
            cards.append(Card(tone_of(usual), title, "\n".join(lines) + "\n", _(ADVICE.get(usual, caution))))
        return cards
