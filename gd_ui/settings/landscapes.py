"""The preset landscapes. To add one, add a line; the window, start and rate are found if left out."""

from gd_ui.text.i18n import N_

SHARP = "x^2+4ln(cosh(2x))"
QUARTIC = "x^4-3x^3+2"
TWO_VALLEYS = "x^4-4x^2+x"
BOWL = "x1^2+2x2^2"
ROSENBROCK = "(1-x)^2+100(y-x^2)^2"
MANY_VALLEYS = "(x^2+y^2)/10+sin(2x)+sin(2y)"

LANDSCAPES: dict[str, dict[str, str]] = {
    N_("Parabola"): {"f": "x^2", "window": "-12,12", "start": "10"},
    N_("Sharp bottom"): {"f": SHARP, "window": "-14,14", "start": "10"},
    N_("Quartic with a ledge"): {"f": QUARTIC, "window": "-1.5,4", "start": "3.5"},
    N_("Two valleys"): {"f": TWO_VALLEYS, "window": "-2.4,2.4", "start": "2"},
    N_("Ripples"): {"f": "x^2/10+sin(2x)", "window": "-8,8", "start": "6.5"},
    N_("Kink"): {"f": "|x|", "window": "-2,2", "start": "1.55"},
    N_("Bowl"): {"f": BOWL, "window": "-6,6,-4,4", "start": "-5,-2"},
    N_("Narrow valley"): {"f": "x1^2+50x2^2", "window": "-6,2,-2.5,2.5", "start": "-5,-1.5"},
    N_("Rosenbrock's banana"): {
        "f": ROSENBROCK,
        "window": "-2,2,-1,2.5",
        "start": "-1.2,1",
        "rate": "0.0015",
        "steps": "1000",
    },
    N_("Himmelblau's four valleys"): {"f": "(x^2+y-11)^2+(x+y^2-7)^2", "window": "-5,5,-5,5", "start": "0,-0.5"},
    N_("Saddle"): {"f": "x^2-y^2", "window": "-3,3,-2,2", "start": "-2.5,0.01"},
    N_("Plateau"): {"f": "1-e^(-x^2-2y^2)", "window": "-3,3,-2,2", "start": "-2,1"},
    N_("Many valleys"): {"f": MANY_VALLEYS, "window": "-5,5,-5,5", "start": "4,1"},
}
