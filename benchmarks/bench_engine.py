"""gd_core called directly. Times are the best of several."""

import io
import timeit
import tracemalloc

import numpy as np
from students import heaviest_formula, heaviest_table

import gd_core as gd
from gd_core.explore import survey
from gd_core.explore.basins import basin_map
from gd_core.optimizers import OPTIMIZERS


def ms(work, repeat=5):
    return round(1e3 * min(timeit.repeat(work, number=1, repeat=repeat)), 1)


def peak_mb(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6, 1)


def over_python_floats(starts):
    for x in starts:
        for _ in range(1000):
            x -= 0.01 * (4 * x**3 - 8 * x + 1)


def first_look(text):
    f = gd.parse(text)
    window = survey.find_window(f)
    rates = survey.rate_range(f, window, survey.minima(f, window))
    return f.gradient_latex, survey.find_rate(f, survey.find_start(f, window), rates, 30)


def methods():
    """Each optimizer at a small constant rate, then with the line searches, which start from 1."""
    for kind in OPTIMIZERS:
        yield kind.__name__, 1e-3, {"optimizer": kind()}
    for kind in (gd.Plain, gd.Newton, gd.BFGS, gd.ConjugateGradient):
        for search in (gd.Backtracking, gd.ExactSearch):
            yield f"{kind.__name__} with {search.__name__}", 1, {"optimizer": kind(), "schedule": search()}


def every_method():
    f, steps = gd.parse("(1-x)^2+100(y-x^2)^2"), 100
    plain = {}
    for name, rate, method in methods():
        figures = {}
        for label, rates in (("one_run", [rate]), ("1000_runs", rate * np.geomspace(0.01, 1, 1000))):
            time = ms(lambda rates=rates, method=method: gd.descend_many(f, [-1.2, 1], rates, steps, **method), 3)
            figures |= {f"{label}_ms": time, f"{label}_times_plain": round(time / plain.setdefault(label, time), 1)}
        yield f"{steps} steps of {name}", figures


def measure():
    f, starts = gd.parse("x^4-4x^2+x"), np.linspace(-2, 2, 1000)[:, None]
    jobs = {
        "python_floats_ms": lambda: over_python_floats(starts.ravel().tolist()),
        "end_points_ms": lambda: gd.end_points(f, starts, 0.01, 1000),
        "with_paths_ms": lambda: gd.descend_many(f, starts, 0.01, 1000),
        "with_verdicts_ms": lambda: gd.descend_many(f, starts, 0.01, 1000).verdicts,
    }
    # In turns, so that a slow spell of the machine falls on all alike.
    rounds = [{name: ms(job, 3) for name, job in jobs.items()} for _ in range(5)]
    figures = {name: min(each[name] for each in rounds) for name in jobs}
    yield "1,000 starts × 1,000 steps", figures
    for steps in (10, 100_000):
        yield f"one run of {steps} steps, judged", {"ms": ms(lambda n=steps: gd.descend(f, [2], 1e-4, n).outcome)}

    yield from every_method()

    window = ((-5, 5), (-5, 5))
    for text in ("(x^2+y-11)^2+(x+y^2-7)^2", "(x^2+y^2)/10+sin(2x)+sin(2y)"):
        f = gd.parse(text)

        def basins(f=f):
            basin_map(f, survey.grid(window, 200, 200), np.array([0.01]), 200, survey.minima(f, window))

        yield f"200×200 basins of {text}", {"ms": ms(basins, 3), "peak_mb": peak_mb(basins)}

    for text in ("x e^(-x)+x^2/7", "(x+2y-7)^2+(2x+y-5)^2", "sqrt(1+x^2)+cos(3y)+|y|", heaviest_formula(1)):
        yield f"read and survey {text[:24]}", {"characters": len(text), "ms": ms(lambda text=text: first_look(text), 3)}

    for rows in (1000, 10_000):
        text = heaviest_table(1, rows)

        def fit(text=text):
            return gd.descend(gd.logistic_loss(gd.read_dataset(io.StringIO(text))), [0, 0], 0.1, 200).outcome

        yield f"read, fit and descend, {rows} rows", {"ms": ms(fit, 3), "peak_mb": peak_mb(fit)}
