"""The share of the server that one experiment may use. Work is counted, not timed, so limits are the same anywhere."""

import gd_core as gd
from gd_core.plan import MAX_STEPS, Plan

RUN_SECONDS = 0.4  # for one run
SWEEP_SECONDS = 0.5  # for the further runs of a live slider
LIGHT_SECONDS = 0.1  # for a scene that the rest of the class may have to wait for
MOST_POINTS = 600_000  # runs × steps in one batch
FEWEST_STOPS = 10  # of a live slider
JUDGING = 700  # a verdict tests the ground at about this many points


def effort(f: gd.Objective, plan: Plan) -> float:
    """How many plain steps one step of this plan counts as. A line search is counted with all its trials.

    The limits leave room for steps three times as dear as plain ones, such as Adam's. In a sweep, NumPy's
    overhead no longer hides a dear step.
    """
    return max(1, *(plan.seconds(f, runs, 1) / f.seconds(runs, 1) / 3 for runs in (1, 3 * FEWEST_STOPS)))


def _most_points(f: gd.Objective) -> float:
    """A batch must fit its cache, so a regression with many weights gets fewer. A network's lesson sets its own."""
    return MOST_POINTS / max(len(f.variables) / 2, 1) if f.searchable else MOST_POINTS


def most_steps(f: gd.Objective, balls: int, turns: float) -> int:
    most = min(RUN_SECONDS / (turns * f.seconds(balls, 1)), _most_points(f) / balls, MAX_STEPS)
    return max(int(float(f"{most * 0.96:.2g}")), 10) if most < MAX_STEPS else MAX_STEPS


def most_stops(f: gd.Objective, balls: int, steps: int, effort: float = 1) -> int:
    work = int(effort * steps) + (JUDGING if f.searchable and not f.convex else 0)
    each = f.seconds(balls + 1, work) - f.seconds(1, work)
    return int(min(SWEEP_SECONDS / each, _most_points(f) / (balls * steps)))


def most_sweeps(f: gd.Objective, runs: int, plan: Plan) -> int:
    """For a slider whose stops cannot share a batch."""
    return int(SWEEP_SECONDS / f.seconds(runs, int(effort(f, plan) * plan.steps) + JUDGING))


def is_heavy(f: gd.Objective, steps: int, turns: float) -> bool:
    """Most of a scene's work is a sweep of about a hundred runs."""
    return f.seconds(100, int(turns * steps) + JUDGING) > LIGHT_SECONDS


def default_steps(f: gd.Objective, most: int, usual: int, sliders: int = 1) -> int:
    """The lesson's usual number, or fewer if that would leave no time for its live sliders."""
    options = [usual, *(steps for steps in (2000, 1000, 500, 200, 100, 50, 20) if steps < usual)]
    fitting = (n for n in options if n <= most and most_stops(f, 1, n) >= 2 * sliders * FEWEST_STOPS)
    return next(fitting, min(options[-1], most))
