"""The cards of a regression, which name the model that a run ends on."""

from dataclasses import replace
from typing import cast

import numpy as np

import gd_core as gd
from gd_core.explore.advice import Adviser
from gd_core.objective import Array
from gd_ui.charts.columns import Columns
from gd_ui.text.equations import equation
from gd_ui.text.i18n import _
from gd_ui.text.verdicts import Card


class Fitted(Columns):
    def cards(self, adviser: Adviser, brief: bool) -> list[Card]:
        f = cast(gd.Fit, self.f)

        def model(point: Array) -> str:
            weights = f.in_data_units(point)
            return equation(weights.tolist(), f.terms, f.data.y_name, logistic=f.classifies)

        best = "" if f.minimum is None else "\n" + _("The best fit: {model}", model=model(f.minimum))
        with np.errstate(all="ignore"):
            return [
                replace(card, note=_("This run's model: {model}", model=model(end)) + best)
                for card, end in zip(super().cards(adviser, brief), self.runs.ends, strict=True)
            ]
