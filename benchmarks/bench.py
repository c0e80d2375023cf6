"""Every figure of docs/performance.md, beside the ordinary Streamlit way.

python run.py bench [any of the names in BENCHMARKS]
"""

import asyncio
import sys

import psutil
from harness import ROOT, serve

sys.path.insert(0, str(ROOT))

import bench_arrival
import bench_book
import bench_browser
import bench_course
import bench_engine
import bench_exports
import bench_methods
import bench_models
import bench_network
import bench_regression
import students

BASELINE = ROOT / "benchmarks" / "baseline_app.py"
HOLDS = {"p95_ms": 300, "models_p95_ms": 1000, "peak_mb": 690}


def show(name, figures):
    print(f"{name:<46} {'  '.join(f'{key} {value}' for key, value in figures.items())}", flush=True)


def engine():
    yield from bench_engine.measure()


def _side_by_side(measure):
    with serve() as ours, serve(BASELINE) as baseline:
        yield from measure(ours.url, baseline.url)


def _on_a_server(measure):
    with serve() as ours:
        yield from measure(ours.url)


def opening():
    yield from _side_by_side(bench_browser.first_charts)


def motion():
    yield from _side_by_side(bench_browser.motion)


def controls():
    yield from _side_by_side(bench_browser.controls)


def server():
    with serve() as ours, serve(BASELINE) as baseline:
        # In turns, so that a slow spell of the machine falls on both alike.
        for page in (*students.PAGES, "optimizers"):
            ordinary = asyncio.run(students.cost_of_interactions(baseline, "", turns=30))
            figures = asyncio.run(students.cost_of_interactions(ours, page))
            yield page, figures | {"baseline_cpu_ms": ordinary["cpu_ms"], "baseline_most_kb": ordinary["most_kb"]}


def _lecture(size, seconds, script=ROOT / "app.py", **options):
    """On a new server that has shown each page once, as it has after the instructor's demo."""
    pages = ("",) if script == BASELINE else students.PAGES
    with serve(script) as fresh:
        for page in pages:
            asyncio.run(students.cost_of_interactions(fresh, page, turns=1))
        return asyncio.run(students.lecture(fresh, pages, size, seconds, **options))


def load():
    yield "150 students, 3 minutes", _lecture(150, 180)
    yield "the same, and one with the heaviest inputs", _lecture(150, 180, troublemaker=students.heavy_student)


def capacity():
    """Larger and larger classes, for 30 s each, until one does not hold."""
    for name, script, sizes in (
        ("baseline", BASELINE, range(15, 600, 15)),
        ("ours", ROOT / "app.py", range(60, 600, 30)),
    ):
        for size in sizes:
            figures = _lecture(size, 30, script)
            yield f"{name}, {size} students", figures
            if figures["errors"] or any(figures[key] > most for key, most in HOLDS.items()):
                break


BENCHMARKS = {
    **{each.__name__: each for each in (engine, opening, motion, controls, server, load, capacity)},
    "models": bench_models.measure,
    "regression": bench_regression.measure,
    "network": bench_network.measure,
    "methods": bench_methods.measure,
    "course": lambda: _on_a_server(bench_course.measure),
    "exports": lambda: _on_a_server(bench_exports.measure),
    "arrival": bench_arrival.measure,
    "book": bench_book.measure,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}")
        psutil.cpu_times_percent()
        for row in BENCHMARKS[name]():
            show(*row)
        show("time taken by a virtual machine's host", {"percent": getattr(psutil.cpu_times_percent(), "steal", 0)})
