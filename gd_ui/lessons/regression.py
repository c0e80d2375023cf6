"""Linear and logistic regression on any number of inputs: curves, boundaries, overfitting and its cures."""

from dataclasses import replace
from functools import cached_property, partial

import gd_core as gd
from gd_core.dataset.data import MAX_INPUTS
from gd_core.explore.plane import FLAT, Plane
from gd_core.explore.survey import Point, Window
from gd_core.fit.terms import highest_degree
from gd_ui.charts.boundary import plane_of
from gd_ui.charts.model import model_panel, weights_panel
from gd_ui.charts.model_columns import ModelView
from gd_ui.charts.rows import editable
from gd_ui.charts.scene import Panel, Runner, Scene, Slider
from gd_ui.charts.training import both_losses, contour_map, slice_map
from gd_ui.compute import survey, sweeps, tuning
from gd_ui.compute.ridges import most_stops, ridge_stops, ridge_sweeps
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Box, Control, Example, Menu
from gd_ui.lessons.regression_tables import LINEAR, LOGISTIC, TABLES
from gd_ui.lessons.table_lesson import FitLesson
from gd_ui.settings import common, fits, tables
from gd_ui.text.equations import class_names
from gd_ui.text.fits import facts
from gd_ui.text.i18n import N_, _

OVERFIT = f"data=harvest&{LINEAR}&degree=6&holdout=0.5&rate=0.3"


class Regression(FitLesson):
    path = "regression"
    title = N_("Regression")
    question = N_("How closely should a model follow its data?")
    opening = f"data=harvest&{LINEAR}&degree=2&holdout=0.5&rate=0.1&steps=80"
    inputs = range(1, MAX_INPUTS + 1)
    made_up = TABLES

    data = tables.data("sizes", spare="exams")
    model = fits.model()
    degree = fits.degree()
    holdout = fits.holdout()
    ridge = fits.ridge()
    start = fits.start()
    rate = fits.rate()
    steps = fits.steps()
    challenge = common.switch(in_player=False)

    def fit(self, standardise: bool) -> gd.Fit:
        """The terms are scaled by the training rows alone."""
        return survey.fit(self.rows[0], self.model, standardise, self.degree).with_ridge(self.ridge)

    @cached_property
    def rows(self) -> tuple[gd.Dataset, gd.Dataset | None]:
        """The training rows, and those that are held out."""
        return self.data.split(self.holdout, self.seed) if self.holdout else (self.data, None)

    @cached_property
    def both_fits(self) -> tuple[gd.Fit, gd.Fit | None]:
        """The loss on each of the two, without the penalty."""
        training, held_out = self.fit(self.standardise).with_ridge(0), self.rows[1]
        return training, training.on(held_out) if held_out else None

    @property
    def trial(self) -> Trial:
        return self.trial_at(self.rate)

    def trial_at(self, rate: float) -> Trial:
        return Trial(partial(gd.descend_many, self.loss, steps=self.steps, **self.method), (self.origin,), rate)

    def scene(self) -> Scene:
        training, held_out = self.both_fits
        # The axes are made for a run at a good rate, so that they keep still while the rate is dragged.
        path = sweeps.run(self.trial_at(self.good_rate).alone())[0].points
        plane = FLAT if self.size == 2 else Plane.through(path)
        view = ModelView(training, held_out, plane_of(self.data), plane)
        ball = Runner("ball", self.trial, columns=view)
        panels = [
            self._with_tools(replace(model_panel(ball, view), weight=1.3)),
            *([weights_panel(ball, training, path)] if len(view.ranges) > 1 + training.classifies else []),
            contour_map(ball, self.window) if self.size == 2 else slice_map(ball, view, path),
            both_losses(ball, view),
        ]
        switches, sliders = {"standardise": _("Standardise")}, self._sliders(ball)
        return Scene(self.window, panels, [ball], sliders, switches, caption=self.caption, without=["arithmetic"])

    def _sliders(self, ball: Runner) -> list[Slider]:
        rates = tuning.rate_range(self.both_fits[0], self.window, self.plan)
        rate = Slider("rate", _("Learning rate"), stops=survey.rate_stops(*rates, most_stops(ball.trial)))
        stops, runs = ridge_stops(ball.trial), {ball.id: ridge_sweeps(ball.trial)}
        ridge = Slider("ridge", _("Ridge penalty"), stops=stops, value=self.ridge, sweeps=runs)
        return [rate] if self.challenge else [rate, ridge]

    def _with_tools(self, panel: Panel) -> Panel:
        """Rows can be edited on the chart if it shows all their numbers, and a link can hold them."""
        data, classifies = self.data, self.loss.classifies
        room = tables.MOST_LINKED_ROWS - len(data.y)
        if room < 0 or len(data.x_names) > 1 + classifies or self.challenge:
            return panel
        drawn = replace(data, y=data.labels, classes=class_names(data), positive_value=None) if classifies else data
        return editable(panel, data, tables.spelt(drawn), classifies=classifies, has_room=room > 0)

    @property
    def origin(self) -> Point:
        return self.start or (0.0,) * self.size

    @property
    def weighing(self) -> tuple[int, bool]:
        """A start that the user chose is kept for as long as the weights mean the same."""
        return self.size, self.standardise

    @property
    def window(self) -> Window:
        return survey.window_for(self.both_fits[0])

    @property
    def good_rate(self) -> float:
        return self.suited_rate(self.window, self.origin)

    @property
    def unused(self) -> set[str]:
        return {"log", "evaluations"}

    def toolbar(self) -> list[Control]:
        highest = min(highest_degree(*self.data.inputs.shape), 10)
        degrees = {str(degree): _("Degree {degree}", degree=degree) for degree in range(1, highest + 1)}
        shares = {str(share): _("Hold out {share} of rows", share=f"{share:.0%}") for share in (0.1, 0.2, 0.3, 0.5)}
        return [
            Menu("degree", options=degrees, width=130),
            Menu("holdout", options={"0": _("Hold out no rows"), **shares}, width=205),
        ]

    def more_controls(self) -> list[Control]:
        return [Box("seed", _("Seed: which rows are held out"))] if self.holdout else []

    def task(self) -> str:
        if not self.holdout:
            task = _("Hold out some rows, to test the model on data that it has not seen.")
        elif self.degree > 2:
            task = _("Drag the ridge penalty until the held-out loss is lowest.")
        else:
            task = _("The model learns from the filled points and is tested on the hollow ones. Raise the degree.")
        return f"{self.story} {task}"

    def remark(self) -> str:
        scaled = _("**The inputs are standardised** for descent. The equation is in your table's own units.")
        return " ".join([scaled] * (self.standardise and not self.story) + ([] if self.hide else facts(self.loss)))

    def explanation(self) -> str:
        return _(
            "A regression multiplies each input by a weight and adds them up, with one more weight, the intercept."
            " Linear regression uses that sum as its prediction, and its loss is half the mean squared error."
            r" Logistic regression passes the sum through the S-shaped curve $\sigma$ to get a chance, and its boundary"
            " is where that chance is one half. However many weights there are, descent is the same: each weight moves"
            " against its own slope. We standardise the inputs so that one learning rate suits them all, and turn the"
            " weights back into the table's units for the equation.\n\n"
            "A higher degree adds the inputs' squares, products and higher powers as further terms, so the model can"
            " bend. It then fits the training rows better, but may only be learning their accidents. That is"
            " overfitting, and to see it we need held-out rows, from which the model never learns."
            r" A ridge penalty $\lambda$ adds $\frac{\lambda}{2n}\sum w^2$ to the loss, where $n$ is the number of"
            " training rows and the sum leaves out the intercept. Wild curves need large weights, so the penalty calms"
            " them. Stopping after fewer steps does much the same."
        )

    examples = (
        Example(
            N_("A line and its map"),
            f"data=sizes&{LINEAR}&rate=0.2&steps=30",
            N_("Each point of the map is one line. Drag a flat far from the others, and see how hard it pulls."),
        ),
        Example(
            N_("Three inputs"),
            f"data=flats&{LINEAR}&rate=0.3&steps=60",
            N_("Each input has a weight. Size raises the price and age lowers it, and the equation says by how much."),
        ),
        Example(
            N_("Not standardised"),
            "data=flats&model=linear&rate=0.0001&steps=300",
            N_("Sizes are thirty times the numbers of rooms, so no rate suits both weights. Switch on “Standardise”."),
        ),
        Example(
            N_("Overfitting"),
            f"{OVERFIT}&steps=5000",
            N_("The curve chases the ten training points and misses the others. Drag the ridge penalty to cure it."),
        ),
        Example(
            N_("Stopping early"),
            f"{OVERFIT}&steps=30",
            N_("This model could overfit, but it is stopped first. It has not converged, and here that is better."),
        ),
        Example(
            N_("A straight boundary"),
            f"data=exams&{LOGISTIC}&rate=5&steps=300",
            N_("The deeper the shade, the surer the model. Add a student on the wrong side, and watch it doubt."),
        ),
        Example(
            N_("A curved boundary"),
            f"data=cakes&{LOGISTIC}&degree=2&rate=10&steps=500",
            N_("Squares and products let the boundary close around the good cakes. Try degree 1: no line can do that."),
        ),
        Example(
            N_("No minimum"),
            f"data=cakes&{LOGISTIC}&degree=5&holdout=0.3&rate=1.5&steps=600",
            N_("With twenty terms the boundary gets every training row right, so the weights never settle."),
        ),
        Example(
            N_("More weights than rows"),
            f"data=-2,1;-1,3;1,2;2,5&{LINEAR}&degree=6&rate=0.3&steps=200",
            N_("Endless curves pass through all four points. A loss of 0 says nothing about which of them is right."),
        ),
    )
