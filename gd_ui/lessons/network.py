"""A small neural network, trained at every rate of the slider at once, by the same loop as every ball."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

import gd_core as gd
from gd_core.explore.ranking import best_of
from gd_core.explore.survey import Window
from gd_ui.charts import chain
from gd_ui.charts.boundary import boundary, plane_of, row_dots
from gd_ui.charts.diagram import diagram
from gd_ui.charts.networks import OneOfSeveral, Training, loss_curves, side_by_side
from gd_ui.charts.scene import Panel, Runner, Scene, Slider
from gd_ui.compute import limits, survey, sweeps, tuning
from gd_ui.compute.sweeps import Trial
from gd_ui.lessons.lesson import Box, Button, Control, Example, Menu
from gd_ui.lessons.patterns import PATTERNS
from gd_ui.lessons.table_lesson import TableLesson
from gd_ui.settings import common, networks, tables
from gd_ui.text.i18n import N_, _
from gd_ui.text.numerals import exact

RATES = (0.01, 100)  # for plain descent
MOST_NUMBERS = 3_000_000  # that the runs of the slider may keep: with more, a worker could not cache them
SEED_COLOURS = ("own0", "own3", "own4", "own5")


class Network(TableLesson):
    path = "network"
    title = N_("Neural network")
    question = N_("Is this how a neural network learns?")
    opening = "data=xor&hidden=4&rate=1&steps=300"
    inputs = range(2, 3)
    made_up = PATTERNS

    data = tables.data("xor")
    hidden = networks.hidden("4")
    activation = common.choice(N_("Activation"), networks.ACTIVATIONS)
    rate = common.rate(lambda e: exact(e.first_rate()))
    steps = replace(common.steps(300), default=lambda e: str(min(300, e.most_steps)))
    optimizer = networks.optimizer()
    batch = tables.batch()
    seed = common.seed()
    zeros = common.switch()
    seeds = common.switch(in_player=False)
    chain = common.switch(in_player=False)
    weight = networks.weight()

    @cached_property
    def loss(self) -> gd.Network:
        net = gd.network_loss(self.data, self.hidden, self.activation, standardise=True)
        return self.noisy(net.in_batches(self.batch or None, self.seed))

    def trial_from(self, seed: int, rate: float) -> Trial:
        start = np.zeros(self.size) if self.zeros else self.loss.initial(seed)
        descend = partial(gd.descend_many, self.loss, steps=self.steps, **self.method)
        return Trial(descend, (tuple(start.tolist()),), rate)

    @property
    def trial(self) -> Trial:
        return self.trial_from(self.seed, self.rate)

    @property
    def window(self) -> Window:
        """The charts show the plane of the two inputs: the weights are too many for a landscape."""
        return plane_of(self.data)

    def scene(self) -> Scene:
        runners, panels = self.four_starts() if self.seeds else self.one_start()
        switches = {"zeros": _("Start from zeros"), "seeds": _("Four starts"), "chain": _("Chain rule")}
        return Scene(
            self.window,
            panels,
            runners,
            [Slider("rate", _("Learning rate"), ticks={}, stops=self.stops)],
            {name: label for name, label in (switches | self.loss_switches).items() if name not in self.unused},
            layout="board" if self.seeds else "single",
            caption=" → ".join(map(str, self.loss.sizes)) + f", {self.activation}",
            without=["arithmetic"] if "weight" in self.unused else [],
        )

    def one_start(self) -> tuple[list[Runner], list[Panel]]:
        data, net, index = self.data, self.loss, self.weight - 1
        columns = chain.following(index) if self.chain else Training
        ball = Runner("ball", self.trial, columns=columns)
        plane = boundary(ball, data, self.window, *row_dots(data.inputs, data.labels, self.class_names))
        if not self.chain:
            return [ball], [plane, diagram(ball, net), loss_curves([ball], log=self.log)]
        starred = replace(plane, marks=[*plane.marks, *chain.star(ball, net, index)])
        return [ball], [starred, diagram(ball, net, index), chain.chain_rule(ball)]

    def four_starts(self) -> tuple[list[Runner], list[Panel]]:
        seeds = [(self.seed + more) % 2**32 for more in range(4)]
        runners = [
            Runner(
                f"start{i}", self.trial_from(seed, self.rate), _("Seed {seed}", seed=seed), colour, columns=OneOfSeveral
            )
            for i, (seed, colour) in enumerate(zip(seeds, SEED_COLOURS, strict=True))
        ]
        boundaries = side_by_side(runners, self.data, self.window, self.class_names)
        return runners, [boundaries, loss_curves(runners, log=self.log)]

    @property
    def class_names(self) -> list[str]:
        return [f"{self.data.y_name} = {name}" for name in tables.class_names(self.data)]

    @property
    def stops(self) -> tuple[float, ...]:
        """As many rates as there is time and memory to train at."""
        timely = limits.most_stops(self.loss, self.turns, self.steps, self.effort)
        roomy = MOST_NUMBERS // (self.steps * self.numbers_a_step)
        sendable = 33 if self.seeds else 49  # each comes with its pictures
        most = min(timely, roomy, sendable) if timely >= limits.FEWEST_STOPS else sendable
        return survey.rate_stops(*tuning.widened(RATES, self.plan, 9), most)

    def first_rate(self) -> float:
        """On standardised inputs, 1 suits plain descent. For another method, a few likely rates are tried."""
        if self.plan.plain:
            return 1
        likely = (0.03, 0.1, 0.01, 0.3) if tuning.meaning(self.plan) == "length" else (1, 0.3, 3, 0.1)
        timely = limits.most_stops(self.loss, 1, self.steps, self.effort)
        runs = sweeps.run(self.trial_from(self.seed, 1).vary("rate", likely[: max(timely, 1)]))
        return next((run for run in runs if run.outcome is gd.Outcome.CONVERGED), best_of(runs)).rate

    @property
    def turns(self) -> int:
        return 4 if self.seeds else 1

    @property
    def most_steps(self) -> int:
        return min(super().most_steps, MOST_NUMBERS // (limits.FEWEST_STOPS * self.numbers_a_step) // 10 * 10)

    @property
    def numbers_a_step(self) -> int:
        """A run keeps its weights, and unless its steps follow the gradient itself, their directions too."""
        plain = self.optimizer == "plain" and self.given.get("schedule", "constant") == "constant"
        return self.turns * self.size * (1 if plain and not self.loss.noisy else 2)

    @property
    def unused(self) -> set[str]:
        return {"evaluations", *({"chain", "weight"} if self.seeds else {"log"} if self.chain else {"weight"})}

    def toolbar(self) -> list[Control]:
        controls: list[Control] = [Menu("hidden", _("Hidden layers"), networks.depths(self.hidden), width=165)]
        if self.hidden:
            controls += [Menu("hidden", _("Units"), networks.widths(self.hidden)), Menu("activation", width=175)]
        if "weight" not in self.unused:
            return [*controls, Menu("weight", options=networks.weight_names(self.loss), width=230)]
        return [*controls, Button(_("Another start"), {"seed": str((self.seed + self.turns) % 2**32), "zeros": "0"})]

    def more_controls(self) -> list[Control]:
        return [Box("hidden"), Box("seed")]

    def task(self) -> str:
        if self.seeds:
            task = _("The same network learns from four random starts. Drag the learning rate: do they all end alike?")
        elif self.chain:
            task = _(
                "Each weight steps against its own slope. The chain rule finds that slope by multiplying four numbers."
            )
        else:
            task = _("**Drag the learning rate** to see the network trained at each rate. Then play its training.")
        return f"{self.story} {task}".strip().replace("。 ", "。")

    def explanation(self) -> str:
        return _(
            "A unit multiplies each of its inputs by a weight, adds them up with one more number, its bias, and bends"
            " the sum with an activation such as tanh. In the first hidden layer, each unit thus draws one soft line"
            " across the plane. Later layers mix those lines into curves. The last sum is the score, which a sigmoid"
            " turns into the probability that the label is 1. The boundary is where that probability is ½, and the"
            " deeper the shade, the surer the network is. In the diagram, teal is above 0 and orange below.\n\n"
            "All the weights and biases together are the ball's position, and the loss is large when the network is"
            " sure and wrong. Backpropagation finds every weight's slope by the chain rule. The step is the same as"
            " ever: new weight = weight − learning rate × slope. Both inputs are standardised first, so their units"
            " do not matter. With so many weights no minimum can be named, so the verdict goes by the loss alone."
        )

    examples = (
        Example(
            N_("Four units learn XOR"),
            "data=xor&hidden=4&rate=2&steps=300",
            N_("Watch the squares. Each hidden unit finds one line, and the output mixes them into a boundary."),
        ),
        Example(
            N_("No hidden layer"),
            "data=xor&hidden=0&rate=1&steps=300",
            N_("This is logistic regression. No straight line parts XOR, so no rate helps. Add a hidden layer."),
        ),
        Example(
            N_("All zeros learn nothing"),
            "data=xor&hidden=4&rate=2&steps=300&zeros=1",
            N_("Units that start alike get the same slopes, and stay alike. That is why a network starts at random."),
        ),
        Example(
            N_("Four starts, different ends"),
            "data=moons&hidden=3&rate=2&steps=300&seeds=1",
            N_("Only the random starting weights differ. As with balls on a hilly curve, the start decides the end."),
        ),
        Example(
            N_("One weight by the chain rule"),
            "data=xor&hidden=4&rate=2&steps=300&chain=1",
            N_("Multiply the four numbers on paper. Then step through: as the row's error fades, so does its pull."),
        ),
        Example(
            N_("The same four colours"),
            "data=rings&hidden=8,8&activation=relu&rate=0.5&steps=300",
            N_("Drag from end to end. Like a ball, a network is slow, converges, oscillates, and at last diverges."),
        ),
        Example(
            N_("Two layers for a spiral"),
            "data=spiral&hidden=8,8&rate=2&steps=300",
            N_("The first layer can only draw straight lines. The second bends them, and the output winds them up."),
        ),
        Example(
            N_("Adam on the spiral"),
            "data=spiral&hidden=8,8&optimizer=adam&rate=0.03&steps=300",
            N_("Adam sizes each weight's step for it, so a much wider range of rates is green. Compare plain descent."),
        ),
    )
