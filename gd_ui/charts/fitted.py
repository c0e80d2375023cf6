"""The cards of a regression, which name the model that a run ends on."""

from dataclasses import replace
from functools import cache, cached_property, partial
from typing import cast

import numpy as np

import gd_core as gd
from gd_core.explore.advice import Adviser
from gd_ui.charts.columns import Columns
from gd_ui.text.equations import equation
from gd_ui.text.i18n import _
from gd_ui.text.verdicts import Card

TERMS_IN_A_DRAG = 20  # the whole equation comes when the slider is let go


class Fitted(Columns):
    @cached_property
    def fits(self) -> list[gd.Fit]:
        """Each run's loss. They differ along the slider of a penalty."""
        return [cast(gd.Fit, self.batch[i].f) for i in self.which]

    @np.errstate(all="ignore")
    def cards(self, adviser: Adviser, brief: bool) -> list[Card]:
        return [
            replace(card, note=note) for card, note in zip(super().cards(adviser, brief), self.notes(), strict=True)
        ]

    def notes(self) -> list[str]:
        written = partial(equation, most_terms=TERMS_IN_A_DRAG if len(self.which) > 1 else None)
        best_of = cache(lambda f: "" if f.minimum is None else written(f, f.minimum))
        notes = []
        for f, end in zip(self.fits, self.runs.ends, strict=True):
            model, best = written(f, end) if np.isfinite(end).all() else "", best_of(f)
            if model and model == best:
                lines = [_("This run's model is the best fit: {model}", model=model)]
            else:
                lines = [model and _("This run's model: {model}", model=model)]
                lines += [best and _("The best fit: {model}", model=best)]
            notes.append("\n".join(filter(None, lines)))
        return notes
