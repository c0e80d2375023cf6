"""The optimizers and schedules in words, by the names that links give them."""

from dataclasses import dataclass

import gd_core as gd
from gd_core.optimizers import Method
from gd_core.plan import Plan
from gd_ui.text.i18n import N_, _


@dataclass(frozen=True)
class Entry:
    kind: type[Method]
    name: str
    idea: str
    about: str  # what it mends, and where it fails


SLOPE, MOMENTUM, ADAPTIVE, CURVATURE = (
    N_("The slope alone"),
    N_("Momentum"),
    N_("A rate for each axis"),
    N_("Curvature"),
)

OPTIMIZERS = {
    "plain": Entry(
        gd.Plain,
        N_("Plain descent"),
        SLOPE,
        N_(
            "Each step is the rate times the slope. It is simple and cheap, but it zigzags across a"
            " narrow valley and creeps along it."
        ),
    ),
    "momentum": Entry(
        gd.Momentum,
        N_("Momentum"),
        MOMENTUM,
        N_(
            "Each step keeps a share β of the last one, so zigzags cancel and steady slopes add up. With"
            " too large a β, it overshoots and swings."
        ),
    ),
    "nesterov": Entry(
        gd.Nesterov,
        N_("Nesterov"),
        MOMENTUM,
        N_(
            "Momentum that feels the slope a little way ahead, so it brakes in time. It needs a lower"
            " rate than momentum to stay stable."
        ),
    ),
    "adagrad": Entry(
        gd.AdaGrad,
        N_("AdaGrad"),
        ADAPTIVE,
        N_(
            "Each axis is slowed by all the slopes that it has met, so steep and gentle axes keep pace."
            " The steps only shrink, so it may stall on the way."
        ),
    ),
    "rmsprop": Entry(
        gd.RMSProp,
        N_("RMSProp"),
        ADAPTIVE,
        N_(
            "AdaGrad that forgets old slopes, so it does not stall. At a constant rate it ends up hopping"
            " around the minimum."
        ),
    ),
    "adadelta": Entry(
        gd.AdaDelta,
        N_("AdaDelta"),
        ADAPTIVE,
        N_(
            "RMSProp that takes the length of a step from its own recent steps. Those begin tiny, so it"
            " is slow to get going."
        ),
    ),
    "adam": Entry(
        gd.Adam,
        N_("Adam"),
        ADAPTIVE,
        N_(
            "Momentum, with each axis divided by the size of its recent slopes. It mends a valley that"
            " lies along an axis better than one that lies aslant."
        ),
    ),
    "adamw": Entry(
        gd.AdamW,
        N_("AdamW"),
        ADAPTIVE,
        N_(
            "Adam with a pull toward 0, which keeps a model's weights small. The pull can hold it a"
            " little off the minimum."
        ),
    ),
    "nadam": Entry(
        gd.NAdam,
        N_("NAdam"),
        ADAPTIVE,
        N_("Adam with Nesterov's look ahead, so it overshoots less. A valley that lies aslant still slows it down."),
    ),
    "radam": Entry(
        gd.RAdam,
        N_("RAdam"),
        ADAPTIVE,
        N_(
            "Adam that waits for enough slopes before it scales the axes. Its first five steps are not"
            " scaled, so a steep start can throw it far."
        ),
    ),
    "lion": Entry(
        gd.Lion,
        N_("Lion"),
        ADAPTIVE,
        N_(
            "It keeps only the sign of its momentum, so every axis moves by exactly the rate. It cannot"
            " settle unless the rate decays."
        ),
    ),
    "newton": Entry(
        gd.Newton,
        N_("Newton"),
        CURVATURE,
        N_(
            "At rate 1 it jumps to the level point of the parabola that fits the ground. That is very"
            " fast near a minimum, but a maximum attracts it just as much."
        ),
    ),
    "bfgs": Entry(
        gd.BFGS,
        N_("BFGS"),
        CURVATURE,
        N_(
            "It learns the curvature from how the slope changes, and is soon almost as fast as Newton. It"
            " wants a line search, and noise misleads it."
        ),
    ),
    "conjugategradient": Entry(
        gd.ConjugateGradient,
        N_("Conjugate gradients"),
        CURVATURE,
        N_(
            "It chooses each direction so as not to undo the last step. That works only with a good line"
            " search, and without noise."
        ),
    ),
}

SCHEDULES = {
    "constant": N_("Constant rate"),
    "step": N_("Step decay"),
    "exponential": N_("Exponential decay"),
    "fractional": N_("Fractional decay"),
    "cosine": N_("Cosine with warm-up"),
    "bold": N_("Bold driver"),
    "backtracking": N_("Backtracking"),
    "exact": N_("Exact line search"),
}

ABOUT_SCHEDULES = {
    "constant": N_("Every step uses the same learning rate."),
    "step": N_("Every so many steps, the rate is multiplied by a factor."),
    "exponential": N_("At each step, the rate is multiplied by a factor a little below 1."),
    "fractional": N_("After t steps, the rate is divided by 1 + kt."),
    "cosine": N_("The rate climbs for a few steps, then falls smoothly to 0."),
    "bold": N_("If the loss fell, the rate grows by 5%. If it rose, the step is undone and the rate is halved."),
    "backtracking": N_(
        "Each step tries the rate, and shrinks it until the loss falls enough. So the rate is never too"
        " large, but every try costs a loss."
    ),
    "exact": N_(
        "Each step goes to the lowest point along its line, so the rate is only a first guess. That takes"
        " many tries, and it still zigzags in a narrow valley."
    ),
}


def caveats(plan: Plan, f: gd.Objective) -> list[str]:
    """Why these choices work against each other, if they do."""
    searches, kind = plan.schedule.searches, type(plan.optimizer)
    remembers_curvature = kind in (gd.BFGS, gd.ConjugateGradient)
    may_point_uphill = kind in (gd.Momentum, gd.Nesterov, gd.Lion) or issubclass(kind, gd.Adam)
    cases = {
        N_("A line search looks only downhill, and momentum can point uphill. On such a step the ball waits."): searches
        and may_point_uphill,
        N_(
            "A line search tests a noisy direction against the exact loss. In real training that loss is"
            " too costly to know, so the two are seldom combined."
        ): searches and f.noisy,
        N_(
            "This optimizer learns the curvature from how the slope changes. With noise, most of that"
            " change means nothing."
        ): remembers_curvature and f.noisy,
        N_(
            "Conjugate gradients assumes that each step ends at the lowest point along its line. Choose a"
            " line search to make that so."
        ): kind is gd.ConjugateGradient and not searches,
        N_(
            "Newton's method divides by the curvature, and a loss made of straight pieces has none. Here"
            " it may find no step."
        ): kind is gd.Newton and not f.smooth,
    }
    return [_(sentence) for sentence, holds in cases.items() if holds]
