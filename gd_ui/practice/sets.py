"""What a set holds. Instructors keep links to sets, so no table or throw of the dice in this package may change."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_ui.compute.cache import cached_per_language
from gd_ui.practice import basics, by_hand, choosing, methods, misconceptions, models, networks, reading
from gd_ui.practice.challenge import challenge
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Question
from gd_ui.text.i18n import N_

type Kind = Callable[[Dice], Question]
SEEDS = 2**32

# A set takes one row, so any three seeds in a row meet them all.
MISCONCEPTIONS = (
    (misconceptions.points_at_the_minimum, misconceptions.rate_below_one, misconceptions.stopped_means_found),
    (misconceptions.only_the_sign, misconceptions.nan_is_a_bug, misconceptions.scaling_cannot_matter),
    (misconceptions.cannot_blow_up, misconceptions.arrow_along_the_surface, misconceptions.weights_should_settle),
)

# One for each chapter of the course: its title, and its questions.
TOPICS: dict[str, tuple[str, tuple[Kind, ...]]] = {
    "loss": (N_("The loss of a line"), (basics.residual, basics.loss_of_a_line, basics.move_the_line)),
    "slope": (N_("Slopes"), (basics.which_way, basics.measure_the_slope, basics.small_move)),
    "step": (
        N_("Taking steps"),
        (misconceptions.only_the_sign, by_hand.one_variable, misconceptions.stopped_means_found),
    ),
    "rate": (
        N_("Wrong rates"),
        (reading.loss_curve, misconceptions.cannot_blow_up, misconceptions.rate_below_one, misconceptions.nan_is_a_bug),
    ),
    "choosing": (N_("Choosing the rate"), (choosing.ladder, choosing.more_rows, choosing.bold_driver)),
    "minima": (N_("Local minima"), (reading.valley, choosing.many_starts, reading.valley)),
    "gradient": (
        N_("The gradient"),
        (
            misconceptions.arrow_along_the_surface,
            choosing.slope_in_a_direction,
            misconceptions.points_at_the_minimum,
            by_hand.two_variables,
        ),
    ),
    "valley": (
        N_("Long valleys"),
        (choosing.standardise, misconceptions.scaling_cannot_matter, challenge, misconceptions.weights_should_settle),
    ),
    "models": (
        N_("Models and overfitting"),
        (models.prediction, models.which_side, models.choose_a_model, models.add_a_penalty),
    ),
    "noise": (N_("Noise and mini-batches"), (methods.batch_slope, methods.same_work, methods.shrink_the_cloud)),
    "momentum": (
        N_("Momentum and Adam"),
        (methods.momentum_by_hand, methods.top_speed, methods.choose_beta, methods.adams_first_step),
    ),
    "newton": (
        N_("Line search and Newton"),
        (methods.backtracking, methods.exact_turn, methods.newton_by_hand, methods.where_newton_ends),
    ),
    "network": (
        N_("Neural networks"),
        (networks.count_the_weights, networks.read_the_training, networks.one_weight, networks.mend_it),
    ),
}


@dataclass(frozen=True)
class Set:
    seed: int
    topic: str = ""  # by default, a mixture

    @property
    def kinds(self) -> tuple[Kind, ...]:
        if self.topic:
            return TOPICS[self.topic][1]
        a, b, c = MISCONCEPTIONS[self.seed % 3]
        return by_hand.one_variable, reading.loss_curve, a, reading.valley, by_hand.two_variables, b, challenge, c

    @property
    def numbers(self) -> range:
        return range(1, len(self.kinds) + 1)

    @cached_per_language
    def question(self, number: int) -> Question:
        """Each question has its own dice, so it can be made without the others."""
        return self.kinds[number - 1](Dice(100 * self.seed + number))
