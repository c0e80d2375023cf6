"""The network's page: its scenes as a worker makes them, and then dragging and playing in Chromium."""

import sys
import time

import numpy as np
from harness import ROOT, launch, serve

sys.path.insert(0, str(ROOT))

import bench_browser
import drag_meter
from playwright.sync_api import sync_playwright

import gd_core as gd
from gd_ui.app import jobs
from gd_ui.lessons.network import Network
from gd_ui.settings.values import link_from

# A name, a link, the rows of an uploaded table, and the target in milliseconds. No scene may exceed 400 kB.
SCENES = (
    ("default", "data=xor", 0, 500),
    ("another data set", "data=moons", 0, 500),
    ("5 and 3 units, ReLU", "data=rings&hidden=5,3&activation=relu", 0, 2000),
    ("the largest network", "data=spiral&hidden=8,8,8", 0, 2000),
    ("the same, with Adam", "data=spiral&hidden=8,8,8&optimizer=adam&rate=0.03", 0, 2000),
    ("the same, by the chain rule", "data=moons&hidden=8,8,8&chain=1", 0, 2000),
    ("four starts", "data=moons&hidden=8,8&seeds=1", 0, 2000),
    ("1000 rows", "data=file", 1000, 2000),
    ("10,000 rows, the largest network", "data=file&hidden=8,8,8", 10_000, 2000),
)


def table(rows):
    x = np.random.RandomState(0).normal([170, 30_000], [10, 9000], (rows, 2))
    return gd.Dataset(x, (x[:, 0] > 170) != (x[:, 1] > 30_000))


def scenes():
    """Each seed is a network that no cache has seen."""
    for name, query, rows, target in SCENES:
        times, sizes = [], []
        for seed in (11, 21, 31):
            began = time.perf_counter()
            e = Network(link_from(f"{query}&seed={seed}"), table(rows) if rows else None)
            sizes.append(len(jobs.picture(e, jobs.NO_SERVER, set(), False)[0]))
            times.append(1e3 * (time.perf_counter() - began))
        yield f"scene: {name}", {"ms": round(np.median(times)), "target_ms": target, "most_kb": round(max(sizes) / 1e3)}


def in_browser():
    with serve() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for name, query in (("default", "data=xor"), ("the largest network", "data=spiral&hidden=8,8,8")):
            page = bench_browser.watched(browser, f"{server.url}/network?{query}")
            yield f"playback: {name}", playing(page) | {"target": 30}
            yield f"drag: {name}", dragging(page) | {"target": 40}
            another = bench_browser.clicking("button", "Another start")
            yield (
                f"another start: {name}",
                bench_browser.summary(bench_browser.to_new_picture(page, another, "") for _ in range(3)),
            )
            page.close()


def dragging(page):
    slider = page.get_by_role("slider", name="Learning rate").first
    rates = [drag_meter.drag(page, slider, share)[0] for share in (0.9, 0.1, 0.9, 0.1)]
    return {"redraws_per_s": round(np.median(rates[1:]))}


def playing(page):
    drag_meter.wait_until_still(page)
    page.evaluate("redraws.length = 0")
    page.get_by_role("button", name="Play", exact=True).click()
    time.sleep(4)  # asking the page anything meanwhile would take a core from it
    times = page.evaluate("redraws")
    return {"frames_per_s": round(1e3 * (len(times) - 1) / (times[-1] - times[0]))}


def measure():
    yield from scenes()
    yield from in_browser()


if __name__ == "__main__":
    for name, figures in measure():
        print(name, figures, flush=True)
