"""The regression page: its scenes as a worker makes them, and then dragging and uploading in Chromium."""

import io
import sys
import time
import tracemalloc

import numpy as np
from harness import ROOT, launch, serve

sys.path.insert(0, str(ROOT))

import bench_browser
import drag_meter
from playwright.sync_api import sync_playwright

from gd_ui.app import jobs
from gd_ui.app.uploads import Upload
from gd_ui.lessons.regression import Regression
from gd_ui.settings.values import link_from

# A name, a link, and the target in milliseconds. No scene may exceed 400 kB.
SCENES = (
    ("a curve", "data=harvest&degree=2", 500),
    ("three inputs", "data=flats", 500),
    ("a boundary", "data=cakes&degree=2", 500),
    ("degree 6", "data=harvest&degree=6", 2000),
    ("degree 10, two inputs", "data=cakes&degree=10", 2000),
    ("degree 9, three inputs", "data=flats&degree=9", 2000),
)
TABLES = ((300, 4), (3000, 7), (10_000, 20))  # the largest has 2 s and 150 MB
DRAGS = {
    "a curve": "data=harvest&standardise=1&degree=6&holdout=0.5",
    "a boundary": "data=cakes&standardise=1&degree=4&holdout=0.3",
    "three inputs": "data=flats&standardise=1&holdout=0.3",
}


def csv(seed, rows, columns, model):
    """Columns of very different sizes, as real ones are."""
    dice, file = np.random.RandomState(seed), io.StringIO()
    z = dice.normal(size=(rows, columns))
    y = z @ dice.normal(size=columns) + dice.normal(0, 2, rows)
    table = np.c_[(5 + z) * 10.0 ** (np.arange(columns) % 4), y > 0 if model == "logistic" else y]
    np.savetxt(file, table, "%.6g", ",", header=",".join([*(f"c{i}" for i in range(columns)), "y"]), comments="")
    return file.getvalue()


def picture(e):
    assert not e.check()
    return jobs.picture(e, jobs.NO_SERVER, set(), False)[0]


def from_file(text, model):
    """All that the workers do between an upload and its picture."""
    link, data = {"data": "file", "model": model}, Upload(text, Regression.inputs).read().data
    return picture(Regression(link | Regression(link, data).converging(), data))


def timed(makers):
    times, sizes = [], []
    for make in makers:
        began = time.perf_counter()
        sizes.append(len(make()))
        times.append(1e3 * (time.perf_counter() - began))
    return {"ms": round(np.median(times)), "most_kb": round(max(sizes) / 1e3)}


def scenes(seeds=(11, 21, 31)):
    """Each seed holds out other rows, or makes another table, so no cache has seen it."""
    for name, query, target in SCENES:
        links = [link_from(f"{query}&standardise=1&holdout=0.3&seed={seed}") for seed in seeds]
        yield (
            f"scene: {name}",
            timed(lambda link=link: picture(Regression(link)) for link in links) | {"target_ms": target},
        )
    for rows, columns in TABLES:
        for model in ("linear", "logistic"):
            texts = [csv(seed, rows, columns, model) for seed in (0, *seeds)]
            figures = timed(lambda text=text, model=model: from_file(text, model) for text in texts[1:])
            tracemalloc.start()
            from_file(texts[0], model)
            figures |= {"peak_mb": round(tracemalloc.get_traced_memory()[1] / 1e6), "target_ms": 2000, "target_mb": 150}
            tracemalloc.stop()
            yield f"file to scene: {rows} × {columns}, {model}", figures


def in_browser():
    with serve() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for name, query in DRAGS.items():
            page = bench_browser.watched(browser, f"{server.url}/regression?{query}")
            for label in ("Learning rate", "Ridge penalty"):
                slider = page.get_by_role("slider", name=label).first
                rates = [drag_meter.drag(page, slider, share)[0] for share in (0.9, 0.1, 0.9, 0.1, 0.9)]
                yield f"drag: {name}, {label}", {"redraws_per_s": round(np.median(rates[1:])), "target": 45}
            page.close()

        page = bench_browser.watched(browser, f"{server.url}/regression")
        page.locator("summary", has_text="Your own data").click()
        for model in ("linear", "logistic"):
            tables = [csv(seed, 10_000, 20, model) for seed in range(3)]
            trials = [bench_browser.to_new_picture(page, bench_browser.upload, table) for table in tables]
            yield f"upload: 10000 × 20, {model}", bench_browser.summary(trials) | {"target_ms": 2000}


def measure():
    yield from scenes()
    yield from in_browser()


if __name__ == "__main__":
    for name, figures in measure():
        print(name, figures, flush=True)
