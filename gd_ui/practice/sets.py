"""What a set holds. Instructors keep links to sets, so no table or throw of the dice in this package may change."""

from gd_ui.compute.cache import cached_per_language
from gd_ui.practice import by_hand, misconceptions, reading
from gd_ui.practice.challenge import challenge
from gd_ui.practice.dice import Dice
from gd_ui.practice.question import Question

NUMBERS = range(1, 9)
SEEDS = 2**32

# A set takes one row, so any three seeds in a row meet them all.
MISCONCEPTIONS = (
    (misconceptions.points_at_the_minimum, misconceptions.rate_below_one, misconceptions.stopped_means_found),
    (misconceptions.only_the_sign, misconceptions.nan_is_a_bug, misconceptions.scaling_cannot_matter),
    (misconceptions.cannot_blow_up, misconceptions.arrow_along_the_surface, misconceptions.weights_should_settle),
)


@cached_per_language
def question(seed: int, number: int) -> Question:
    """Each question has its own dice, so it can be made without the others."""
    a, b, c = MISCONCEPTIONS[seed % 3]
    kinds = (by_hand.one_variable, reading.loss_curve, a, reading.valley, by_hand.two_variables, b, challenge, c)
    return kinds[number - 1](Dice(100 * seed + number))
